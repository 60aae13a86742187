"""The feature sets of the constituent-by-constituent labeler."""

from dataclasses import replace

from srl.features.clusters import verb_cluster
from srl.features.entities import ENTITY_FLAGS
from srl.svm.feature_set import FeatureSet

BASELINE = ["predicate", "path", "phrase_type", "position", "voice", "head_word", "subcategorization"]
_UNNAMED = FeatureSet.all_pairs([*BASELINE, "head_tag", "partial_path", verb_cluster.__name__])
_PAPER = replace(FeatureSet.all_pairs([*_UNNAMED.names, *ENTITY_FLAGS]), filter=_UNNAMED)

_OWN = (
    "head_word head_tag first_word first_tag last_word last_tag content_word content_tag "
    "content_class content_subclass marker length expansion function_label"
)
_AROUND = (
    "preceding_word following_word edge_tags left_sister right_sister left_sister_head "
    "right_sister_head parent_head parent_rule"
)
_RELATION = "path route slot syntactic_frame distance crossed between branch_head branch_start"
_PREDICATE = (
    "predicate roleset verbnet_class role_signature predicate_class predicate_tag predicate_kind "
    "auxiliary governing_verb clause complements word_before word_after"
)

_FILTER = FeatureSet.chosen(
    {
        "route": "predicate head_word crossed between branch_head governing_verb right_sister "
        "left_sister distance",
        "slot": "crossed clause predicate parent_head head_tag wordless",
        "path": "between",
        "crossed": "between distance",
    },
    cost=0.01,
)
_FULL = FeatureSet.chosen(
    {
        "roleset": "slot route marker head_word content_word content_class syntactic_frame "
        "phrase_type position first_word head_tag distance function_label last_word "
        "predicate_kind governing_verb",
        "predicate": "slot marker head_word path content_class content_subclass",
        "slot": f"{_OWN} {_AROUND} {_RELATION} {_PREDICATE} wordless",
        "route": f"head_word head_tag first_word content_class marker {_AROUND} distance crossed "
        "between branch_head branch_start governing_verb clause auxiliary wordless",
        "marker": "content_word content_tag content_class content_subclass first_word last_word "
        "second_word verbnet_class role_signature arg2_description predicate_class "
        "syntactic_frame distance preceding_word following_word governing_verb function_label "
        "position predicate_kind length",
        "head_word": "position predicate_kind first_word last_word following_word preceding_word "
        "auxiliary",
        "content_class": "role_signature verbnet_class arg0_description predicate_class",
        "syntactic_frame": "role_signature verbnet_class content_class wordless",
        "crossed": "between distance branch_head governing_verb",
    },
    cost=0.004,
)

SETS = {
    "baseline": FeatureSet.all_pairs(BASELINE),
    "paper": _PAPER,
    "full": replace(_FULL, filter=_FILTER),
}
