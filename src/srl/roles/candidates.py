"""The spans that are put to the classifier as possible arguments."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from srl.features.constituents import Constituents
from srl.features.lexicon import NO_ARGUMENTS
from srl.features.predicates import Predicates
from srl.features.values import string_codes
from srl.roles.near_nodes import near_nodes
from srl.svm.kernel import number
from srl.syntax.arrays import Flags, Ints, ranges

_LIGHT = string_codes(["LV"])


class Candidates(Protocol):
    """Spans that may be arguments: constituents, or a word-by-word labeler's first pass."""

    predicates: Predicates
    frame: Ints
    start: Ints
    end: Ints

    def __len__(self) -> int: ...

    def take(self, rows: Ints) -> Candidates: ...


def candidates(p: Predicates, all_nodes: bool, repairs: bool = False) -> Constituents:
    """The nodes near each predicate, or every node that does not hold it. Auxiliaries have none."""
    s, trees = p.s, p.s.trees
    taking = np.flatnonzero(s.lexicon.roles[p.roleset] != NO_ARGUMENTS)
    if all_nodes:
        sentence = s.batch.trees.sentence[p.word[taking]]
        first, last = trees.first_node[sentence], trees.first_node[sentence + 1]
        frame, node = np.repeat(taking, last - first), ranges(first, last)
        is_top = (trees.end - trees.start)[node] < (trees.end - trees.start)[s.parent[node]]
        kept = is_top & ~holds(trees.start[node], trees.end[node], p.word[frame])
        frame, node = frame[kept], node[kept]
    else:
        family = (s.parent, s.first_child, s.children, s.place)
        frame, node = near_nodes(p.leaf[taking], *family, ~s.is_punctuation, s.having("PP"))
        frame = taking[frame]
    found = Constituents(p, frame, node, trees.end[node], np.full(len(node), -1))
    if repairs and not all_nodes:
        found = _with_repairs(found)
    return found.take(np.flatnonzero(~holds(found.start, found.end, p.particle[found.frame])))


def _with_repairs(c: Constituents) -> Constituents:
    """Add the noun inside a light verb's object, and the spans that a wrong attachment hides."""
    s, p, end = c.s, c.predicates, c.s.trees.end
    is_light = p.field("verbnet").codes == _LIGHT
    light = c.take(np.flatnonzero(is_light[c.frame] & s.having("NP")[c.node]))
    noun = s.leaf[light.head]

    is_sister = s.parent[c.node] == p.parent[c.frame]
    after = c.take(np.flatnonzero(is_sister & c.is_after))
    long = after.take(s.trailer[after.node] >= 0)
    lost = s.trailer[long.node]
    cut = np.maximum(s.start[lost] - s.is_punctuation[s.leaf[s.start[lost] - 1]], long.start + 1)

    can_follow = s.is_modifier | s.having("VP")
    short = after.take(can_follow[s.next_phrase[after.node]] & ~s.trees.is_leaf[after.node])
    gained = s.next_phrase[short.node]

    # Older trees have flat noun phrases, and keep the comma that closes an apposition inside.
    nouns, second = s.having("NN", "NNS", "NNP", "NNPS"), s.next_phrase[c.node]
    is_modifier = is_sister & s.trees.is_leaf[c.node] & (c.end < c.predicate)
    flat = c.take(np.flatnonzero(is_modifier & nouns[second] & (second < c.leaf)))
    second = s.next_phrase[flat.node]
    closed = c.take(np.flatnonzero(s.having(",")[s.leaf[c.end - 1]] & (c.end > c.start + 1)))

    pieces = [
        (c.frame, c.node, c.end, c.tail),
        (light.frame, noun, end[noun], light.tail),
        (long.frame, lost, end[lost], long.tail),
        (long.frame, long.node, cut, lost),
        (short.frame, short.node, end[gained], gained),
        (flat.frame, flat.node, end[second], second),
        (closed.frame, closed.node, closed.end - 1, s.leaf[closed.end - 1]),
    ]
    found = Constituents(p, *map(np.concatenate, zip(*pieces, strict=True)))
    _, firsts = number(span_keys(found.frame, found.start, found.end, p).view(np.uint64))
    return found.take(firsts)


def holds(start: Ints, end: Ints, word: Ints) -> Flags:
    return (start <= word) & (word < end)


def span_keys(frame: Ints, start: Ints, end: Ints, p: Predicates) -> Ints:
    """Ascending by frame, start and end."""
    base = p.s.trees.first_word[p.s.batch.trees.sentence[p.word[frame]]]
    return frame << 40 | (start - base) << 20 | (end - base)
