"""From candidate spans to arguments: the NULL filter, the role classifier and the decoder."""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol

import numpy as np

from srl.features.predicates import Predicates
from srl.features.system import System
from srl.models.file import Model
from srl.roles.arguments import Arguments, gold_frames, start_keys
from srl.roles.constraints import allowed_roles
from srl.roles.decoding import best_frames
from srl.svm.classifier import FILTER, NULL, Classifier, sigmoid, softmax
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


class Beliefs(NamedTuple):
    """Spans in order of frame and start, with what is believed of each in each role."""

    frame: Ints
    start: Ints
    end: Ints
    roles: list[str]
    probability: Floats
    gains: Floats  # what choosing it is worth; -inf for NULL, and where the roleset forbids it

    def decode(self) -> Arguments:
        """Each frame's best arguments."""
        role = best_frames(self.gains, self.roles, self.frame, self.start, self.end)
        row = np.flatnonzero(role >= 0)
        roles, confidence = Strings(role[row], self.roles), self.probability[row, role[row]]
        return Arguments(self.frame[row], self.start[row], self.end[row], roles, confidence)


def classify(
    system: System[Any], candidates: Candidates, model: Model, skip_soft_filter: bool = False
) -> Beliefs:
    """Filter the candidates, and classify those that pass."""
    predicates, classifier = candidates.predicates, system.classifier(model)
    candidates, filter_odds = _filtered(system, candidates, model, skip_soft_filter)
    scores = classifier.scores(system.catalog.codes(candidates, classifier.features))
    has_null = system.null in classifier.labels
    bits = predicates.sentences.lexicon.roles[predicates.roleset[candidates.frame]]
    barred = ~allowed_roles(classifier.labels) & limits_roles(system, classifier)
    barred[:, 0] |= has_null
    is_barred = barred[bits]
    cutoff = system.classifier(model, FILTER).cutoff if FILTER in model.parts else None
    if has_null and cutoff and cutoff.vote and filter_odds is not None:
        probability = _in_two_steps(scores, is_barred, filter_odds, cutoff.vote)
    else:
        probability = softmax(scores)
    gains: Floats = probability - np.float32(WORTH_KEEPING * has_null)
    gains[is_barred] = -np.inf
    if not has_null and filter_odds is not None:  # after hard pruning, the filter alone knows NULL
        probability *= sigmoid(filter_odds)[:, None]
    place = candidates.frame, candidates.start, candidates.end
    return Beliefs(*place, classifier.labels, probability, gains)


def limits_roles(system: System[Any], classifier: Classifier) -> bool:
    """Whether a predicate may have only the numbered roles of its roleset."""
    knows_roleset = any(it.shows_roleset for it in system.catalog.named(classifier.features))
    return knows_roleset and not classifier.options.any_role


def _in_two_steps(scores: Floats, is_barred: Flags, filter_odds: Floats, vote: float) -> Floats:
    """Whether a span is an argument, on which the filter has a `vote`, and then which role it has.

    Where two roles are in doubt, both their machines score low, and NULL would win one softmax.
    """
    powers = np.exp(scores - scores.max(axis=1, keepdims=True)) + np.float32(1e-30)
    null = powers[:, 0].copy()
    powers[is_barred] = 0
    roles = np.einsum("ij->i", powers) + np.float32(1e-30)
    is_argument = sigmoid(vote * filter_odds + (1 - vote) * np.log(roles / null))
    return powers * (is_argument / roles)[:, None]


def _filtered(
    system: System[Any], candidates: Candidates, model: Model, skip_soft_filter: bool
) -> tuple[Candidates, Floats | None]:
    """The candidates that pass, by frame and start, and their log odds by any filter."""
    rows, odds = np.arange(len(candidates)), None
    if FILTER in model.parts:
        null_filter = system.classifier(model, FILTER)
        if not skip_soft_filter or (null_filter.cutoff and null_filter.cutoff.hard):
            odds = null_filter.odds(system.catalog.codes(candidates, null_filter.features))
            rows = np.flatnonzero(null_filter.passes(odds))
    rows = rows[np.argsort(start_keys(candidates.frame, candidates.start)[rows], kind="stable")]
    return candidates.take(rows), None if odds is None else odds[rows]
