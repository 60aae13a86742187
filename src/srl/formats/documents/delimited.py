"""Documents from CSV and TSV, as spreadsheets, databases and scrapers write them.

The header shows the delimiter. Python's `csv` would hold a long text at four bytes a character,
and after one stray quote it takes the rest of the file for a single field.
"""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from typing import NamedTuple

from srl.errors import SrlError
from srl.formats.documents.backlog import SMALL, Backlog
from srl.formats.documents.document import Document, find_field, missing_field
from srl.formats.documents.names import FieldNames

_DELIMITERS = ",", "\t", ";", "|"
_TITLE_ROWS = 20  # that may stand above the header
_LINE_END = re.compile(rb"\r{0,2}\n|\r")
_PIECE = re.compile(rb'(?s)(?:[^"\\]{1,512}+|""|\\["\\]|.){1,256}+')


class Quoting(NamedTuple):
    inside: str  # a pattern for what stands between a field's quotes
    unescape: Callable[[str], str]


_DOUBLED = Quoting(r'(?:[^"]++|"")*+', lambda text: text.replace('""', '"'))
_BACKSLASH = Quoting(r'(?:[^"\\]++|\\[\s\S])*+', lambda text: re.sub(r'\\(["\\])', r"\1", text))
_CARELESS = Quoting(r"[^\r\n]*?", str)  # "He said "no" to it"
_UNQUOTED = Quoting("(?!)", str)


class Cell(NamedTuple):
    start: int
    end: int
    quoting: Quoting


class Row(NamedTuple):
    cells: list[Cell]
    end: int
    is_sound: bool  # every quote that opens a cell also closes it


class _Unfinished(Exception):
    """The row may go on in bytes that have not arrived."""


class Rows:
    """Cuts the rows of a backlog into cells."""

    def __init__(self, backlog: Backlog, delimiter: str) -> None:
        self.backlog, self.delimiter = backlog, delimiter.encode()
        mark = re.escape(delimiter)
        self._unclosed = re.compile(f' *+"{_DOUBLED.inside}\\Z'.encode())
        self._cell = {
            it: re.compile(rf' *+"({it.inside})" *+(?![^{mark}\r\n])|([^{mark}\r\n]*+)'.encode())
            for it in (_DOUBLED, _BACKSLASH, _CARELESS, _UNQUOTED)
        }

    def row(self, at: int, quoting: Quoting = _DOUBLED) -> Row:
        data, ended, cells, is_sound = self.backlog.data, self.backlog.ended, [], True
        while True:
            found = self._cell[quoting].match(data, at)
            assert found and found.lastindex
            is_quoted = found.lastindex == 1
            if not is_quoted and quoting is not _UNQUOTED and data.startswith((b'"', b' "'), at):
                if not ended and self._unclosed.match(data, at):
                    raise _Unfinished
                is_sound = False
            cells.append(Cell(*found.span(found.lastindex), quoting if is_quoted else _UNQUOTED))
            at = found.end()
            if not (self.delimiter and data.startswith(self.delimiter, at)):
                break
            at += 1
        line_end = _LINE_END.match(data, at)
        if not ended and (not line_end or bytes(data[at : at + 3]) in (b"\r", b"\r\r")):
            raise _Unfinished
        return Row(cells, line_end.end() if line_end else at, is_sound)

    def record(self, at: int, width: int) -> Row:
        """The row in the first way of quoting that gives it `width` cells, or else in the usual."""
        usual = self.row(at)
        if usual.is_sound and len(usual.cells) == width and not self._swallows(usual):
            return usual
        may_be_literal = self.delimiter in (b"\t", b"")
        for quoting in (_BACKSLASH, _UNQUOTED if may_be_literal else _CARELESS):
            row = self.row(at, quoting)
            if row.is_sound and len(row.cells) == width and not self._swallows(row):
                return row
        return usual

    def _swallows(self, row: Row) -> bool:
        """Whether a quote that merely begins one TSV record's text closes in a later record."""
        start, data = row.cells[0].start, self.backlog.data
        if self.delimiter != b"\t" or data.count(b"\t", start, row.end) < 2 * len(row.cells) - 2:
            return False
        lines = data[start : min(row.end, start + SMALL)].splitlines()
        tabs = len(row.cells) - 1
        return len(lines) > 1 and all(it.count(b"\t") == tabs and it[0] != 9 for it in lines)

    def text(self, cell: Cell) -> Iterator[str]:
        return self.backlog.text(cell.start, cell.end, _PIECE, cell.quoting.unescape)

    def short_texts(self, row: Row) -> list[str]:
        return [next(self.text(cell)).strip().lstrip("\ufeff") for cell in row.cells]


