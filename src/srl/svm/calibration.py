"""Probabilities from SVM scores, fitted on held-out rows (Platt 2000).

P(label k) ∝ exp(aₖ·sₖ + bₖ). With two labels, where s₀ = 0, this is Platt's sigmoid.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from srl.svm.classifier import log_softmax
from srl.syntax.arrays import Floats, Ints

_USUAL_SLOPE = 3.5  # what a few rows, or none, fall back to
_PRIOR = 1.0  # the weight, in rows, of that slope and of equal offsets


def fit_sigmoid(scores: NDArray[np.floating], y: Ints) -> tuple[Floats, Floats]:
    """Each machine's slope a and offset b, from scores by row and machine."""
    machines = scores.shape[1]
    # One machine of many scores most rows near -1; turning about that point converges sooner.
    pivot = -1 if machines > 1 else 0
    centred = scores.astype(np.float64) - pivot
    start = np.repeat([_USUAL_SLOPE, 0], machines)
    truth = np.arange(len(y)), y

    def loss(point: Floats) -> tuple[float, Floats]:
        logits = point[:machines] * centred + point[machines:]
        logs = log_softmax(np.pad(logits, ((0, 0), (int(machines == 1), 0))))
        errors = np.exp(logs)
        errors[truth] -= 1
        errors, away = errors[:, -machines:], point - start
        gradient = np.append((errors * centred).sum(axis=0), errors.sum(axis=0))
        return _PRIOR * away @ away / 2 - logs[truth].sum(), gradient + _PRIOR * away

    bounds = [(0.1, None)] * machines + [(None, None)] * machines
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-6).x
    slopes, offsets = best.astype(np.float32).reshape(2, machines)
    return slopes, offsets - pivot * slopes
