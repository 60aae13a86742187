"""Learning a correction to what a model believes, from rows whose true labels are known."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from srl.svm import kernel
from srl.svm.classifier import Correction, Opinion, log_softmax
from srl.svm.descent import descend
from srl.svm.expansion import Expansion
from srl.svm.feature_set import FeatureSet
from srl.svm.training import SvmTraining
from srl.syntax.arrays import Floats, Ints, owners
from srl.syntax.strings import Strings

FOLDS = 5
COSTS = (0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3)  # C, from hardly any change
_SAME_LABEL = 2  # the weight, in rows, of the belief that a label means what it meant
_ROUNDS = 30
PAIRS = 64  # in a correction; more would slow labelling and gain nothing
_SMALLEST = 1 / 60  # of the weights that are kept, as a share of the largest


def translation(probability: Floats, y: Ints, labels: int) -> Floats:
    """By old label, how often it stands for each new one, by expectation maximisation.

    The new labels begin with the old. Where the probabilities are right, this is the identity.
    """
    same = np.eye(probability.shape[1], labels, dtype=np.float32)
    result, by_label = (
        same + 1 / labels,
        csr_matrix((np.ones(len(y)), (y, np.arange(len(y)))), (labels, len(y))),
    )
    for _ in range(_ROUNDS):
        posterior = probability * result.T[y]
        posterior /= posterior.sum(1, keepdims=True)
        counts = (by_label @ posterior).T + _SAME_LABEL * same + 1e-4
        result = (counts / counts.sum(1, keepdims=True)).astype(np.float32)
    return result


@dataclass(frozen=True, eq=False)
class Trial:
    cost: float
    opinion: Opinion  # of each row, by a correction that did not learn from its fold
    loss: float


class Correcting:
    """`fold` is each row's, below `FOLDS`."""

    def __init__(
        self,
        opinion: Opinion,
        truth: Strings,
        fold: Ints,
        features: FeatureSet,
        training: SvmTraining,
    ) -> None:
        self.opinion, self.truth, self.fold = opinion, truth, fold
        self.features, self.training = features, training
        new = (it for it, _ in Counter(truth.tolist()).most_common() if it not in opinion.labels)
        self.labels = [*opinion.labels, *new][: kernel.MAX_CLASSES]
        self.y = truth.positions_in(self.labels, 0)
        self.expansion = Expansion.of(opinion.codes, features, max(training.min_count, 2))
        self.matrix = self.expansion.matrix.sparse(np.arange(len(fold))).astype(np.float32)

    def _start(self, rows: Ints) -> tuple[Floats, Floats]:
        """The translation that `rows` show, and every row's scores by that alone."""
        found = translation(self.opinion.probability[rows], self.y[rows], len(self.labels))
        return found, np.log(self.opinion.probability @ found)

    def narrowed(self) -> Correcting:
        """With only the pairs whose weights move most."""
        rows, pairs = np.arange(len(self.y)), self.expansion.pairs
        if len(pairs) <= PAIRS:
            return self
        weights = descend(self.matrix, self._start(rows)[1], self.y, rows, COSTS[len(COSTS) // 2])
        moved = np.bincount(owners(self.expansion.first), (weights[:-1] ** 2).sum(1), len(pairs))
        best = pairs[np.argsort(-moved, kind="stable")[:PAIRS]]
        features = FeatureSet.numbered(self.features.names, best.tolist())
        return Correcting(self.opinion, self.truth, self.fold, features, self.training)

    def best_trial(self) -> Trial:
        """With the user's cost, or else the one whose held-out loss is least."""
        trials = self._trials()
        best = next(trials)
        for trial in trials:
            if trial.loss >= best.loss:
                break
            best = trial
        return best

    def _trials(self) -> Iterator[Trial]:
        folds = [(np.flatnonzero(self.fold != k), self.fold == k) for k in range(FOLDS)]
        starts = [self._start(rows)[1] for rows, _ in folds]
        for cost in [self.training.cost] if self.training.cost else COSTS:
            logs = np.empty_like(starts[0])
            for (rows, held), start in zip(folds, starts, strict=True):
                weights = descend(self.matrix, start, self.y, rows, cost)
                logs[held] = log_softmax(start[held] + self.matrix[held] @ weights)
                self.training.advance()
            loss = -float(logs[np.arange(len(logs)), self.y].sum())
            yield Trial(cost, Opinion(self.labels, np.exp(logs), self.opinion.codes), loss)

    def correction(self, cost: float) -> Correction:
        """From all the rows."""
        rows = np.arange(len(self.y))
        found, start = self._start(rows)
        weights = descend(self.matrix, start, self.y, rows, cost)
        if len(self.labels) == 2:
            weights = np.diff(weights)
        weights[np.abs(weights) < _SMALLEST * np.abs(weights[:-1]).max(initial=0)] = 0
        as_is = np.ones(weights.shape[1], np.float32), np.zeros(weights.shape[1], np.float32)
        shift = self.training.finish(
            csr_matrix(weights).T.tocsr(), self.expansion, as_is, self.labels, self.features
        )
        return Correction(self.opinion.labels, found, shift)
