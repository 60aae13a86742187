"""What a wordless classifier, trained on skeletons, makes of a constituent.

Skeletons outnumber sentences with words fifteen to one, and know the habits of far more rolesets.
"""

from typing import NamedTuple

import numpy as np

from srl.features.constituents import CONSTITUENT, Constituents
from srl.features.values import Values, bucket, choice, join
from srl.svm.classifier import softmax

PART = "wordless"


class _Guess(NamedTuple):
    role: Values  # the likeliest, NULL aside
    belief: Values  # its share of the probability that is not NULL's
    runner_up: Values
    null: Values  # NULL's probability


def _guess(c: Constituents) -> _Guess:
    if PART not in c.kept:
        classifier = CONSTITUENT.classifier(c.s.model, PART)
        codes = CONSTITUENT.codes(c, classifier.features)
        probability, rows = softmax(classifier.scores(codes)), np.arange(len(c))
        null = probability[:, 0].copy()
        probability[:, 0] = 0
        best = probability.argmax(axis=1)
        share = probability[rows, best] / (1.0001 - null)
        probability[rows, best] = 0
        guess = _Guess(
            choice(classifier.labels, best),
            bucket((100 * share).astype(np.intp), (0, 25, 40, 55, 70, 82, 92)),
            choice(classifier.labels, probability.argmax(axis=1)),
            bucket((100 * null).astype(np.intp), (0, 2, 5, 10, 20, 35, 50, 70, 85)),
        )
        is_new = ~c.s.is_skeleton[c.predicate]  # it has learned the skeletons' answers by heart
        c.kept[PART] = _Guess(*(values.only(is_new) for values in guess))
    return c.kept[PART]


@CONSTITUENT.needing(PART)
def wordless_role(c: Constituents) -> Values:
    return _guess(c).role


@CONSTITUENT.needing(PART)
def wordless_belief(c: Constituents) -> Values:
    return join(_guess(c).role, _guess(c).belief)


@CONSTITUENT.needing(PART)
def wordless_runner_up(c: Constituents) -> Values:
    return _guess(c).runner_up


@CONSTITUENT.needing(PART)
def wordless_null(c: Constituents) -> Values:
    return _guess(c).null
