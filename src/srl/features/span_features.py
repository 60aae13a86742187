"""Features of a word, or of a run of words, for a predicate (Pradhan et al., section 4)."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from srl.features.catalog import Catalog
from srl.features.constituents import CONSTITUENT
from srl.features.predicates import PREDICATE
from srl.features.spans import Proposals, Spans, Stream, whole_nodes
from srl.features.values import Values, bucket, chain, choice, join, number
from srl.features.words import WINDOW, windowed
from srl.syntax.arrays import Ints, grouped

SPAN = Catalog[Spans]()
SPAN.include(PREDICATE, Spans.shared)
feature = SPAN.add
LATE: list[str] = []  # the features that read the tags given so far


def late(read: Callable[[Stream], Values]) -> Callable[[Stream], Values]:
    """Add a feature with a value for each hypothesis of a stream's history."""
    SPAN.features[read.__name__] = lambda r: read(r) if isinstance(r, Stream) else r.absent()
    LATE.append(read.__name__)
    return read


def proposed(read: Callable[[Proposals], Values]) -> Callable[[Proposals], Values]:
    """Add a feature that only the second pass has."""
    SPAN.features[read.__name__] = lambda r: read(r) if isinstance(r, Proposals) else r.absent()
    return read


# The paper's features, each at every place in the window


def _path(r: Spans, word: Ints) -> Values:
    """PRP↑NP↑S↓VP↓VBN"""
    has_path = (word >= 0) & (word != r.predicate)
    rows = np.flatnonzero(has_path)
    leaves = whole_nodes(r.predicates, r.frame[rows], r.s.leaf[word[rows]])
    paths = CONSTITUENT.features["path"](leaves)
    return paths.padded().at(np.where(has_path, np.cumsum(has_path) - 1, -1))


def _flat_path(r: Spans, word: Ints) -> Values:
    """IN→PP→NP→VP→VBN: from the word's tag, over the chunks, to the predicate's tag."""
    first, last = np.minimum(word, r.predicate), np.maximum(word, r.predicate)
    chunks = r.chunks.kind_trail(r.chunks.start[first].clip(0), last + 1, word > r.predicate)
    paths = join(r.s.tag.at(word), chunks, r.shared("predicate_tag"), by="→")
    has_path = (word >= 0) & (word != r.predicate)
    return paths.padded().at(np.where(has_path, np.arange(len(r)), -1))


_WINDOWED: dict[str, Callable[[Spans, Ints], Values]] = {
    "word": lambda r, word: r.s.word.at(word),
    "tag": lambda r, word: r.s.tag.at(word),
    "chunk": lambda r, word: r.chunks.iob.at(word),
    "position": lambda r, word: choice(
        ("before", "-", "after"), np.sign(word - r.predicate) + 1
    ).only(word >= 0),
    "path": _path,
    "flat_path": _flat_path,
}


def _in_window(name: str, offset: int, r: Spans) -> Values:
    return _WINDOWED[name](r, r.s.beside(r.start, offset) if offset else r.start)


for _name in _WINDOWED:
    for _offset in WINDOW:
        SPAN.features[windowed(_name, _offset)] = partial(_in_window, _name, _offset)


@late
def previous_tag(r: Stream) -> Values:
    return r.history.tag(1)


@late
def second_previous_tag(r: Stream) -> Values:
    return r.history.tag(2)


# The tags so far


@late
def state(r: Stream) -> Values:
    """The side, and the previous tag."""
    return join(r.side.at(r.history.row), r.history.tag(1))


@late
def last_argument(r: Stream) -> Values:
    """The side, the tag that began the latest argument, and the previous tag."""
    trellis = r.history.trellis
    return join(state(r), trellis.tags.at(trellis.tag[r.history.opener()]))


@late
def opening(r: Stream) -> Values:
    """`last_argument`, with the mark of the chunk where that argument began."""
    return join(last_argument(r), r.chunks.mark.at(r.start[r.opener()]))


