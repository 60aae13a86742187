"""Choosing each predicate's roleset: one machine scores every roleset that the word can have."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from srl.features.catalog import Read
from srl.features.folding import fold_pairs
from srl.features.lookups import Lookups
from srl.features.predicates import PREDICATE, Predicates
from srl.features.sentences import VERB_TAGS, Sentences
from srl.features.system import Examples, System
from srl.features.values import Values, bucket, join, number
from srl.models.file import Model
from srl.roles.arguments import gold_frames
from srl.svm.classifier import NULL, Opinion, two_labels
from srl.svm.feature_set import FeatureSet
from srl.svm.options import RowOptions
from srl.syntax.arrays import Codes, Flags, Floats, Ints, followed_by, positions, ranges, run_starts
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings

LABELS = [NULL, "SENSE"]
_ENCODER_SAY = 2  # against 1 for the classifier; chosen on the development sets
_PARTICLE_TAGS = frozenset({"RP", "IN", "RB", "JJ", "RBR"})
_FARTHEST_PARTICLE = 12  # words


class Senses:
    """Lexicon entries in order of their predicates, each with its particle's position or -1."""

    def __init__(self, predicates: Predicates, frame: Ints, entry: Ints, particle: Ints) -> None:
        self.predicates, self.sentences = predicates, predicates.sentences
        self.frame, self.entry, self.particle = frame, entry, particle
        self.roleset = self.sentences.lexicon.roleset[entry].astype(np.intp)

    @classmethod
    def of(cls, predicates: Predicates) -> Senses:
        sentences, word = predicates.sentences, predicates.word
        frame, entry = sentences.readings(word, any_class=True)
        verb, particle = _particles(sentences, word)
        first, last = sentences.lexicon.entries(
            fold_pairs(sentences.word.codes[word[verb]], sentences.word.codes[particle])
        )
        columns = (
            np.concatenate([frame, np.repeat(verb, last - first)]),
            np.concatenate([entry, ranges(first, last)]),
            np.concatenate([np.full(len(frame), -1), np.repeat(particle, last - first)]),
        )
        order = np.argsort(columns[0], kind="stable")
        return cls(predicates, *(column[order] for column in columns))

    def take(self, rows: Flags) -> Senses:
        return Senses(self.predicates, self.frame[rows], self.entry[rows], self.particle[rows])

    @cached_property
    def contested(self) -> Flags:
        return np.bincount(self.frame)[self.frame] > 1

    @cached_property
    def rivals(self) -> Senses:
        """Those of the words that have several."""
        return self.take(self.contested)

    def best(self, scores: Floats | None) -> Predicates:
        """By the rivals' scores or, with none, each word's most frequent sense."""
        score, count = np.where(self.particle < 0, 0, -1).astype(np.float32), len(self.predicates)
        if scores is not None:
            score[self.contested] = scores
        best = np.full(count, -np.inf, np.float32)
        np.maximum.at(best, self.frame, score)
        winners = positions(score == best[self.frame])
        winners = winners[run_starts(self.frame[winners])]
        roleset, particle = np.full((2, count), -1)
        roleset[self.frame[winners]] = self.roleset[winners]
        particle[self.frame[winners]] = self.particle[winners]
        return self.predicates.in_senses(roleset, particle)

    def shared(self, read: Read[Predicates]) -> Values:
        return self.predicates.feature(read).at(self.frame)


SenseScores = Callable[[Senses], Floats]


def _particles(sentences: Sentences, words: Ints) -> tuple[Ints, Ints]:
    """Verbs among `words`, and what may be their particles: the next two words, or the next RP."""
    is_verb = sentences.tags.isin(VERB_TAGS)
    verb = positions(is_verb[words])
    word, is_rp = words[verb], followed_by(sentences.tags.isin({"RP"}), False)
    stops = np.append(positions(is_rp[:-1] | sentences.tags.isin(VERB_TAGS - {"VBG", "VBN"})), -1)
    far = stops[np.searchsorted(stops[:-1], word, "right")]
    sentence = sentences.batch.trees.sentence
    is_near = (far > word + 2) & (far <= word + _FARTHEST_PARTICLE)
    far = np.where(is_rp[far] & is_near & (sentence[far] == sentence[word]), far, -1)
    particle = np.concatenate([sentences.beside(word, 1), sentences.beside(word, 2), far])
    kept = followed_by(sentences.tags.isin(_PARTICLE_TAGS), False)[particle]
    return np.concatenate([verb] * 3)[kept], particle[kept]


SENSE = PREDICATE.through(Senses.shared)


@SENSE.add
def sense(senses: Senses, sentences: Sentences) -> Values:
    return sentences.lexicon.values("roleset", senses.roleset)


@SENSE.add
def sense_class(senses: Senses, sentences: Sentences) -> Values:
    return sentences.lexicon.values("verbnet", senses.roleset)


@SENSE.add
def sense_signature(senses: Senses, sentences: Sentences) -> Values:
    return sentences.lexicon.values("signature", senses.roleset)


