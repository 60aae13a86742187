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
        "roleset": "route marker head_word head_tag first_word position governing_verb edge_tags "
        "subject_class",
        "predicate": "slot marker head_word",
        "slot": "head_word content_class content_uses expansion function_label length parent_rule "
        "parent_head word_after word_before governing_verb auxiliary role_signature "
        "arg0_description syntactic_frame next_marker subject_class complement_type",
        "route": "marker left_sister_head right_sister between branch_head branch_start "
        "governing_verb clause edge_tags",
        "marker": "content_word content_tag content_class content_subclass content_ending "
        "last_word second_word role_signature arg2_description distance preceding_word "
        "following_word position predicate_kind length crossed",
        "head_word": "position predicate_kind first_word last_word",
        "content_word": "next_marker trailer",
        "content_class": "role_signature arg0_description",
        "content_subclass": "arg2_description",
        "parent_head": "predicate verbnet_class head_word",
        "syntactic_frame": "role_signature verbnet_class arg2_description",
        "crossed": "between distance branch_head governing_verb",
        "branch_head": "governing_verb",
        "style": "slot route edge_tags",
        "role_numbers": "slot syntactic_frame",
        "wordless_role": "marker first_word role_signature wordless_null",
        **dict.fromkeys(["path", "first_tag", "last_tag", "complements"], ""),
    },
    cost=0.005,
).alone(
    "predicate slot route marker head_word content_word content_class content_subclass "
    "crossed path first_tag last_tag complements head_tag first_word position function_label "
    "last_word content_uses expansion length clause auxiliary role_signature arg0_description "
    "next_marker content_ending arg2_description distance predicate_kind"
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
