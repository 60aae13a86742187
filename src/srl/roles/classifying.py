"""From candidate spans to arguments: the NULL filter, the role classifier and the decoder."""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np

from srl.features.predicates import Predicates
from srl.features.system import System
from srl.models.file import Model
from srl.roles.arguments import Arguments, gold_frames, start_keys
from srl.roles.constraints import allowed_roles
from srl.roles.decoding import best_frames
from srl.svm.classifier import FILTER, NULL, sigmoid, softmax
from srl.syntax.arrays import Flags, Floats, Ints
from srl.syntax.strings import Strings

# In theory an argument adds to F1 when its probability is above half of F1. A little less is best.
WORTH_KEEPING = 0.3


class Candidates(Protocol):
    """Spans that may be arguments: constituents, or a word-by-word labeler's first pass."""

    predicates: Predicates
    frame: Ints
    start: Ints
    end: Ints

    def __len__(self) -> int: ...

    def take(self, rows: Ints) -> Candidates: ...


def holds(start: Ints, end: Ints, word: Ints) -> Flags:
    return (start <= word) & (word < end)


def span_keys(frame: Ints, start: Ints, end: Ints, predicates: Predicates) -> Ints:
    """Ascending by frame, start and end.

    Words count from their sentence's start and get 20 bits each, which `MAX_WORDS` fits. That
    leaves 23 for the frame, and predicates are labelled in far smaller slices.
    """
    base = predicates.sentences.trees.first_word[
        predicates.sentences.batch.trees.sentence[predicates.word[frame]]
    ]
    return frame << 40 | (start - base) << 20 | (end - base)


def given_spans(predicates: Predicates) -> Arguments:
    spans = Arguments.of(gold_frames(predicates.sentences.batch))
    return spans.take(np.flatnonzero(~holds(spans.start, spans.end, predicates.word[spans.frame])))


def true_roles(candidates: Candidates, gold: Arguments) -> Strings:
    """Per candidate, the role of the true argument with the same span, or NULL."""
    keys = span_keys(gold.frame, gold.start, gold.end, candidates.predicates)
    wanted = span_keys(candidates.frame, candidates.start, candidates.end, candidates.predicates)
    order = np.argsort(keys, kind="stable")
    at = np.append(order, -1)[np.searchsorted(keys[order], wanted)]
    ids = np.where(np.append(keys, -1)[at] == wanted, np.append(gold.roles.ids, -1)[at] + 1, 0)
    return Strings(ids, [NULL, *gold.roles.table])


def choose_arguments(
    system: System[Any], candidates: Candidates, model: Model, skip_soft_filter: bool = False
) -> Arguments:
    """Filter and classify the candidates, and decode each frame."""
    predicates, classifier = candidates.predicates, system.classifier(model)
    candidates, passed = _filtered(system, candidates, model, skip_soft_filter)
    frame, start, end = candidates.frame, candidates.start, candidates.end
    probability = softmax(classifier.scores(system.catalog.codes(candidates, classifier.features)))
    gains: Floats = probability - np.float32(WORTH_KEEPING)
    if system.null in classifier.labels:
        gains[:, 0] = -np.inf
    else:  # after hard pruning, the filter alone knows NULL
        gains, probability = probability.copy(), probability * passed[:, None]
    knows_roleset = any(it.shows_roleset for it in system.catalog.named(classifier.features))
    if knows_roleset and not classifier.options.any_role:
        bits = predicates.sentences.lexicon.roles[predicates.roleset[frame]]
        gains[~allowed_roles(classifier.labels)[bits]] = -np.inf
    role = best_frames(gains, classifier.labels, frame, start, end)
    row = np.flatnonzero(role >= 0)
    roles = Strings(role[row], classifier.labels)
    return Arguments(frame[row], start[row], end[row], roles, probability[row, role[row]])


def _filtered(
    system: System[Any], candidates: Candidates, model: Model, skip_soft_filter: bool
) -> tuple[Candidates, Floats]:
    """The candidates that pass, by frame and start, and the filter's belief in each."""
    rows, belief = np.arange(len(candidates)), np.ones(len(candidates), np.float32)
    if FILTER in model.parts:
        null_filter = system.classifier(model, FILTER)
        if not skip_soft_filter or (null_filter.cutoff and null_filter.cutoff.hard):
            odds = null_filter.odds(system.catalog.codes(candidates, null_filter.features))
            rows, belief = np.flatnonzero(null_filter.passes(odds)), sigmoid(odds)
    rows = rows[np.argsort(start_keys(candidates.frame, candidates.start)[rows], kind="stable")]
    return candidates.take(rows), belief[rows]
