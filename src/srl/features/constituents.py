"""Features of a constituent as a candidate argument of a predicate (Pradhan et al., section 3)."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from srl.features.catalog import Catalog
from srl.features.folding import climb
from srl.features.predicates import PREDICATE, Predicates, word_uses
from srl.features.values import Values, bucket, chain, choice, join, number
from srl.syntax.arrays import Flags, Ints, offsets, ranges


class Constituents:
    """Candidate arguments, each a node.

    To mend a parser's attachment, a candidate may gain or lose the phrase `tail` at its end.
    """

    def __init__(self, predicates: Predicates, frame: Ints, node: Ints, end: Ints, tail: Ints):
        self.predicates, self.s = predicates, predicates.s
        self.frame, self.node, self.end, self.tail = frame, node, end, tail
        self.start = self.s.start[node]
        self.kept: dict[str, Any] = {}  # what features of other modules share

    def __len__(self) -> int:
        return len(self.node)

    def take(self, rows: Ints | Flags) -> Constituents:
        columns = (self.frame, self.node, self.end, self.tail)
        return Constituents(self.predicates, *(column[rows] for column in columns))

    def shared(self, name: str) -> Values:
        return self.predicates.feature(name).at(self.frame)

    @cached_property
    def predicate(self) -> Ints:
        return self.predicates.word[self.frame]

    @cached_property
    def leaf(self) -> Ints:
        return self.predicates.leaf[self.frame]

    @cached_property
    def head(self) -> Ints:
        return self.s.head[self.node]

    @cached_property
    def content(self) -> Ints:
        return self.s.content_head[self.node]

    @cached_property
    def is_after(self) -> Flags:
        return self.start > self.predicate

    @cached_property
    def branch(self) -> Ints:
        """The node's highest ancestor, or itself, that does not hold the predicate."""
        trees, branch, rows = self.s.trees, self.node.copy(), np.arange(len(self))
        while len(rows):
            above, word = trees.parent[branch[rows]], self.predicate[rows]
            rises = (word < trees.start[above]) | (word >= trees.end[above])
            rows = rows[rises]
            branch[rows] = above[rises]
        return branch

    @cached_property
    def apex(self) -> Ints:
        """The lowest common ancestor of the node and the predicate."""
        return self.s.parent[self.branch]

    @cached_property
    def up(self) -> tuple[Ints, Ints]:
        """The nodes from the constituent up to the apex, and their offsets."""
        first = offsets(self.s.depth[self.node] - self.s.depth[self.apex] + 1)
        return climb(self.s.parent, self.node, first, False), first

    @cached_property
    def down(self) -> tuple[Ints, Ints]:
        """The nodes from under the apex down to the predicate, and their offsets."""
        first = offsets(self.s.depth[self.leaf] - self.s.depth[self.apex])
        return climb(self.s.parent, self.leaf, first, True), first

    @cached_property
    def predicate_branch(self) -> Ints:
        nodes, first = self.down
        return nodes[first[:-1]]

    @cached_property
    def ascent(self) -> Values:
        return chain(self.s.category.at(self.up[0]), self.up[1], "↑")

    @cached_property
    def descent(self) -> Values:
        return self.s.category.at(self.down[0])

    @cached_property
    def side(self) -> Values:
        return choice(("before", "after"), self.is_after)

    @cached_property
    def repair(self) -> Values:
        change = np.sign(self.end - self.s.trees.end[self.node]) * (self.tail >= 0)
        return choice(("whole", "joined", "trimmed"), change)

    def placed(self, *parts: Values) -> Values:
        """The parts with the side, the kind of predicate and any repair."""
        whole = join(*parts, self.side, self.shared("predicate_kind"))
        return whole.where(self.tail >= 0, join(whole, self.repair))

    @cached_property
    def route(self) -> Values:
        """The compressed path with a side, and the kind of predicate in place of its tag."""
        nodes, first = self.down
        above = self.s.category.at(self.s.parent[nodes])
        descent = chain(above, first, "↓", compress=True)
        is_sister = number(self.apex == self.predicates.parent[self.frame])
        return self.placed(self.ascent, descent, is_sister)


CONSTITUENT = Catalog[Constituents]()
CONSTITUENT.include(PREDICATE, Constituents.shared)
feature = CONSTITUENT.add

# The paper's features


