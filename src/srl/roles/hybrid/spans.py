"""From a predicate's scores for each word to the probability of any span in any role.

A span's score is its first word's BEGIN, all its words' HOLD and its last word's END. A frame is
any set of spans that do not overlap, and its weight is the exponential of their summed scores. So
"the boat" as ARG1 weighs begin(the) hold(the) hold(boat) end(boat), and its probability is the
share that the frames which have it take of all frames' weight.
"""

import cython
import numpy as np
from cython.cimports.libc.math import log

from srl.syntax.arrays import Floats, Ints

BEGIN, HOLD, END = 0, 1, 2
SCORE_LIMIT = 25.0  # scores lie within this of zero, so that no product leaves a double's range
REACH = 100  # words on each side of a predicate that can be in its arguments


def windows(predicate: Ints, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """The words that each predicate's scores cover, from its sentence's start and end."""
    return np.maximum(start, predicate - REACH), np.minimum(end, predicate + REACH + 1)


def marginals(weights: Floats, first_row: Ints) -> tuple[Floats, float]:
    """How likely each BEGIN, HOLD and END is, and the log of the total weight.

    `weights` are exponentials of scores by word, part and role, with offsets by predicate. This is
    the forward-backward algorithm, scaled so that all that is closed before a word weighs one.
    """
    result = np.empty_like(weights)
    weight: cython.float[:, :, ::1] = weights
    found: cython.float[:, :, ::1] = result
    first: cython.Py_ssize_t[::1] = first_row
    roles: cython.Py_ssize_t = weight.shape[2]
    longest = int(np.diff(first_row).max(initial=0))
    opened: cython.double[:, ::1] = np.zeros((longest + 1, roles))  # after so many words
    shrink: cython.double[::1] = np.zeros(longest)
    onward: cython.double[::1] = np.zeros(roles)  # the rest, for a span that takes the next word
    log_total: cython.double = 0
    frame: cython.Py_ssize_t
    word: cython.Py_ssize_t
    role: cython.Py_ssize_t
    for frame in range(first.shape[0] - 1):
        start: cython.Py_ssize_t = first[frame]
        for word in range(first[frame + 1] - start):
            row: cython.Py_ssize_t = start + word
            growth: cython.double = 1
            for role in range(roles):
                held: cython.double = opened[word, role] + weight[row, 0, role]
                opened[word + 1, role] = held * weight[row, 1, role]
                growth += opened[word + 1, role] * weight[row, 2, role]
            shrink[word] = 1 / growth
            log_total += log(growth)
            for role in range(roles):
                opened[word + 1, role] *= shrink[word]
        closed: cython.double = 1  # how likely it is that no span runs on into the next word
        onward[:] = 0
        for word in range(first[frame + 1] - start - 1, -1, -1):
            row = start + word
            begun: cython.double = 0
            for role in range(roles):
                ends: cython.double = weight[row, 2, role] * closed
                rest: cython.double = ends + onward[role]
                onward[role] = rest * weight[row, 1, role] * shrink[word]
                begins: cython.double = weight[row, 0, role] * onward[role]
                begun += begins
                found[row, 0, role] = begins
                found[row, 1, role] = opened[word + 1, role] * rest
                found[row, 2, role] = opened[word + 1, role] * ends
            closed = closed * shrink[word] + begun
    return result, log_total


def likely_spans(shares: Floats, floor: cython.double) -> tuple[Ints, Ints, Ints, Floats]:
    """From `marginals`: the start and end rows, role and probability of each span above `floor`.

    A span that holds a word ends there with a chance of END over HOLD, wherever it began.
    """
    most = int(len(shares) / floor) + 1  # as those that begin at a word sum to one at most
    spans, probabilities = np.empty((3, most), np.intp), np.empty(most, np.float32)
    share: cython.float[:, :, ::1] = shares
    found: cython.Py_ssize_t[:, ::1] = spans
    probability: cython.float[::1] = probabilities
    count: cython.Py_ssize_t = 0
    start: cython.Py_ssize_t
    role: cython.Py_ssize_t
    for start in range(share.shape[0]):
        for role in range(share.shape[2]):
            left: cython.double = share[start, 0, role]
            last: cython.Py_ssize_t = start
            while left > floor and last < share.shape[0] and count < found.shape[1]:
                ends: cython.double = left * share[last, 2, role] / share[last, 1, role]
                last += 1
                left -= ends
                if ends > floor:
                    found[0, count], found[1, count], found[2, count] = start, last, role
                    probability[count] = ends
                    count += 1
    return spans[0, :count], spans[1, :count], spans[2, :count], probabilities[:count]
