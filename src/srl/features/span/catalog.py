"""Every feature of a word, or of a run of words."""

from collections.abc import Callable
from functools import partial, wraps

import numpy as np

from srl.features.catalog import Feature, Read
from srl.features.constituent.rows import whole_nodes
from srl.features.constituent.syntactic import SYNTACTIC, path
from srl.features.lookups import WORD_CLASSES
from srl.features.predicates import PREDICATE, predicate_kind, predicate_tag
from srl.features.sentences import Sentences
from srl.features.span.rows import Proposals, Spans, Stream
from srl.features.values import Values, bucket, chain, choice, join, number
from srl.features.words import WINDOW, windowed
from srl.syntax.arrays import Ints, grouped

SPAN = PREDICATE.through(Spans.shared)
feature = SPAN.add


def _only_of[Kind: Spans](kind: type[Kind], **traits: bool) -> Callable[[Read[Kind]], Read[Kind]]:
    """A decorator that adds a feature which other kinds of row lack."""

    def add(read: Read[Kind]) -> Read[Kind]:
        def or_absent(rows: Spans, sentences: Sentences) -> Values:
            return read(rows, sentences) if isinstance(rows, kind) else rows.absent()

        SPAN.features[read.__name__] = Feature(or_absent, None, **traits)
        return read

    return add


proposed = _only_of(Proposals)  # it is of the second pass


def late(read: Read[Stream]) -> Read[Stream]:
    """A decorator that adds a feature of the tags given so far. It is read once at each step."""

    @wraps(read)
    def once(stream: Stream, sentences: Sentences) -> Values:
        known = stream.history.known
        if read.__name__ not in known:
            known[read.__name__] = read(stream, sentences)
        return known[read.__name__]

    return _only_of(Stream, late=True)(once)


# The paper's features, each at every place in the window


def _path(spans: Spans, word: Ints) -> Values:
    """PRP↑NP↑S↓VP↓VBN"""
    has_path = (word >= 0) & (word != spans.predicate)
    rows = np.flatnonzero(has_path)
    leaves = whole_nodes(spans.predicates, spans.frame[rows], spans.sentences.leaf[word[rows]])
    paths = path(leaves, spans.sentences)
    return paths.padded().at(np.where(has_path, np.cumsum(has_path) - 1, -1))


def _flat_path(spans: Spans, word: Ints) -> Values:
    """IN→PP→NP→VP→VBN: from the word's tag, over the chunks, to the predicate's tag."""
    first, last = np.minimum(word, spans.predicate), np.maximum(word, spans.predicate)
    chunks = spans.chunks.kind_trail(
        spans.chunks.start[first].clip(0), last + 1, word > spans.predicate
    )
    paths = join(spans.sentences.tag.at(word), chunks, spans.shared(predicate_tag), by="→")
    has_path = (word >= 0) & (word != spans.predicate)
    return paths.padded().at(np.where(has_path, np.arange(len(spans)), -1))


_WINDOWED: dict[str, Callable[[Spans, Ints], Values]] = {
    "word": lambda spans, word: spans.sentences.word.at(word),
    "tag": lambda spans, word: spans.sentences.tag.at(word),
    "chunk": lambda spans, word: spans.chunks.iob.at(word),
    "position": lambda spans, word: choice(
        ("before", "-", "after"), np.sign(word - spans.predicate) + 1
    ).only(word >= 0),
    "path": _path,
    "flat_path": _flat_path,
}


def _in_window(name: str, offset: int, spans: Spans, sentences: Sentences) -> Values:
    return _WINDOWED[name](spans, sentences.beside(spans.start, offset) if offset else spans.start)


for _name in _WINDOWED:
    for _offset in WINDOW:
        SPAN.features[windowed(_name, _offset)] = Feature(partial(_in_window, _name, _offset))


@late
def previous_tag(stream: Stream, sentences: Sentences) -> Values:
    return stream.history.tag(1)


@late
def second_previous_tag(stream: Stream, sentences: Sentences) -> Values:
    return stream.history.tag(2)


# The tags so far


@late
def state(stream: Stream, sentences: Sentences) -> Values:
    """The side, and the previous tag."""
    return join(stream.side.at(stream.history.row), stream.history.tag(1))


@late
def last_argument(stream: Stream, sentences: Sentences) -> Values:
    """The side, the tag that began the latest argument, and the previous tag."""
    trellis = stream.history.trellis
    return join(state(stream, sentences), trellis.tags.at(trellis.tag[stream.history.opener()]))


@late
def opening(stream: Stream, sentences: Sentences) -> Values:
    """`last_argument`, with the mark of the chunk where that argument began."""
    return join(
        last_argument(stream, sentences), stream.chunks.mark.at(stream.start[stream.opener()])
    )


