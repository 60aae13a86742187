"""From candidate spans to arguments: the NULL filter, the role classifier and the decoder."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from srl.features.predicates import Predicates
from srl.features.system import System
from srl.models.file import Model
from srl.roles.arguments import Arguments, gold_frames, start_keys
from srl.roles.constraints import allowed_roles
from srl.roles.decoding import best_frames
from srl.svm.classifier import FILTER, NULL, Classifier, Opinion, sigmoid, softmax, two_labels
from srl.syntax.arrays import Flags, Floats, Ints, followed_by, positions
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
    return spans.take(positions(~holds(spans.start, spans.end, predicates.word[spans.frame])))


def true_roles(candidates: Candidates | Beliefs, gold: Arguments) -> Strings:
    """Per candidate, the role of the true argument with the same span, or NULL."""
    keys = span_keys(gold.frame, gold.start, gold.end, candidates.predicates)
    wanted = span_keys(candidates.frame, candidates.start, candidates.end, candidates.predicates)
    order = np.argsort(keys, kind="stable")
    at = followed_by(order, -1)[np.searchsorted(keys[order], wanted)]
    ids = np.where(followed_by(keys, -1)[at] == wanted, followed_by(gold.roles.ids, -1)[at] + 1, 0)
    return Strings(ids, [NULL, *gold.roles.table])


class Beliefs(NamedTuple):
    """Spans in order of frame and start, with what is believed of each in each role."""

    predicates: Predicates
    frame: Ints
    start: Ints
    end: Ints
    opinion: Opinion
    is_limited: bool  # to the numbered roles of each predicate's roleset
    worth_keeping: float = WORTH_KEEPING
    passing: Floats | None = None  # after hard pruning no label is NULL, and this says 1 - P(NULL)

    def corrected(self, classifier: Classifier) -> Beliefs:
        return self._replace(opinion=classifier.corrected(self.opinion))

    def decode(self) -> Arguments:
        """Each frame's best arguments."""
        labels, probability, _ = self.opinion
        has_null = self.passing is None
        gains = probability - np.float32(self.worth_keeping * has_null)
        gains[_barred(self.predicates, self.frame, labels, self.is_limited, has_null)] = -np.inf
        role = best_frames(gains, labels, self.frame, self.start, self.end)
        row = positions(role >= 0)
        confidence = probability[row, role[row]]
        if self.passing is not None:
            confidence *= self.passing[row]
        places = self.frame[row], self.start[row], self.end[row]
        return Arguments(*places, Strings(role[row], labels), confidence)


def _barred(
    predicates: Predicates, frame: Ints, labels: list[str], is_limited: bool, has_null: bool
) -> Flags:
    """By row and label, whether that is NULL or a role that the roleset forbids."""
    barred = ~allowed_roles(labels) & is_limited
    barred[:, 0] |= has_null
    return barred[predicates.sentences.lexicon.roles[predicates.roleset[frame]]]


def classify(
    system: System[Any], candidates: Candidates, model: Model, skip_soft_filter: bool = False
) -> Beliefs:
    """Filter the candidates, and classify those that pass."""
    predicates, classifier = candidates.predicates, system.classifier(model)
    candidates, filter_odds = _filtered(system, candidates, model, skip_soft_filter)
    codes, labels = system.catalog.codes(candidates, classifier.features), classifier.labels
    knows_roleset = any(it.shows_roleset for it in system.catalog.named(classifier.features))
    is_limited = knows_roleset and not classifier.options.any_role
    cutoff = system.classifier(model, FILTER).cutoff if FILTER in model.parts else None
    probability, passing = softmax(classifier.scores(codes)), None
    if system.null not in labels:
        passing = (
            np.ones(len(candidates), np.float32) if filter_odds is None else sigmoid(filter_odds)
        )
    elif cutoff and cutoff.vote and filter_odds is not None:
        is_barred = _barred(predicates, candidates.frame, labels, is_limited, True)
        _in_two_steps(probability, is_barred, filter_odds, cutoff.vote)
    place = candidates.frame, candidates.start, candidates.end
    opinion = Opinion(labels, probability, codes)
    return Beliefs(predicates, *place, opinion, is_limited, passing=passing)


def _in_two_steps(probability: Floats, is_barred: Flags, filter_odds: Floats, vote: float) -> None:
    """Ask whether a span is an argument, on which the filter has a `vote`, and then its role.

    Where two roles are in doubt, both their machines score low, and NULL would win one softmax.
    """
    null = probability[:, 0] + np.float32(1e-30)
    probability[is_barred] = 0
    roles = np.einsum("ij->i", probability) + np.float32(1e-30)
    odds = vote * filter_odds + (1 - vote) * np.log(roles / null)
    is_null, is_argument = two_labels(odds).T
    probability *= (is_argument / roles)[:, None]
    probability[:, 0] = is_null


def _filtered(
    system: System[Any], candidates: Candidates, model: Model, skip_soft_filter: bool
) -> tuple[Candidates, Floats | None]:
    """The candidates that pass, by frame and start, and their log odds by any filter."""
    rows, odds = np.arange(len(candidates)), None
    if FILTER in model.parts:
        null_filter = system.classifier(model, FILTER)
        if not skip_soft_filter or (null_filter.cutoff and null_filter.cutoff.hard):
            odds = null_filter.odds(system.catalog.codes(candidates, null_filter.features))
            rows = positions(null_filter.passes(odds))
    rows = rows[np.argsort(start_keys(candidates.frame, candidates.start)[rows], kind="stable")]
    return candidates.take(rows), None if odds is None else odds[rows]
