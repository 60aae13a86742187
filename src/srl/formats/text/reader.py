"""Plain text as sentences of tokens, with character offsets.

`text` is running text, where a blank line ends a sentence and a single newline is mostly a space.
`lines` is a sentence a line, and `tokens` is the same, but literal and split only at spaces.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from srl.formats import limits
from srl.formats.escapes import unescape
from srl.formats.records import CAUSES, Fault
from srl.formats.text.layout import MARKER
from srl.formats.text.markup import past_entity
from srl.formats.text.sentences import (
    MAX_CHARACTERS,
    RawSentence,
    Splitter,
    sentences_as_they_arrive,
)
from srl.formats.text.tokens import BAD_BYTE, GIVEN_TOKEN, STAND_INS, TREEBANK_TOKEN
from srl.syntax.arrays import offsets
from srl.syntax.batch import Batch, Block
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees

_TOO_LONG = f"the sentence is past the limit of {MAX_CHARACTERS:,} characters; split it"
_BLOCK_SENTENCES, _BLOCK_CHARACTERS = 1000, 80_000

Span = tuple[int, int]


@dataclass(frozen=True)
class TextBlock:
    source: str
    sentences: list[RawSentence]
    literal: bool = False

    def __len__(self) -> int:
        return len(self.sentences)

    def read(self) -> Batch:
        words, spans, markers = list[str](), list[Span](), list[int]()
        lengths, faults = [], {}
        for number, sentence in enumerate(self.sentences):
            text, origin = sentence.reading
            found, marker = _token_spans(text, self.literal)
            tokens = [text[start:end] for start, end in found]
            if sentence.fault:
                faults[number] = sentence.fault
            elif fault := sentence_fault(sentence.line, sentence.text, tokens):
                faults[number], found, tokens = f"{self.source}:{fault}", [], []
            elif marker:
                markers += range(len(words), len(words) + marker)
            if origin is not None:
                places = origin.tolist()
                found = [(places[start], places[end - 1] + 1) for start, end in found]
                if sentence.text and "&" in sentence.text:
                    found = [(start, past_entity(sentence.text, end)) for start, end in found]
            words += tokens
            spans += found
            lengths.append(len(tokens))
        start, end = np.fromiter(chain.from_iterable(spans), np.intp).reshape(-1, 2).T.copy()
        is_aside = np.zeros(len(words), bool)
        is_aside[markers] = True
        return Batch.of_words(
            Trees.flat(Strings.of(words).map(unescape), offsets(np.array(lengths, np.intp))),
            self.source,
            np.array([sentence.line for sentence in self.sentences], np.intp),
            faults=faults,
            texts=[BAD_BYTE.sub("\ufffd", sentence.text or "") for sentence in self.sentences],
            char_start=start,
            char_end=end,
            is_aside=is_aside,
            **self._documents(),
        )

    def _documents(self) -> dict[str, Any]:
        if not self.sentences or self.sentences[0].document is None:
            return {}
        return {
            "documents": Strings.of(sentence.document or "" for sentence in self.sentences),
            "offsets": np.array([sentence.offset for sentence in self.sentences], np.intp),
            "opens_document": np.array([it.opens_document for it in self.sentences]),
        }


def _token_spans(text: str, literal: bool) -> tuple[list[Span], int]:
    """With how many of the first tokens are a list's marker. A heading's # is no token at all."""
    if literal:
        return [token.span() for token in GIVEN_TOKEN.finditer(text)], 0
    plain, marker = text if text.isascii() else text.translate(STAND_INS), MARKER.match(text)
    after = marker.end() if marker else 0
    spans = [token.span() for token in TREEBANK_TOKEN.finditer(plain, after)]
    if not after or text.startswith("#"):
        return spans, 0
    leading = [token.span() for token in TREEBANK_TOKEN.finditer(plain, 0, after)]
    return leading + spans, len(leading) * bool(spans)


def sentence_fault(line: int, text: str | None, tokens: list[str]) -> str | None:
    """The line and the cause, if the sentence cannot be taken."""
    longest = limits.MAX_TOKEN_BYTES
    if text is None:
        return f"{line}: {_TOO_LONG}"
    if bad := BAD_BYTE.search(text):
        line += text.count("\n", 0, bad.start())
        return f"{line}: {CAUSES[Fault.NOT_UTF8]}"
    if len(tokens) > limits.MAX_WORDS:
        return f"{line}: {limits.TOO_MANY_WORDS}"
    if 4 * len(text) > longest and any(len(token.encode()) > longest for token in tokens):
        return f"{line}: {limits.TOKEN_TOO_LONG}"
    return None


def in_blocks(sentences: Iterable[RawSentence | None]) -> Iterator[list[RawSentence]]:
    """Runs of a good size, and a shorter one whenever None says that the input is idle."""
    held: list[RawSentence] = []
    size = 0
    for sentence in chain(sentences, [None]):
        if sentence is not None:
            held.append(sentence)
            size += len(sentence.text or "")
        if held and (
            sentence is None or len(held) >= _BLOCK_SENTENCES or size >= _BLOCK_CHARACTERS
        ):
            yield held
            held, size = [], 0


def text_blocks(chunks: Iterator[bytes], source: str, kind: str) -> Iterator[Block]:
    """Blocks of sentences from UTF-8 chunks. An empty chunk says that the input is idle."""
    splitter = Splitter(running=kind == "text", literal=kind == "tokens")
    for sentences in in_blocks(sentences_as_they_arrive(chunks, splitter)):
        yield TextBlock(source, sentences, splitter.literal)
