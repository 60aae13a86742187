from collections import Counter

import numpy as np
import pytest

from srl.evaluation.parseval import TreeScores
from srl.evaluation.significance import chi_squared, compare, joint_outcomes
from srl.formats.trees.brackets import parse_trees


def test_chi_squared_is_pearsons_without_the_empty_columns():
    # 100 * (30 * 30 - 20 * 20)² / 50⁴ = 4, which is two standard deviations.
    test = chi_squared(np.array([[30, 20, 0, 0], [20, 30, 0, 0]]))
    assert test == pytest.approx({"statistic": 4, "degrees": 1, "p": 0.0455}, abs=1e-4)


@pytest.mark.parametrize(
    "sentences", [{}, {(0,) * 8: 2}, {(2, 1, 0, 1) * 2: 5, (1, 0, 0, 0) * 2: 3}]
)
def test_a_system_does_not_differ_from_itself(sentences):
    result = compare(Counter(sentences))
    assert (result["bootstrap"]["low"], result["bootstrap"]["high"]) == (0, 0)
    assert result["bootstrap"]["p"] == result["chi_squared"]["p"] == 1


def test_the_bootstrap_is_seeded_and_equals_resampling_the_sentences():
    random = np.random.default_rng(1)
    first = random.poisson([4, 0.3, 0.3, 0.5], (300, 4))
    rows = np.hstack([first, first + random.poisson([0, 0.1, 0.2, 0], (300, 4))])
    sums = rows[random.integers(0, 300, (4000, 300))].sum(axis=1).reshape(-1, 2, 4)
    f1 = 200 * sums[..., 0] / (sums @ [2, 2, 1, 1])
    sentences = Counter(map(tuple, rows.tolist()))
    result = compare(sentences)
    interval = [result["bootstrap"]["low"], result["bootstrap"]["high"]]
    assert interval == pytest.approx(np.percentile(f1[:, 0] - f1[:, 1], [2.5, 97.5]), abs=0.1)
    assert result == compare(sentences) != compare(sentences, seed=1)


def test_sentences_stay_paired_however_the_files_are_cut():
    right, wrong = "(NP (NN tea))", "(ADJP (NN tea))"

    def batches(*sizes):
        return [parse_trees(" ".join(trees)) for trees in sizes]

    first, second = batches([right], [wrong, right]), batches([wrong, right], [right])
    found = joint_outcomes(batches([right] * 3), (first, second), (TreeScores(), TreeScores()))
    hit, miss = (1, 0, 0, 0), (0, 0, 1, 1)
    assert found == {hit + miss: 1, miss + hit: 1, hit + hit: 1}
