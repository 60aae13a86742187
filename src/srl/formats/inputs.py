"""The table of input kinds, and reading an input of any of them in batches."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from srl.errors import SrlError
from srl.files.streams import Input, raw_chunks, read_chunks, source_name, with_newlines
from srl.formats.columns.layouts import Layout
from srl.formats.columns.reader import column_blocks
from srl.formats.detection import begins_with_roles, detect, is_prose
from srl.formats.documents.names import FieldNames
from srl.formats.trees.brackets import tree_blocks
from srl.formats.writers.table import header
from srl.syntax.batch import Batch, Block

_PACKED = r"(\.(gz|bz2|xz|zst))?\Z"
_TABLE = re.compile(rf"(?i)\.(csv|tsv){_PACKED}").search
_NOT_PROSE = re.compile(
    rf"(?i)\.(csv|tsv|json|jsonl|ndjson|mrg|trees?|ptb|parse|(gold_)?conll\w*|bio){_PACKED}"
).search


class Origin(NamedTuple):
    """What a reader is told beside its chunks."""

    name: str  # for messages
    fields: FieldNames = FieldNames()
    is_named: bool = False  # if it is plain text, it is a document whose id is `name`


def read_blocks(
    path: Input,
    kind: str | None = None,
    encoding: str = "utf-8",
    fields: FieldNames | None = None,
    is_named: bool = False,
) -> Iterator[Block]:
    """The sentences of a path, of `-` or of an open binary stream, compressed or not.

    `kind` is a name in `INPUTS`. None tells trees, role files and documents apart by content.
    """
    origin = Origin(source_name(path), fields or FieldNames(), is_named)
    return _blocks(raw_chunks(path, encoding), origin, kind)


def read_batches(
    paths: Iterable[Input], kind: str | None = None, encoding: str = "utf-8"
) -> Iterator[Batch]:
    """The batches of several inputs, with sentences numbered through all of them."""
    return numbered(block for path in paths for block in read_blocks(path, kind, encoding))


def read_string(text: str, kind: str | None = None, source: str = "<string>") -> Iterator[Batch]:
    """The batches of an input that is held in memory."""
    chunks = raw_chunks(io.BytesIO(text.encode(errors="surrogatepass")))
    return numbered(_blocks(chunks, Origin(source), kind))


def detect_kind(path: Input, encoding: str = "utf-8") -> str:
    """What a regular file holds: libsvm, conll (any role format), or else trees."""
    content, _ = detect(read_chunks(path, encoding))
    return "trees" if content in (None, "trees") else "libsvm" if content == "libsvm" else "conll"


def numbered(blocks: Iterable[Block]) -> Iterator[Batch]:
    first = 0
    for block in blocks:
        yield replace(block.read(), first=first)
        first += len(block)


def _blocks(chunks: Iterator[bytes], origin: Origin, kind: str | None) -> Iterator[Block]:
    if origin.is_named and kind in (None, "documents") and not _NOT_PROSE(origin.name):
        head, chunks = _head(chunks)
        kind = "text" if is_prose(head) else None
    elif kind in (None, "documents") and _TABLE(origin.name):
        head, chunks = _head(chunks)
        if origin.is_named and head.startswith((header(",")[:-1], header("\t")[:-1])):
            return  # a table of events from an earlier run
        kind = kind or (None if begins_with_roles(head) else "documents")
    blocks = (_by_content if kind is None else INPUTS[kind].blocks)(chunks, origin)
    yield from _or_one_fault(blocks, origin.name) if origin.is_named else blocks


def _or_one_fault(blocks: Iterator[Block], name: str) -> Iterator[Block]:
    """A folder's file that cannot be read at all is one damaged document among the others."""
    from srl.formats.documents.document import document_blocks, unreadable

    try:
        first = list(islice(blocks, 1))
    except SrlError as error:
        first = list(document_blocks([unreadable(name, error)], name))
    yield from chain(first, blocks)


def _head(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """The first chunk, and all the chunks. A failure to read is left for their reader to meet."""

    def failing(error: Exception) -> Iterator[bytes]:
        raise error
        yield

    try:
        head = next(chunks, b"")
    except (SrlError, OSError) as error:
        return b"", failing(error)
    return head[:4096], chain([head], chunks)


def _text(chunks: Iterator[bytes], origin: Origin, kind: str) -> Iterator[Block]:
    # Late, as the patterns for text are slow to compile.
    from srl.formats.documents.document import document_blocks, file_as_document
    from srl.formats.text.reader import text_blocks

    if origin.is_named:
        return document_blocks([file_as_document(chunks, origin.name)], origin.name, kind)
    return text_blocks(with_newlines(chunks), origin.name, kind)


def _documents(chunks: Iterator[bytes], origin: Origin) -> Iterator[Block]:
    from srl.formats.documents.collections import collection_blocks

    return collection_blocks(chunks, origin.name, origin.fields)


def _by_content(
    chunks: Iterator[bytes], origin: Origin, trees: bool = True, roles: bool = True
) -> Iterator[Block]:
    """Trees, a role file or documents, whichever of those that are allowed the input holds."""
    (content, chunks), source = detect(with_newlines(chunks)), origin.name
    if content is None:
        return
    if content == "libsvm":
        raise SrlError(
            f"{source}:1: found libsvm rows where sentences were expected; "
            "a .svm file goes by its path, beside its side files"
        )
    if content == "documents" and not (trees and roles):
        raise SrlError(f'{source}:1: found JSON with no "words"; use --input documents')
    if content == "columns" and roles:
        raise SrlError(
            f"{source}:1: found role columns in no known layout; expected document, sentence, "
            "token, word, tag, parse bit, frame file, roleset and roles, between spaces or tabs"
        )
    if content == "trees" and not trees:
        raise SrlError(
            f"{source}:1: found no role columns in a known layout; for trees, use --input trees, "
            "for CSV or TSV, --input documents, and for plain text, --input text"
        )
    if content not in ("trees", "columns") and not roles:
        raise SrlError(f"{source}:1: found a role file where bracketed trees were expected")
    if isinstance(content, Layout):
        yield from column_blocks(chunks, source, content)
    elif content == "documents":
        yield from _documents(chunks, origin)
    elif content == "dependencies":
        from srl.formats.dependencies import dependency_blocks

        yield from dependency_blocks(chunks, source)
    elif content == "jsonl":
        from srl.formats.json_lines import json_blocks

        yield from json_blocks(chunks, source)
    else:
        yield from tree_blocks(chunks, source)


class InputKind(NamedTuple):
    summary: str  # for the manual
    blocks: Callable[[Iterator[bytes], Origin], Iterator[Block]]  # from `raw_chunks`
    is_text: bool = False
    has_roles: bool = False


INPUTS = {
    "trees": InputKind(
        "Penn Treebank brackets, in any layout and with any root.",
        partial(_by_content, roles=False),
    ),
    "conll": InputKind(
        "A role file: conll, props, bio, jsonl or conllu as srl writes them, or the columns of "
        "CoNLL-2005, CoNLL-2009, CoNLL-2012 or CoNLL-U.",
        partial(_by_content, trees=False),
        has_roles=True,
    ),
    "documents": InputKind(
        "CSV, TSV or JSON lines, with a text and an id in each record.", _documents
    ),
    "text": InputKind("Running text.", partial(_text, kind="text"), is_text=True),
    "lines": InputKind("Text, a sentence a line.", partial(_text, kind="lines"), is_text=True),
    "tokens": InputKind(
        "A sentence a line, split only at spaces.", partial(_text, kind="tokens"), is_text=True
    ),
}
