"""A batch of phrase-structure trees."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from srl.syntax.arrays import (
    Flags,
    Ints,
    offsets,
    owners,
    positions,
    ranges,
)
from srl.syntax.strings import Strings

ROOT = "TOP"
NO_TAG = "XX"


@lru_cache(maxsize=4096)
def split_label(label: str) -> tuple[str, tuple[str, ...]]:
    """A label's category and function labels: `NP-SBJ-1=4` gives `("NP", ("SBJ",))`."""
    category, *rest = re.split("[-=]", label)
    if not category:  # -LRB- and its like
        return label, ()
    return category.partition("|")[0] or category, tuple(filter(str.isalpha, rest))


@dataclass(frozen=True, eq=False)
class Trees:
    """Nodes in preorder, tags included, and words, both numbered through the whole batch.

    Traces are gone and words are unescaped. A sentence has one root, labelled `TOP`; one that
    could not be read has no nodes and no words. Node `n` covers `start[n] <= word < end[n]`.
    """

    words: Strings
    labels: Strings  # per node, as written: NP-SBJ-1
    parent: Ints  # per node; -1 at a root
    start: Ints
    end: Ints
    first_word: Ints  # offsets by sentence
    first_node: Ints  # offsets by sentence

    @classmethod
    def flat(cls, words: Strings, first_word: Ints, tags: Strings | None = None) -> Trees:
        """Each sentence's words directly under its root, tagged `XX` unless `tags` are given."""
        if tags is None:
            tags = Strings(np.zeros(len(words), np.intp), [NO_TAG])
        lengths = np.diff(first_word)
        first_node = offsets(lengths + (lengths > 0))
        sentence, word = owners(first_node), np.arange(len(words))
        leaf = ranges(first_node[1:] - lengths, first_node[1:])
        ids, parent = np.full(len(sentence), len(tags.table)), np.full(len(sentence), -1)
        start, end = first_word[sentence], first_word[sentence + 1]
        ids[leaf], start[leaf], end[leaf] = tags.ids, word, word + 1
        parent[leaf] = first_node[sentence[leaf]]
        labels = Strings(ids, [*tags.table, ROOT])
        return cls(words, labels, parent, start, end, first_word, first_node)

    @classmethod
    def concatenate(cls, *parts: Trees) -> Trees:
        first_word, first_node = (
            offsets(np.concatenate([it[1:] - it[:-1] for it in firsts]))
            for firsts in zip(*((it.first_word, it.first_node) for it in parts), strict=True)
        )
        words, nodes = np.array([(len(it.words), len(it.parent)) for it in parts], np.intp).T
        word_shift, node_shift = (offsets(it)[:-1].repeat(nodes) for it in (words, nodes))
        parent = np.concatenate([it.parent for it in parts])
        return cls(
            Strings.concatenate(it.words for it in parts),
            Strings.concatenate(it.labels for it in parts),
            np.where(parent < 0, -1, parent + node_shift),
            np.concatenate([it.start for it in parts]) + word_shift,
            np.concatenate([it.end for it in parts]) + word_shift,
            first_word,
            first_node,
        )

    def __len__(self) -> int:
        return len(self.first_word) - 1

    @cached_property
    def lengths(self) -> Ints:
        """Per sentence, its words."""
        return self.first_word[1:] - self.first_word[:-1]

    @cached_property
    def categories(self) -> Strings:
        """Per node, the label without function labels and indices."""
        return self.labels.map(lambda label: split_label(label)[0])

    @cached_property
    def is_leaf(self) -> Flags:
        """Per node, whether it is a word's tag."""
        result = np.ones(len(self.parent) + 1, bool)
        result[self.parent] = False
        return result[:-1]

    @cached_property
    def leaf(self) -> Ints:
        """Per word, its tag's node."""
        return positions(self.is_leaf)

    @cached_property
    def tags(self) -> Strings:
        return self.categories.take(self.leaf)

    @cached_property
    def sentence(self) -> Ints:
        """Per word, its sentence."""
        return owners(self.first_word)

    def largest_within(self, start: Ints, end: Ints, predicate: Ints) -> Ints:
        """Per span, the node left when words are dropped from its right end, bar its predicate.

        This is how Pradhan et al. fit an argument to a parser's tree (section 3.8).
        """
        node, end = self.leaf[start], np.where(start < predicate, np.minimum(end, predicate), end)
        while True:
            above = self.parent[node]
            rises = (self.start[above] == start) & (self.end[above] <= end) & (above >= 0)
            if not rises.any():
                return node
            node = np.where(rises, above, node)

    def with_tags(self, tags: Strings) -> Trees:
        ids = self.labels.ids.copy()
        ids[self.leaf] = tags.ids + len(self.labels.table)
        return replace(self, labels=Strings(ids, self.labels.table + tags.table))

    def take(self, sentences: Ints) -> Trees:
        """The chosen sentences, in the order given."""
        word_from, word_to = self.first_word[sentences], self.first_word[sentences + 1]
        node_from, node_to = self.first_node[sentences], self.first_node[sentences + 1]
        first_word, first_node = offsets(word_to - word_from), offsets(node_to - node_from)
        nodes, owner = ranges(node_from, node_to), owners(first_node)
        word_shift = (first_word[:-1] - word_from)[owner]
        parent = self.parent[nodes]
        return Trees(
            self.words.take(ranges(word_from, word_to)),
            self.labels.take(nodes),
            np.where(parent < 0, -1, parent + (first_node[:-1] - node_from)[owner]),
            self.start[nodes] + word_shift,
            self.end[nodes] + word_shift,
            first_word,
            first_node,
        )
