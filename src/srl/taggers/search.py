"""Tagging sequences of rows by a beam search, in which an I-X can only follow B-X or I-X.

All the sequences advance together, a row at a time. With a width of 2, "the old boat" may keep
B-NP I-NP and B-NP B-ADJP after two words. Each is scored with every tag for "boat", except that
I-NP cannot follow B-ADJP, and the best two of all those go on.
"""

from typing import Any, NamedTuple, Protocol

import numpy as np

from srl.features.history import History, Trellis
from srl.features.sentences import Sentences
from srl.features.system import System
from srl.features.values import text
from srl.models.file import Model
from srl.svm.classifier import FILTER, Classifier
from srl.syntax.arrays import Flags, Floats, Ints, offsets
from srl.syntax.iob import opens
from srl.syntax.strings import Strings
from srl.taggers import beam

_NEVER = -1e4  # a score that loses to any other, yet leaves a way on when nothing else does


class Rows(Protocol):
    sentences: Sentences
    history: History


class Hypotheses(NamedTuple):
    """Taggings of whole sequences, end to end."""

    row: Ints
    tags: Strings
    first: Ints  # offsets by hypothesis
    is_best: Flags  # per hypothesis
    probability: Floats  # per hypothesis, among those of its sequence


class _Scorer:
    """A classifier whose conjunctions without a late feature are summed once for each row."""

    def __init__(self, system: System[Any], classifier: Classifier, rows: Rows, size: int) -> None:
        self.rows, features = rows, system.catalog.named(classifier.features)
        is_late = np.array([feature.late for feature in features])
        self.codes = np.zeros((len(features), size), np.uint64)
        for i in np.flatnonzero(~is_late):
            self.codes[i] = features[i].read(rows, rows.sentences).codes
        early, self.rest = classifier.split(is_late)
        self.early, self.tempered = early.scores(self.codes), classifier.tempered
        read_again = [*self.rest.pairs.flat, *(it.feature for it in classifier.temperatures)]
        self.partners = {i for i in read_again if not is_late[i]}
        self.late = [(i, features[i]) for i in np.flatnonzero(is_late)]

    def __call__(self) -> Floats:
        """Scores by hypothesis of the rows' history, and by label."""
        row = self.rows.history.row
        codes = np.empty((len(self.codes), len(row)), np.uint64)  # the others are never read
        for i in self.partners:
            self.codes[i].take(row, out=codes[i], mode="clip")
        for i, feature in self.late:
            codes[i] = feature.read(self.rows, self.rows.sentences).codes
        scores = self.rest.scores(codes)
        scores += self.early.take(row, axis=0)
        return self.tempered(scores, codes)


class Search(NamedTuple):
    system: System[Any]
    width: int  # hypotheses kept for a sequence
    margin: float  # how far a hypothesis's log-probability may fall behind the best

    def best(self, rows: Rows, first: Ints, model: Model) -> Strings:
        """Per row, its tag."""
        found = self.hypotheses(rows, first, model)
        best = np.repeat(found.is_best, np.diff(found.first))
        return found.tags.take(best)

    def hypotheses(
        self, rows: Rows, first: Ints, model: Model, outside: Flags | None = None
    ) -> Hypotheses:
        """For the sequences at offsets `first`, in order. Rows `outside` get the null tag."""
        system, size = self.system, int(first[-1])
        classifier = system.classifier(model)
        tags = Strings.of([*classifier.labels, system.null])
        null, tags = tags.ids[-1], tags.take(slice(len(tags.table)))
        score = _Scorer(system, classifier, rows, size)
        pruned = FILTER in model.parts and model.system == system.name
        if pruned:
            null_filter = system.classifier(model, FILTER)
            filter_score = _Scorer(system, null_filter, rows, size)

        room = size * self.width + 2
        trellis = Trellis(text(tags).padded(), *np.empty((4, room), np.intp))
        trellis.tag[0], trellis.row[0], trellis.parent[0], trellis.opener[0] = -1, -1, 0, 0
        logs, goes_on = np.zeros(room, np.float32), np.ones(size, bool)
        row = first[:-1][np.diff(first) > 0]
        goes_on[first[1:][np.diff(first) > 0] - 1] = False
        rules = _bars(tags.table), opens(tags).view(np.uint8), logs
        decision, done = np.zeros_like(row), 1
        while len(row):
            rows.history = History(trellis, decision, row)
            scores = score()
            if len(tags) > scores.shape[1]:  # the classifier never saw the null tag
                scores = np.pad(scores, ((0, 0), (0, 1)), constant_values=_NEVER)
            if pruned:
                scores[~null_filter.passes(filter_score()[:, 1]), null] = -_NEVER
            if outside is not None:
                scores[outside[row], null] = -_NEVER
            start = done
            done = beam.extend(rows.history, scores, *rules, start, self.width, self.margin)
            decision = start + np.flatnonzero(goes_on[trellis.row[start:done]])
            row = trellis.row[decision] + 1
        return _traced(
            trellis, 1 + np.flatnonzero(~goes_on[trellis.row[1:done]]), logs, first, tags
        )


def _traced(trellis: Trellis, last: Ints, logs: Floats, first: Ints, tags: Strings) -> Hypotheses:
    """The hypotheses that end in the decisions `last`."""
    last = last[np.argsort(trellis.row[last], kind="stable")]
    sequence = np.searchsorted(first, trellis.row[last], "right") - 1
    bounds = offsets(np.diff(first)[sequence])
    path = beam.trace(trellis, last, bounds)
    is_best = np.diff(sequence, prepend=-1) > 0
    weight = np.exp(logs[last] - logs[last[is_best]][np.cumsum(is_best) - 1])
    probability = (weight / np.bincount(sequence, weight)[sequence]).astype(np.float32)
    return Hypotheses(trellis.row[path], tags.take(trellis.tag[path]), bounds, is_best, probability)


def _bars(tags: list[str]) -> Floats:
    """By previous tag plus 1 and tag, -inf where the tag continues a span that is not open."""
    kinds = np.array(["", *(tag[2:] if tag[:2] in ("B-", "I-") else "" for tag in tags)])
    continues = np.array([tag.startswith("I-") for tag in tags])
    return np.where(continues & (kinds[:, None] != kinds[1:]), -np.inf, 0).astype(np.float32)
