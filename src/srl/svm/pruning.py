"""The NULL filter, and the three pruning strategies of Pradhan et al., section 3.6.3."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from srl.svm.calibration import fit_sigmoid
from srl.svm.classifier import FILTER, NULL, Classifier
from srl.svm.dataset import Dataset
from srl.svm.options import Cutoff
from srl.svm.solvers import solve_all
from srl.svm.training import SvmTraining, decision_values
from srl.syntax.arrays import Floats

FOLDS = 3
THRESHOLD = 0.95  # the paper's
MAX_LOSS = 0.003  # of the true arguments; the default threshold rises to lose no more


@dataclass(frozen=True)
class Removed:
    rows: int
    all_rows: int
    arguments: int
    all_arguments: int

    def __str__(self) -> str:
        return (
            f"removed {self.rows:,} of {self.all_rows:,} rows "
            f"({self.rows / max(self.all_rows, 1):.2%}) and {self.arguments:,} of "
            f"{self.all_arguments:,} true arguments "
            f"({self.arguments / max(self.all_arguments, 1):.2%})"
        )


def prune(
    data: Dataset,
    strategy: str,
    threshold: float | None,
    training: SvmTraining,
    trained: Classifier | None = None,
    vote: float | None = None,
) -> tuple[Dataset, Removed]:
    """Thin the rows by a filter trained on them, or by one already `trained`.

    `soft` drops rows whose P(NULL) is above `threshold`, and labelling then drops such candidates.
    `hard` keeps only the true arguments that pass, so that the filter alone decides what is NULL.
    """
    support = {name: part for name, part in data.schema.support.items() if name != FILTER}
    is_argument, kept = data.y != 0, np.ones(len(data), bool)
    if strategy != "none":
        if trained is None:
            trained, odds = _train_filter(data, training)
        else:
            odds = trained.odds(data.codes(trained.features))
        if strategy == "hard":
            threshold, kept = 0.5, is_argument
        elif threshold is None:
            usual = odds[is_argument & (data.groups() != 0)]
            safe = float(expit(-np.quantile(usual, MAX_LOSS))) if len(usual) else 1
            threshold = trained.cutoff.threshold if trained.cutoff else max(THRESHOLD, safe)
        if vote is None:
            vote = trained.cutoff.vote if trained.cutoff else 0.0
        trained = replace(trained, cutoff=Cutoff(threshold, strategy == "hard", vote))
        kept, support[FILTER] = kept & trained.passes(odds), trained.to_part()
    lost = ~kept & is_argument
    removed = Removed(int((~kept).sum()), len(data), int(lost.sum()), int(is_argument.sum()))
    return replace(data.take(kept), schema=replace(data.schema, support=support)), removed


def _train_filter(data: Dataset, training: SvmTraining) -> tuple[Classifier, Floats]:
    """The filter, and each row's log-odds of being an argument by a filter that never saw it.

    A filter is too sure of its own training rows, and would prune the very NULLs that it lets
    through on new text.
    """
    features = data.schema.features.filter or data.schema.features
    expansion, solver = training.prepare(data, features)
    group, is_argument = data.groups(), data.y != 0
    fold = np.where(group == 0, data.places["sentence"], group) % FOLDS
    subsets = [np.flatnonzero(fold != k) for k in range(FOLDS + 1)]  # the last is every row
    problems = [(rows, is_argument[rows]) for rows in subsets]
    weights = solve_all(solver, problems, training.jobs, training.advance)
    scores = np.empty((len(data), 1), np.float32)
    for k in range(FOLDS):
        held = np.flatnonzero(fold == k)
        scores[held] = decision_values(weights[k], expansion.matrix, held)
    slope, shift = platt = fit_sigmoid(scores[group != 0], is_argument[group != 0].astype(int))
    trained = training.finish(weights[FOLDS], expansion, platt, [NULL, "NON-NULL"], features)
    return trained, slope * scores[:, 0] + shift
