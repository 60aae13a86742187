"""Joint decoding: the best whole frame, which section 3.6.1 of Pradhan et al. leaves open.

Maximise the summed gain of the chosen arguments, such that no two overlap, no core role is
repeated, an R- piece has its base, and a C- piece has its base before it.

In "Mia gave Bo tea", let "Bo" gain 0.3 as ARG1 and 0.1 as ARG2, and "tea" 0.6 as ARG1. The search
first tries Bo as ARG1, which leaves tea nothing: 0.3. It then finds ARG2 and ARG1: 0.7. Without Bo
it could reach 0.6 at most, so it stops.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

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
    result = np.full(len(frames), -1, np.intp)
    search: _Search = _Search(
        gains, roles, starts, ends, result, int(np.bincount(frames).max(initial=0))
    )
    frame: cython.Py_ssize_t[::1] = frames
    first: cython.Py_ssize_t = 0
    last: cython.Py_ssize_t
    for last in range(1, frame.shape[0] + 1):
        if last == frame.shape[0] or frame[last] != frame[first]:
            search.list_options(first, last)
            search.run()
            first = last
    return result


@lru_cache(maxsize=8)
def _traits(roles: Sequence[str]) -> tuple[Any, Any, Any]:
    """See `_Search`. A piece whose base is not among the roles has one past the last."""
    number = dict(zip(roles, range(len(roles)), strict=True))
    bases = [number.get(r[2:], len(roles)) if r[:2] in ("C-", "R-") else -1 for r in roles]
    continues = np.array([r[:2] == "C-" for r in roles], np.uint8)
    is_core = np.array([bool(_CORE.fullmatch(r)) for r in roles], np.uint8)
    return np.array(bases, np.intp), continues, is_core


@cython.final
@cython.cclass
class _Search:
    """A depth-first search over one frame at a time. Each depth is a candidate that has options."""

    gain: cython.float[:, ::1]
    start: cython.Py_ssize_t[::1]
    end: cython.Py_ssize_t[::1]
    answer: cython.Py_ssize_t[::1]
    max_steps: cython.Py_ssize_t
    depths: cython.Py_ssize_t
    # By role
    base: cython.Py_ssize_t[::1]  # ARG1 for C-ARG1, and -1 for a role that is no piece
    continues: cython.uchar[::1]
    is_core: cython.uchar[::1]
    uses: cython.Py_ssize_t[::1]
    needed_by: cython.Py_ssize_t[::1]  # the first row of the last frame that wanted it as a base
    # By depth
    row: cython.Py_ssize_t[::1]
    option: cython.Py_ssize_t[:, ::1]  # roles, the best first, and then -1 for none
    tried: cython.Py_ssize_t[::1]  # a place among the options
    free_from: cython.Py_ssize_t[::1]  # the first word that no choice above has taken
    so_far: cython.double[::1]
    bound: cython.double[::1]  # the most that the depths from here on can add

    def __init__(
        self, gains: Floats, roles: list[str], starts: Ints, ends: Ints, answer: Ints, most: int
    ) -> None:
        self.gain, self.start, self.end, self.answer = gains, starts, ends, answer
        self.max_steps = MAX_STEPS
        nowhere = len(roles)
        self.base, self.continues, self.is_core = _traits(tuple(roles))
        self.uses, self.needed_by = np.zeros(nowhere + 1, np.intp), np.full(nowhere + 1, -1)
        self.row, self.tried, self.free_from = np.zeros((3, most + 1), np.intp)
        self.option = np.empty((most + 1, nowhere + 1), np.intp)
        self.so_far, self.bound = np.zeros((2, most + 1))

    @cython.cfunc
    @cython.exceptval(check=False)
    def list_options(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.void:
        """A role is an option if it gains, or if it could pay as the base of a piece that does."""
        row: cython.Py_ssize_t
        role: cython.Py_ssize_t
        for role in range(self.base.shape[0]):
            if self.base[role] >= 0:
                for row in range(first, last):
                    if self.gain[row, role] > 0:
                        self.needed_by[self.base[role]] = first
        depth: cython.Py_ssize_t = 0
        for row in range(first, last):
            gain = cython.address(self.gain[row, 0])
            option = cython.address(self.option[depth, 0])
            count: cython.Py_ssize_t = 0
            for role in range(self.base.shape[0]):
                if gain[role] > 0 or (self.needed_by[role] == first and gain[role] > -1e30):
                    at: cython.Py_ssize_t = count
                    while at and gain[option[at - 1]] < gain[role]:
                        option[at] = option[at - 1]
                        at -= 1
                    option[at] = role
                    count += 1
            option[count], self.row[depth] = -1, row
            depth += count > 0
        self.depths, self.bound[depth] = depth, 0
        for depth in range(self.depths - 1, -1, -1):
            best: cython.float = self.gain[self.row[depth], self.option[depth, 0]]
            self.bound[depth] = self.bound[depth + 1] + max(best, 0)

    @cython.cfunc
    @cython.exceptval(check=False)
    def run(self) -> cython.void:
        best: cython.double = 0
        steps: cython.Py_ssize_t = 0
        depth: cython.Py_ssize_t = 0
        self.tried[0] = -1
        while depth >= 0:
            steps += 1
            if depth == self.depths:
                if self.so_far[depth] > best and self.keep_if_whole():
                    best = self.so_far[depth]
                depth -= 1
                continue
            if self.tried[depth] >= 0:  # take the last choice back
                role: cython.Py_ssize_t = self.option[depth, self.tried[depth]]
                if role < 0:
                    depth -= 1
                    continue
                self.uses[role] -= 1
            if self.so_far[depth] + self.bound[depth] <= best + 1e-9 or steps > self.max_steps:
                depth -= 1
                continue
            self.choose_next(depth)
            depth += 1
            self.tried[depth] = -1

    @cython.cfunc
    @cython.exceptval(check=False)
    def choose_next(self, depth: cython.Py_ssize_t) -> cython.void:
        """Take this depth's next option that the choices above it allow."""
        row: cython.Py_ssize_t = self.row[depth]
        while True:
            self.tried[depth] += 1
            role: cython.Py_ssize_t = self.option[depth, self.tried[depth]]
            if role < 0 or not (
                self.start[row] < self.free_from[depth]
                or (self.is_core[role] and self.uses[role])
                or (self.continues[role] and not self.uses[self.base[role]])
            ):
                break
        self.so_far[depth + 1], self.free_from[depth + 1] = (
            self.so_far[depth],
            self.free_from[depth],
        )
        if role >= 0:
            self.uses[role] += 1
            self.so_far[depth + 1] += self.gain[row, role]
            self.free_from[depth + 1] = self.end[row]

    @cython.cfunc
    @cython.exceptval(check=False)
    def keep_if_whole(self) -> cython.bint:
        """Make these choices the answer, unless a piece lacks its base."""
        depth: cython.Py_ssize_t
        for depth in range(self.depths):
            role: cython.Py_ssize_t = self.option[depth, self.tried[depth]]
            if role >= 0 and self.base[role] >= 0 and not self.uses[self.base[role]]:
                return False
        for depth in range(self.depths):
            self.answer[self.row[depth]] = self.option[depth, self.tried[depth]]
        return True
