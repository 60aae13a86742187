"""Cutting text into sentences as it arrives."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from srl.formats import limits
from srl.formats.text.boundaries import sentence_starts
from srl.formats.text.markup import INVISIBLE, QUOTE_MARKS, PlainText, past_entity, read
from srl.formats.text.tokens import TREEBANK_TOKEN

MAX_CHARACTERS = 100_000  # of a sentence

_LINE_END = re.compile("\n|\r(?=[^\r\n])")
# A blank line, in quoted mail too, but not the one before a page that begins within a sentence.
_PARAGRAPH_END = re.compile(r"\n(?:[^\S\n\f]|>)*+\n(?!\f[a-z])|\r\r(?!\n)|\u2029")
_LOOKAHEAD = 2  # characters that the patterns above read past their match
_VISIBLE = re.compile(rf"[^\s\0-\x20{INVISIBLE}]")
_BLANKS = "".join(
    map(
        chr,
        [*range(0x21), 0x85, 0xA0, *range(0x2000, 0x200C), 0x2028, 0x2029, 0x202F, 0x3000, 0xFEFF],
    )
)
_QUOTED = re.compile(QUOTE_MARKS)


class RawSentence(NamedTuple):
    line: int  # its first
    offset: int  # of `text` in the whole input, in code points
    text: str | None  # as typed; None if it is past the limit
    reading: PlainText  # its places count from the start of `text`
    document: str | None = None  # with one, `offset` counts from that document's start
    opens_document: bool = False
    fault: str = ""  # of its whole document


class Splitter:
    """How the text is cut into chunks changes nothing.

    `running` text is cut at sentence boundaries, and other text at line ends. `literal` text has
    no markup.
    """

    def __init__(self, running: bool = True, literal: bool = False) -> None:
        self.running, self.literal = running, literal
        self.end = _PARAGRAPH_END if running else _LINE_END
        self.pending, self.line, self.offset = "", 1, 0
        self.skipping = False  # within a sentence that was refused

    def feed(self, text: str) -> Iterator[RawSentence]:
        text, at = self.pending + text, 0
        while True:
            end = self.end.search(text, at, at + MAX_CHARACTERS + 2 + _LOOKAHEAD)
            if end and end.end() + _LOOKAHEAD * self.running <= min(end.endpos, len(text)):
                yield from self._whole(text[at : end.end()])
                at = end.end()
            elif len(text) - at > MAX_CHARACTERS + 2 + _LOOKAHEAD:
                passed = self.offset
                yield from self._front(text[at : at + MAX_CHARACTERS + 1])
                at += self.offset - passed
            else:
                self.pending = text[at:]
                return

    def flush(self) -> Iterator[RawSentence]:
        text, self.pending = self.pending, ""
        ends = [end.end() for end in self.end.finditer(text)]
        for start, end in pairwise([0, *ends, len(text)]):
            yield from self._whole(text[start:end])

    def settled(self) -> bool:
        """Whether the text so far ends a line and a sentence, whatever may follow."""
        tail = self.pending[-200:]
        if not (self.running and tail.endswith("\n")):
            return False
        return bool(self.end.search(tail[-10:])) or sentence_starts(tail + "and")[-1] >= len(
            tail.rstrip()
        )

    def _whole(self, text: str) -> Iterator[RawSentence]:
        yield from self._sentences(text)
        self._pass(text)
        self.skipping = False

    def _front(self, window: str) -> Iterator[RawSentence]:
        """Part of a paragraph that is too long to be read at once."""
        found = self._sentences(window) if self.running and _may_have_boundary(window) else []
        if len(found) + self.skipping > 1:
            yield from found[:-1]  # the last may be unfinished
            self._pass(window[: found[-1].offset - self.offset])
            self.skipping = False
            return
        if not self.skipping and _VISIBLE.search(window):
            yield RawSentence(self.line, self.offset, None, PlainText(""))
            self.skipping = True
        self._pass(window[: MAX_CHARACTERS // 2])

    def _pass(self, text: str) -> None:
        self.line += text.count("\n")
        self.offset += len(text)

    def _sentences(self, typed: str) -> list[RawSentence]:
        # Only a document keeps its own line ends, so that offsets count as its owner does.
        plain = re.sub("\r(?![\r\n])", "\n", typed) if "\r" in typed else typed
        reading = PlainText(plain) if self.literal else read(plain)
        text = reading.text
        starts = _with_lines_apart(text, sentence_starts(text)) if self.running else [0]
        found, line, counted, done = [], self.line, 0, 0
        for start, end in islice(pairwise([*starts, len(text)]), self.skipping, None):
            if not (visible := _VISIBLE.search(text, start, end)):
                continue
            start = visible.start()
            end = start + len(text[start:end].rstrip(None if self.literal else _BLANKS))
            first, done = _typed_bounds(typed, reading, start, end, done)
            line, counted = line + typed.count("\n", counted, first), first
            origin = None if reading.origin is None else reading.origin[start : end + 1] - first
            own = PlainText(text[start:end], origin)
            found.append(RawSentence(line, self.offset + first, typed[first:done], own))
        return found


def _may_have_boundary(window: str) -> bool:
    """A quick look, which spares an endless line the search for its sentences."""
    return any(mark in window for mark in "\n!?…。") or bool(re.search(r"\.(?![\da-z])", window))


def _typed_bounds(
    typed: str, reading: PlainText, start: int, end: int, done: int
) -> tuple[int, int]:
    """A sentence's place as typed, with the markup that clings to it: **Go.**[4]"""
    if reading.origin is None:
        return start, end
    first, last = reading.typed_at(start), reading.typed_at(end - 1) + 1
    before = typed[
        max(past_entity(typed, reading.typed_at(start - 1) + 1) if start else 0, done) : first
    ]
    quoted = _QUOTED.match(before)
    first -= len(before[quoted.end() if quoted else 0 :].lstrip(_BLANKS))
    return first, last + len(typed[last : reading.typed_at(end)].rstrip(_BLANKS))


def _with_lines_apart(text: str, starts: list[int]) -> list[int]:
    """More starts: lines that together are too long for a sentence are a list, an item a line."""
    found = []
    for start, end in pairwise([*starts, len(text)]):
        found.append(start)
        is_long = end - start > limits.MAX_WORDS and text.find("\n", start, end - 1) >= 0
        if is_long and len(TREEBANK_TOKEN.findall(text, start, end)) > limits.MAX_WORDS:
            found += [line.end() for line in _LINE_END.finditer(text, start, end - 1)]
    return found


def sentences_of(text: str, splitter: Splitter) -> Iterator[RawSentence]:
    """Those of a whole text."""
    yield from splitter.feed(text)
    yield from splitter.flush()


def sentences_as_they_arrive(
    chunks: Iterator[bytes], splitter: Splitter
) -> Iterator[RawSentence | None]:
    """The sentences, and None whenever the input is idle."""
    characters = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    for chunk in chunks:
        yield from splitter.feed(decoder.decode(chunk))
        if not chunk:
            if splitter.settled():
                yield from splitter.flush()
            yield None
    yield from sentences_of(decoder.decode(b"", final=True), splitter)