@SENSE.add
def sense_share(senses: Senses, sentences: Sentences) -> Values:
    """The sense's share, in percent, of the uses of the word's senses with as many words."""
    count, kind = (
        sentences.lexicon.count[senses.entry] + 0.3,
        2 * senses.frame + (senses.particle >= 0),
    )
    share = (100 * count / np.bincount(kind, count)[kind]).astype(np.intp)
    return join(bucket(share, (0, 1, 3, 8, 16, 30, 50, 70, 85, 95)), number(senses.particle >= 0))


@SENSE.add
def sense_count(senses: Senses, sentences: Sentences) -> Values:
    count = sentences.lexicon.count[senses.entry].astype(np.intp)
    return bucket(count, (0, 1, 2, 4, 8, 16, 32, 64, 128))


@SENSE.add
def particle_place(senses: Senses, sentences: Sentences) -> Values:
    """The particle's tag, phrase and distance or, for a plain sense, whether it has a rival."""
    leaf = np.where(senses.particle < 0, -1, sentences.leaf[senses.particle])
    phrase, word = sentences.parent[leaf], senses.predicates.word[senses.frame]
    is_sister = number(sentences.parent[phrase] == senses.predicates.parent[senses.frame])
    distance = number(np.minimum(senses.particle - word, 3))
    own = join(sentences.category.at(leaf), sentences.category.at(phrase), is_sister, distance)
    rival = np.full(len(senses.predicates), -1)
    np.maximum.at(rival, senses.frame, senses.particle)
    return sentences.tag.at(rival[senses.frame]).where(senses.particle >= 0, own)


_CONTEXT = (
    "predicate_word predicate_tag voice complements clause word_before word_after tag_after "
    "second_word_before second_word_after subject_word subject_class complement_type "
    "complement_head complement_content complement_class complement_uses second_complement_head "
    "governing_verb auxiliary phrase_sister particle_place"
)
_FULL = FeatureSet.chosen(
    {
        "sense": _CONTEXT,
        "sense_class": "complements complement_head complement_class subject_class",
        "sense_signature": "complements complement_head complement_type complement_uses",
        "sense_share": "particle_place sense_count predicate_tag",
        "sense_count": "particle_place",
    },
    cost=0.02,
).alone("sense sense_class sense_share sense_count particle_place")


def _examples(batch: Batch, model: Model, options: RowOptions) -> Examples[Senses]:
    sentences, gold = Sentences(batch, Lookups(model)), gold_frames(batch)
    truth = sentences.lexicon.numbers_of(gold.rolesets)
    senses = Senses.of(Predicates(sentences, gold.predicate))
    is_right = senses.roleset == truth[senses.frame]
    usable = np.bincount(senses.frame, is_right, len(gold)) > 0
    # A skeleton does not say whether `sell.01` as a noun was "sale" or "selling".
    usable &= (
        sentences.tags.isin(VERB_TAGS)[gold.predicate] | ~sentences.is_skeleton[gold.predicate]
    )
    kept = senses.contested & usable[senses.frame]
    word = gold.predicate[senses.frame[kept]]
    labels = Strings(is_right[kept].astype(np.intp), LABELS)
    return Examples(senses.take(kept), labels, word, word, word + 1)


SENSES = System("senses", SENSE, {"full": _FULL}, _examples, needs=("lexicon",), switches=("flat",))


def choose_senses(
    sentences: Sentences, words: Ints, model: Model, encoder_scores: SenseScores | None = None
) -> Predicates:
    """The words as predicates, each in its best sense, or with no classifier its most frequent."""
    senses = Senses.of(Predicates(sentences, words))
    if SENSES.name not in model.parts:
        return senses.best(encoder_scores(senses.rivals) if encoder_scores else None)
    classifier = SENSES.classifier(model)
    odds, codes = judge_senses(senses.rivals, model, encoder_scores)
    if classifier.corrections:
        odds = classifier.corrected(sense_opinion(odds, codes)).probability[:, 1]
    return senses.best(odds)


def judge_senses(
    rivals: Senses, model: Model, encoder_scores: SenseScores | None
) -> tuple[Floats, Codes]:
    """Each sense's log odds, with any encoder's say added, and its features."""
    classifier = SENSES.classifier(model)
    codes = SENSE.codes(rivals, classifier.features)
    odds = classifier.odds(codes)
    if encoder_scores is not None and len(odds):
        scores, first = _ENCODER_SAY * encoder_scores(rivals), run_starts(rivals.frame)
        totals = np.logaddexp.reduceat(scores, positions(first))
        odds += scores - totals[np.cumsum(first) - 1]
    return odds, codes


def sense_opinion(odds: Floats, codes: Codes) -> Opinion:
    return Opinion(LABELS, two_labels(odds), codes)


def gold_predicates(batch: Batch, model: Model) -> Predicates:
    """The marked predicates for training, with senses chosen as they are in labelling.

    A skeleton has too few words to choose by, and keeps its own.
    """
    sentences, gold = Sentences(batch, Lookups(model)), gold_frames(batch)
    chosen = choose_senses(sentences, gold.predicate, model)
    is_skeleton = sentences.is_skeleton[gold.predicate]
    roleset = np.where(is_skeleton, sentences.lexicon.numbers_of(gold.rolesets), chosen.roleset)
    return chosen.in_senses(roleset, chosen.particle)
