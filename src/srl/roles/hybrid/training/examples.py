"""Annotated sentences as the network's targets, and groups of them as tensors."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srl.encoder.pieces import WINDOW, Tokenizer, word_slots
from srl.features.lexicon import NO_ARGUMENTS
from srl.features.lookups import Lookups
from srl.features.predicates import Predicates
from srl.features.sentences import VERB_TAGS, Sentences
from srl.roles.arguments import Arguments, gold_frames
from srl.roles.classifying import holds
from srl.roles.hybrid.spans import REACH
from srl.roles.hybrid.training.lessons import Lesson
from srl.roles.senses import Senses
from srl.syntax.arrays import Floats, Ints
from srl.syntax.batch import Batch

UNOBSERVED = -100
_RAREST_ROLE = 1 / 4000  # of all arguments


@dataclass(frozen=True, eq=False)
class Corpus:
    batches: list[Batch]
    share: float = 1.0  # of its sentences, in each epoch
    is_partial: bool = False  # it marks only some predicates, and leaves out some modifiers
    lessons: Sequence[Lesson] = ()  # by batch

    @cached_property
    def has_only_verbs(self) -> bool:
        tags = [batch.trees.tags.take(gold_frames(batch).predicate) for batch in self.batches]
        return sum(int(it.isin(VERB_TAGS).sum()) for it in tags) > 0.95 * sum(map(len, tags))


@dataclass(frozen=True)
class Labels:
    tags: list[str]
    roles: list[str]
    rolesets: list[str]

    @classmethod
    def survey(cls, corpora: Sequence[Corpus], rolesets: list[str]) -> Labels:
        batches = [batch for corpus in corpora if not corpus.is_partial for batch in corpus.batches]
        tags = {tag for batch in batches for tag in batch.trees.tags.compact().table}
        uses = Counter(
            role for batch in batches for role in Arguments.of(gold_frames(batch)).roles.tolist()
        )
        roles = [role for role, count in uses.items() if count >= _RAREST_ROLE * uses.total()]
        return cls(sorted(tags), sorted(roles), rolesets)


@dataclass(frozen=True, slots=True)
class Example:
    """One sentence. Words and frames count from its start."""

    ids: Ints
    shapes: Ints
    words: Ints  # per word: its first piece, its tag, whether it is a predicate, and 3 pointers
    frames: Ints  # per predicate that takes arguments: its word and its roleset
    spans: Ints  # per span: its frame, start, end and role
    beliefs: Floats  # per span
    senses: Ints  # per reading of an ambiguous word: word, particle, roleset, uses, and if right
    vectors: NDArray[np.int8] | None  # a teacher's, per word
    is_partial: bool


def examples(
    corpus: Corpus, labels: Labels, tokenizer: Tokenizer, lookups: Lookups, only_verbs: bool
) -> list[Example]:
    """The sentences that are short enough for each predicate to reach all their words.

    With `only_verbs`, it is left to other corpora to say which other words are predicates.
    """
    return [
        example
        for batch, lesson in zip_longest(corpus.batches, corpus.lessons)
        for example in _examples(
            Sentences(batch, lookups), lesson, labels, tokenizer, only_verbs, corpus.is_partial
        )
        if 0 < len(example.words) <= REACH and len(example.ids) <= WINDOW
    ]


def _examples(
    sentences: Sentences,
    lesson: Lesson | None,
    labels: Labels,
    tokenizer: Tokenizer,
    only_verbs: bool,
    is_partial: bool,
) -> Iterator[Example]:
    trees, gold = sentences.batch.trees, gold_frames(sentences.batch)
    pieces, base = (
        tokenizer.split(trees.words, trees.first_word),
        trees.first_word[trees.sentence],
    )
    is_predicate = np.isin(np.arange(len(base)), gold.predicate)
    is_known = (is_predicate | (not is_partial)) & (
        sentences.tags.isin(VERB_TAGS) | (not only_verbs and not is_partial)
    )
    words = np.stack(
        [
            pieces.of_slot[word_slots(trees.first_word)] - pieces.first_piece[trees.sentence],
            trees.tags.positions_in(labels.tags, UNOBSERVED),
            np.where(is_known, is_predicate, UNOBSERVED),
            *(np.where(it < 0, UNOBSERVED, it - base) for it in _pointers(sentences)),
        ],
        1,
    )

    truth = sentences.lexicon.numbers_of(gold.rolesets)
    taking = np.flatnonzero(sentences.lexicon.roles[truth] != NO_ARGUMENTS)
    word = gold.predicate[taking]
    rows = gold.rolesets.positions_in(labels.rolesets, len(labels.rolesets))
    frames, first_frame = (
        np.stack([word - base[word], rows[taking]], 1),
        word.searchsorted(trees.first_word),
    )

    found = lesson.spans if lesson else Arguments.of(gold)
    is_usable = np.isin(found.frame, taking) & found.roles.isin(set(labels.roles))
    found = found.take(
        np.flatnonzero(is_usable & ~holds(found.start, found.end, gold.predicate[found.frame]))
    )
    frame, sentence = taking.searchsorted(found.frame), trees.sentence[found.start]
    bounds = (found.start - base[found.start], found.end - base[found.start])
    spans = np.stack(
        [frame - first_frame[sentence], *bounds, found.roles.positions_in(labels.roles)], 1
    )

    senses = _readings(sentences, truth, labels)
    first_sense = senses[:, 0].searchsorted(trees.first_word)
    senses[:, :2] -= np.where(senses[:, :2] < 0, 0, base[senses[:, :1]])
    firsts = (
        pieces.first_piece,
        trees.first_word,
        first_frame,
        frame.searchsorted(first_frame),
        first_sense,
    )
    for n in range(len(trees)):
        its_pieces, its_words, its_frames, its_spans, its_senses = (
            slice(*it[n : n + 2]) for it in firsts
        )
        yield Example(
            pieces.ids[its_pieces],
            pieces.shapes[its_pieces],
            words[its_words],
            frames[its_frames],
            spans[its_spans],
            found.confidence[its_spans],
            senses[its_senses],
            lesson.vectors[its_words] if lesson else None,
            is_partial,
        )


def _pointers(sentences: Sentences) -> Ints:
    """Per word: its governor, and the far ends of the largest phrases that it begins and ends."""
    trees, head = sentences.batch.trees, sentences.content_head
    result = np.tile(np.arange(len(trees.words)), (3, 1))
    nodes = np.flatnonzero(trees.parent >= 0)
    dependents = nodes[head[nodes] != head[trees.parent[nodes]]]
    result[0, head[dependents]] = head[trees.parent[dependents]]
    nodes = nodes[trees.parent[trees.parent[nodes]] >= 0]
    np.maximum.at(result[1], trees.start[nodes], trees.end[nodes] - 1)
    np.minimum.at(result[2], trees.end[nodes] - 1, trees.start[nodes])
    return np.where(np.isin(trees.sentence, sentences.batch.treeless), -1, result)


def _readings(sentences: Sentences, truth: Ints, labels: Labels) -> Ints:
    predicate = gold_frames(sentences.batch).predicate
    senses = Senses.of(Predicates(sentences, predicate))
    has_truth = np.bincount(senses.frame, senses.roleset == truth[senses.frame], len(truth)) > 0
    senses = senses.take(senses.contested & has_truth[senses.frame])
    names = sentences.lexicon.names(senses.roleset)[0]
    columns: list[NDArray[Any]] = [
        predicate[senses.frame],
        senses.particle,
        names.positions_in(labels.rolesets, len(labels.rolesets)),
        sentences.lexicon.count[senses.entry],
        senses.roleset == truth[senses.frame],
    ]
    return np.stack(columns, 1).astype(np.intp)
