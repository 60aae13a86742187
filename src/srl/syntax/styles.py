"""Bringing the trees of different treebanks and parsers to one style, for labelling."""

import re
from dataclasses import replace

import numpy as np

from srl.syntax.arrays import Ints, positions
from srl.syntax.heads import PUNCTUATION
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees

_SAME = {"AUXG": "VBG", "NX": "NML", "-LSB-": "-LRB-", "-RSB-": "-RRB-", "SU": "."}
_AUXILIARY_TAGS = {
    word: tag
    for tag, words in {
        "VB": "be",
        "VBD": "was were had did 'd",
        "VBG": "being having doing",
        "VBN": "been done",
        "VBZ": "is has does 's",
    }.items()
    for word in words.split()
}


_MARKS = {  # by tag
    "''": "[\"“”]|``|''|‘’|’’",
    ".": "[.!?…]+",
    ",": "[,;]",
    "-LRB-": r"[\[<]+",
    "-RRB-": r"[\]>]+",
    "NFP": "[-=]{2,}|[—–·|]|[:;]-?[()]",
}
_MARK = re.compile("|".join(f"({pattern})" for pattern in _MARKS.values()))
_MARK_ENDS = frozenset("".join(_MARKS.values()))
_CAN_TAG_MARKS = PUNCTUATION | {"SYM"}
_HIGHEST_RISE = 40  # levels


def one_style(trees: Trees) -> tuple[Strings, Trees]:
    """Each node's category in the newer Penn style, and the trees with marks raised.

    Charniak's AUX becomes a verb tag, the preposition `to` becomes IN, and a mark that was taken
    for a word gets a mark's tag. Nodes keep their numbers.
    """
    category = trees.categories.map(lambda name: _SAME.get(name, name))
    ids, table = category.ids.copy(), [*category.table, "IN"]
    ids[category.isin({"TO"}) & category.isin({"PP", "WHPP"})[trees.parent]] = len(table) - 1
    if "AUX" in table:
        nodes = positions(category.isin({"AUX"}) & trees.is_leaf)
        words = trees.words.take(trees.start[nodes]).tolist()
        tags = Strings.of(_AUXILIARY_TAGS.get(word.lower(), "VBP") for word in words)
        ids[nodes], table = tags.ids + len(table), table + tags.table
    strays, kinds = _stray_marks(trees)
    ids[strays] = kinds + len(table)
    category = Strings(ids, [*table, *_MARKS]).compact()
    return category, _raise_marks(trees, category, strays)


def _stray_marks(trees: Trees) -> tuple[Ints, Ints]:
    """The nodes that hold only a mark with a word's tag, and their places in `_MARKS`.

    A parser trained on newspapers has never seen a straight quote or `!!!`.
    """
    matches = [word[-1:] in _MARK_ENDS and _MARK.fullmatch(word) for word in trees.words.table]
    kind = np.array([match.lastindex if match else 0 for match in matches], np.intp)
    kind = kind[trees.words.ids]
    words = positions(kind)
    kind[words[trees.categories.take(trees.leaf[words]).isin(_CAN_TAG_MARKS)]] = 0
    # After these it is a word indeed: `a ?`, and the inches of `12 "`.
    words = positions(kind)
    if not len(words):
        return words, words
    before = trees.categories.take(trees.leaf[words - 1])
    is_word = np.where(kind[words] == 1, before.isin({"CD"}), before.isin({"DT", "$"}))
    kind[words[is_word & ~np.isin(words, trees.first_word)]] = 0
    nodes = positions((trees.end - trees.start == 1) & (trees.parent >= 0))
    nodes = nodes[kind[trees.start[nodes]] > 0]
    return nodes, kind[trees.start[nodes]] - 1


def _raise_marks(trees: Trees, category: Strings, strays: Ints) -> Trees:
    """Move a mark out of the phrases that it ends, as in Collins's `(NP (NN Today) (, ,))`.

    A stray also leaves those that it begins. A mark stays in the sentence's top phrase, and in a
    phrase where it is one of a pair of commas or of quotes.
    """
    parent, start, end = trees.parent.copy(), trees.start.copy(), trees.end.copy()
    is_stray = np.zeros(len(parent), bool)
    is_stray[strays] = ~category.take(strays).isin({"-LRB-", "-RRB-"})
    marks = positions(category.isin({",", ".", ":"}) & trees.is_leaf | is_stray)
    marks = marks[~is_stray[parent[marks]]]
    marks = marks[parent[parent[parent[marks]]] >= 0]  # the others are as high as they go
    if not len(marks):
        return trees
    kinds = category.take(marks)
    is_comma, is_quote, can_open = kinds.isin({","}), kinds.isin({"''"}), is_stray[marks]
    commas = np.bincount(parent[marks[is_comma]], minlength=len(parent))
    quotes = np.append(0, np.cumsum(category.take(trees.leaf).isin({"``", "''"})))
    for _ in range(_HIGHEST_RISE):
        phrase = parent[marks]
        above, first, last = parent[phrase], start[phrase], end[phrase]
        free = (above >= 0) & (parent[above] >= 0) & (last - first > 1)
        free &= ~is_comma | (commas[phrase] == (phrase == trees.parent[marks]))
        free &= ~is_quote | ((quotes[last] - quotes[first]) & 1 == 1)
        closes = free & (last == end[marks])
        end[phrase[closes]] -= 1
        opens = free & can_open & (first == start[marks]) & (last == end[phrase])
        start[phrase[opens]] += 1
        if not (rises := opens | closes).any():
            break
        parent[marks[rises]] = above[rises]
    return replace(trees, parent=parent, start=start, end=end)
