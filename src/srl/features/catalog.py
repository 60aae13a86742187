"""Named features of one kind of row."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from srl.features.sentences import Sentences
from srl.features.values import Values
from srl.models.file import Part
from srl.svm.classifier import Classifier
from srl.syntax.arrays import Codes


class InSentences(Protocol):
    @property
    def sentences(self) -> Sentences: ...


class Remembering:
    """Rows that several classifiers read in turn, and that keep their features' codes by name."""

    known: dict[str, Codes]


type Read[Rows] = Callable[[Rows, Sentences], Values]  # a feature's values, for some rows


class Feature[Rows: InSentences](NamedTuple):
    read: Read[Rows]
    needs: str | None = None  # the supporting part of the model that it looks things up in
    late: bool = False  # it reads the tags already given, so it has a value for each hypothesis
    shows_repair: bool = False  # with it, a classifier can tell a repaired span from its node
    shows_roleset: bool = False  # with it, a frame is held to the roles that its roleset allows


class Catalog[Rows: InSentences]:
    """A released feature's name keeps its meaning: a changed feature gets a new name.

    Only the module that makes a catalog adds to it. `|` joins several into a new one.
    """

    def __init__(self, features: Mapping[str, Feature[Rows]] | None = None) -> None:
        self.features = dict(features or {})

    def __or__(self, other: Catalog[Rows]) -> Catalog[Rows]:
        return Catalog(self.features | other.features)

    def add(self, read: Read[Rows]) -> Read[Rows]:
        """A decorator; the function's name is the feature's."""
        return self.add_with()(read)

    def add_with(self, **traits: Any) -> Callable[[Read[Rows]], Read[Rows]]:
        """Like `add`, with further fields of `Feature`."""

        def add(read: Read[Rows]) -> Read[Rows]:
            self.features[read.__name__] = Feature(read, **traits)
            return read

        return add

    def through[Others: InSentences](
        self, share: Callable[[Others, Read[Rows]], Values]
    ) -> Catalog[Others]:
        """The same features for other rows, which get a feature's values by `share`."""

        def shared(feature: Feature[Any]) -> Feature[Others]:
            return feature._replace(read=lambda rows, _: share(rows, feature.read))

        return Catalog({name: shared(feature) for name, feature in self.features.items()})

    def named(self, names: Iterable[str]) -> list[Feature[Rows]]:
        return [self.features[name] for name in names]

    def read_classifier(self, part: Part) -> Classifier:
        """A model's part as a classifier over these features."""
        classifier = Classifier.from_part(part)
        if unknown := set(classifier.features) - set(self.features):
            raise ValueError(f"this srl has no feature {min(unknown)!r}")
        return classifier

    def values(self, rows: Rows, name: str) -> Values:
        return self.features[name].read(rows, rows.sentences)

    def codes(self, rows: Rows, names: Sequence[str]) -> Codes:
        """By feature and row, as a classifier takes them."""
        known: dict[str, Codes] = rows.known if isinstance(rows, Remembering) else {}
        sentences = rows.sentences
        for name in names:
            if name not in known:
                known[name] = self.features[name].read(rows, sentences).codes
        return np.concatenate([known[name] for name in names]).reshape(len(names), -1)
