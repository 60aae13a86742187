"""The tags already given to a sequence of rows, which some features of the next row read."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from srl.features.values import Values, text
from srl.syntax.arrays import Ints
from srl.syntax.iob import opens
from srl.syntax.strings import Strings


class Trellis(NamedTuple):
    """Decisions, each of which tags one row. Number 0 stands before every sequence."""

    tags: Values  # by tag number, and `NONE` at -1
    tag: Ints
    row: Ints
    parent: Ints  # the decision for the row before
    opener: Ints  # the latest decision, perhaps this one, whose tag is a B


@dataclass(frozen=True, eq=False)
class History:
    """Rows to be tagged, each after one decision. In a search, a row comes once per hypothesis."""

    trellis: Trellis
    decision: Ints
    row: Ints
    known: dict[str, Values] = field(default_factory=dict)  # features that others build on

    @classmethod
    def of(cls, tags: Strings, first: Ints) -> History:
        """The true history of every row, for training; `first` holds the sequences' offsets."""
        row = np.arange(len(tags))
        start = np.repeat(first[:-1], np.diff(first))
        before = np.where(row == start, 0, row)
        opener = np.maximum.accumulate((row + 1) * opens(tags))
        opener *= opener > start
        columns = ((-1, tags.ids), (-1, row), (0, before), (0, opener))
        names = text(Strings(np.arange(len(tags.table)), tags.table)).padded()
        return cls(Trellis(names, *(np.append(*column) for column in columns)), before, row)

    def tag(self, back: int) -> Values:
        """The tag of the row so many places before."""
        decision = self.decision
        for _ in range(back - 1):
            decision = self.trellis.parent[decision]
        return self.trellis.tags.at(self.trellis.tag[decision])

    def opener(self) -> Ints:
        """The decision that began the latest span."""
        return self.trellis.opener[self.decision]