@feature
def path(c: Constituents) -> Values:
    """NP↑S↓VP↓VBD"""
    return join(c.ascent, chain(c.descent, c.down[1], "↓"), by="↓")


@feature
def phrase_type(c: Constituents) -> Values:
    return c.s.category.at(c.node)


@feature
def position(c: Constituents) -> Values:
    return c.side


@feature
def head_word(c: Constituents) -> Values:
    return c.s.word.at(c.head)


@feature
def head_tag(c: Constituents) -> Values:
    return c.s.tag.at(c.head)


@feature
def partial_path(c: Constituents) -> Values:
    """NP↑S"""
    return c.ascent


@feature
def compressed_path(c: Constituents) -> Values:
    """The path with each run of one label as one."""
    ascent = chain(c.s.category.at(c.up[0]), c.up[1], "↑", compress=True)
    return join(ascent, chain(c.descent, c.down[1], "↓", compress=True), by="↓")


@feature
def undirected_path(c: Constituents) -> Values:
    """NP-S-VP-VBD"""
    (up, first_up), (down, first_down) = c.up, c.down
    first, nodes = first_up + first_down, np.empty(len(up) + len(down), np.intp)
    turn = first[:-1] + np.diff(first_up)
    nodes[ranges(first[:-1], turn)], nodes[ranges(turn, first[1:])] = up, down
    return chain(c.s.category.at(nodes), first)


# The constituent's words


@feature
def first_word(c: Constituents) -> Values:
    return c.s.word.at(c.start)


@feature
def first_tag(c: Constituents) -> Values:
    return c.s.tag.at(c.start)


@feature
def last_word(c: Constituents) -> Values:
    return c.s.word.at(c.end - 1)


@feature
def last_tag(c: Constituents) -> Values:
    return c.s.tag.at(c.end - 1)


@feature
def second_word(c: Constituents) -> Values:
    return c.s.word.at(np.where(c.start + 1 < c.end, c.start + 1, -1))


@feature
def content_word(c: Constituents) -> Values:
    """The head inside a PP, a clause or a chain of auxiliaries."""
    return c.s.lemma.at(c.content)


@feature
def content_tag(c: Constituents) -> Values:
    return c.s.tag.at(c.content)


@CONSTITUENT.needing("word-classes")
def content_class(c: Constituents) -> Values:
    return c.s.word_classes[0].at(c.content)


@CONSTITUENT.needing("word-classes")
def content_subclass(c: Constituents) -> Values:
    return c.s.word_classes[-1].at(c.content)


@feature
def content_ending(c: Constituents) -> Values:
    return c.s.ending.at(c.content)


@feature
def content_uses(c: Constituents) -> Values:
    """How often the content word is a predicate itself."""
    return word_uses(c.s, c.content)


@feature
def marker(c: Constituents) -> Values:
    """The phrase type, with the head where that is a preposition or introduces a clause."""
    return _marker(c, c.node)


def _marker(c: Constituents, nodes: Ints) -> Values:
    kind, head = c.s.category.at(nodes), c.s.head[nodes]
    has_marker = c.s.having("PP", "SBAR", "WHADVP", "WHNP", "WHPP", "PRT")[nodes]
    marked, inflected = join(kind, c.s.word.at(head)), join(kind, c.s.tag.at(head))
    return kind.where(has_marker, marked).where(c.s.having("S", "VP")[nodes], inflected)


@feature
def head_shape(c: Constituents) -> Values:
    """The phrase type with its content word's tag: all that a skeleton says of its meaning."""
    return join(c.s.category.at(c.node), c.s.tag.at(c.content))


@feature
def function_label(c: Constituents) -> Values:
    """SBJ, TMP and so on; absent from trees that have none."""
    return c.s.function.at(c.node)


@feature
def style(c: Constituents) -> Values:
    return c.s.style.at(c.s.batch.trees.sentence[c.predicate])


@feature
def expansion(c: Constituents) -> Values:
    return c.s.rule.at(c.node)


@feature
def length(c: Constituents) -> Values:
    return bucket(c.end - c.start, (1, 2, 3, 4, 6, 10, 20))


# Its surroundings


@feature
def preceding_word(c: Constituents) -> Values:
    return c.s.word.at(c.s.beside(c.start, -1))


