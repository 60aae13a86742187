"""Choosing each predicate's roleset: one machine scores every roleset that the word can have."""

from __future__ import annotations

from typing import Any

import numpy as np

from srl.features.catalog import Catalog
from srl.features.folding import fold_pairs
from srl.features.predicates import PREDICATE, Predicates
from srl.features.sentences import VERB_TAGS, Sentences
from srl.features.systems import Examples, System
from srl.features.values import Values, bucket, join, number
from srl.roles.gold import gold_frames
from srl.svm.classifier import NULL
from srl.svm.feature_set import FeatureSet
from srl.svm.model import Model
from srl.syntax.arrays import Flags, Ints, ranges
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings

_PARTICLE_TAGS = frozenset({"RP", "IN", "RB", "JJ", "RBR"})
_FARTHEST_PARTICLE = 12  # words


class Senses:
    """Lexicon entries in order of their predicates, each with its particle's position or -1."""

    def __init__(self, predicates: Predicates, frame: Ints, entry: Ints, particle: Ints) -> None:
        self.predicates, self.s = predicates, predicates.s
        self.frame, self.entry, self.particle = frame, entry, particle
        self.roleset = self.s.lexicon.roleset[entry].astype(np.intp)

    @classmethod
    def of(cls, predicates: Predicates) -> Senses:
        s, word = predicates.s, predicates.word
        frame, entry = s.readings(word, any_class=True)
        verb, particle = _particles(s, word)
        first, last = s.lexicon.entries(
            fold_pairs(s.word.codes[word[verb]], s.word.codes[particle])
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

    def contested(self) -> Flags:
        return np.bincount(self.frame)[self.frame] > 1

    def shared(self, name: str) -> Values:
        return self.predicates.feature(name).at(self.frame)


def _particles(s: Sentences, words: Ints) -> tuple[Ints, Ints]:
    """Verbs among `words`, and what may be their particles: the next two words, or the next RP."""
    is_verb = s.tags.isin(VERB_TAGS)
    verb = np.flatnonzero(is_verb[words])
    word, is_rp = words[verb], np.append(s.tags.isin({"RP"}), False)
    stops = np.append(np.flatnonzero(is_rp[:-1] | s.tags.isin(VERB_TAGS - {"VBG", "VBN"})), -1)
    far = stops[np.searchsorted(stops[:-1], word, "right")]
    sentence = s.batch.trees.sentence
    is_near = (far > word + 2) & (far <= word + _FARTHEST_PARTICLE)
    far = np.where(is_rp[far] & is_near & (sentence[far] == sentence[word]), far, -1)
    particle = np.concatenate([s.beside(word, 1), s.beside(word, 2), far])
    kept = np.append(s.tags.isin(_PARTICLE_TAGS), False)[particle]
    return np.tile(verb, 3)[kept], particle[kept]


SENSE = Catalog[Senses]()
SENSE.include(PREDICATE, Senses.shared)


@SENSE.add
def sense(c: Senses) -> Values:
    return c.s.lexicon.values("roleset", c.roleset)


@SENSE.add
def sense_class(c: Senses) -> Values:
    return c.s.lexicon.values("verbnet", c.roleset)


@SENSE.add
def sense_signature(c: Senses) -> Values:
    return c.s.lexicon.values("signature", c.roleset)


@SENSE.add
def sense_share(c: Senses) -> Values:
    """The sense's share, in percent, of the uses of the word's senses with as many words."""
    count, kind = c.s.lexicon.count[c.entry] + 0.3, 2 * c.frame + (c.particle >= 0)
    share = (100 * count / np.bincount(kind, count)[kind]).astype(np.intp)
    return join(bucket(share, (0, 1, 3, 8, 16, 30, 50, 70, 85, 95)), number(c.particle >= 0))


@SENSE.add
def sense_count(c: Senses) -> Values:
    count = c.s.lexicon.count[c.entry].astype(np.intp)
    return bucket(count, (0, 1, 2, 4, 8, 16, 32, 64, 128))


@SENSE.add
def particle_place(c: Senses) -> Values:
    """The particle's tag, phrase and distance or, for a plain sense, whether it has a rival."""
    leaf = np.where(c.particle < 0, -1, c.s.leaf[c.particle])
    phrase, word = c.s.parent[leaf], c.predicates.word[c.frame]
    is_sister = number(c.s.parent[phrase] == c.predicates.parent[c.frame])
    distance = number(np.minimum(c.particle - word, 3))
    own = join(c.s.category.at(leaf), c.s.category.at(phrase), is_sister, distance)
    rival = np.full(len(c.predicates), -1)
    np.maximum.at(rival, c.frame, c.particle)
    return c.s.tag.at(rival[c.frame]).where(c.particle >= 0, own)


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


def _examples(batch: Batch, model: Model, options: dict[str, Any]) -> Examples[Senses]:
    s, gold = Sentences(batch, model), gold_frames(batch)
    truth = s.lexicon.numbers_of(gold.rolesets)
    senses = Senses.of(Predicates(s, gold.predicate))
    is_right = senses.roleset == truth[senses.frame]
    usable = np.bincount(senses.frame, is_right, len(gold)) > 0
    # A skeleton does not say whether `sell.01` as a noun was "sale" or "selling".
    usable &= s.tags.isin(VERB_TAGS)[gold.predicate] | ~s.is_skeleton[gold.predicate]
    kept = senses.contested() & usable[senses.frame]
    word = gold.predicate[senses.frame[kept]]
    labels = Strings(is_right[kept].astype(np.intp), [NULL, "SENSE"])
    return Examples(senses.take(kept), labels, word, word, word + 1)


SENSES = System("senses", SENSE, {"full": _FULL}, _examples, needs=("lexicon",))


def choose_senses(s: Sentences, words: Ints) -> Predicates:
    """The words as predicates, each in its best sense, or with no classifier its most frequent."""
    senses = Senses.of(Predicates(s, words))
    score = np.where(senses.particle < 0, 0, -1).astype(np.float32)
    if SENSES.name in s.model.parts:
        classifier, contested = SENSES.classifier(s.model), senses.contested()
        score[contested] = classifier.odds(SENSE.codes(senses.take(contested), classifier.features))
    best = np.full(len(words), -np.inf, np.float32)
    np.maximum.at(best, senses.frame, score)
    winners = np.flatnonzero(score == best[senses.frame])
    winners = winners[np.diff(senses.frame[winners], prepend=-1) > 0]
    roleset, particle = np.full((2, len(words)), -1)
    roleset[senses.frame[winners]] = senses.roleset[winners]
    particle[senses.frame[winners]] = senses.particle[winners]
    return Predicates(s, words, roleset, particle)


def gold_predicates(s: Sentences) -> Predicates:
    """The marked predicates for training, with senses chosen as they are in labelling.

    A skeleton has too few words to choose by, and keeps its own.
    """
    gold = gold_frames(s.batch)
    chosen = choose_senses(s, gold.predicate)
    is_skeleton = s.is_skeleton[gold.predicate]
    roleset = np.where(is_skeleton, s.lexicon.numbers_of(gold.rolesets), chosen.roleset)
    return Predicates(s, gold.predicate, roleset, chosen.particle)
