"""Opens an input, tells what it holds, and reads it in batches."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace

from srl.errors import SrlError
from srl.formats.alignment import aligned
from srl.formats.brackets import tree_blocks
from srl.formats.columns import column_blocks
from srl.formats.detection import detect
from srl.formats.layouts import Layout
from srl.formats.streams import Input, read_chunks, source_name
from srl.syntax.batch import Batch, Block

__all__ = ["aligned", "detect_kind", "read_batches", "read_blocks", "read_string"]

TEXT_KINDS = ("text", "lines", "tokens")


def read_blocks(path: Input, kind: str | None = None, encoding: str = "utf-8") -> Iterator[Block]:
    """The sentences of a path, of `-` or of an open binary stream, compressed or not.

    `kind` is trees, conll (any role format), text, lines or tokens. None tells the first two
    apart by content.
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
    if kind in TEXT_KINDS:
        from srl.formats.text import text_blocks

        yield from text_blocks(chunks, source, kind)
        return
    if kind not in (None, "trees", "conll"):
        raise ValueError(f"unknown kind of input: {kind}")
    content, chunks = detect(chunks)
    if content is None:
        return
    if content == "libsvm":
        raise SrlError(
            f"{source}:1: found libsvm rows where sentences were expected; "
            "a .svm file goes by its path, beside its side files"
        )
    if content == "columns" and kind != "trees":
        raise SrlError(
            f"{source}:1: found role columns in no known layout; expected document, sentence, "
            "token, word, tag, parse bit, frame file, roleset and roles, between spaces or tabs"
        )
    if kind == "conll" and content == "trees":
        raise SrlError(
            f"{source}:1: found no role columns in a known layout; "
            "for trees, use --input trees, and for plain text, --input text"
        )
    if kind == "trees" and content not in ("trees", "columns"):
        raise SrlError(f"{source}:1: found a role file where bracketed trees were expected")
    if isinstance(content, Layout):
        yield from column_blocks(chunks, source, content)
    elif content == "jsonl":
        from srl.formats.json_lines import json_blocks

        yield from json_blocks(chunks, source)
    else:
        yield from tree_blocks(chunks, source)
