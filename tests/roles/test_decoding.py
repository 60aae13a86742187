from itertools import combinations, product

import numpy as np
import pytest

from srl.roles.decoding import best_frames

ROLES = ["ARG0", "ARG1", "ARGM-TMP", "C-ARG1", "R-ARG0", "C-ARG2"]


def is_well_formed(chosen, spans):
    taken = [(ROLES[role], *span) for role, span in zip(chosen, spans, strict=True) if role >= 0]
    names = [role for role, _, _ in taken]
    return (
        all(a[2] <= b[1] or b[2] <= a[1] for a, b in combinations(taken, 2))
        and names.count("ARG0") <= 1
        and names.count("ARG1") <= 1
        and all(role[2:] in names for role in names if role.startswith("R-"))
        and all(role[2:] in names[:i] for i, role in enumerate(names) if role.startswith("C-"))
    )


def total(chosen, gains):
    return sum(gains[i, role] for i, role in enumerate(chosen) if role >= 0)


@pytest.mark.parametrize("seed", range(5))
def test_the_search_finds_what_enumeration_finds(seed):
    rng = np.random.default_rng(seed)
    frames = np.repeat(np.arange(25), rng.integers(0, 5, 25))
    starts = np.sort(frames * 10 + rng.integers(0, 7, len(frames)))
    ends = starts + rng.integers(1, 4, len(frames))
    gains = rng.normal(-0.3, 1, (len(frames), len(ROLES))).astype(np.float32)
    gains[rng.random(gains.shape) < 0.2] = -np.inf
    answer = best_frames(gains, ROLES, frames, starts, ends)
    for frame in range(25):
        rows = frames == frame
        spans = list(zip(starts[rows], ends[rows], strict=True))
        every = product(range(-1, len(ROLES)), repeat=len(spans))
        best = max(total(c, gains[rows]) for c in every if is_well_formed(c, spans))
        assert is_well_formed(answer[rows], spans)
        assert total(answer[rows], gains[rows]) == pytest.approx(best, abs=1e-5)


def test_a_huge_frame_gets_a_well_formed_answer():
    starts = np.arange(400)
    gains = np.random.default_rng(0).random((400, len(ROLES))).astype(np.float32)
    gains[:, 3:] = -1
    answer = best_frames(gains, ROLES, np.zeros(400, np.intp), starts, starts + 1)
    assert is_well_formed(answer, list(zip(starts, starts + 1, strict=True)))
    assert (answer >= 0).all()
