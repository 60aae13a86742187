"""Probabilities from SVM scores, fitted on held-out rows (Platt 2000).

P(label k) ∝ exp(a·sₖ + bₖ). With two labels, where s₀ = 0, this is Platt's sigmoid.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from srl.svm.classifier import log_softmax
from srl.syntax.arrays import Floats, Ints

_USUAL_SLOPE = 3.5  # what a few rows, or none, fall back to
_PRIOR = 3.0  # the weight, in rows, of that slope and of zero offsets


def fit_sigmoid(scores: NDArray[np.floating], y: Ints) -> tuple[float, Floats]:
    """The slope a and each machine's offset b, from scores by row and machine."""
    machines = scores.shape[1]
    if machines == 1:
        scores = np.hstack([np.zeros_like(scores), scores])
    start = np.append(_USUAL_SLOPE, np.zeros(scores.shape[1]))
    truth = np.arange(len(y)), y

    def loss(point: Floats) -> tuple[float, Floats]:
        logs = log_softmax(point[0] * scores + point[1:])
        errors = np.exp(logs)
        errors[truth] -= 1
        gradient = np.append((errors * scores).sum(), errors.sum(axis=0))
        away = point - start
        return _PRIOR * away @ away / 2 - logs[truth].sum(), gradient + _PRIOR * away

    bounds = [(0.1, None)] + [(None, None)] * scores.shape[1]
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return float(best[0]), (np.diff(best[1:]) if machines == 1 else best[1:]).astype(np.float32)
