"""Bringing the trees of different treebanks and parsers to one style, for labelling."""

from dataclasses import replace

import numpy as np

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


def one_style(trees: Trees) -> tuple[Strings, Trees]:
    """Each node's category in the newer Penn style, and the trees with closing marks raised.

    Charniak's AUX becomes a verb tag, and the preposition `to` becomes IN. Nodes keep their
    numbers.
    """
    category = trees.categories.map(lambda name: _SAME.get(name, name))
    ids, table = category.ids.copy(), [*category.table, "IN"]
    ids[category.isin({"TO"}) & category.isin({"PP", "WHPP"})[trees.parent]] = len(table) - 1
    if "AUX" in table:
        nodes = np.flatnonzero(category.isin({"AUX"}) & trees.is_leaf)
        words = trees.words.take(trees.start[nodes]).tolist()
        tags = Strings.of(_AUXILIARY_TAGS.get(word.lower(), "VBP") for word in words)
        ids[nodes], table = tags.ids + len(table), table + tags.table
    category = Strings(ids, table).compact()
    return category, _raise_marks(trees, category)


def _raise_marks(trees: Trees, category: Strings) -> Trees:
    """Move a mark out of the phrases that it ends, as in Collins's `(NP (NN Today) (, ,))`.

    It stays in the sentence's top phrase, and in a phrase where it closes a pair of commas.
    """
    parent, end = trees.parent.copy(), trees.end.copy()
    marks = np.flatnonzero(category.isin({",", ".", ":"}) & trees.is_leaf)
    is_comma = category.isin({","})
    commas = np.bincount(parent[is_comma & trees.is_leaf], minlength=len(parent))
    while len(marks):
        phrase = parent[marks]
        above = parent[phrase]
        rises = (end[phrase] == end[marks]) & (trees.start[phrase] < trees.start[marks])
        rises &= (above >= 0) & (parent[above] >= 0)
        rises &= ~is_comma[marks] | (commas[phrase] == (phrase == trees.parent[marks]))
        marks = marks[rises]
        end[phrase[rises]] -= 1
        parent[marks] = above[rises]
    return replace(trees, parent=parent, end=end)
