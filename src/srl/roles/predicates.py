"""Finding the predicates: verbs, and the nouns and adjectives that the lexicon knows."""

import re

import numpy as np

from srl.features.lookups import Lookups
from srl.features.predicates import PREDICATE, Predicates
from srl.features.sentences import VERB_TAGS, Sentences
from srl.features.system import Examples, System
from srl.models.file import Model
from srl.roles.arguments import gold_frames
from srl.svm.classifier import NULL, Opinion, two_labels
from srl.svm.feature_set import FeatureSet
from srl.svm.options import RowOptions
from srl.syntax.arrays import Flags, Floats, Ints, positions
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings

_LABELS = [NULL, "PREDICATE"]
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


def _may_be_predicate(sentences: Sentences) -> Flags:
    return sentences.tags.isin(VERB_TAGS) | (sentences.usual_entry[:-1] >= 0)


def true_labels(batch: Batch, word: Ints) -> Strings:
    return Strings(np.isin(word, gold_frames(batch).predicate).astype(np.intp), _LABELS)


def _examples(batch: Batch, model: Model, options: RowOptions) -> Examples[Predicates]:
    sentences = Sentences(batch, Lookups(model))
    word = positions(_may_be_predicate(sentences))
    return Examples(Predicates(sentences, word), true_labels(batch, word), word, word, word + 1)


PREDICATES = System(
    "predicates", PREDICATE, {"full": _FULL}, _examples, needs=("lexicon",), switches=("flat",)
)


def find_predicates(
    sentences: Sentences, model: Model, verbs_only: bool, encoder_odds: Floats | None = None
) -> Ints:
    """The words that are predicates. With no classifier in the model, these are the verbs."""
    if PREDICATES.name not in model.parts:
        return positions(sentences.tags.isin(VERB_TAGS))
    word, opinion = judge_words(sentences, model, verbs_only, encoder_odds)
    return believed(word, PREDICATES.classifier(model).corrected(opinion))


def believed(word: Ints, opinion: Opinion) -> Ints:
    return word[opinion.probability[:, 1] > 0.5]


def judge_words(
    sentences: Sentences, model: Model, verbs_only: bool, encoder_odds: Floats | None
) -> tuple[Ints, Opinion]:
    """The words that may be predicates, and how likely each is. An encoder's log odds are added."""
    is_asked = sentences.tags.isin(VERB_TAGS) if verbs_only else _may_be_predicate(sentences)
    is_possible = is_asked
    if encoder_odds is not None:
        is_possible = is_asked | ((encoder_odds + _NO_CANDIDATE > 0) & (not verbs_only))
        is_possible &= sentences.forms.test(_HAS_LETTER.search)
    classifier, word = PREDICATES.classifier(model), positions(is_possible)
    predicates = Predicates(sentences, word)
    codes = PREDICATE.codes(predicates, classifier.features)
    odds = classifier.odds(codes)
    # The lexicon knows every true verb in training, so the classifier never meets a new one.
    is_new_verb = (predicates.roleset < 0) & sentences.having("VP")[predicates.parent]
    odds[is_new_verb] = np.maximum(odds[is_new_verb], 1)
    if encoder_odds is not None:
        odds[~is_asked[word]] = _NO_CANDIDATE
        odds += encoder_odds[word]
    return word, Opinion(_LABELS, two_labels(odds), codes)