@late
def gathered(r: Stream) -> Values:
    """`state`, with a census of the words since the latest argument began."""
    opener, word = r.start[r.opener()], r.start[r.history.row]
    return join(
        state(r), r.chunks.census(np.minimum(opener, word + 1), np.maximum(opener + 1, word))
    )


@late
def within_phrase(r: Stream) -> Values:
    """`state`, and whether the word is still in the constituent that began the latest argument."""
    opener, word = r.opener(), r.start[r.history.row]
    is_within = (r.phrase.start[opener] <= word) & (word < r.phrase.end[opener])
    return join(state(r), number(is_within & (opener != r.history.row)))


# The chunks around the row's first word


@feature
def junction(r: Spans) -> Values:
    """The side, the chunk's sort, and that of the chunk before if the word is the first read."""
    chunks = r.chunks
    is_new = chunks.start[r.behind] != chunks.start[r.start]
    return join(r.side, chunks.sort.at(r.start), chunks.sort.at(np.where(is_new, r.behind, -1)))


@feature
def mark(r: Spans) -> Values:
    """The side, the chunk's mark, and whether the word is the first read of it."""
    is_new = r.chunks.start[r.behind] != r.chunks.start[r.start]
    return join(r.side, r.chunks.mark.at(r.start), number(is_new))


@feature
def mark_behind(r: Spans) -> Values:
    return r.chunks.mark.at(r.chunks.beside(r.start, -r.step))


@feature
def word_behind(r: Spans) -> Values:
    return r.s.word.at(r.behind)


@feature
def word_ahead(r: Spans) -> Values:
    return r.s.word.at(r.ahead)


@feature
def tag_pair(r: Spans) -> Values:
    return join(r.side, r.s.tag.at(r.behind), r.s.tag.at(r.start))


@feature
def chunk_head(r: Spans) -> Values:
    return r.s.lemma.at(r.chunks.head[r.start])


@feature
def head_behind(r: Spans) -> Values:
    return r.s.lemma.at(r.chunks.head[r.chunks.beside(r.start, -r.step)])


@SPAN.needing("word-classes")
def class_behind(r: Spans) -> Values:
    return r.s.word_classes[0].at(r.chunks.head[r.chunks.beside(r.start, -r.step)])


@feature
def content_word(r: Spans) -> Values:
    """The first head that is no preposition and opens no clause."""
    return r.s.lemma.at(r.chunks.content[r.start])


@feature
def content_tag(r: Spans) -> Values:
    return r.s.tag.at(r.chunks.content[r.start])


@SPAN.needing("word-classes")
def content_class(r: Spans) -> Values:
    return r.s.word_classes[0].at(r.chunks.content[r.start])


@SPAN.needing("word-classes")
def content_subclass(r: Spans) -> Values:
    return r.s.word_classes[-1].at(r.chunks.content[r.start])


# The way to the predicate, and what lies beyond


@feature
def distance(r: Spans) -> Values:
    """In chunks, with the side."""
    count = r.chunks.sort_trail.count(*r.gap)
    return join(r.side, bucket(count, (0, 1, 2, 3, 4, 5, 7, 10, 15)))


@feature
def chunks_between(r: Spans) -> Values:
    """The sorts of the five chunks nearest to the predicate, at most."""
    return join(r.side, r.chunks.sort_trail(*r.gap, ~r.is_after, 5))


@feature
def clauses_between(r: Spans) -> Values:
    return join(r.side, r.chunks.clause_trail(*r.gap, r.is_after, 4))


@feature
def census_between(r: Spans) -> Values:
    return join(r.side, r.chunks.census(*r.gap))


@feature
def chunks_beyond(r: Spans) -> Values:
    return join(r.side, r.chunks.sort_trail(*r.beyond, ~r.is_after, 3))


@feature
def clauses_beyond(r: Spans) -> Values:
    return join(r.side, r.chunks.clause_trail(*r.beyond, ~r.is_after, 2))


# The predicate among the chunks


