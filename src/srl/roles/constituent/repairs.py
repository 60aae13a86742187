"""Further candidates: the spans that a wrong attachment, or an older style of tree, hides.

Each repair makes new candidates from those near a predicate. In the examples, the predicate is
in capitals, round brackets are the tree's, and the new candidate is in square ones.
"""

import numpy as np

from srl.features.constituent.rows import Constituents, whole_nodes
from srl.features.sentences import Sentences
from srl.features.values import string_codes
from srl.roles.classifying import span_keys
from srl.svm.kernel import number_distinct
from srl.syntax.arrays import positions

_LIGHT = string_codes(["LV"])


def light_verbs_noun(near: Constituents, sentences: Sentences) -> Constituents:
    """TAKE (a long [walk])"""
    is_light = near.predicates.field("verbnet").codes == _LIGHT
    phrases = near.take(is_light[near.frame] & sentences.having("NP")[near.node])
    return whole_nodes(near.predicates, phrases.frame, sentences.leaf[phrases.head])


def trailing_modifier(near: Constituents, sentences: Sentences) -> Constituents:
    """SOLD ((the boat) [on Friday])"""
    long = _with_trailers(near, sentences)
    return whole_nodes(near.predicates, long.frame, sentences.trailer[long.node])


def without_trailing_modifier(near: Constituents, sentences: Sentences) -> Constituents:
    """SOLD ([the boat] (on Friday))"""
    long = _with_trailers(near, sentences)
    lost = sentences.trailer[long.node]
    cut = sentences.start[lost]
    cut = np.maximum(cut - sentences.is_punctuation[sentences.leaf[cut - 1]], long.start + 1)
    return Constituents(near.predicates, long.frame, long.node, cut, lost)


def with_next_modifier(near: Constituents, sentences: Sentences) -> Constituents:
    """SOLD [(the boat) (with the red sail)]"""
    can_follow = (sentences.is_modifier | sentences.having("VP"))[sentences.next_phrase[near.node]]
    is_phrase = ~sentences.trees.is_leaf[near.node]
    return _joined(near.take(near.is_sister & near.is_after & can_follow & is_phrase))


def compound_modifier(near: Constituents, sentences: Sentences) -> Constituents:
    """(the [real estate] SALE), in a flat noun phrase"""
    second, is_word = sentences.next_phrase[near.node], sentences.trees.is_leaf[near.node]
    before_noun = sentences.having("NN", "NNS", "NNP", "NNPS")[second] & (second < near.leaf)
    return _joined(near.take(near.is_sister & is_word & (near.end < near.predicate) & before_noun))


def without_closing_comma(near: Constituents, sentences: Sentences) -> Constituents:
    """([Mia , the cook] ,) LEFT"""
    last = sentences.leaf[near.end - 1]
    rows = positions(sentences.having(",")[last] & (near.end > near.start + 1))
    closed = near.take(rows)
    return Constituents(near.predicates, closed.frame, closed.node, closed.end - 1, last[rows])


def unrepaired(near: Constituents, sentences: Sentences) -> Constituents:
    """SOLD [the boat]"""
    return near


# Where two give the same span, the earlier one's stands.
REPAIRS = (
    unrepaired,
    light_verbs_noun,
    trailing_modifier,
    without_trailing_modifier,
    with_next_modifier,
    compound_modifier,
    without_closing_comma,
)


def with_repairs(near: Constituents) -> Constituents:
    parts = [repair(near, near.sentences) for repair in REPAIRS]
    columns = zip(*((it.frame, it.node, it.end, it.tail) for it in parts), strict=True)
    found = Constituents(near.predicates, *map(np.concatenate, columns))
    keys = span_keys(found.frame, found.start, found.end, near.predicates)
    return found.take(number_distinct(keys.view(np.uint64))[1])


def _with_trailers(near: Constituents, sentences: Sentences) -> Constituents:
    return near.take(near.is_sister & near.is_after & (sentences.trailer[near.node] >= 0))


def _joined(short: Constituents) -> Constituents:
    """Each with the phrase that follows it."""
    gained = short.sentences.next_phrase[short.node]
    end = short.sentences.trees.end[gained]
    return Constituents(short.predicates, short.frame, short.node, end, gained)
