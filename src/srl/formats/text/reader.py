"""Plain text as sentences of tokens, with character offsets.

`text` is running text, where a blank line ends a sentence and a single newline is a space.
`lines` is a sentence a line, and `tokens` is the same, split only at spaces.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from srl.formats import limits
from srl.formats.escapes import unescape
from srl.formats.records import CAUSES, Fault
from srl.formats.text.sentences import BAD_BYTE, MAX_CHARACTERS, RawSentence, split_sentences
from srl.formats.text.tokens import GIVEN_TOKEN, TREEBANK_TOKEN
from srl.syntax.arrays import offsets
from srl.syntax.batch import Batch, Block
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees

_TOO_LONG = f"the sentence is past the limit of {MAX_CHARACTERS:,} characters; split it"
_BLOCK_SENTENCES, _BLOCK_CHARACTERS = 1000, 80_000


@dataclass(frozen=True)
class TextBlock:
    source: str
    kind: str
    sentences: list[RawSentence]

    def __len__(self) -> int:
        return len(self.sentences)

    def read(self) -> Batch:
        token = GIVEN_TOKEN if self.kind == "tokens" else TREEBANK_TOKEN
        found: list[re.Match[str]] = []
        lengths, faults = [], {}
        for number, (line, text) in enumerate(self.sentences):
            tokens = list(token.finditer(text or ""))
            if text and (bad := BAD_BYTE.search(text)):
                line += text.count("\n", 0, bad.start())
                faults[number], tokens = f"{self.source}:{line}: {CAUSES[Fault.NOT_UTF8]}", []
            elif cause := _TOO_LONG if text is None else _past_limit(text, tokens):
                faults[number], tokens = f"{self.source}:{line}: {cause}", []
            found += tokens
            lengths.append(len(tokens))
        start, end = np.array([match.span() for match in found], np.intp).reshape(-1, 2).T.copy()
        words = Strings.of(match[0] for match in found).map(unescape)
        return Batch(
            Trees.flat(words, offsets(np.array(lengths, np.intp))),
            self.source,
            np.array([line for line, _ in self.sentences], np.intp),
            parsed=False,
            faults=faults,
            texts=[BAD_BYTE.sub("\ufffd", text or "") for _, text in self.sentences],
            char_start=start,
            char_end=end,
        )


def _past_limit(text: str, tokens: list[re.Match[str]]) -> str | None:
    if len(tokens) > limits.MAX_WORDS:
        return limits.TOO_MANY_WORDS
    longest = limits.MAX_TOKEN_BYTES
    if 4 * len(text) > longest and any(len(token[0].encode()) > longest for token in tokens):
        return limits.TOKEN_TOO_LONG
    return None


def text_blocks(chunks: Iterator[bytes], source: str, kind: str) -> Iterator[Block]:
    """Blocks of sentences from UTF-8 chunks. An empty chunk says that the input is idle."""
    held: list[RawSentence] = []
    size = 0
    for sentence in itertools.chain(split_sentences(chunks, kind), [None]):
        if sentence is not None:
            held.append(sentence)
            size += len(sentence[1] or "")
        if held and (
            sentence is None or len(held) >= _BLOCK_SENTENCES or size >= _BLOCK_CHARACTERS
        ):
            yield TextBlock(source, kind, held)
            held, size = [], 0