@feature
def predicate_chunk(r: Spans) -> Values:
    """The kind of predicate, its chunk's sort, and whether it is the head."""
    p, chunks = r.predicates, r.chunks
    is_head = number(chunks.head[p.word] == p.word)
    return join(p.feature("predicate_kind"), chunks.sort.at(p.word), is_head).at(r.frame)


@feature
def predicate_setting(r: Spans) -> Values:
    """The sort of the predicate's chunk, and the mark of the one before."""
    word, chunks = r.predicates.word, r.chunks
    return join(chunks.sort.at(word), chunks.mark.at(chunks.beside(word, -1))).at(r.frame)


@feature
def predicate_clause(r: Spans) -> Values:
    """The last three verb chunks or clause marks, up to the predicate's own chunk."""
    word, trees = r.predicates.word, r.s.batch.trees
    first = trees.first_word[trees.sentence[word]]
    return r.chunks.clause_trail(first, word + 1, word >= 0, 3).at(r.frame)


@feature
def predicate_sequel(r: Spans) -> Values:
    return r.chunks.mark.at(r.chunks.beside(r.predicates.word, 1)).at(r.frame)


@feature
def verb_before(r: Spans) -> Values:
    return r.s.lemma.at(r.chunks.verb_before[r.predicates.word]).at(r.frame)


# A whole span


@feature
def last_word(r: Spans) -> Values:
    return r.s.word.at(r.end - 1)


@feature
def edges(r: Spans) -> Values:
    """The side, and the sort of the span's last chunk, and the mark of the chunk after it."""
    return join(r.side, r.chunks.sort.at(r.end - 1), r.chunks.mark.at(r.s.beside(r.end - 1, 1)))


@feature
def length(r: Spans) -> Values:
    return bucket(r.end - r.start, (1, 2, 3, 4, 6, 10, 20))


@feature
def chunks_inside(r: Spans) -> Values:
    return r.chunks.sort_trail(r.start, r.end, r.start < 0, 4)


@feature
def census_inside(r: Spans) -> Values:
    return r.chunks.census(r.start, r.end)


@feature
def slot(r: Spans) -> Values:
    """The side, the first chunk's sort and the kind of predicate."""
    return join(r.side, r.chunks.sort.at(r.start), r.shared("predicate_kind"))


@proposed
def belief(r: Proposals) -> Values:
    """The first pass's probability for the span, in percent."""
    return bucket((100 * r.belief).astype(np.intp), (0, 3, 6, 12, 20, 35, 50, 65, 80, 90, 96, 99))


@proposed
def rank(r: Proposals) -> Values:
    """`slot`, with how many likely spans begin nearer to the predicate."""
    keys = r.likely[0] << 32 | r.likely[1]
    first, last = (np.searchsorted(keys, r.frame << 32 | bound) for bound in r.gap)
    return join(slot(r), number(np.clip(last - first, 0, 3)))


@proposed
def frame_shape(r: Proposals) -> Values:
    """The sides and kinds of the predicate's likely nominal and clausal spans."""
    frame, start = r.likely
    kept = r.chunks.kinds.isin({"NP", "VP", "SBAR", "ADJP"})[start]
    frame, start = frame[kept], start[kept]
    items = join(number(start > r.predicates.word[frame]), r.chunks.kind.at(start))
    return chain(items, grouped(frame, len(r.predicates))).at(r.frame)


@feature
def phrase_extent(r: Spans) -> Values:
    """Whether the span goes on after its first constituent."""
    return number(r.phrase.end < r.end)


_PHRASE_FEATURES = """
    head_word head_tag first_word second_word last_word content_word content_tag content_class
    content_subclass marker expansion length preceding_word following_word left_sister right_sister
    parent_head route slot syntactic_frame distance crossed between branch_head
"""


def _of_phrase(name: str, r: Spans) -> Values:
    return CONSTITUENT.features[name](r.phrase)


for _name in _PHRASE_FEATURES.split():
    SPAN.features[f"phrase_{_name}"] = partial(_of_phrase, _name)
    if _name in CONSTITUENT.needs:
        SPAN.needs[f"phrase_{_name}"] = CONSTITUENT.needs[_name]