@late
def gathered(stream: Stream, sentences: Sentences) -> Values:
    """`state`, with a census of the words since the latest argument began."""
    opener, word = stream.start[stream.opener()], stream.start[stream.history.row]
    return join(
        state(stream, sentences),
        stream.chunks.census(np.minimum(opener, word + 1), np.maximum(opener + 1, word)),
    )


@late
def within_phrase(stream: Stream, sentences: Sentences) -> Values:
    """`state`, and whether the word is still in the constituent that began the latest argument."""
    opener, word = stream.opener(), stream.start[stream.history.row]
    is_within = (stream.phrase.start[opener] <= word) & (word < stream.phrase.end[opener])
    return join(state(stream, sentences), number(is_within & (opener != stream.history.row)))


# The chunks around the row's first word


@feature
def junction(spans: Spans, sentences: Sentences) -> Values:
    """The side, the chunk's sort, and that of the chunk before if the word is the first read."""
    chunks = spans.chunks
    is_new = chunks.start[spans.behind] != chunks.start[spans.start]
    return join(
        spans.side, chunks.sort.at(spans.start), chunks.sort.at(np.where(is_new, spans.behind, -1))
    )


@feature
def mark(spans: Spans, sentences: Sentences) -> Values:
    """The side, the chunk's mark, and whether the word is the first read of it."""
    is_new = spans.chunks.start[spans.behind] != spans.chunks.start[spans.start]
    return join(spans.side, spans.chunks.mark.at(spans.start), number(is_new))


@feature
def mark_behind(spans: Spans, sentences: Sentences) -> Values:
    return spans.chunks.mark.at(spans.chunks.beside(spans.start, -spans.step))


@feature
def word_behind(spans: Spans, sentences: Sentences) -> Values:
    return sentences.word.at(spans.behind)


@feature
def word_ahead(spans: Spans, sentences: Sentences) -> Values:
    return sentences.word.at(spans.ahead)


@feature
def tag_pair(spans: Spans, sentences: Sentences) -> Values:
    return join(spans.side, sentences.tag.at(spans.behind), sentences.tag.at(spans.start))


@feature
def chunk_head(spans: Spans, sentences: Sentences) -> Values:
    return sentences.lemma.at(spans.chunks.head[spans.start])


@feature
def head_behind(spans: Spans, sentences: Sentences) -> Values:
    return sentences.lemma.at(spans.chunks.head[spans.chunks.beside(spans.start, -spans.step)])


@SPAN.add_with(needs=WORD_CLASSES)
def class_behind(spans: Spans, sentences: Sentences) -> Values:
    return sentences.word_classes[0].at(
        spans.chunks.head[spans.chunks.beside(spans.start, -spans.step)]
    )


@feature
def content_word(spans: Spans, sentences: Sentences) -> Values:
    """The first head that is no preposition and opens no clause."""
    return sentences.lemma.at(spans.chunks.content[spans.start])


@feature
def content_tag(spans: Spans, sentences: Sentences) -> Values:
    return sentences.tag.at(spans.chunks.content[spans.start])


@SPAN.add_with(needs=WORD_CLASSES)
def content_class(spans: Spans, sentences: Sentences) -> Values:
    return sentences.word_classes[0].at(spans.chunks.content[spans.start])


@SPAN.add_with(needs=WORD_CLASSES)
def content_subclass(spans: Spans, sentences: Sentences) -> Values:
    return sentences.word_classes[-1].at(spans.chunks.content[spans.start])


# The way to the predicate, and what lies beyond


@feature
def distance(spans: Spans, sentences: Sentences) -> Values:
    """In chunks, with the side."""
    count = spans.chunks.sort_trail.count(*spans.gap)
    return join(spans.side, bucket(count, (0, 1, 2, 3, 4, 5, 7, 10, 15)))


@feature
def chunks_between(spans: Spans, sentences: Sentences) -> Values:
    """The sorts of the five chunks nearest to the predicate, at most."""
    return join(spans.side, spans.chunks.sort_trail(*spans.gap, ~spans.is_after, 5))


@feature
def clauses_between(spans: Spans, sentences: Sentences) -> Values:
    return join(spans.side, spans.chunks.clause_trail(*spans.gap, spans.is_after, 4))


@feature
def census_between(spans: Spans, sentences: Sentences) -> Values:
    return join(spans.side, spans.chunks.census(*spans.gap))


@feature
def chunks_beyond(spans: Spans, sentences: Sentences) -> Values:
    return join(spans.side, spans.chunks.sort_trail(*spans.beyond, ~spans.is_after, 3))


@feature
def clauses_beyond(spans: Spans, sentences: Sentences) -> Values:
    return join(spans.side, spans.chunks.clause_trail(*spans.beyond, ~spans.is_after, 2))


# The predicate among the chunks


