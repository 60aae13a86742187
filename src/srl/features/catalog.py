"""Named features of one kind of row."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from srl.features.values import Values
from srl.svm.classifier import Classifier
from srl.svm.model import Model, Part
from srl.syntax.arrays import Codes

Rows = TypeVar("Rows")


class Catalog(Generic[Rows]):
    """A released feature's name keeps its meaning: a changed feature gets a new name."""

    def __init__(self) -> None:
        self.features: dict[str, Callable[[Rows], Values]] = {}
        self.needs: dict[str, str] = {}  # the supporting part that a feature reads

    def add(self, feature: Callable[[Rows], Values]) -> Callable[[Rows], Values]:
        """A decorator; the function's name is the feature's."""
        self.features[feature.__name__] = feature
        return feature

    def needing(self, part: str) -> Callable[[Callable[[Rows], Values]], Callable[[Rows], Values]]:
        """Like `add`, for a feature that reads a supporting part of the model."""

        def add(feature: Callable[[Rows], Values]) -> Callable[[Rows], Values]:
            self.needs[feature.__name__] = part
            return self.add(feature)

        return add

    def include(self, other: Catalog[Any], read: Callable[[Rows, str], Values]) -> None:
        """Take over another catalog's features, whose values for these rows `read` gives."""
        for name in other.features:
            self.features[name] = lambda rows, name=name: read(rows, name)  # type: ignore[misc]
        self.needs |= other.needs

    def classifier(self, model: Model, part: str) -> Classifier:
        """A model's classifier over these features."""

        def read(found: Part) -> Classifier:
            classifier = Classifier.from_part(found)
            if unknown := set(classifier.features) - set(self.features):
                raise ValueError(f"this srl has no feature {min(unknown)!r}")
            return classifier

        return model.open(part, read)

    def values(self, rows: Rows, names: Sequence[str]) -> list[Values]:
        return [self.features[name](rows) for name in names]

    def codes(self, rows: Rows, names: Sequence[str]) -> Codes:
        """By feature and row, as a classifier takes them."""
        first = self.features[names[0]](rows).codes
        codes = np.empty((len(names), len(first)), np.uint64)
        codes[0] = first
        for column, name in zip(codes[1:], names[1:], strict=True):
            column[:] = self.features[name](rows).codes  # one at a time, to stay in the cache
        return codes
