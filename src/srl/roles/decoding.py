"""Joint decoding: the best whole frame, which section 3.6.1 of Pradhan et al. leaves open.

Maximise the summed gain of the chosen arguments, such that no two overlap, no core role is
repeated, an R- piece has its base, and a C- piece has its base before it.
"""

import re

import cython
import numpy as np

from srl.syntax.arrays import Floats, Ints

MAX_STEPS = 20_000  # for one frame; past it, the best frame so far stands
_CORE = re.compile(r"ARG[0-5A]")


def best_frames(gains: Floats, roles: list[str], frames: Ints, starts: Ints, ends: Ints) -> Ints:
    """Per candidate, its role's number or -1, by branch and bound.

    `gains` is by candidate and role, and -inf where a role is not allowed. Candidates come in
    order of frame, then start.
    """
    nowhere = len(roles)  # the base of a piece whose base is not among the roles
    number = dict(zip(roles, range(nowhere), strict=True))
    bases = [number.get(r[2:], nowhere) if r[:2] in ("C-", "R-") else -1 for r in roles]
    base: cython.Py_ssize_t[::1] = np.array(bases, np.intp)
    continues: cython.uchar[::1] = np.array([r[:2] == "C-" for r in roles], np.uint8)
    is_core: cython.uchar[::1] = np.array([bool(_CORE.fullmatch(r)) for r in roles], np.uint8)
    gain: cython.float[:, ::1] = gains
    frame: cython.Py_ssize_t[::1] = frames
    start: cython.Py_ssize_t[::1] = starts
    end: cython.Py_ssize_t[::1] = ends
    result = np.full(len(frames), -1, np.intp)
    answer: cython.Py_ssize_t[::1] = result

    # The search runs over one frame's `row`s that have options, each an option list ending in -1.
    most = np.bincount(frames).max(initial=0) + 1
    row: cython.Py_ssize_t[::1] = np.empty(most, np.intp)
    option: cython.Py_ssize_t[:, ::1] = np.empty((most, nowhere + 1), np.intp)
    tried: cython.Py_ssize_t[::1] = np.empty(most, np.intp)  # by depth, a place in its options
    free_from: cython.Py_ssize_t[::1] = np.zeros(most, np.intp)  # by depth, the first free word
    so_far: cython.double[::1] = np.zeros(most)
    bound: cython.double[::1] = np.zeros(most)  # the most that the rows from here on can add
    uses: cython.Py_ssize_t[::1] = np.zeros(nowhere + 1, np.intp)
    needed_by: cython.Py_ssize_t[::1] = np.full(nowhere + 1, -1, np.intp)  # a frame's first row
    max_steps: cython.Py_ssize_t = MAX_STEPS
    first: cython.Py_ssize_t = 0
    i: cython.Py_ssize_t
    role: cython.Py_ssize_t
    at: cython.Py_ssize_t
    depth: cython.Py_ssize_t
    while first < frame.shape[0]:
        last: cython.Py_ssize_t = first
        while last < frame.shape[0] and frame[last] == frame[first]:
            for role in range(base.shape[0]):
                if gain[last, role] > 0 and base[role] >= 0:
                    needed_by[base[role]] = first
            last += 1
        rows: cython.Py_ssize_t = 0
        for i in range(first, last):
            count: cython.Py_ssize_t = 0
            for role in range(base.shape[0]):
                # A role at a loss can only pay as the base of a piece.
                if gain[i, role] > 0 or (needed_by[role] == first and gain[i, role] > -1e30):
                    at = count
                    while at and gain[i, option[rows, at - 1]] < gain[i, role]:
                        option[rows, at] = option[rows, at - 1]
                        at -= 1
                    option[rows, at] = role
                    count += 1
            option[rows, count], row[rows] = -1, i
            rows += count > 0
        bound[rows] = 0
        for depth in range(rows - 1, -1, -1):
            bound[depth] = bound[depth + 1] + max(gain[row[depth], option[depth, 0]], 0)

        best: cython.double = 0
        steps: cython.Py_ssize_t = 0
        depth, tried[0] = 0, -1
        while depth >= 0:
            steps += 1
            if depth == rows:
                is_best: cython.bint = so_far[depth] > best
                for i in range(rows):
                    role = option[i, tried[i]]
                    is_best = is_best and (role < 0 or base[role] < 0 or uses[base[role]] > 0)
                if is_best:
                    best = so_far[depth]
                    for i in range(rows):
                        answer[row[i]] = option[i, tried[i]]
                depth -= 1
                continue
            if tried[depth] >= 0:  # take the last choice back
                role = option[depth, tried[depth]]
                if role < 0:
                    depth -= 1
                    continue
                uses[role] -= 1
            if so_far[depth] + bound[depth] <= best + 1e-9 or steps > max_steps:
                depth -= 1
                continue
            i = row[depth]
            while True:
                tried[depth] += 1
                role = option[depth, tried[depth]]
                if role < 0 or not (
                    start[i] < free_from[depth]
                    or (is_core[role] and uses[role])
                    or (continues[role] and not uses[base[role]])
                ):
                    break
            so_far[depth + 1], free_from[depth + 1] = so_far[depth], free_from[depth]
            if role >= 0:
                uses[role] += 1
                so_far[depth + 1] += gain[i, role]
                free_from[depth + 1] = end[i]
            depth += 1
            tried[depth] = -1
        first = last
    return result
