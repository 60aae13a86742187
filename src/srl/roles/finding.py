"""Finding the predicates: verbs, and the nouns and adjectives that the lexicon knows."""

from __future__ import annotations

from typing import Any

import numpy as np

from srl.features.predicates import PREDICATE, Predicates
from srl.features.sentences import VERB_TAGS, Sentences
from srl.features.systems import Examples, System
from srl.roles.gold import gold_frames
from srl.svm.classifier import NULL
from srl.svm.feature_set import FeatureSet
from srl.svm.model import Model
from srl.syntax.arrays import Ints
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings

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


def _candidates(s: Sentences) -> Ints:
    return np.flatnonzero(s.tags.isin(VERB_TAGS) | (s.usual_entry[:-1] >= 0))


def _examples(batch: Batch, model: Model, options: dict[str, Any]) -> Examples[Predicates]:
    s = Sentences(batch, model)
    word = _candidates(s)
    is_predicate = np.isin(word, gold_frames(batch).predicate)
    labels = Strings(is_predicate.astype(np.intp), [NULL, "PREDICATE"])
    return Examples(Predicates(s, word), labels, word, word, word + 1)


PREDICATES = System("predicates", PREDICATE, {"full": _FULL}, _examples, needs=("lexicon",))


def find_predicates(s: Sentences, verbs_only: bool) -> Ints:
    """The words that are predicates. With no classifier in the model, these are the verbs."""
    verbs = np.flatnonzero(s.tags.isin(VERB_TAGS))
    if PREDICATES.name not in s.model.parts:
        return verbs
    classifier, word = PREDICATES.classifier(s.model), verbs if verbs_only else _candidates(s)
    p = Predicates(s, word)
    # The lexicon knows every true verb in training, so the classifier never meets a new one.
    is_new_verb = (p.roleset < 0) & s.having("VP")[p.parent]
    return word[is_new_verb | (classifier.odds(PREDICATE.codes(p, classifier.features)) > 0)]
