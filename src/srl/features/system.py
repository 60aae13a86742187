"""A system is one kind of classifier: its features, and how gold data becomes its rows."""

from __future__ import annotations  # a dataclass that names itself is slow to make without

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from srl.errors import UsageError
from srl.features.catalog import Catalog, InSentences
from srl.formats.inputs import read_batches
from srl.models.file import Model
from srl.svm.classifier import NULL, Classifier
from srl.svm.feature_set import FeatureSet
from srl.svm.options import RowOptions
from srl.syntax.arrays import Ints
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings


class Examples[Rows: InSentences](NamedTuple):
    """Rows with their true labels, and their places as word positions in the batch."""

    rows: Rows
    labels: Strings
    predicate: Ints  # for a system with no predicate, the row's word
    start: Ints
    end: Ints


def _read(path: str, encoding: str) -> Iterable[Batch]:
    return read_batches([path], None, encoding)


@dataclass(frozen=True, eq=False)
class System[Rows: InSentences]:
    """What `featurize --system` names."""

    name: str  # also the name of its classifier's part in a model
    catalog: Catalog[Rows]
    sets: dict[str, FeatureSet]  # `full` is the default
    examples: Callable[[Batch, Model, RowOptions], Examples[Rows]]  # from gold and its support
    needs: tuple[str, ...] = ()  # supporting parts, beside those that its features read
    null: str = NULL  # the label numbered 0
    read: Callable[[str, str], Iterable[Batch]] = _read  # path, encoding
    switches: tuple[str, ...] = ()  # the `RowOptions` that a user may turn on
    first_pass: System[Rows] | None = None  # the tagger whose spans `two_pass` classifies
    reads_syntax: bool = True  # false for a tagger, which sees to its own input

    def feature_set(self, wanted: str, without: Sequence[str] = ()) -> FeatureSet:
        """A named set, or the whole kernel over a comma-separated list of sets and features."""
        names = wanted.replace(",", " ").split()
        for name in [*(name for name in names if name not in self.sets), *without]:
            if name not in self.catalog.features:
                raise UsageError(
                    f"{self.name} has no feature {name!r}; its sets are {', '.join(self.sets)}, "
                    f"and its features {', '.join(sorted(self.catalog.features))}"
                )
        chosen = self.sets.get(wanted) or FeatureSet.all_pairs(
            feature
            for name in names
            for feature in (self.sets[name].names if name in self.sets else [name])
        )
        if not (chosen := chosen.without(without)).names:
            raise UsageError("no feature is left")
        return chosen

    def classifier(self, model: Model, part: str | None = None) -> Classifier:
        """This system's classifier in a model, or another `part` over the same features."""
        return model.open(part or self.name, self.catalog.read_classifier)
