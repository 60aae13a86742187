"""The sequential loops of the beam search."""

import cython
import numpy as np
from cython.cimports.libc.math import expf, logf
from numpy.typing import NDArray

from srl.features.history import History, Trellis
from srl.syntax.arrays import Floats, Ints


def extend(
    history: History,
    scores: Floats,
    bars: Floats,
    opens: NDArray[np.uint8],
    logs: Floats,
    size: cython.Py_ssize_t,
    width: cython.Py_ssize_t,
    margin: cython.float,
) -> int:
    """Add each row's best decisions to a trellis of `size`, best first, and give its new size.

    `scores` is by hypothesis and tag, and a row's hypotheses are together. `bars` is added by
    previous tag plus 1 and tag; its -inf forbids. `logs` holds each decision's log-probability,
    with all before it. A row keeps `width` decisions at most, within `margin` of its best.
    """
    score: cython.float[:, ::1] = scores
    bar: cython.float[:, ::1] = bars
    is_opener: cython.uchar[::1] = opens
    log: cython.float[::1] = logs
    before: cython.Py_ssize_t[::1] = history.decision
    wanted: cython.Py_ssize_t[::1] = history.row
    tag: cython.Py_ssize_t[::1] = history.trellis.tag
    row: cython.Py_ssize_t[::1] = history.trellis.row
    parent: cython.Py_ssize_t[::1] = history.trellis.parent
    opener: cython.Py_ssize_t[::1] = history.trellis.opener
    h: cython.Py_ssize_t
    j: cython.Py_ssize_t
    at: cython.Py_ssize_t
    kept: cython.Py_ssize_t = 0
    for h in range(before.shape[0]):
        best: cython.float = -1e30
        last: cython.Py_ssize_t = tag[before[h]] + 1
        for j in range(score.shape[1]):
            score[h, j] += bar[last, j]
            best = max(best, score[h, j])
        total: cython.float = 0
        for j in range(score.shape[1]):
            if score[h, j] > best - 10:  # the others change no probability's fourth decimal
                total += expf(score[h, j] - best)
        base: cython.float = log[before[h]] - best - logf(total)
        for j in range(score.shape[1]):
            if score[h, j] >= best - margin:
                at, kept = size + kept, min(kept + 1, width)
                while at > size and log[at - 1] < base + score[h, j]:
                    log[at], tag[at], parent[at] = log[at - 1], tag[at - 1], parent[at - 1]
                    at -= 1
                log[at], tag[at], parent[at] = base + score[h, j], j, before[h]
        if h + 1 == before.shape[0] or wanted[h + 1] != wanted[h]:
            while kept > 1 and log[size + kept - 1] < log[size] - margin:
                kept -= 1
            for at in range(size, size + kept):
                row[at] = wanted[h]
                opener[at] = at if is_opener[tag[at]] else opener[parent[at]]
            size, kept = size + kept, 0
    return size


def trace(trellis: Trellis, lasts: Ints, offsets: Ints) -> Ints:
    """The decisions that lead to each of `lasts`, in order, end to end at `offsets`."""
    result = np.empty(offsets[len(lasts)], np.intp)
    path: cython.Py_ssize_t[::1] = result
    parent: cython.Py_ssize_t[::1] = trellis.parent
    last: cython.Py_ssize_t[::1] = lasts
    first: cython.Py_ssize_t[::1] = offsets
    h: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for h in range(last.shape[0]):
        decision: cython.Py_ssize_t = last[h]
        for at in range(first[h + 1] - 1, first[h] - 1, -1):
            path[at], decision = decision, parent[decision]
    return result
