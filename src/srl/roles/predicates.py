"""Finding the predicates: verbs, and the nouns and adjectives that the lexicon knows."""

from __future__ import annotations

import re

import numpy as np

from srl.features.lookups import Lookups
from srl.features.predicates import PREDICATE, Predicates
from srl.features.sentences import VERB_TAGS, Sentences
from srl.features.system import Examples, System
from srl.models.file import Model
from srl.roles.arguments import gold_frames
from srl.svm.classifier import NULL
from srl.svm.feature_set import FeatureSet
from srl.svm.options import RowOptions
from srl.syntax.arrays import Floats, Ints
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings

_NO_CANDIDATE = -2.0  # the log odds of a word that the classifier is not asked about
_HAS_LETTER = re.compile(r"[^\W\d_]")
_CONTEXT = (
    "word_before word_after tag_before tag_after is_head subcategorization phrase_start "
    "phrase_sister outer_rule governing_verb clause complement_head"
)
_FULL = FeatureSet.chosen(
    {
        "predicate_word": "is_head word_before word_after tag_before tag_after phrase_start "
        "phrase_sister predicate_tag",
        "predicate": "predicate_kind is_head clause complement_head governing_verb",
        "predicate_tag": _CONTEXT,
        "uses": "is_head tag_after tag_before clause phrase_sister role_signature",
        "predicate_kind": "verbnet_class role_signature predicate_class",
        "is_head": "tag_after tag_before phrase_sister predicate_class",
    },
    cost=0.01,
).alone("predicate_word predicate predicate_tag uses is_head verbnet_class role_signature")


def _candidates(sentences: Sentences) -> Ints:
    return np.flatnonzero(sentences.tags.isin(VERB_TAGS) | (sentences.usual_entry[:-1] >= 0))


def _examples(batch: Batch, model: Model, options: RowOptions) -> Examples[Predicates]:
    sentences = Sentences(batch, Lookups(model))
    word = _candidates(sentences)
    is_predicate = np.isin(word, gold_frames(batch).predicate)
    labels = Strings(is_predicate.astype(np.intp), [NULL, "PREDICATE"])
    return Examples(Predicates(sentences, word), labels, word, word, word + 1)


PREDICATES = System(
    "predicates", PREDICATE, {"full": _FULL}, _examples, needs=("lexicon",), switches=("flat",)
)


def find_predicates(
    sentences: Sentences, model: Model, verbs_only: bool, encoder_odds: Floats | None = None
) -> Ints:
    """The words that are predicates. With no classifier in the model, these are the verbs.

    An encoder's log odds, per word, are averaged with the classifier's.
    """
    verbs = np.flatnonzero(sentences.tags.isin(VERB_TAGS))
    if PREDICATES.name not in model.parts:
        return verbs
    classifier, word = PREDICATES.classifier(model), verbs if verbs_only else _candidates(sentences)
    predicates = Predicates(sentences, word)
    odds = classifier.odds(PREDICATE.codes(predicates, classifier.features))
    # The lexicon knows every true verb in training, so the classifier never meets a new one.
    is_new_verb = (predicates.roleset < 0) & sentences.having("VP")[predicates.parent]
    odds[is_new_verb] = np.maximum(odds[is_new_verb], 1)
    if encoder_odds is None:
        return word[odds > 0]
    joint = np.full(len(encoder_odds), -np.inf if verbs_only else _NO_CANDIDATE)
    joint[word] = odds
    joint += encoder_odds
    return np.flatnonzero((joint > 0) & sentences.forms.test(_HAS_LETTER.search))