def delimited_documents(backlog: Backlog, fields: FieldNames) -> Iterator[Document | None]:
    """None says that the input is idle. Blank rows and repeats of the header are no records."""
    rows, names = yield from _header(backlog, fields)
    where, number = f"{backlog.source}:{backlog.line - 1}", 0
    text_at, id_at = find_field(fields.text, names), find_field(fields.id or "id", names)
    if names and fields.id is not None and id_at is None:
        raise missing_field(where, fields.id, names, "--id-field")
    if text_at is not None and names.count(names[text_at]) > 1:
        raise SrlError(f"{where}: two fields are named {names[text_at]!r}; rename one")
    while text_at is not None and not backlog.is_done:
        try:
            row = rows.record(backlog.at, len(names))
        except _Unfinished:
            if not backlog.read_more():
                yield None
            continue
        cells = rows.short_texts(row)
        is_blank = not any(cells) and (len(names) > 1 or row.cells[0].quoting is _UNQUOTED)
        if not is_blank and cells != names:
            number += 1
            name = (id_at is not None and id_at < len(cells) and cells[id_at]) or str(number)
            yield _document(rows, row, cells, len(names), text_at)._replace(id=name)
        backlog.pass_to(row.end)


def _document(rows: Rows, row: Row, cells: list[str], width: int, text_at: int) -> Document:
    line = rows.backlog.line
    if not row.is_sound:
        return Document("", (), line, "a field's opening quote has no closing one")
    # "1,Mia left, and Bo came.," under id,text,year has a cell too many, though that is empty.
    rest = row.cells[text_at + 1 : text_at + 2] * (len(cells) > width)
    goes_on = any(rows.backlog.data.startswith(b" ", it.start, it.end) for it in rest)
    if text_at < len(cells) and not any(cells[width:]) and not goes_on:
        return Document("", rows.text(row.cells[text_at]), line)
    if (text_at, width) == (1, 2) and {it.quoting for it in row.cells[1:]} == {_UNQUOTED}:
        return Document("", rows.text(row.cells[1]._replace(end=row.cells[-1].end)), line)
    cause = f"the record has {len(cells)} field{'s' * (len(cells) > 1)}, and the header {width}"
    return Document("", (), line, f"{cause}; quote text that holds a delimiter or a line break")


def _header(backlog: Backlog, fields: FieldNames) -> Generator[None, None, tuple[Rows, list[str]]]:
    """The first row that names the text field, by the delimiter that gives it most cells."""
    while True:
        found = [it for mark in _DELIMITERS for it in _first_rows(Rows(backlog, mark))]
        headers = [it for it in found if it.may_be_header(fields)]
        if headers or backlog.ended or len(backlog.data) > SMALL:
            break
        if not backlog.read_more():
            yield None
    if not headers:
        filled = [it for it in found if any(it.names) and not it.names[0].startswith("sep=")]
        if not filled and not backlog.data.strip():
            return Rows(backlog, ""), []
        filled.sort(key=lambda it: (len(it.names) < 2, it.end, -len(it.names)))
        names = filled[0].names if filled else []
        raise missing_field(f"{backlog.source}:1", fields.text, names, "--text-field")
    rows, end, names, _ = min(headers, key=lambda it: (it.end, -len(it.names)))
    backlog.pass_to(end)
    return rows if len(names) > 1 else Rows(backlog, ""), names


class _FirstRow(NamedTuple):
    rows: Rows
    end: int
    names: list[str]
    fullest_above: int  # the most cells that a row above it fills

    def may_be_header(self, fields: FieldNames) -> bool:
        """Titles fill fewer cells than a header. Under a full row, "text" is only a value."""
        has_id = find_field(fields.id or "id", self.names) is not None
        is_fullest = sum(map(bool, self.names)) > self.fullest_above
        return find_field(fields.text, self.names) is not None and (is_fullest or has_id)


def _first_rows(rows: Rows) -> Iterator[_FirstRow]:
    at = fullest = 0
    with suppress(_Unfinished):
        for _ in range(_TITLE_ROWS + 1):
            row = rows.row(at)
            at, names = row.end, rows.short_texts(row)
            yield _FirstRow(rows, at, names, fullest)
            fullest = max(fullest, sum(map(bool, names)))
