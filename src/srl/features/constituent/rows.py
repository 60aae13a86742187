"""The rows of the constituent-by-constituent labeler: a node for a predicate."""

from functools import cached_property
from typing import Any

import numpy as np

from srl.features.catalog import Read, Remembering
from srl.features.folding import climb, highest_without
from srl.features.predicates import Predicates, predicate_kind
from srl.features.values import Values, chain, choice, join, number
from srl.syntax.arrays import Flags, Ints, offsets, positions


class Constituents(Remembering):
    """Candidate arguments, each a node.

    To mend a parser's attachment, a candidate may gain or lose the phrase `tail` at its end.
    """

    def __init__(self, predicates: Predicates, frame: Ints, node: Ints, end: Ints, tail: Ints):
        self.predicates, self.sentences = predicates, predicates.sentences
        self.frame, self.node, self.end, self.tail = frame, node, end, tail
        self.start = self.sentences.start[node]
        self.known = {}
        self.kept: dict[str, Any] = {}  # what features of other modules share

    def __len__(self) -> int:
        return len(self.node)

    def take(self, rows: Ints | Flags) -> Constituents:
        rows = positions(rows) if rows.dtype == bool else rows
        places = self.frame[rows], self.node[rows], self.end[rows], self.tail[rows]
        result = Constituents(self.predicates, *places)
        result.known = {name: codes[rows] for name, codes in self.known.items()}
        return result

    def shared(self, read: Read[Predicates]) -> Values:
        return self.predicates.feature(read).at(self.frame)

    @cached_property
    def predicate(self) -> Ints:
        return self.predicates.word[self.frame]

    @cached_property
    def leaf(self) -> Ints:
        return self.predicates.leaf[self.frame]

    @cached_property
    def head(self) -> Ints:
        return self.sentences.head[self.node]

    @cached_property
    def content(self) -> Ints:
        return self.sentences.content_head[self.node]

    @cached_property
    def is_after(self) -> Flags:
        return self.start > self.predicate

    @cached_property
    def is_sister(self) -> Flags:
        """Of its predicate."""
        return self.sentences.parent[self.node] == self.predicates.parent[self.frame]

    @cached_property
    def branch(self) -> Ints:
        """The node's highest ancestor, or itself, that does not hold the predicate."""
        trees = self.sentences.trees
        return highest_without(trees.parent, trees.start, trees.end, self.node, self.predicate)

    @cached_property
    def apex(self) -> Ints:
        """The lowest common ancestor of the node and the predicate."""
        return self.sentences.parent[self.branch]

    @cached_property
    def up(self) -> tuple[Ints, Ints]:
        """The nodes from the constituent up to the apex, and their offsets."""
        first = offsets(self.sentences.depth[self.node] - self.sentences.depth[self.apex] + 1)
        return climb(self.sentences.parent, self.node, first, False), first

    @cached_property
    def down(self) -> tuple[Ints, Ints]:
        """The nodes from under the apex down to the predicate, and their offsets."""
        first = offsets(self.sentences.depth[self.leaf] - self.sentences.depth[self.apex])
        return climb(self.sentences.parent, self.leaf, first, True), first

    @cached_property
    def predicate_branch(self) -> Ints:
        nodes, first = self.down
        return nodes[first[:-1]]

    @cached_property
    def ascent(self) -> Values:
        return chain(self.sentences.category.at(self.up[0]), self.up[1], "↑")

    @cached_property
    def descent(self) -> Values:
        return self.sentences.category.at(self.down[0])

    @cached_property
    def side(self) -> Values:
        return choice(("before", "after"), self.is_after)

    @cached_property
    def repair(self) -> Values:
        change = np.sign(self.end - self.sentences.trees.end[self.node]) * (self.tail >= 0)
        return choice(("whole", "joined", "trimmed"), change)

    def placed(self, *parts: Values) -> Values:
        """The parts with the side, the kind of predicate and any repair."""
        whole = join(*parts, self.side, self.shared(predicate_kind))
        return whole.where(self.tail >= 0, join(whole, self.repair))

    @cached_property
    def route(self) -> Values:
        """The compressed path with a side, and the kind of predicate in place of its tag."""
        nodes, first = self.down
        above = self.sentences.category.at(self.sentences.parent[nodes])
        descent = chain(above, first, "↓", compress=True)
        is_sister = number(self.apex == self.predicates.parent[self.frame])
        return self.placed(self.ascent, descent, is_sister)


def whole_nodes(predicates: Predicates, frame: Ints, node: Ints) -> Constituents:
    end = predicates.sentences.trees.end[node]
    return Constituents(predicates, frame, node, end, np.full(len(node), -1))
