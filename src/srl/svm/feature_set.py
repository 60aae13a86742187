"""Which features a classifier sees, and which pairs of them its kernel uses."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

Pair = tuple[str, str]


@dataclass(frozen=True)
class FeatureSet:
    """Features, the pairs of them that the kernel uses, and the cost C that suits them."""

    names: tuple[str, ...]
    pairs: tuple[Pair, ...]
    cost: float = 0.02
    filter: FeatureSet | None = None  # the share that the NULL filter sees, if not all
    paired_only: tuple[str, ...] = ()  # features with no weights of their own, to save time

    @classmethod
    def all_pairs(cls, names: Iterable[str], cost: float = 0.02) -> FeatureSet:
        """The whole degree-2 kernel."""
        distinct = tuple(dict.fromkeys(names))
        return cls(distinct, tuple(combinations(distinct, 2)), cost)

    @classmethod
    def chosen(cls, partners: dict[str, str], cost: float = 0.02) -> FeatureSet:
        """Every feature named, and each key paired with each of its space-separated partners."""
        pairs = [(name, other) for name, others in partners.items() for other in others.split()]
        names = dict.fromkeys([*partners, *(other for _, other in pairs)])
        distinct = {frozenset(pair): pair for pair in pairs if pair[0] != pair[1]}
        return cls(tuple(names), tuple(distinct.values()), cost)

    @classmethod
    def numbered(cls, names: Sequence[str], pairs: Iterable[Sequence[int]]) -> FeatureSet:
        """From pairs as a classifier has them: a feature with itself is that feature alone."""
        named = [(names[left], names[right]) for left, right in pairs]
        features = cls(tuple(names), tuple(pair for pair in named if pair[0] != pair[1]))
        return features.alone(" ".join(left for left, right in named if left == right))

    def alone(self, names: str) -> FeatureSet:
        """With weights of their own for only these space-separated features."""
        return replace(self, paired_only=tuple(n for n in self.names if n not in names.split()))

    def without(self, dropped: Sequence[str]) -> FeatureSet:
        return replace(
            self,
            names=tuple(name for name in self.names if name not in dropped),
            pairs=tuple(pair for pair in self.pairs if set(pair).isdisjoint(dropped)),
            filter=self.filter and self.filter.without(dropped),
            paired_only=() if dropped else self.paired_only,
        )

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> FeatureSet:
        """The inverse of `dataclasses.asdict`."""
        return cls(
            tuple(fields["names"]),
            tuple((left, right) for left, right in fields["pairs"]),
            float(fields["cost"]),
            fields["filter"] and cls.from_json(fields["filter"]),
            tuple(fields["paired_only"]),
        )
