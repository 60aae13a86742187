"""The feature sets of the word-by-word labelers."""

from srl.features.words import WINDOW, windowed
from srl.svm.feature_set import FeatureSet

Partners = dict[str, str]


def _paper(path: str) -> FeatureSet:
    """Section 4.2. Predicate and voice are the same all through the window, so they count once.

    The kernel has a sixth of the 406 pairs, since all of them take 7 kB of memory for each row.
    """
    kinds = ("word", "tag", "chunk", "position", path)
    window = " ".join(windowed(name, at) for name in kinds for at in WINDOW)
    near = "word-1 word word+1 tag-1 tag tag+1 chunk-1 chunk chunk+1"
    partners = {
        "previous_tag": f"predicate voice second_previous_tag {window}",
        "predicate": f"word tag chunk position position-1 position+1 {path}",
        "position": f"voice {near}",
        path: f"voice word word+1 chunk {path}-1 {path}+1",
        "word": "word-1 word+1 tag-1 tag+1",
        "tag": "tag-1 tag+1 chunk",
        "chunk": "chunk-1 chunk+1 voice",
    }
    return FeatureSet.chosen(partners, cost=0.01)


def _chosen(*groups: Partners, cost: float) -> FeatureSet:
    keys = dict.fromkeys(key for group in groups for key in group)
    return FeatureSet.chosen({k: " ".join(g.get(k, "") for g in groups) for k in keys}, cost)


# Where an argument begins and ends
_FLAT_BOUNDS = {
    "state": "junction mark tag_pair word word_behind chunks_between",
    "opening": "junction clauses_beyond",
    "gathered": "junction mark",
    "last_argument": "census_between predicate_chunk",
    "junction": "chunks_between clauses_between census_between chunks_beyond predicate_chunk "
    "predicate_clause roleset head_behind verb_before word word_behind",
    "mark": "roleset predicate_chunk distance mark_behind class_behind content_class",
    "chunks_between": "roleset predicate_chunk",
    "clauses_between": "predicate_setting clauses_beyond",
    "tag_pair": "word_ahead",
}
_TREE_BOUNDS = {
    "within_phrase": "phrase_route phrase_slot phrase_marker phrase_crossed tag predicate_kind",
    "phrase_route": "roleset phrase_head_word phrase_crossed phrase_between phrase_branch_head "
    "governing_verb phrase_right_sister phrase_left_sister phrase_distance",
    "phrase_slot": "phrase_crossed clause roleset phrase_parent_head phrase_head_tag",
    "phrase_crossed": "phrase_between phrase_distance",
}
# Which role it has
_FLAT_ROLES = {
    "roleset": "slot mark content_word content_class distance",
    "mark": "content_word content_class content_subclass content_tag verbnet_class role_signature",
    "slot": "word chunk_head content_class role_signature verbnet_class distance",
}
_TREE_ROLES = {
    "roleset": "phrase_slot phrase_route phrase_marker phrase_content_word phrase_content_class "
    "phrase_syntactic_frame",
    "phrase_marker": "phrase_content_word phrase_content_class phrase_content_subclass "
    "phrase_first_word phrase_last_word verbnet_class role_signature arg2_description "
    "phrase_syntactic_frame",
    "phrase_slot": "phrase_head_word phrase_first_word phrase_content_class phrase_expansion "
    "phrase_syntactic_frame role_signature verbnet_class",
}
# What only a whole span shows
_FLAT_SPANS = {
    "belief": "slot length predicate_chunk",
    "roleset": "rank frame_shape chunks_between word last_word chunks_inside",
    "mark": "word+1 last_word chunks_inside arg2_description predicate_class word_behind "
    "mark_behind distance predicate_chunk edges",
    "rank": "frame_shape role_signature verbnet_class content_class",
    "slot": "last_word tag content_word content_subclass chunks_inside census_inside edges "
    "chunks_between clauses_between predicate_setting predicate_clause predicate_sequel "
    "verb_before auxiliary mark_behind predicate_class predicate_word",
    "content_class": "role_signature verbnet_class arg0_description",
    "chunks_inside": "edges word",
    "edges": "census_inside clauses_beyond",
    "word": "last_word distance word_behind",
}
_TREE_SPANS = {
    "belief": "phrase_slot phrase_extent",
    "phrase_route": "phrase_head_word phrase_crossed phrase_between phrase_branch_head "
    "governing_verb phrase_marker phrase_extent",
    "phrase_slot": "rank phrase_head_tag phrase_last_word phrase_content_word phrase_parent_head "
    "phrase_left_sister phrase_right_sister phrase_preceding_word phrase_following_word "
    "phrase_distance clause auxiliary governing_verb predicate_class",
    "phrase_marker": "phrase_second_word phrase_content_tag phrase_length predicate_kind",
    "phrase_content_class": "role_signature verbnet_class arg0_description",
}

# `spans` is for the second of two passes.
CHUNKER1 = {
    "paper": _paper("path"),
    "full": _chosen(_TREE_BOUNDS, _TREE_ROLES, cost=0.005),
    "spans": _chosen(_TREE_SPANS, _TREE_ROLES, cost=0.008),
}
CHUNKER2 = {
    "paper": _paper("flat_path"),
    "full": _chosen(_FLAT_BOUNDS, _FLAT_ROLES, cost=0.005),
    "spans": _chosen(_FLAT_SPANS, _FLAT_ROLES, cost=0.008),
}
BOUNDARIES1 = {"paper": _paper("path"), "full": _chosen(_TREE_BOUNDS, cost=0.01)}
BOUNDARIES2 = {"paper": _paper("flat_path"), "full": _chosen(_FLAT_BOUNDS, cost=0.007)}
