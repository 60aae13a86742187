"""What a wordless classifier, trained on skeletons, makes of a constituent.

A skeleton is a sentence that PropBank publishes with its tree and roles but with its words masked.
Skeletons outnumber sentences with words fifteen to one, and know the habits of far more rolesets.
"""

from typing import NamedTuple

import numpy as np

from srl.features.catalog import Catalog
from srl.features.constituent.clusters import OF_CLUSTERS
from srl.features.constituent.entities import OF_ENTITIES
from srl.features.constituent.rows import Constituents
from srl.features.constituent.syntactic import SYNTACTIC
from srl.features.lookups import WORDLESS_ROLES
from srl.features.sentences import Sentences
from srl.features.values import Values, bucket, choice, join
from srl.svm.classifier import softmax

OF_WORDLESS = Catalog[Constituents]()
feature = OF_WORDLESS.add_with(needs=WORDLESS_ROLES)
_ITS_OWN = (
    SYNTACTIC | OF_CLUSTERS | OF_ENTITIES
)  # the features that the wordless classifier may read


class _Guess(NamedTuple):
    role: Values  # the likeliest, NULL aside
    belief: Values  # its share of the probability that is not NULL's
    runner_up: Values
    null: Values  # NULL's probability


def _guess(constituents: Constituents) -> _Guess:
    if WORDLESS_ROLES not in constituents.kept:
        classifier = constituents.sentences.lookups.wordless(_ITS_OWN.read_classifier)
        codes = _ITS_OWN.codes(constituents, classifier.features)
        probability, rows = softmax(classifier.scores(codes)), np.arange(len(constituents))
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
        is_new = ~constituents.sentences.is_skeleton[
            constituents.predicate
        ]  # it has learned the skeletons' answers by heart
        constituents.kept[WORDLESS_ROLES] = _Guess(*(values.only(is_new) for values in guess))
    return constituents.kept[WORDLESS_ROLES]


@feature
def wordless_role(constituents: Constituents, sentences: Sentences) -> Values:
    return _guess(constituents).role


@feature
def wordless_belief(constituents: Constituents, sentences: Sentences) -> Values:
    return join(_guess(constituents).role, _guess(constituents).belief)


@feature
def wordless_runner_up(constituents: Constituents, sentences: Sentences) -> Values:
    return _guess(constituents).runner_up


@feature
def wordless_null(constituents: Constituents, sentences: Sentences) -> Values:
    return _guess(constituents).null
