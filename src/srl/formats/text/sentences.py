"""Finding the sentences in text as it arrives."""

from __future__ import annotations

import codecs
import io
import itertools
import re
from collections.abc import Iterator

from srl.formats import limits
from srl.formats.text.tokens import GIVEN_TOKEN, TREEBANK_TOKEN

MAX_CHARACTERS = 100_000  # of a sentence
_LINE_END = re.compile("\n")
_PARAGRAPH_END = re.compile(r"\n[^\S\n]*\n|[\f\u2029]")
_VISIBLE = re.compile(r"[^\s\0-\x20\u200b\ufeff]")
BAD_BYTE = re.compile("[\ud800-\udfff]")  # the decoder passes it on as a lone surrogate
_CLOSERS = "\"'”’»)]"
# sentencex never splits within quotes or brackets, and treebanks do, so it is not shown them.
_HIDDEN = re.compile(r"""[\s\0-\x20"“”«»()\[\]`‘]|(?<!\w)['’]|['’](?!\w)|[!?](?=[!?])""")
_LIST_NUMBER = re.compile(r"\s*\d{1,2}\.\s")

RawSentence = tuple[int, str | None]  # its first line, and its text unless that is past the limit


def sentence_starts(paragraph: str) -> list[int]:
    """Where each sentence begins: at 0, and then only after a space."""
    from sentencex import get_sentence_boundaries

    shown = _HIDDEN.sub(" ", BAD_BYTE.sub("x", paragraph))
    # Runs of spaces are closed up, so that a wrapped or indented line reads like a plain one.
    pieces = list(GIVEN_TOKEN.finditer(shown))
    piece_at = list(itertools.accumulate((len(piece[0]) + 1 for piece in pieces), initial=0))
    number = dict(zip(piece_at, range(len(pieces)), strict=False))
    starts = [0]
    for sentence in get_sentence_boundaries("en", " ".join(piece[0] for piece in pieces)):
        at = sentence["start_index"] + sentence["text"].startswith(" ")
        if not (n := number.get(at)):
            continue
        after, before = pieces[n - 1].end(), pieces[n].start()
        gap = re.search(r"\s", paragraph[after:before])
        goes_on = paragraph[after] in _CLOSERS and paragraph[before].islower()  # "Why?" he asked.
        if gap and not goes_on and pieces[n][0][0] not in ",;":
            start = after + gap.end()
            if not _LIST_NUMBER.fullmatch(paragraph, starts[-1], start):
                starts.append(start)
    return starts


def _with_lines_apart(text: str, starts: list[int]) -> list[int]:
    """More starts: lines that together are too long for a sentence are a list, an item a line."""
    found = []
    for start, end in itertools.pairwise([*starts, len(text)]):
        found.append(start)
        is_long = end - start > limits.MAX_WORDS
        if is_long and len(TREEBANK_TOKEN.findall(text, start, end)) > limits.MAX_WORDS:
            found += [line.end() for line in _LINE_END.finditer(text, start, end - 1)]
    return found


class _Splitter:
    """Finds sentences in text as it arrives. How the text is cut into chunks changes nothing."""

    def __init__(self, running: bool) -> None:
        self.running, self.end = running, _PARAGRAPH_END if running else _LINE_END
        self.pending, self.line = "", 1
        self.skipping = False  # within a sentence that was refused

    def feed(self, text: str) -> Iterator[RawSentence]:
        text, at = self.pending + text, 0
        while True:
            if end := self.end.search(text, at, at + MAX_CHARACTERS + 2):
                yield from self._whole(text[at : end.end()])
                at = end.end()
            elif len(text) - at > MAX_CHARACTERS + 2:
                window = text[at : at + MAX_CHARACTERS + 1]
                starts = self._starts(window)
                if len(starts) > 1:  # the last may be unfinished
                    yield from self._cut(window, starts)
                    at += starts[-1]
                    continue
                if not self.skipping and _VISIBLE.search(window):
                    yield self.line, None
                    self.skipping = True
                self.line += window.count("\n", 0, MAX_CHARACTERS // 2)
                at += MAX_CHARACTERS // 2
            else:
                self.pending = text[at:]
                return

    def flush(self) -> Iterator[RawSentence]:
        yield from self._whole(self.pending)
        self.pending = ""

    def settled(self) -> bool:
        """Whether the text so far ends a line and a sentence, whatever may follow."""
        tail = self.pending[-200:]
        ends = self.running and tail.endswith("\n")
        return ends and sentence_starts(tail + "and")[-1] >= len(tail.rstrip())

    def _starts(self, text: str) -> list[int]:
        return _with_lines_apart(text, sentence_starts(text)) if self.running else [0]

    def _whole(self, text: str) -> Iterator[RawSentence]:
        return self._cut(text, [*self._starts(text), len(text)])

    def _cut(self, text: str, starts: list[int]) -> Iterator[RawSentence]:
        for start, end in itertools.pairwise(starts):
            if (first := _VISIBLE.search(text, start, end)) and not self.skipping:
                line = self.line + text.count("\n", start, first.start())
                yield line, text[first.start() : end].rstrip()
            self.line += text.count("\n", start, end)
            self.skipping = False


def split_sentences(chunks: Iterator[bytes], kind: str) -> Iterator[RawSentence | None]:
    """The sentences, and None whenever the input is idle."""
    characters = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    splitter = _Splitter(running=kind == "text")
    for chunk in chunks:
        yield from splitter.feed(decoder.decode(chunk))
        if not chunk:
            if splitter.settled():
                yield from splitter.flush()
            yield None
    yield from splitter.feed(decoder.decode(b"", final=True))
    yield from splitter.flush()
