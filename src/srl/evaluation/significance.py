"""Whether two systems differ by more than chance on the same sentences."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import Protocol

import numpy as np

from srl.evaluation.counts import Report, counts_of
from srl.formats.alignment import aligned
from srl.syntax.arrays import Ints
from srl.syntax.batch import Batch

RESAMPLES = 2000


class Scores(Protocol):
    def add(self, gold: Batch, predicted: Batch) -> Ints: ...

    def report(self) -> Report: ...


def joint_outcomes(
    gold: Iterable[Batch],
    predictions: tuple[Iterable[Batch], Iterable[Batch]],
    scores: tuple[Scores, Scores],
) -> Counter[tuple[int, ...]]:
    """Score two systems in one pass, and count the sentences by both systems' `outcomes`."""
    waiting: deque[list[int]] = deque()

    def gold_after_first() -> Iterator[Batch]:
        for pair in aligned(gold, predictions[0]):
            waiting.extend(scores[0].add(*pair).tolist())
            yield pair[0]

    return Counter(
        (*waiting.popleft(), *row)
        for pair in aligned(gold_after_first(), predictions[1])
        for row in scores[1].add(*pair).tolist()
    )


def chi_squared(table: Ints) -> Report:
    """Pearson's test that both rows of counts, a system each, come from one distribution."""
    from scipy.stats import chi2_contingency

    table = table[:, table.any(axis=0)]
    if not table.any(axis=1).all():
        return {"statistic": 0.0, "degrees": 0, "p": 1.0}
    test = chi2_contingency(table, correction=False)
    return {"statistic": float(test.statistic), "degrees": int(test.dof), "p": float(test.pvalue)}


def compare(sentences: Counter[tuple[int, ...]], seed: int = 0) -> Report:
    """The first system's lead in F1, by the χ² test and by a paired bootstrap over sentences.

    Sentences with the same `joint_outcomes` are interchangeable, so a resample is one multinomial
    draw over the distinct rows, however long the files are.
    """
    kinds = sorted(sentences)
    rows = np.array(kinds, np.intp).reshape(-1, 8)
    weights = np.array([sentences[kind] for kind in kinds], np.intp)

    def lead(weights: Ints) -> float:
        first, second = (weights @ rows).reshape(2, 4)
        return counts_of(first).f1 - counts_of(second).f1

    random, total = np.random.default_rng(seed), sentences.total()
    leads = np.zeros(RESAMPLES)
    if total:
        leads[:] = [lead(random.multinomial(total, weights / total)) for _ in range(RESAMPLES)]
    low, high = np.percentile(leads, [2.5, 97.5]).tolist()
    rarer_side = int(min((leads <= 0).sum(), (leads >= 0).sum()))
    return {
        "difference": lead(weights),
        "chi_squared": chi_squared((weights @ rows).reshape(2, 4)),
        "bootstrap": {
            "low": low,
            "high": high,
            "p": min(1.0, 2 * (rarer_side + 1) / (RESAMPLES + 1)),
            "resamples": RESAMPLES,
            "seed": seed,
        },
    }
