"""The feature sets of the constituent-by-constituent labeler."""

from dataclasses import replace

from srl.features.constituent.entities import ENTITY_FLAGS
from srl.svm.feature_set import FeatureSet

BASELINE = [
    "predicate",
    "path",
    "phrase_type",
    "position",
    "voice",
    "head_word",
    "subcategorization",
]
_UNNAMED = FeatureSet.all_pairs([*BASELINE, "head_tag", "partial_path", "verb_cluster"])
_PAPER = replace(FeatureSet.all_pairs([*_UNNAMED.names, *ENTITY_FLAGS]), filter=_UNNAMED)

_FILTER = FeatureSet.chosen(
    {
        "route": "predicate head_word crossed between branch_head governing_verb right_sister "
        "left_sister distance parent_head",
        "slot": "crossed clause predicate parent_head head_tag head_word wordless tail",
        "crossed": "between distance",
    },
    cost=0.01,
).alone("route slot head_word")

_FULL = FeatureSet.chosen(
    {
        "roleset": "slot route marker head_word head_tag first_word content_word content_class "
        "syntactic_frame position function_label governing_verb trailer edge_tags "
        "complement_head subject_class",
        "predicate": "slot marker head_word content_subclass",
        "slot": "head_word first_word last_word content_word content_class content_subclass "
        "content_uses expansion function_label length parent_rule parent_head preceding_word "
        "following_word clause word_after word_before governing_verb auxiliary verbnet_class "
        "role_signature arg0_description syntactic_frame tail next_marker complement_class "
        "subject_class complement_type wordless uses",
        "route": "head_word first_word content_class marker left_sister_head right_sister "
        "parent_rule between branch_head branch_start governing_verb clause edge_tags wordless",
        "marker": "content_word content_tag content_class content_subclass content_ending "
        "first_word last_word second_word verbnet_class role_signature arg2_description "
        "predicate_class distance preceding_word following_word governing_verb position "
        "predicate_kind length tail crossed complement_head subject_class complement_class "
        "parent_head",
        "head_word": "position predicate_kind first_word last_word preceding_word following_word",
        "content_word": "next_marker trailer",
        "content_class": "role_signature verbnet_class arg0_description governing_verb",
        "content_subclass": "verbnet_class arg2_description predicate_class",
        "parent_head": "predicate role_signature verbnet_class head_word",
        "syntactic_frame": "role_signature verbnet_class arg2_description wordless",
        "crossed": "between distance branch_head governing_verb",
        "branch_head": "governing_verb",
        "style": "slot route marker length trailer next_marker clause crossed edge_tags tail",
        "role_numbers": "slot marker syntactic_frame",
        "wordless_role": "slot marker head_word content_class content_subclass first_word "
        "role_signature function_label wordless_runner_up wordless_null",
        "wordless_belief": "slot marker",
        **dict.fromkeys(["path", "phrase_type", "first_tag", "last_tag", "complements"], ""),
    },
    cost=0.005,
).alone(
    "roleset predicate slot route path marker phrase_type head_word head_tag first_word first_tag "
    "last_word last_tag content_word content_class content_subclass content_ending content_uses "
    "expansion function_label length position distance crossed next_marker arg0_description "
    "arg2_description role_signature verbnet_class complements clause auxiliary predicate_kind "
    "style wordless_role wordless_belief wordless_runner_up wordless_null"
)

WITHOUT_WORDS = replace(
    FeatureSet.chosen(
        {
            "roleset": "slot syntactic_frame route head_shape predicate_kind",
            "slot": "role_signature verbnet_class role_numbers arg0_description head_shape "
            "expansion clause distance parent_rule",
            "syntactic_frame": "role_signature role_numbers verbnet_class arg2_description",
            "route": "crossed between branch_head governing_verb clause head_shape right_sister",
            "crossed": "between",
        },
        cost=0.03,
    ).alone("route slot head_shape expansion syntactic_frame"),
    filter=FeatureSet.chosen({"route": "crossed between head_shape"}, cost=0.01),
)

SETS = {
    "baseline": FeatureSet.all_pairs(BASELINE),
    "paper": _PAPER,
    "full": replace(_FULL, filter=_FILTER),
}
