"""Weights that move given scores toward the truth, by dual coordinate descent on the log loss.

This minimises ½‖W‖² - C Σᵢ log softmax(startᵢ + W xᵢ)[yᵢ]. LIBLINEAR cannot begin from another
model's scores. At the minimum, W = C Σᵢ xᵢ (yᵢ - pᵢ), where pᵢ is what row i is then believed to
be; so each row keeps a guess at its pᵢ, and moves that and W toward agreement in turn.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import exp

from srl.syntax.arrays import Floats, Ints

PASSES = 10


def descend(
    matrix: Any, start: Floats, y: Ints, rows: Ints, cost: cython.float, passes: int = PASSES
) -> Floats:
    """Weights by index and label, from the chosen `rows` of a CSR matrix."""
    labels: cython.Py_ssize_t = start.shape[1]
    result = np.zeros((matrix.shape[1], labels), np.float32)
    weight: cython.float[:, ::1] = result
    given: cython.float[:, ::1] = start
    guess: cython.float[:, ::1] = np.eye(labels, dtype=np.float32)[y]
    first: cython.Py_ssize_t[::1] = matrix.indptr.astype(np.intp)
    index: cython.int[::1] = matrix.indices.astype(np.intc, copy=False)
    value: cython.float[::1] = matrix.data.astype(np.float32, copy=False)
    score = cython.declare(cython.float[256])
    item: cython.Py_ssize_t
    label: cython.Py_ssize_t
    for turn in range(passes):
        order: cython.Py_ssize_t[::1] = np.random.default_rng(turn).permutation(rows)
        for place in range(order.shape[0]):
            row: cython.Py_ssize_t = order[place]
            length: cython.float = 0
            for label in range(labels):
                score[label] = given[row, label]
            for item in range(first[row], first[row + 1]):
                x: cython.float = value[item]
                w: cython.p_float = cython.address(weight[index[item], 0])
                length += x * x
                for label in range(labels):
                    score[label] += x * w[label]
            top: cython.float = score[0]
            total: cython.float = 0
            for label in range(labels):
                top = max(top, score[label])
            for label in range(labels):
                score[label] = exp(score[label] - top)
                total += score[label]
            step: cython.float = 1 / (1 + cost * length / 2)  # softmax curves by ½ at most
            for label in range(labels):
                score[label] = step * (score[label] / total - guess[row, label])
                guess[row, label] += score[label]
            for item in range(first[row], first[row + 1]):
                x, w = cost * value[item], cython.address(weight[index[item], 0])
                for label in range(labels):
                    w[label] -= x * score[label]
    return result
