"""What confidences are worth: scores by threshold (Pradhan et al., Table 13) and calibration."""

import numpy as np

from srl.evaluation.counts import Counts, Report
from srl.syntax.arrays import Flags, Floats

STEPS = 20  # thresholds are 0.05 apart
BINS = 10
# In the confidences' own precision, or a confidence of 0.9 would fall short of the threshold 0.9.
EDGES = (np.arange(1, STEPS) / STEPS).astype(np.float32)


class Confidences:
    """A histogram of the predicted arguments by confidence."""

    def __init__(self) -> None:
        self.given = False  # a format with no confidences reads as 1 throughout
        self.predicted = np.zeros(STEPS, np.intp)
        self.correct = np.zeros(STEPS, np.intp)
        self.mass = np.zeros(STEPS)  # the sum of the confidences

    def add(self, confidence: Floats, correct: Flags) -> None:
        self.given |= bool((confidence != 1).any())
        step = np.searchsorted(EDGES, confidence, side="right")
        self.predicted += np.bincount(step, minlength=STEPS)
        self.correct += np.bincount(step[correct], minlength=STEPS)
        self.mass += np.bincount(step, confidence, minlength=STEPS)

    def by_threshold(self, gold: int) -> list[Report]:
        """The scores when arguments below each threshold are dropped, of `gold` true ones."""
        rows = []
        for step in range(STEPS):
            correct, predicted = int(self.correct[step:].sum()), int(self.predicted[step:].sum())
            rows.append({"threshold": step / STEPS, **Counts.of(correct, gold, predicted).report()})
        return rows

    @property
    def error(self) -> float:
        """The gap between confidence and precision in each of ten bins, averaged over arguments."""
        gaps = (self.mass - self.correct).reshape(BINS, -1).sum(axis=1)
        return float(np.abs(gaps).sum() / max(int(self.predicted.sum()), 1))

    def reliability(self) -> list[Report]:
        """The bins that hold an argument, each with its mean confidence and its correct share."""
        predicted, correct, mass = (
            column.reshape(BINS, -1).sum(axis=1).tolist()
            for column in (self.predicted, self.correct, self.mass)
        )
        return [
            {
                "from": index / BINS,
                "to": (index + 1) / BINS,
                "arguments": count,
                "confidence": mass[index] / count,
                "correct": correct[index] / count,
            }
            for index, count in enumerate(predicted)
            if count
        ]