@feature
def predicate_chunk(spans: Spans, sentences: Sentences) -> Values:
    """The kind of predicate, its chunk's sort, and whether it is the head."""
    predicates, chunks = spans.predicates, spans.chunks
    is_head = number(chunks.head[predicates.word] == predicates.word)
    return join(predicates.feature(predicate_kind), chunks.sort.at(predicates.word), is_head).at(
        spans.frame
    )


@feature
def predicate_setting(spans: Spans, sentences: Sentences) -> Values:
    """The sort of the predicate's chunk, and the mark of the one before."""
    word, chunks = spans.predicates.word, spans.chunks
    return join(chunks.sort.at(word), chunks.mark.at(chunks.beside(word, -1))).at(spans.frame)


@feature
def predicate_clause(spans: Spans, sentences: Sentences) -> Values:
    """The last three verb chunks or clause marks, up to the predicate's own chunk."""
    word, trees = spans.predicates.word, sentences.batch.trees
    first = trees.first_word[trees.sentence[word]]
    return spans.chunks.clause_trail(first, word + 1, word >= 0, 3).at(spans.frame)


@feature
def predicate_sequel(spans: Spans, sentences: Sentences) -> Values:
    return spans.chunks.mark.at(spans.chunks.beside(spans.predicates.word, 1)).at(spans.frame)


@feature
def verb_before(spans: Spans, sentences: Sentences) -> Values:
    return sentences.lemma.at(spans.chunks.verb_before[spans.predicates.word]).at(spans.frame)


# A whole span


@feature
def last_word(spans: Spans, sentences: Sentences) -> Values:
    return sentences.word.at(spans.end - 1)


@feature
def edges(spans: Spans, sentences: Sentences) -> Values:
    """The side, and the sort of the span's last chunk, and the mark of the chunk after it."""
    return join(
        spans.side,
        spans.chunks.sort.at(spans.end - 1),
        spans.chunks.mark.at(sentences.beside(spans.end - 1, 1)),
    )


@feature
def length(spans: Spans, sentences: Sentences) -> Values:
    return bucket(spans.end - spans.start, (1, 2, 3, 4, 6, 10, 20))


@feature
def chunks_inside(spans: Spans, sentences: Sentences) -> Values:
    return spans.chunks.sort_trail(spans.start, spans.end, spans.start < 0, 4)


@feature
def census_inside(spans: Spans, sentences: Sentences) -> Values:
    return spans.chunks.census(spans.start, spans.end)


@feature
def slot(spans: Spans, sentences: Sentences) -> Values:
    """The side, the first chunk's sort and the kind of predicate."""
    return join(spans.side, spans.chunks.sort.at(spans.start), spans.shared(predicate_kind))


@proposed
def belief(proposals: Proposals, sentences: Sentences) -> Values:
    """The first pass's probability for the span, in percent."""
    return bucket(
        (100 * proposals.belief).astype(np.intp), (0, 3, 6, 12, 20, 35, 50, 65, 80, 90, 96, 99)
    )


@proposed
def rank(proposals: Proposals, sentences: Sentences) -> Values:
    """`slot`, with how many likely spans begin nearer to the predicate."""
    keys = proposals.likely[0] << 32 | proposals.likely[1]  # frame and start, each below 2³¹
    first, last = (np.searchsorted(keys, proposals.frame << 32 | bound) for bound in proposals.gap)
    return join(slot(proposals, sentences), number(np.clip(last - first, 0, 3)))


@proposed
def frame_shape(proposals: Proposals, sentences: Sentences) -> Values:
    """The sides and kinds of the predicate's likely nominal and clausal spans."""
    frame, start = proposals.likely
    kept = proposals.chunks.kinds.isin({"NP", "VP", "SBAR", "ADJP"})[start]
    frame, start = frame[kept], start[kept]
    items = join(number(start > proposals.predicates.word[frame]), proposals.chunks.kind.at(start))
    return chain(items, grouped(frame, len(proposals.predicates))).at(proposals.frame)


@feature
def phrase_extent(spans: Spans, sentences: Sentences) -> Values:
    """Whether the span goes on after its first constituent."""
    return number(spans.phrase.end < spans.end)


_PHRASE_FEATURES = """
    head_word head_tag first_word second_word last_word content_word content_tag content_class
    content_subclass marker expansion length preceding_word following_word left_sister right_sister
    parent_head route slot syntactic_frame distance crossed between branch_head
"""


def _of_phrase(name: str, spans: Spans, sentences: Sentences) -> Values:
    return SYNTACTIC.values(spans.phrase, name)


for _name in _PHRASE_FEATURES.split():
    _needs = SYNTACTIC.features[_name].needs
    SPAN.features[f"phrase_{_name}"] = Feature(partial(_of_phrase, _name), _needs)
