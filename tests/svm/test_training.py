from dataclasses import replace

import numpy as np
import pytest
from libsvm import svmutil
from scipy.special import expit

from srl.svm.calibration import fit_sigmoid
from srl.svm.classifier import FILTER, Classifier
from srl.svm.dataset import PLACE, Dataset, Schema, Vocabulary
from srl.svm.feature_set import FeatureSet
from srl.svm.options import RowOptions
from srl.svm.pruning import prune
from srl.svm.solvers import solve_all
from srl.svm.training import SvmTraining, decision_values, train_classifier

NAMES = ("a", "b", "c")


def dataset(rule, rows=600, seed=0, noise=0.0):
    """Three features of four values, labelled by `rule`; `c` is sometimes absent."""
    rng = np.random.default_rng(seed)
    values = rng.integers(0, 4, (rows, 3))
    y = np.where(rng.random(rows) < noise, rng.integers(0, 2, rows), rule(*values.T))
    indices = (values + np.array([1, 5, 9])).astype(np.intc)
    indices[rng.random(rows) < 0.2, 2] = 0
    vocabulary = Vocabulary(np.arange(101, 113, dtype=np.uint64), np.array([0, 4, 8, 12]))
    labels = ["NULL", "X", "Y", "Z"][: y.max() + 1]
    places = np.zeros(rows, PLACE)
    places["sentence"] = places["group"] = np.arange(1, rows + 1)
    schema = Schema(
        "toy", FeatureSet.all_pairs(NAMES, cost=1), RowOptions(), labels, vocabulary, {}
    )
    return Dataset(schema, y.astype(np.intp), indices, places, {})


def predict(classifier, data):
    return classifier.scores(data.codes(classifier.features)).argmax(axis=1)


@pytest.mark.parametrize("solver", ["liblinear", "libsvm"])
@pytest.mark.parametrize("classes", [2, 4])
def test_pairs_learn_what_no_linear_machine_can(solver, classes):
    data = dataset(lambda a, b, c: (a + b) % classes)
    assert np.array_equal(predict(train_classifier(data, SvmTraining(solver)), data), data.y)
    linear = replace(data, schema=replace(data.schema, features=FeatureSet(NAMES, ())))
    assert (predict(train_classifier(linear, SvmTraining()), data) == data.y).mean() < 0.8


@pytest.mark.parametrize("seed", range(4))  # the first label seen differs among these
def test_explicit_weights_give_libsvms_own_decision_values(seed):
    data = dataset(lambda a, b, c: (a * b + c) % 2, rows=300, seed=seed, noise=0.2)
    expansion, solver = SvmTraining("libsvm").prepare(data, data.schema.features)
    rows, unseen = np.arange(200), np.arange(200, 300)
    weights = solve_all(solver, [(rows, data.y[rows] == 1)], 1, lambda: None)
    x = [{int(i): 1 for i in row if i} for row in data.indices]
    signs = (2 * data.y - 1).tolist()
    model = svmutil.svm_train(signs[:200], x[:200], "-t 1 -d 2 -g 1 -r 1 -c 1 -e 0.001 -q")
    own = np.array(svmutil.svm_predict(signs[200:], x[200:], model, "-q")[2]) * model.label[0]
    assert np.abs(decision_values(weights, expansion.matrix, unseen) - own).max() < 1e-4


def test_any_number_of_jobs_gives_the_same_weights():
    data = dataset(lambda a, b, c: (a + b) % 4, noise=0.2)
    one, two = (train_classifier(data, SvmTraining(jobs=jobs)) for jobs in (1, 2))
    assert np.array_equal(one.slots, two.slots)
    assert np.array_equal(one.dense, two.dense)


def test_rows_of_one_class_always_get_it():
    data = dataset(lambda a, b, c: 0 * a)
    classifier = train_classifier(data, SvmTraining())
    assert classifier.labels == ["NULL"]
    assert (classifier.odds(data.codes(classifier.features)) < 0).all()


def test_platts_sigmoid_is_recovered():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(20_000, 1))
    y = (rng.random(20_000) < expit(2 * scores[:, 0] - 1)).astype(int)
    [slope], [shift] = fit_sigmoid(scores, y)
    assert (slope, shift) == pytest.approx((2, -1), abs=0.1)


def test_the_pruning_strategies():
    data = dataset(lambda a, b, c: (a == 0) * (1 + b % 2), rows=2000)
    soft, removed = prune(data, "soft", None, SvmTraining())
    assert removed.rows == len(data) - len(soft) > 1000
    assert removed.arguments <= 0.005 * removed.all_arguments
    hard, _ = prune(data, "hard", None, SvmTraining())
    assert hard.y.min() == 1
    assert Classifier.from_part(hard.schema.support[FILTER]).cutoff.hard
    same, removed = prune(soft, "none", None, SvmTraining())
    assert (len(same), removed.rows, FILTER in same.schema.support) == (len(soft), 0, False)
