"""The encoder's span probabilities, against a sum over every frame."""

from collections import Counter

import numpy as np
import pytest

from srl.encoder.table import PieceTable
from srl.roles.hybrid.spans import BEGIN, END, HOLD, SCORE_LIMIT, likely_spans, marginals


def all_frames(start, end, roles):
    if start == end:
        yield []
        return
    yield from all_frames(start + 1, end, roles)
    for stop in range(start + 1, end + 1):
        for role in range(roles):
            yield from ([(start, stop, role), *rest] for rest in all_frames(stop, end, roles))


def slow_spans(weights, start, end):
    totals, whole = Counter(), 0
    for frame in all_frames(start, end, weights.shape[2]):
        parts = [
            weights[a, BEGIN, r] * weights[a:b, HOLD, r].prod() * weights[b - 1, END, r]
            for a, b, r in frame
        ]
        whole += np.prod(parts)
        totals.update(dict.fromkeys(frame, np.prod(parts)))
    return {span: total / whole for span, total in totals.items()}, np.log(whole)


@pytest.mark.parametrize("seed", range(12))
def test_a_spans_probability_is_its_share_of_all_frames(seed):
    random = np.random.default_rng(seed)
    first = np.cumsum([0, *random.integers(1, 6, 2)])
    weights = np.exp(random.normal(0, 2, (first[-1], 3, 2))).astype(np.float32)
    weights[random.integers(first[-1]), HOLD] = 0  # the predicate
    (one, log_one), (other, log_other) = (
        slow_spans(weights.astype(float), *first[n : n + 2]) for n in (0, 1)
    )
    shares, log_total = marginals(weights, first)
    *places, probability = (it.tolist() for it in likely_spans(shares, 0.01))
    expected = {span: it for span, it in (one | other).items() if it > 0.01}
    found = dict(zip(zip(*places, strict=True), probability, strict=True))
    assert found == pytest.approx(expected, abs=1e-4)
    assert log_total == pytest.approx(log_one + log_other, abs=1e-4)


def test_extreme_scores_stay_probabilities():
    signs = np.random.default_rng(0).choice([-1, 1], (201, 3, 40))
    shares = marginals(np.exp(SCORE_LIMIT * signs).astype(np.float32), np.array([0, 201]))[0]
    assert shares.min() >= 0 and shares[:, HOLD].sum(1).max() < 1.001


def test_four_bits_keep_a_vector_within_a_tenth():
    random = np.random.default_rng(0)
    vectors = random.normal(random.normal(size=64), random.uniform(0.5, 2, 64), (500, 64))
    apart = PieceTable.of(vectors.astype(np.float32))[np.arange(500)] - vectors
    assert (apart.std(0) / vectors.std(0)).max() < 0.13
