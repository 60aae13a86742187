"""A column of strings, each distinct one stored once."""

from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass

import numpy as np

from srl.syntax.arrays import Flags, Ints, positions


@dataclass(frozen=True, eq=False)
class Strings:
    """Item `i` is `table[ids[i]]`. The table may hold unused or repeated entries."""

    ids: Ints
    table: list[str]

    @classmethod
    def of(cls, items: Iterable[str]) -> Strings:
        seen: dict[str, int] = {}
        ids = [seen.setdefault(item, len(seen)) for item in items]
        return cls(np.array(ids, np.intp), list(seen))

    @classmethod
    def concatenate(cls, columns: Iterable[Strings]) -> Strings:
        ids, table = [np.empty(0, np.intp)], list[str]()
        for column in columns:
            ids.append(column.ids + len(table))
            table += column.table
        return cls(np.concatenate(ids), table)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, index: int) -> str:
        return self.table[self.ids[index]]

    def take(self, items: Ints | Flags | slice) -> Strings:
        return Strings(self.ids[items], self.table)

    def tolist(self) -> list[str]:
        return [self.table[i] for i in self.ids.tolist()]

    def map(self, change: Callable[[str], str]) -> Strings:
        """Apply `change` once per table entry."""
        return Strings(self.ids, list(map(change, self.table)))

    def test(self, holds: Callable[[str], object]) -> Flags:
        return np.fromiter(map(holds, self.table), bool, len(self.table)).take(self.ids)

    def isin(self, wanted: Container[str]) -> Flags:
        return np.frombuffer(bytes(map(wanted.__contains__, self.table)), bool).take(self.ids)

    def positions_in(self, names: Iterable[str], missing: int = -1) -> Ints:
        """Per item, its place among `names`."""
        place = {name: i for i, name in enumerate(names)}
        return np.array([place.get(entry, missing) for entry in self.table], np.intp)[self.ids]

    def where(self, chosen: Flags, other: Strings) -> Strings:
        """The items of `other` where `chosen`, and these elsewhere."""
        ids = np.where(chosen, other.ids + len(self.table), self.ids)
        return Strings(ids, self.table + other.table)

    def compact(self) -> Strings:
        """The same items over a table with no unused or repeated entry."""
        used = positions(np.bincount(self.ids, minlength=len(self.table)))
        distinct = Strings.of(self.table[i] for i in used.tolist())
        renumbered = np.zeros(len(self.table), np.intp)
        renumbered[used] = distinct.ids
        return Strings(renumbered[self.ids], distinct.table)
