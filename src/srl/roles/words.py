"""The word-by-word labelers of Pradhan et al., section 4.

In one pass, each predicate's sentence is tagged from left to right with IOB2 roles. In two passes,
as section 4.4 proposes, a `boundaries` tagger works outward from the predicate with the tags B-ARG,
I-ARG and O. The spans in its beam are then the candidates for a classifier of roles and NULL.
"""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from srl.features.history import History
from srl.features.lexicon import NO_ARGUMENTS
from srl.features.predicates import Predicates
from srl.features.sentences import Sentences
from srl.features.span_features import LATE, SPAN
from srl.features.spans import Proposals, Spans, Stream
from srl.features.systems import Examples, System
from srl.roles import word_sets
from srl.roles.arguments import Arguments, Choices
from srl.roles.constituents import choose_arguments, given_spans, true_roles
from srl.roles.senses import gold_predicates
from srl.svm.classifier import NULL
from srl.svm.model import Model
from srl.syntax.arrays import Flags, Ints, offsets, owners, ranges
from srl.syntax.batch import Batch
from srl.syntax.iob import OUTSIDE, spans_of, tags_of
from srl.syntax.strings import Strings
from srl.taggers.search import Search

REACH = 100  # words on each side of the predicate
WIDTH, MARGIN = 3, 2.5
LEAST_BELIEF = 0.05  # in a span that goes on to the second pass


def stream(p: Predicates, outward: bool) -> tuple[Stream, Ints]:
    """The words to tag, and the offsets of their sequences. An auxiliary has none.

    A predicate has one sequence or, `outward`, one that runs leftward and one rightward.
    """
    trees = p.s.batch.trees
    frame = np.flatnonzero(p.s.lexicon.roles[p.roleset] != NO_ARGUMENTS)
    word, sentence = p.word[frame], trees.sentence[p.word[frame]]
    before = np.minimum(word - trees.first_word[sentence], REACH)
    after = np.minimum(trees.first_word[sentence + 1] - word - 1, REACH)
    if outward:
        frame, step = np.repeat(frame, 2), np.tile([-1, 1], len(frame))
        origin, size = p.word[frame] + step, np.column_stack([before, after]).ravel()
    else:
        origin, step, size = word - before, np.ones_like(word), before + 1 + after
    first = offsets(size)
    sequence = owners(first)
    words = origin[sequence] + step[sequence] * ranges(0 * size, size)
    return Stream(p, frame[sequence], words, step[sequence]), first


def _true_tags(rows: Stream, named: bool) -> Strings:
    gold = given_spans(rows.predicates)
    keys = gold.frame << 32 | gold.start
    order = np.append(np.argsort(keys, kind="stable"), -1)
    span = order[np.searchsorted(keys[order[:-1]], rows.frame << 32 | rows.start, "right") - 1]
    inside = np.append(gold.frame, -1)[span] == rows.frame
    inside &= rows.start < np.append(gold.end, -1)[span]
    return tags_of(np.where(inside, span, -1), gold.roles if named else gold.roles.map(_unnamed))


def _unnamed(role: str) -> str:
    return "ARG"


def _word_examples(p: Predicates, outward: bool) -> Examples[Spans]:
    rows, first = stream(p, outward)
    tags = _true_tags(rows, named=not outward)
    rows.history = History.of(tags, first)
    return Examples(rows, tags, rows.predicate, rows.start, rows.end)


def _tag(system: System[Spans], p: Predicates, outward: bool) -> tuple[Arguments, Flags]:
    """The distinct spans in the beam, by frame and start, and which are in the best tagging.

    A span's confidence is the summed probability of the taggings that have it.
    """
    rows, first = stream(p, outward)
    search = Search(system, LATE, WIDTH, MARGIN)
    found = search.hypotheses(rows, first, p.s.model, outside=rows.start == rows.predicate)
    at, until, roles = spans_of(found.tags)
    hypothesis = np.searchsorted(found.first, at, "right") - 1
    one, other = rows.start[found.row[at]], rows.start[found.row[until - 1]]
    frame, start = rows.frame[found.row[at]], np.minimum(one, other)
    end = np.maximum(one, other) + 1
    place = start - p.word[frame] + REACH
    keys = ((frame << 8 | place) << 8 | (end - start)) << 9 | roles.ids
    _, chosen, same = np.unique(keys, return_index=True, return_inverse=True)
    belief = np.bincount(same, found.probability[hypothesis]).clip(0, 1).astype(np.float32)
    spans = Arguments(frame[chosen], start[chosen], end[chosen], roles.take(chosen), belief)
    return spans, found.is_best[hypothesis[chosen]]


def _proposals(first_pass: System[Spans], p: Predicates) -> Proposals:
    spans, _ = _tag(first_pass, p, outward=True)
    spans = spans.take(np.flatnonzero(spans.confidence >= LEAST_BELIEF))
    return Proposals(p, spans.frame, spans.start, spans.end, spans.confidence)


def _boundary_examples(batch: Batch, model: Model, options: dict[str, Any]) -> Examples[Spans]:
    return _word_examples(gold_predicates(Sentences(batch, model)), outward=True)


def _examples(
    first_pass: System[Spans], batch: Batch, model: Model, options: dict[str, Any]
) -> Examples[Spans]:
    p = gold_predicates(Sentences(batch, model))
    if not options.get("two_pass"):
        return _word_examples(p, outward=False)
    rows = _proposals(first_pass, p)
    roles = true_roles(rows, given_spans(p)).map(lambda role: OUTSIDE if role == NULL else role)
    return Examples(rows, roles, rows.predicate, rows.start, rows.end)


_TREES = ("lexicon", "senses")
_CHUNKS = (*_TREES, "chunks")
BOUNDARIES1 = System(
    "boundaries1", SPAN, word_sets.BOUNDARIES1, _boundary_examples, _TREES, OUTSIDE
)
BOUNDARIES2 = System(
    "boundaries2", SPAN, word_sets.BOUNDARIES2, _boundary_examples, _CHUNKS, OUTSIDE
)
CHUNKER1 = System(
    "chunker1",
    SPAN,
    word_sets.CHUNKER1,
    partial(_examples, BOUNDARIES1),
    (*_TREES, "predicates"),
    OUTSIDE,
)
CHUNKER2 = System(
    "chunker2",
    SPAN,
    word_sets.CHUNKER2,
    partial(_examples, BOUNDARIES2),
    (*_CHUNKS, "predicates"),
    OUTSIDE,
)
_PASSES = {"chunker1": (BOUNDARIES1, CHUNKER1), "chunker2": (BOUNDARIES2, CHUNKER2)}


def label_by_words(p: Predicates, choices: Choices) -> Arguments:
    model = p.s.model
    first_pass, system = _PASSES[model.system]
    if system.classifier(model).options.get("two_pass"):
        return choose_arguments(system, _proposals(first_pass, p))
    spans, is_best = _tag(system, p, outward=False)
    return spans.take(np.flatnonzero(is_best))
