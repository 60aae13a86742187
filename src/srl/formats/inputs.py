"""The table of input kinds, and reading an input of any of them in batches."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from srl.errors import SrlError
from srl.files.streams import Input, read_chunks, source_name
from srl.formats.columns.layouts import Layout
from srl.formats.columns.reader import column_blocks
from srl.formats.detection import detect
from srl.formats.trees.brackets import tree_blocks
from srl.syntax.batch import Batch, Block


def read_blocks(path: Input, kind: str | None = None, encoding: str = "utf-8") -> Iterator[Block]:
    """The sentences of a path, of `-` or of an open binary stream, compressed or not.

    `kind` is a name in `INPUTS`. None tells trees from role files by content.
    """
    return _blocks(read_chunks(path, encoding), source_name(path), kind)


def read_batches(
    paths: Iterable[Input], kind: str | None = None, encoding: str = "utf-8"
) -> Iterator[Batch]:
    """The batches of several inputs, with sentences numbered through all of them."""
    return _numbered(block for path in paths for block in read_blocks(path, kind, encoding))


def read_string(text: str, kind: str | None = None, source: str = "<string>") -> Iterator[Batch]:
    """The batches of an input that is held in memory."""
    chunks = read_chunks(io.BytesIO(text.encode(errors="surrogatepass")))
    return _numbered(_blocks(chunks, source, kind))


def detect_kind(path: Input, encoding: str = "utf-8") -> str:
    """What a regular file holds: libsvm, conll (any role format), or else trees."""
    content, _ = detect(read_chunks(path, encoding))
    return "trees" if content in (None, "trees") else "libsvm" if content == "libsvm" else "conll"


def _numbered(blocks: Iterable[Block]) -> Iterator[Batch]:
    first = 0
    for block in blocks:
        yield replace(block.read(), first=first)
        first += len(block)


def _blocks(chunks: Iterator[bytes], source: str, kind: str | None) -> Iterator[Block]:
    return _by_content(chunks, source) if kind is None else INPUTS[kind].blocks(chunks, source)


def _text(chunks: Iterator[bytes], source: str, kind: str) -> Iterator[Block]:
    from srl.formats.text.reader import text_blocks  # late, as its patterns are slow to compile

    return text_blocks(chunks, source, kind)


def _by_content(
    chunks: Iterator[bytes], source: str, trees: bool = True, roles: bool = True
) -> Iterator[Block]:
    """Trees or a role file, whichever of those that are allowed the input holds."""
    content, chunks = detect(chunks)
    if content is None:
        return
    if content == "libsvm":
        raise SrlError(
            f"{source}:1: found libsvm rows where sentences were expected; "
            "a .svm file goes by its path, beside its side files"
        )
    if content == "columns" and roles:
        raise SrlError(
            f"{source}:1: found role columns in no known layout; expected document, sentence, "
            "token, word, tag, parse bit, frame file, roleset and roles, between spaces or tabs"
        )
    if content == "trees" and not trees:
        raise SrlError(
            f"{source}:1: found no role columns in a known layout; "
            "for trees, use --input trees, and for plain text, --input text"
        )
    if content not in ("trees", "columns") and not roles:
        raise SrlError(f"{source}:1: found a role file where bracketed trees were expected")
    if isinstance(content, Layout):
        yield from column_blocks(chunks, source, content)
    elif content == "jsonl":
        from srl.formats.json_lines import json_blocks

        yield from json_blocks(chunks, source)
    else:
        yield from tree_blocks(chunks, source)


class InputKind(NamedTuple):
    summary: str  # for the manual
    blocks: Callable[[Iterator[bytes], str], Iterator[Block]]  # from chunks and their source's name
    is_text: bool = False
    has_roles: bool = False


INPUTS = {
    "trees": InputKind(
        "Penn Treebank brackets, in any layout and with any root.",
        partial(_by_content, roles=False),
    ),
    "conll": InputKind(
        "A role file: conll, props, bio or jsonl as srl writes them, or the columns of CoNLL-2005 "
        "or CoNLL-2012.",
        partial(_by_content, trees=False),
        has_roles=True,
    ),
    "text": InputKind("Running text.", partial(_text, kind="text"), is_text=True),
    "lines": InputKind("Text, a sentence a line.", partial(_text, kind="lines"), is_text=True),
    "tokens": InputKind(
        "A sentence a line, split only at spaces.", partial(_text, kind="tokens"), is_text=True
    ),
}