@feature
def following_word(c: Constituents) -> Values:
    return c.s.word.at(c.s.beside(c.end - 1, 1))


@feature
def edge_tags(c: Constituents) -> Values:
    return join(c.s.tag.at(c.s.beside(c.start, -1)), c.s.tag.at(c.s.beside(c.end - 1, 1)))


@feature
def left_sister(c: Constituents) -> Values:
    return c.s.category.at(c.s.sister(c.node, -1))


@feature
def right_sister(c: Constituents) -> Values:
    return c.s.category.at(c.s.sister(c.node, 1))


@feature
def left_sister_head(c: Constituents) -> Values:
    return c.s.lemma.at(c.s.head[c.s.sister(c.node, -1)])


@feature
def parent_head(c: Constituents) -> Values:
    return c.s.lemma.at(c.s.head[c.s.parent[c.node]])


@feature
def parent_rule(c: Constituents) -> Values:
    """The rule that holds the constituent, and which child it is."""
    parent = c.s.parent[c.node]
    return join(c.s.rule.at(parent), number(c.s.place[c.node] - c.s.first_child[parent]))


# Its relation to the predicate


@feature
def route(c: Constituents) -> Values:
    return c.route


@feature
def slot(c: Constituents) -> Values:
    """Phrase type, parent, side and kind of predicate: roughly, a grammatical function."""
    parent = c.s.category.at(c.s.parent[c.node])
    is_direct = number(c.branch == c.node)
    return c.placed(c.s.category.at(c.node), parent, is_direct)


@feature
def syntactic_frame(c: Constituents) -> Values:
    """The predicate's complements, with the constituent's place among them."""
    before = c.s.complements_before
    is_inside = c.apex == c.predicates.parent[c.frame]
    place = number(np.where(is_inside, before[c.branch] - before[c.leaf], -9))
    return join(c.shared("complements"), place, c.s.category.at(c.node), c.side)


@feature
def distance(c: Constituents) -> Values:
    gap = np.where(c.is_after, c.start - c.predicate, c.end - 1 - c.predicate)
    return bucket(gap, (-20, -12, -7, -4, -3, -2, -1, 1, 2, 3, 4, 6, 10, 16))


@feature
def crossed(c: Constituents) -> Values:
    """How many clauses, and how many subjects, lie nearer to the predicate than the apex."""
    clauses = c.s.clause_depth[c.leaf] - c.s.clause_depth[c.apex]
    subjects = c.s.subject_depth[c.leaf] - c.s.subject_depth[c.predicate_branch]
    return join(number(np.minimum(clauses, 4)), number(np.minimum(subjects, 2)))


@feature
def between(c: Constituents) -> Values:
    """Under the apex, the NPs, conjunctions and commas between the two branches."""
    left = c.s.children[np.minimum(c.s.place[c.branch], c.s.place[c.predicate_branch]) + 1]
    right = np.maximum(c.branch, c.predicate_branch)
    counts = (np.minimum(before[right] - before[left], 2) for before in c.s.sisters_before)
    return join(*map(number, counts))


@feature
def branch_head(c: Constituents) -> Values:
    """The content head of the apex's child that holds the predicate, such as a control verb."""
    word = c.s.content_head[c.predicate_branch]
    return c.s.lemma.at(np.where(word == c.predicate, -1, word))


@feature
def branch_start(c: Constituents) -> Values:
    """The first word of that child, such as a relative pronoun."""
    word = c.s.start[c.predicate_branch]
    return c.s.word.at(np.where(word == c.predicate, -1, word))


@feature
def tail(c: Constituents) -> Values:
    """The marker of the phrase gained or lost; absent from a whole node."""
    return join(c.repair, _marker(c, c.tail)).only(c.tail >= 0)


@feature
def trailer(c: Constituents) -> Values:
    """The marker of the last modifier inside the constituent, which a parser may have misplaced."""
    return _marker(c, np.where(c.tail < 0, c.s.trailer[c.node], -1))


@feature
def next_marker(c: Constituents) -> Values:
    return _marker(c, np.where(c.tail < 0, c.s.next_phrase[c.node], -1))


@feature
def wordless(c: Constituents) -> Values:
    """Present in skeletons alone, so that their own habits have weights to go to."""
    return number(np.ones(len(c), bool)).only(c.s.is_skeleton[c.predicate])
