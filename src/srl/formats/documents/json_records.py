"""Documents from JSON: an object a line, or objects in any layout, alone or in an array."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from srl.formats.documents.backlog import SMALL, Backlog
from srl.formats.documents.document import Document, find_field, missing_field
from srl.formats.documents.names import FieldNames

_PATIENCE = 100  # records with no text field after which the field's name is taken to be wrong
_STRING = rb'"(?:[^"\\]++|\\[\s\S])*+"'
_STRINGS = re.compile(_STRING)
_STRING_OR_BRACE = re.compile(_STRING + rb'|["{}]')
_BETWEEN = re.compile(rb"(?:[\s,\[\]\x1e]|\xef\xbb\xbf)*+")
_BLANKS = re.compile(rb"(?:[\s\x1e]|\xef\xbb\xbf|(?:#|//|```).*+\n)*+")  # and remarks
_A_LINE_EACH = re.compile(_BLANKS.pattern + rb'\{[ \t]*+[^\s][^\n]*+(?!\n[ \t]*+["}])')
_PIECE = re.compile(rb"(?:[^\\]{1,512}+|\\u[dD][89abAB]..\\u....|\\u....|\\.){1,256}+")
# Half of a pair, as cutting a text short leaves it. Others stand for undecodable bytes.
_HALF_CHARACTER = re.compile("[\ud800-\udc7f\udd00-\udfff]")
_LONG = "\0long\0"  # stands for a long string, and is followed by its number
_decode = json.JSONDecoder(
    strict=False, parse_int=str, parse_float=str, parse_constant=lambda _: None
).decode


def json_documents(backlog: Backlog, fields: FieldNames) -> Iterator[Document | None]:
    """None says that the input is idle. Records wait until one of them shows the fields' names."""
    waiting: list[Document] | None = []
    names, number = dict[str, None](), 0
    for end in _ends(backlog):
        if end is None:
            yield None
            continue
        number += 1
        document, keys = _document(backlog, end, fields, str(number))
        if waiting is None:
            yield document
        elif find_field(fields.text, keys) is None:
            waiting.append(document)
            names |= dict.fromkeys(keys)
            if len(waiting) >= _PATIENCE:
                break
        elif fields.id is not None and find_field(fields.id, [*names, *keys]) is None:
            raise missing_field(f"{backlog.source}:1", fields.id, keys, "--id-field")
        else:
            yield from chain(waiting, [document])
            waiting = None
    if waiting and (names or number >= _PATIENCE):
        raise missing_field(f"{backlog.source}:1", fields.text, list(names), "--text-field")
    yield from waiting or ()


def _ends(backlog: Backlog) -> Iterator[int | None]:
    """Where each record ends, while it is the backlog's first."""
    by_lines = bool(_A_LINE_EACH.match(backlog.data))
    while True:
        gap = (_BLANKS if by_lines else _BETWEEN).match(backlog.data, backlog.at)
        backlog.pass_to(gap.end() if gap else backlog.at)
        if backlog.is_done:
            return
        end = backlog.data.find(b"\n", backlog.at) if by_lines else _object_end(backlog)
        if end >= 0 or backlog.ended:
            end = len(backlog.data) if end < 0 else end
            yield end
            backlog.pass_to(end)
        elif not backlog.read_more():
            yield None


def _object_end(backlog: Backlog) -> int:
    depth = 0
    for found in _STRING_OR_BRACE.finditer(backlog.data, backlog.at):
        if found.end() - found.start() == 1:
            if found[0] == b'"':
                break
            depth += 1 if found[0] == b"{" else -1
            if depth <= 0:
                return found.end()
    return -1


def _document(
    backlog: Backlog, end: int, fields: FieldNames, number: str
) -> tuple[Document, list[str]]:
    """With the record's keys."""
    text, long = _without_long_strings(backlog, end)
    try:
        record = _decode(text.rstrip().removesuffix(","))
        if not isinstance(record, dict):
            raise ValueError("it is no object")
    except (ValueError, RecursionError) as error:
        key = re.escape(fields.id or "id")
        seen = re.search(rf'(?i)"{key}"\s*:\s*(?:"([^"]+)"|([-\d.]+))', text[:SMALL])
        fault = f"the record is not valid JSON: {getattr(error, 'msg', error)}"
        return Document(seen[1] or seen[2] if seen else number, (), backlog.line, fault), []
    keys, values = list(record), list(record.values())
    text_at, id_at = find_field(fields.text, keys), find_field(fields.id or "id", keys)
    name = _id(None if id_at is None else values[id_at]) or number
    if text_at is None:
        return Document(name, (), backlog.line, f"the record has no field {fields.text!r}"), keys
    value = [] if values[text_at] is None else values[text_at]
    paragraphs = value if isinstance(value, list) else [value]  # scrapers give lists
    if not all(isinstance(it, str) for it in paragraphs):
        return Document(name, (), backlog.line, f"the field {keys[text_at]!r} is no text"), keys
    return Document(name, _pieces(backlog, paragraphs, long), backlog.line), keys


def _id(value: Any) -> str:
    if isinstance(value, dict) and len(value) == 1:  # MongoDB's {"$oid": "..."}
        [value] = value.values()
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def _without_long_strings(backlog: Backlog, end: int) -> tuple[str, list[tuple[int, int]]]:
    """The record with a mark for each long string, and where those lie."""
    data, at = backlog.data, backlog.at
    parts, long = list[bytes | bytearray](), list[tuple[int, int]]()
    for found in _STRINGS.finditer(data, at, end) if end - at > SMALL else ():
        if found.end() - found.start() > SMALL:
            parts += data[at : found.start()], f'"{_LONG}{len(long)}"'.encode()
            long.append((found.start() + 1, found.end() - 1))
            at = found.end()
    return b"".join([*parts, data[at:end]]).decode(errors="surrogateescape"), long


def _pieces(backlog: Backlog, paragraphs: list[str], long: list[tuple[int, int]]) -> Iterator[str]:
    marks = {f"{_LONG}{number}": place for number, place in enumerate(long)}
    for number, paragraph in enumerate(paragraphs):
        pieces: Iterable[str] = ["\n\n" * bool(number), paragraph]
        if paragraph in marks:
            pieces = chain(
                ["\n\n" * bool(number)], backlog.text(*marks[paragraph], _PIECE, _unescaped)
            )
        yield from (_HALF_CHARACTER.sub("\ufffd", piece) for piece in pieces if piece)


def _unescaped(piece: str) -> str:
    try:
        return _decode(f'"{piece}"')
    except ValueError:  # an unknown escape, which stays as it is
        return piece
