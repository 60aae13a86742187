"""One-versus-all training, from a dataset to a whole model."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any

import numpy as np

from srl.errors import SrlError
from srl.models.file import Model
from srl.svm import kernel
from srl.svm.calibration import fit_sigmoid
from srl.svm.classifier import Classifier, Temperature
from srl.svm.dataset import Dataset
from srl.svm.expansion import Expansion, Matrix
from srl.svm.feature_set import FeatureSet
from srl.svm.packing import pack
from srl.svm.solvers import Liblinear, Libsvm, Solver, solve_all
from srl.syntax.arrays import Floats, Ints, owners

RAREST_LABEL = 1e-4  # a label in a smaller share of the rows gets no machine
HELD_OUT = 16  # one sentence in this many calibrates the probabilities
_CALIBRATION_ROWS = 50_000
_BEYOND_MARGIN = 1.05  # a negative row that scores this far off would be no support vector again


@dataclass(frozen=True)
class SvmTraining:
    solver: str = "liblinear"
    cost: float | None = None  # by default the feature set's, or the paper's 1 for LIBSVM
    min_count: int = 1  # rows that a conjunction needs
    megabytes: float | None = None  # for the classifier's weights
    refit: bool = True  # after calibrating, train again with the held-out rows too
    jobs: int = 1
    advance: Callable[[], None] = lambda: None  # called after each machine
    labels: int = kernel.MAX_CLASSES  # how many of the most frequent get a machine
    temperatures: Sequence[tuple[str, float]] = ()  # each after its FEATURE=VALUE

    def prepare(self, data: Dataset, features: FeatureSet) -> tuple[Expansion, Solver]:
        if not len(data):
            raise SrlError("there are no rows to train on")
        if self.solver == "liblinear":
            expansion = Expansion.of(data.codes(features.names), features, self.min_count)
            return expansion, Liblinear(expansion.matrix, self.cost or features.cost)
        expansion = Expansion.of(data.codes(features.names), FeatureSet.all_pairs(features.names))
        columns = np.stack([data.column(name) for name in features.names])
        singles = Matrix.of(columns, np.ones(len(columns)), len(data.schema.vocabulary.codes))
        return expansion, Libsvm(expansion.matrix, singles, self.cost or 1)

    def finish(
        self,
        weights: Any,
        expansion: Expansion,
        platt: tuple[Floats, Floats],
        labels: list[str],
        features: FeatureSet,
    ) -> Classifier:
        """The classifier for weights by machine and index, with the sigmoid folded in."""
        slopes, shifts = platt
        weights.data *= expansion.values[weights.indices] * slopes[owners(weights.indptr)]
        limit = None if self.megabytes is None else int(self.megabytes * 1e6)
        table, step = pack(weights[:, :-1], expansion, limit)
        return Classifier(
            labels,
            list(features.names),
            expansion.pairs,
            table["pilots"],
            table["slots"],
            table["dense"],
            scale=step,
            biases=(weights[:, -1].toarray()[:, 0] + shifts).astype(np.float32),
        )


def decision_values(weights: Any, matrix: Matrix, rows: Ints) -> Floats:
    """w·x by row and machine."""
    by_index = weights.T.tocsr()
    parts = np.array_split(rows, len(rows) // 20_000 + 1)
    return np.concatenate([(matrix.sparse(part) @ by_index).toarray() for part in parts])


def train_classifier(data: Dataset, training: SvmTraining) -> Classifier:
    schema = data.schema
    temperatures = tuple(Temperature(*data.find(value), t) for value, t in training.temperatures)
    expansion, solver = training.prepare(data, schema.features)
    counts = np.bincount(data.y)
    classes = np.sort(np.argsort(-counts, kind="stable")[: training.labels])
    classes = classes[counts[classes] > RAREST_LABEL * len(data)]
    machines = classes[1:] if len(classes) == 2 else classes

    def fit(rows_by_machine: Iterable[Ints]) -> Any:
        problems = [
            (it, data.y[it] == label) for it, label in zip(rows_by_machine, machines, strict=False)
        ]
        return solve_all(solver, problems, training.jobs, training.advance)

    group = data.groups()
    is_held = (group != 0) & (group % max(HELD_OUT, len(data) // _CALIBRATION_ROWS) == 0)
    is_held &= not is_held.all()
    weights = fit(repeat(np.flatnonzero(~is_held)))
    held = np.flatnonzero(is_held & np.isin(data.y, classes))
    scores = decision_values(weights, expansion.matrix, held)
    platt = fit_sigmoid(scores, np.searchsorted(classes, data.y[held]))
    if training.refit and is_held.any():
        scores = decision_values(weights, expansion.matrix, np.arange(len(data)))
        is_positive = data.y[:, None] == machines
        weights = fit(map(np.flatnonzero, (is_positive | (scores > -_BEYOND_MARGIN)).T))
    labels = [schema.labels[label] for label in classes]
    trained = training.finish(weights, expansion, platt, labels, schema.features)
    return replace(trained, options=schema.options, temperatures=temperatures)


def train(data: Dataset, training: SvmTraining) -> Model:
    """A whole model: the classifier, with the dataset's filter and supporting parts."""
    model = data.schema.to_model()
    part = train_classifier(data, training).to_part()
    return replace(model, parts=model.parts | {model.system: part})
