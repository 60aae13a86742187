"""The rows of the word-by-word labelers: a word, or a run of words, for a predicate."""

from functools import cached_property

import numpy as np

from srl.features.catalog import Read
from srl.features.chunks import chunks_of
from srl.features.constituent.rows import Constituents, whole_nodes
from srl.features.history import History
from srl.features.predicates import Predicates
from srl.features.values import Values, choice
from srl.syntax.arrays import Flags, Floats, Ints


class Spans:
    """Rows in order of their predicates. `Stream` and `Proposals` are the two kinds."""

    def __init__(self, predicates: Predicates, frame: Ints, start: Ints, end: Ints) -> None:
        self.predicates, self.sentences = predicates, predicates.sentences
        self.frame, self.start, self.end = frame, start, end
        self.predicate = predicates.word[frame]
        self.chunks = chunks_of(self.sentences)
        self.step = np.ones(len(frame), np.intp)  # the direction of reading

    def __len__(self) -> int:
        return len(self.frame)

    def shared(self, read: Read[Predicates]) -> Values:
        return self.predicates.feature(read).at(self.frame)

    def absent(self) -> Values:
        return Values(np.zeros(len(self), np.uint64), str)

    @cached_property
    def is_after(self) -> Flags:
        return self.start > self.predicate

    @cached_property
    def side(self) -> Values:
        return choice(("before", "-", "after"), np.sign(self.start - self.predicate) + 1)

    @cached_property
    def gap(self) -> tuple[Ints, Ints]:
        """Where the words between the row and the predicate start and end."""
        return np.minimum(self.end, self.predicate + 1), np.maximum(self.start, self.predicate)

    @cached_property
    def beyond(self) -> tuple[Ints, Ints]:
        """Where the sentence's words on the row's far side start and end."""
        trees = self.sentences.batch.trees
        edge = trees.first_word[trees.sentence[self.predicate] + self.is_after]
        return np.minimum(edge, self.end), np.maximum(edge, self.start)

    @cached_property
    def behind(self) -> Ints:
        """The word read before the row's first."""
        return self._neighbour(self.step < 0)

    @cached_property
    def ahead(self) -> Ints:
        return self._neighbour(self.step > 0)

    def _neighbour(self, on_right: Flags) -> Ints:
        return self.chunks.neighbours[2 * self.start + on_right]

    def _highest(self, first: Ints, last: Ints) -> Constituents:
        """The highest node from the row's first word within these bounds, bar the predicate."""
        trees, node = self.sentences.trees, self.sentences.leaf[self.start]
        first = np.where(self.is_after, np.maximum(first, self.predicate + 1), first)
        last = np.where(self.is_after, last, np.minimum(last, self.predicate))
        rows = np.arange(len(self))
        while len(rows):
            above = trees.parent[node[rows]]
            rises = (trees.start[above] >= first[rows]) & (trees.end[above] <= last[rows])
            rows = rows[rises]
            node[rows] = above[rises]
        return whole_nodes(self.predicates, self.frame, node)

    @cached_property
    def phrase(self) -> Constituents:
        """The largest constituent that begins where the row does, and stays within it."""
        return self._highest(self.start, self.end)


class Stream(Spans):
    """Single words, in the order in which they are tagged."""

    history: History

    def __init__(self, predicates: Predicates, frame: Ints, word: Ints, step: Ints) -> None:
        super().__init__(predicates, frame, word, word + 1)
        self.step = step

    @cached_property
    def phrase(self) -> Constituents:
        """The largest constituent that begins with the word, in the direction of reading."""
        forward = self.step > 0
        return self._highest(
            self.start * forward, np.where(forward, len(self.sentences.leaf), self.end)
        )

    def opener(self) -> Ints:
        """Per hypothesis, the row that began the latest argument, or else its own."""
        row = self.history.trellis.row[self.history.opener()]
        return np.where(row < 0, self.history.row, row)


class Proposals(Spans):
    """The first pass's spans by frame and start, with its belief in each."""

    def __init__(
        self, predicates: Predicates, frame: Ints, start: Ints, end: Ints, belief: Floats
    ) -> None:
        super().__init__(predicates, frame, start, end)
        self.belief = belief
        self.likely = frame[belief > 0.5], start[belief > 0.5]  # these cannot overlap

    def take(self, rows: Ints) -> Proposals:
        spans = self.frame[rows], self.start[rows], self.end[rows]
        taken = Proposals(self.predicates, *spans, self.belief[rows])
        taken.likely = self.likely
        return taken
