"""Reads back the `jsonl` format: a JSON record for each sentence."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from operator import attrgetter
from typing import Annotated

import msgspec
import numpy as np

from srl.formats import limits
from srl.formats.columns.reader import long_role
from srl.formats.columns.scanning import RowSplitter
from srl.formats.places import find_words
from srl.formats.records import Records, cut_blocks
from srl.models.meanings import frame_files
from srl.syntax.arrays import Ints, offsets, owners
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees

BLOCK_BYTES = 2 << 20

Token = Annotated[str, msgspec.Meta(min_length=1)]
Position = Annotated[int, msgspec.Meta(ge=0, le=2**31)]


class _Span(msgspec.Struct, gc=False):
    role: Token
    start: Position
    end: Position
    confidence: Annotated[float, msgspec.Meta(ge=0, le=1)] = 1.0
    char_start: Position | None = None
    char_end: Position | None = None


class _Frame(msgspec.Struct, gc=False):
    predicate: Position
    arguments: list[_Span]
    spans: list[_Span] | None = None
    roleset: str = ""
    lemma: str = ""


class _Sentence(msgspec.Struct, gc=False):
    words: list[Token] = []
    frames: list[_Frame] = []
    text: str | None = None
    error: str | None = None
    document: str | int | None = None
    offset: Annotated[int, msgspec.Meta(ge=0, le=2**62)] = -1


_decode = msgspec.json.Decoder(_Sentence, strict=False).decode


def json_blocks(chunks: Iterable[bytes], source: str, size: int = BLOCK_BYTES) -> Iterator[Records]:
    return cut_blocks(chunks, source, RowSplitter(b"(?!)", single=True), read_json, size)


def read_json(records: Records) -> Batch:
    """A record that tells of an `"error"` is a sentence with no words, and no new fault."""
    faults = records.messages(*records.checked())
    sentences = [_Sentence()] * len(records)
    for number, (start, end) in enumerate(np.stack([records.start, records.end], 1).tolist()):
        if number not in faults:
            try:
                sentences[number] = _sentence(records.data[start:end])
            except (ValueError, msgspec.DecodeError, RecursionError) as error:
                faults[number] = f"{records.source}:{records.lines[number]}: bad record: {error}"
    words = Strings.of(chain.from_iterable(sentence.words for sentence in sentences))
    trees = Trees.flat(words, offsets(_integers(len(sentence.words) for sentence in sentences)))
    frames = _frames(sentences, trees.first_word)
    faults = dict(sorted(faults.items()))
    told = {n: it.error for n, it in enumerate(sentences) if it.error and not it.words}
    batch = Batch.of_words(
        trees, records.source, records.lines, frames=frames, faults=faults, old_faults=told
    )
    if any(sentence.document is not None for sentence in sentences):
        batch = replace(
            batch,
            documents=Strings.of(
                "-" if it.document is None else str(it.document) for it in sentences
            ),
            offsets=_integers(-1 if it.document is None else it.offset for it in sentences),
        )
    if all(sentence.text is None for sentence in sentences):
        return batch
    places = chain.from_iterable(chain.from_iterable(map(_places, sentences)))
    start, end = _integers(places).reshape(-1, 2).T.copy()
    return replace(batch, texts=[it.text for it in sentences], char_start=start, char_end=end)


def _places(sentence: _Sentence) -> list[list[int]]:
    """Each word's place in the text: by its spans where they tell, and else by a search."""
    places = find_words(sentence.words, sentence.text or "")
    for span in (span for frame in sentence.frames for span in frame.arguments):
        if span.char_start is not None and span.char_end is not None:
            places[span.start][0], places[span.end - 1][1] = span.char_start, span.char_end
    return places


def _sentence(line: bytes) -> _Sentence:
    """The checked record, with its frames in order and all of a frame's spans in `arguments`."""
    sentence = _decode(line)
    length, longest = len(sentence.words), limits.MAX_TOKEN_BYTES
    if not length and sentence.error is None and b'"words"' not in line:
        raise ValueError('it has no "words"; for records of text, use --input documents')
    if length > limits.MAX_WORDS:
        raise ValueError(limits.TOO_MANY_WORDS)
    if len(line) > longest and any(len(word.encode()) > longest for word in sentence.words):
        raise ValueError(limits.TOKEN_TOO_LONG)
    sentence.frames.sort(key=attrgetter("predicate"))
    previous = -1
    for frame in sentence.frames:
        if not previous < frame.predicate < length:
            raise ValueError(f"predicate {frame.predicate} is repeated, or past the last word")
        previous = frame.predicate
        own = frame.spans
        frame.arguments += [_Span("V", previous, previous + 1)] if own is None else own
        for span in frame.arguments:
            if not span.start < span.end <= length:
                raise ValueError(f"the span {span.start} to {span.end} is not within its words")
        frame.roleset = frame.roleset or f"{frame.lemma or sentence.words[previous]}.XX"
    return sentence


def _integers(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.intp)


def _frames(sentences: list[_Sentence], first_word: Ints) -> Frames:
    frames = [frame for sentence in sentences for frame in sentence.frames]
    spans = [span for frame in frames for span in frame.arguments]
    origin = np.repeat(first_word[:-1], _integers(len(sentence.frames) for sentence in sentences))
    first_span = offsets(_integers(len(frame.arguments) for frame in frames))
    owner = owners(first_span)
    start = _integers(map(attrgetter("start"), spans)) + origin[owner]
    end = _integers(map(attrgetter("end"), spans)) + origin[owner]
    order = np.lexsort((-end, start, owner))
    rolesets = Strings.of(map(attrgetter("roleset"), frames))
    return Frames(
        _integers(map(attrgetter("predicate"), frames)) + origin,
        rolesets,
        frame_files(rolesets),
        first_span,
        Strings.of(map(attrgetter("role"), spans)).map(long_role).take(order),
        start[order],
        end[order],
        np.fromiter(map(attrgetter("confidence"), spans), np.float32)[order],
    )
