"""The systems `chunker1`, which reads a tree, and `chunker2`, which reads the words alone.

In one pass, each predicate's sentence is tagged from left to right with IOB2 roles. In two passes,
as section 4.4 proposes, a `boundaries` tagger works outward from the predicate with the tags B-ARG,
I-ARG and O. The spans in its beam are then the candidates for a classifier of roles and NULL.
"""

from functools import partial

import numpy as np

from srl.features.history import History
from srl.features.lexicon import NO_ARGUMENTS
from srl.features.predicates import Predicates
from srl.features.span.catalog import SPAN
from srl.features.span.rows import Proposals, Spans, Stream
from srl.features.system import Examples, System
from srl.models.file import Model
from srl.roles.arguments import Arguments, LabelOptions, start_keys
from srl.roles.classifying import classify, given_spans, true_roles
from srl.roles.senses import gold_predicates
from srl.roles.word import feature_sets
from srl.svm.classifier import NULL
from srl.svm.options import RowOptions
from srl.syntax.arrays import Flags, Ints, offsets, owners, ranges
from srl.syntax.batch import Batch
from srl.syntax.iob import OUTSIDE, spans_of, tags_of
from srl.syntax.strings import Strings
from srl.taggers.search import Search

REACH = 100  # words on each side of the predicate
WIDTH, MARGIN = 3, 2.5
LEAST_BELIEF = 0.05  # in a span that goes on to the second pass


def stream(predicates: Predicates, outward: bool) -> tuple[Stream, Ints]:
    """The words to tag, and the offsets of their sequences. An auxiliary has none.

    A predicate has one sequence or, `outward`, one that runs leftward and one rightward.
    """
    trees = predicates.sentences.batch.trees
    frame = np.flatnonzero(predicates.sentences.lexicon.roles[predicates.roleset] != NO_ARGUMENTS)
    word, sentence = predicates.word[frame], trees.sentence[predicates.word[frame]]
    before = np.minimum(word - trees.first_word[sentence], REACH)
    after = np.minimum(trees.first_word[sentence + 1] - word - 1, REACH)
    if outward:
        frame, step = np.repeat(frame, 2), np.tile([-1, 1], len(frame))
        origin, size = predicates.word[frame] + step, np.column_stack([before, after]).ravel()
    else:
        origin, step, size = word - before, np.ones_like(word), before + 1 + after
    first = offsets(size)
    sequence = owners(first)
    words = origin[sequence] + step[sequence] * ranges(0 * size, size)
    return Stream(predicates, frame[sequence], words, step[sequence]), first


def _true_tags(rows: Stream, named: bool) -> Strings:
    gold = given_spans(rows.predicates)
    keys = start_keys(gold.frame, gold.start)
    order = np.append(np.argsort(keys, kind="stable"), -1)
    span = order[np.searchsorted(keys[order[:-1]], start_keys(rows.frame, rows.start), "right") - 1]
    inside = np.append(gold.frame, -1)[span] == rows.frame
    inside &= rows.start < np.append(gold.end, -1)[span]
    return tags_of(np.where(inside, span, -1), gold.roles if named else gold.roles.map(_unnamed))


def _unnamed(role: str) -> str:
    return "ARG"


def _word_examples(predicates: Predicates, outward: bool) -> Examples[Spans]:
    rows, first = stream(predicates, outward)
    tags = _true_tags(rows, named=not outward)
    rows.history = History.of(tags, first)
    return Examples(rows, tags, rows.predicate, rows.start, rows.end)


def _tag(
    system: System[Spans], predicates: Predicates, model: Model, outward: bool
) -> tuple[Arguments, Flags]:
    """The distinct spans in the beam, by frame and start, and which are in the best tagging.

    A span's confidence is the summed probability of the taggings that have it.
    """
    rows, first = stream(predicates, outward)
    search = Search(system, WIDTH, MARGIN)
    found = search.hypotheses(rows, first, model, outside=rows.start == rows.predicate)
    at, until, roles = spans_of(found.tags)
    hypothesis = np.searchsorted(found.first, at, "right") - 1
    one, other = rows.start[found.row[at]], rows.start[found.row[until - 1]]
    frame, start = rows.frame[found.row[at]], np.minimum(one, other)
    end = np.maximum(one, other) + 1
    place = start - predicates.word[frame] + REACH
    # A place and a length are below 2⁸, as REACH is below 128, and there are at most 255 tags.
    keys = ((frame << 8 | place) << 8 | (end - start)) << 9 | roles.ids
    _, chosen, same = np.unique(keys, return_index=True, return_inverse=True)
    belief = np.bincount(same, found.probability[hypothesis]).clip(0, 1).astype(np.float32)
    spans = Arguments(frame[chosen], start[chosen], end[chosen], roles.take(chosen), belief)
    return spans, found.is_best[hypothesis[chosen]]


def _proposals(first_pass: System[Spans], predicates: Predicates, model: Model) -> Proposals:
    spans, _ = _tag(first_pass, predicates, model, outward=True)
    spans = spans.take(np.flatnonzero(spans.confidence >= LEAST_BELIEF))
    return Proposals(predicates, spans.frame, spans.start, spans.end, spans.confidence)


def _boundary_examples(batch: Batch, model: Model, options: RowOptions) -> Examples[Spans]:
    return _word_examples(gold_predicates(batch, model), outward=True)


def _examples(
    first_pass: System[Spans], batch: Batch, model: Model, options: RowOptions
) -> Examples[Spans]:
    predicates = gold_predicates(batch, model)
    if not options.two_pass:
        return _word_examples(predicates, outward=False)
    rows = _proposals(first_pass, predicates, model)
    roles = true_roles(rows, given_spans(predicates)).map(
        lambda role: OUTSIDE if role == NULL else role
    )
    return Examples(rows, roles, rows.predicate, rows.start, rows.end)


_TREES = ("lexicon", "senses")
_CHUNKS = (*_TREES, "chunks")
BOUNDARIES1 = System(
    "boundaries1", SPAN, feature_sets.BOUNDARIES1, _boundary_examples, _TREES, OUTSIDE
)
BOUNDARIES2 = System(
    "boundaries2", SPAN, feature_sets.BOUNDARIES2, _boundary_examples, _CHUNKS, OUTSIDE
)
CHUNKER1 = System(
    "chunker1",
    SPAN,
    feature_sets.CHUNKER1,
    partial(_examples, BOUNDARIES1),
    (*_TREES, "predicates"),
    OUTSIDE,
    switches=("two_pass",),
    first_pass=BOUNDARIES1,
)
CHUNKER2 = System(
    "chunker2",
    SPAN,
    feature_sets.CHUNKER2,
    partial(_examples, BOUNDARIES2),
    (*_CHUNKS, "predicates"),
    OUTSIDE,
    switches=("two_pass",),
    first_pass=BOUNDARIES2,
)


def label_by_words(
    system: System[Spans], predicates: Predicates, model: Model, options: LabelOptions
) -> Arguments:
    if system.first_pass and system.classifier(model).options.two_pass:
        return classify(system, _proposals(system.first_pass, predicates, model), model).decode()
    spans, is_best = _tag(system, predicates, model, outward=False)
    return spans.take(np.flatnonzero(is_best))
