"""Counts of right and wrong answers. Every rate is a formula over their sums, in percent."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from srl.syntax.arrays import Ints
from srl.syntax.strings import Strings

NULL = "NULL"

Report = dict[str, Any]  # what `--json` prints


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def share(correct: int, total: int) -> Report:
    return {"correct": correct, "total": total, "accuracy": percent(correct, total)}


@dataclass(frozen=True)
class Counts:
    correct: int = 0
    excess: int = 0
    missed: int = 0

    @classmethod
    def of(cls, correct: int, gold: int, predicted: int) -> Counts:
        return cls(correct, predicted - correct, gold - correct)

    def __add__(self, other: Counts) -> Counts:
        return Counts(
            self.correct + other.correct, self.excess + other.excess, self.missed + other.missed
        )

    @property
    def precision(self) -> float:
        return percent(self.correct, self.correct + self.excess)

    @property
    def recall(self) -> float:
        return percent(self.correct, self.correct + self.missed)

    @property
    def f1(self) -> float:
        return percent(2 * self.correct, 2 * self.correct + self.excess + self.missed)

    def report(self) -> Report:
        names = ("correct", "excess", "missed", "precision", "recall", "f1")
        return {name: getattr(self, name) for name in names}


@dataclass
class Confusion:
    """How often each gold label met each predicted label, with NULL for no label."""

    cells: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, gold: Strings, predicted: Strings) -> None:
        width = len(predicted.table)
        cells, counts = np.unique(gold.ids * width + predicted.ids, return_counts=True)
        for cell, count in zip(cells.tolist(), counts.tolist(), strict=True):
            self.cells[gold.table[cell // width], predicted.table[cell % width]] += count

    def counts(self, counted: Callable[[str], object] = bool, labelled: bool = True) -> Counts:
        """Over the `counted` labels, never NULL. Unless `labelled`, they pass for one another."""
        result = Counts()
        for (gold, predicted), count in self.cells.items():
            wanted, given = (label != NULL and bool(counted(label)) for label in (gold, predicted))
            right = wanted and given and (gold == predicted or not labelled)
            result += Counts.of(count * right, count * wanted, count * given)
        return result

    def by_label(self) -> Report:
        labels = {label for cell in self.cells for label in cell} - {NULL}
        return {label: self.counts(label.__eq__).report() for label in sorted(labels)}

    def matrix(self) -> dict[str, dict[str, int]]:
        """The cells that are not zero, by gold label and then by predicted label."""
        rows: dict[str, dict[str, int]] = {}
        for (gold, predicted), count in sorted(self.cells.items()):
            rows.setdefault(gold, {})[predicted] = count
        return rows


def outcomes(sentences: int, correct: Ints, mislabelled: Ints, gold: Ints, predicted: Ints) -> Ints:
    """A row a sentence: its correct, mislabelled, invented and overlooked items.

    Each array gives the sentence of every item of its kind. A mislabelled item has the right words
    and the wrong label, so it is both excess and missed.
    """
    kinds = (correct, mislabelled, predicted, gold)
    table = np.stack([np.bincount(kind, minlength=sentences) for kind in kinds], axis=1)
    table[:, 2:] -= table[:, :1] + table[:, 1:2]
    return table


def counts_of(table: Ints) -> Counts:
    """The sum of rows of `outcomes`."""
    correct, mislabelled, invented, overlooked = table.reshape(-1, 4).sum(axis=0).tolist()
    return Counts(correct, mislabelled + invented, mislabelled + overlooked)
