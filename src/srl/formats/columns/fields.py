"""A block of column data as rows of fields, one row a word."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from srl.formats.columns.scanning import Edges, scan_fields, scan_spans
from srl.formats.interning import intern
from srl.formats.records import Fault, Records
from srl.syntax.arrays import Flags, Ints, offsets, owners, ranges
from srl.syntax.strings import Strings


class Damaged(Exception):
    """Some sentences of a block, which has to be read again without them."""

    def __init__(self, fault: Fault, sentences: Ints, rows: Ints | int = 0) -> None:
        self.fault, self.sentences, self.rows = fault, sentences, rows  # rows within them


@dataclass(frozen=True, eq=False)
class Fields:
    data: bytes
    edges: Edges
    row_field: Ints  # per row, its first field
    row_width: Ints
    first_row: Ints  # offsets by sentence

    @classmethod
    def of(cls, records: Records, faults: Ints) -> Fields:
        edges, first, first_row = scan_fields(records.data, records.start, records.end, faults)
        return cls(records.data, edges, first[:-1], np.diff(first), first_row)

    def without(self, sentences: Ints) -> Fields:
        """The same block, where these sentences have no rows."""
        if not len(sentences):
            return self
        lengths = self.lengths.copy()
        lengths[sentences] = 0
        kept = lengths[self.sentence] > 0
        field, width = self.row_field[kept], self.row_width[kept]
        return replace(self, row_field=field, row_width=width, first_row=offsets(lengths))

    @cached_property
    def lengths(self) -> Ints:
        """Per sentence, its rows."""
        return np.diff(self.first_row)

    @cached_property
    def sentence(self) -> Ints:
        """Per row, its sentence."""
        return owners(self.first_row)

    @cached_property
    def widths(self) -> Ints:
        """Per sentence, the fields of its first row."""
        return np.append(self.row_width, 0)[self.first_row[:-1]] * (self.lengths > 0)

    def require(self, sound: Flags, fault: Fault, sentence: Ints | None = None) -> None:
        """Raise `Damaged` unless all items are `sound`. Items are sentences, or have one each."""
        if not sound.all():
            raise Damaged(fault, np.flatnonzero(~sound) if sentence is None else sentence[~sound])

    def require_rows(self, sound: Flags, fault: Fault) -> None:
        if not sound.all():
            rows = np.flatnonzero(~sound)
            sentences, first = np.unique(self.sentence[rows], return_index=True)
            raise Damaged(fault, sentences, rows[first] - self.first_row[sentences])

    def bounds(self, column: int | Ints, rows: Ints | None = None) -> tuple[Ints, Ints]:
        field = (self.row_field if rows is None else self.row_field[rows]) + column
        start, end = self.edges.take(field, axis=0).T.astype(np.intp, order="C")
        return start, end

    def strings(self, column: int | Ints, rows: Ints | None = None) -> Strings:
        return intern(self.data, *self.bounds(column, rows))

    def is_filled(self, column: int) -> Flags:
        """Per row, whether its field is anything but `-`."""
        start, end = self.bounds(column)
        return (end > start + 1) | (np.frombuffer(self.data, np.uint8)[start] != ord("-"))

    def spans(self, sentence: Ints, column: Ints) -> tuple[Ints, Strings, Ints, Ints]:
        """The bracketed spans of one column of each `sentence`: offsets, labels, starts, ends."""
        top = self.first_row[sentence]
        cells, strides = self.row_field[top] + column, self.widths[sentence]
        spans, first, wrong = scan_spans(
            self.data, self.edges, cells, strides, self.lengths[sentence]
        )
        self.require(wrong == 0, Fault.BAD_ROLES, sentence)
        shift = np.repeat(top, np.diff(first))
        return first, intern(self.data, spans[0], spans[1]), spans[2] + shift, spans[3] + shift

    def iob_spans(self, sentence: Ints, column: Ints) -> tuple[Ints, Strings, Ints, Ints]:
        """As `spans`, from cells such as B-ARG0, I-ARG0 and O. An I- may begin a span."""
        lengths = self.lengths[sentence]
        rows = ranges(self.first_row[sentence], self.first_row[sentence + 1])
        cells, first_cell = self.strings(np.repeat(column, lengths), rows), offsets(lengths)
        sound = cells.test(lambda cell: cell == "O" or (cell[:2] in ("B-", "I-") and cell[2:]))
        self.require(sound, Fault.BAD_ROLES, self.sentence[rows])
        names = Strings.of(cell[2:] for cell in cells.table)
        name = names.ids[cells.ids]
        begins = cells.test(lambda cell: cell[0] == "B")
        begins[1:] |= name[1:] != name[:-1]
        begins[first_cell[:-1]] = True
        runs = np.append(np.flatnonzero(begins), len(rows))
        inside = ~cells.take(runs[:-1]).isin({"O"})
        start, last = runs[:-1][inside], runs[1:][inside] - 1
        labels = Strings(name[start], names.table)
        return np.searchsorted(start, first_cell), labels, rows[start], rows[last] + 1
