from dataclasses import replace
from itertools import combinations_with_replacement
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from srl.svm import kernel
from srl.svm.classifier import Classifier, Temperature
from srl.svm.packing import pack

FEATURES = list("abcde")
PAIRS = np.array(list(combinations_with_replacement(range(len(FEATURES)), 2)))


def random_classifier(rng, machines, max_bytes=None):
    """A classifier with whole-number weights, and the same weights in a dictionary."""
    weights = {}
    for left, right in PAIRS.tolist():
        for one, other in rng.integers(1, 9, (30, 2)).tolist():
            row = rng.integers(-127, 128, machines) * (rng.random(machines) < rng.random() ** 3)
            weights[left, one, right, one if left == right else other] = row
    next(iter(weights.values()))[0] = 127
    keys = [
        kernel.conjunction_keys(left, np.uint64([one]), right, np.uint64([other]))[0]
        for left, one, right, other in weights
    ]
    expansion = SimpleNamespace(keys=np.array(keys), counts=np.ones(len(keys), np.intc))
    matrix = csr_matrix(np.array(list(weights.values()), np.float32).T)
    table, step = pack(matrix, expansion, max_bytes)
    labels = [str(i) for i in range(max(machines, 2))]
    biases = rng.normal(size=machines).astype(np.float32)
    return Classifier(labels, FEATURES, PAIRS, **table, scale=step, biases=biases), weights


@pytest.mark.parametrize("machines", [1, 3, 16, 17, 70])
def test_scores_are_the_sums_of_the_weights(machines):
    rng = np.random.default_rng(machines)
    classifier, weights = random_classifier(rng, machines)
    codes = rng.integers(0, 10, (len(FEATURES), 200)).astype(np.uint64)  # 0 absent, 9 unseen
    expected = [
        classifier.biases + sum(weights.get((a, row[a], b, row[b]), 0) for a, b in PAIRS.tolist())
        for row in codes.T.tolist()
    ]
    assert np.allclose(classifier.scores(codes)[:, -machines:], expected, atol=1e-2)


def test_early_and_late_shares_add_up():
    rng = np.random.default_rng(0)
    classifier, _ = random_classifier(rng, 5)
    codes = rng.integers(1, 9, (len(FEATURES), 50)).astype(np.uint64)
    classifier = replace(classifier, temperatures=(Temperature(0, 2, 1.5),))
    first, rest = classifier.split(np.array(FEATURES) == "b")
    early = first.scores(codes)
    whole = classifier.tempered(early + rest.scores(codes), codes)
    assert np.allclose(whole, classifier.scores(codes), atol=1e-2)
    codes[1] = 3
    assert np.array_equal(early, first.scores(codes))


def test_a_size_limit_is_kept():
    whole, _ = random_classifier(np.random.default_rng(0), 20)
    small, _ = random_classifier(np.random.default_rng(0), 20, max_bytes=2000)
    sizes = [c.slots.nbytes + c.dense.nbytes + c.pilots.nbytes for c in (whole, small)]
    assert sizes[0] > 4000
    assert 1500 < sizes[1] < 2600  # a table has 64 spare slots


@pytest.mark.parametrize("count", [0, 1, 7, 50_000])
def test_every_key_gets_a_slot_of_its_own(count):
    keys = np.random.default_rng(0).integers(0, 2**64, count, np.uint64)
    _, position, slots = kernel.place(keys)
    assert len(set(position.tolist())) == count
    assert (position < slots).all()


def test_keys_are_numbered_in_order_of_appearance():
    keys = np.random.default_rng(0).integers(0, 300, 2000).astype(np.uint64)
    numbers, firsts = kernel.number_distinct(keys)
    seen = {}
    assert numbers.tolist() == [seen.setdefault(key, len(seen)) for key in keys.tolist()]
    assert keys[firsts].tolist() == list(seen)
