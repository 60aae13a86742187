import json

import numpy as np
import pytest

from srl.features.values import string_codes
from srl.svm.dataset import PLACE, Dataset, Schema, Vocabulary
from srl.svm.feature_set import FeatureSet
from srl.svm.options import RowOptions

TRAIN = [(1, "sell", "up"), (1, "buy", "down"), (0, "sell", "far")]
TEST = [(1, "sell", "up"), (1, "sell", "down"), (0, "sell", "far"), (0, "rent", "odd")]


def write(path, rows, like=None, system="cbc"):
    """Rows of a label, a predicate and a path, with only the values that `like` has."""
    known = [
        (column, value) for column in (1, 2) for value in sorted({r[column] for r in like or rows})
    ]
    first = np.searchsorted([column for column, _ in known], [1, 2, 3])
    vocabulary = Vocabulary(string_codes([value for _, value in known]), first)
    features = FeatureSet.all_pairs(["predicate", "path"])
    index = {item: number for number, item in enumerate(known, 1)}
    Dataset(
        Schema(system, features, RowOptions(), ["NULL", "ARG0"], vocabulary, {}),
        np.array([row[0] for row in rows]),
        np.array([[index.get((c, row[c]), 0) for c in (1, 2)] for row in rows], np.intc),
        np.zeros(len(rows), PLACE),
        dict.fromkeys([".features", ".sentences", ".entities"], b""),
    ).write(path)


@pytest.mark.parametrize("like", [TRAIN, None])
def test_coverage_with_shared_indices_or_without(srl, like):
    write("train.svm", TRAIN)
    write("test.svm", TEST, like)
    report = json.loads(srl("coverage", "train.svm", "test.svm", "--json")[1])
    assert {
        name: [part[kind] for part in (row, row["as_argument"]) for kind in report["rows"]]
        for name, row in report["features"].items()
    } == {
        "predicate,path": [50, 50, 50, 0],
        "predicate": [100, 50, 100, 50],
        "path": [100, 50, 100, 0],
    }


def test_chosen_combinations(srl):
    write("train.svm", TRAIN)
    write("test.svm", TEST)
    out = srl("coverage", "train.svm", "test.svm", "--features", "path,predicate")[1]
    assert out.splitlines()[2].split() == ["path,predicate", "50.00", "50.00", "50.00", "0.00"]
    code, _, err = srl("coverage", "train.svm", "test.svm", "--features", "voice")
    assert code == 1
    assert "no feature 'voice' in both files; they share predicate, path" in err


def test_files_of_two_systems_are_refused(srl):
    write("train.svm", TRAIN)
    write("test.svm", TEST, system="chunker1")
    assert "--like" in srl("coverage", "train.svm", "test.svm")[2]
