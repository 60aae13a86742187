# mypy: disable-error-code="valid-type"
"""The loops over column data: finding records, fields, parse bits and bracketed spans.

Byte 10 is the newline, any byte up to 32 is a space, 40 and 41 are the round brackets and 42 is
the star. Only the splitter's data lacks `records.PADDING`.
"""

import re
from codecs import BOM_UTF8

import cython
import numpy as np
from cython.cimports.libc.string import memchr, memcpy
from numpy.typing import NDArray

from srl.formats import limits
from srl.formats.records import BLOCK_RECORDS, Fault
from srl.syntax.arrays import Ints

Edges = NDArray[np.intc]  # per field, its start and end


@cython.cclass
class RowSplitter:
    """Records are runs of rows between blank lines, or with `single` each line that has text."""

    line: cython.Py_ssize_t
    single: cython.bint
    skipping: cython.bint  # within a record that was refused for its size
    mid_line: cython.bint
    comment = cython.declare(object)

    def __init__(self, comment: bytes, single: bool = False) -> None:
        """Lines that begin with `#` or `-D` and match `comment` count as blank."""
        self.line, self.single, self.comment = 1, single, re.compile(comment).match

    def split(self, data: bytes, size: int, idle: bool, final: bool) -> tuple[Ints, int, bool]:
        text: cython.const[cython.uchar][::1] = data
        found = np.zeros((BLOCK_RECORDS, 4), np.intp)
        record: cython.Py_ssize_t[:, ::1] = found
        enough: cython.Py_ssize_t = size
        longest: cython.Py_ssize_t = limits.MAX_ROWS_BYTES
        length: cython.Py_ssize_t = len(data)
        count: cython.Py_ssize_t = 0
        used: cython.Py_ssize_t = 0  # where the record in hand starts
        rows: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t = 0
        while at < length and used < enough and count < record.shape[0]:
            here: cython.p_const_uchar = cython.address(text[at])
            newline = cython.cast(cython.p_const_uchar, memchr(here, 10, length - at))
            end: cython.Py_ssize_t = at + (newline - here) if newline else length
            first: cython.Py_ssize_t = at
            while first < end and text[first] <= 32:
                first += 1
            blank: cython.bint = first == end
            if not blank and text[first] in (35, 45, 0xEF):
                if at == used and not self.mid_line and data.startswith(BOM_UTF8, at):
                    at = used = at + 3  # files joined end to end
                    continue
                if text[first] == 35 or (first + 1 < end and text[first + 1] == 68):
                    blank = self.comment(data, first, end) is not None
            blank &= not self.mid_line
            whole: cython.bint = newline != cython.NULL or final
            if not whole and idle and self.single and not self.skipping:
                whole = _is_whole_object(data[at:end])
            if not self.skipping and end - used > longest:
                record[count, 0], record[count, 1], record[count, 2] = used, used, self.line
                record[count, 3] = Fault.ROWS_TOO_LONG
                count += 1
                self.skipping = True
            if self.skipping:
                if whole or not blank or end - at > longest:
                    self.line += rows + (newline != cython.NULL)
                    self.mid_line = not whole
                    self.skipping = not (whole and (blank or self.single))
                    used, rows = min(end + 1, length), 0
                at = end + 1
                continue
            if not whole:
                break
            rows += not blank
            if blank or self.single or (final and end + 1 >= length):
                if rows:
                    record[count, 0], record[count, 2] = used, self.line
                    record[count, 1] = at if blank else end
                    count += 1
                self.line += rows + blank - (newline == cython.NULL)
                used, rows = min(end + 1, length), 0
            at = end + 1
        return found[:count], used, used >= enough or count == record.shape[0]


def _is_whole_object(line: bytes) -> bool:
    """Whether a line of JSON that lacks its newline is complete."""
    bare = re.sub(rb'"(?:[^"\\]++|\\.)*+(?:"|\\?$)', b"", line)
    return 0 < bare.count(b"{") == bare.count(b"}")


def scan_fields(data: bytes, starts: Ints, ends: Ints, faults: Ints) -> tuple[Edges, Ints, Ints]:
    """Cut each record that has no fault into rows of fields, and note further `faults`.

    Gives the fields' starts and ends, offsets of fields by row and offsets of rows by record.
    """
    text: cython.const[cython.uchar][::1] = data
    start: cython.const[cython.Py_ssize_t][::1] = starts
    end: cython.const[cython.Py_ssize_t][::1] = ends
    fault: cython.Py_ssize_t[::1] = faults
    edges = np.empty(len(data) + 2, np.intc)  # where a field starts, then where it ends
    rows, records = np.zeros(len(data) // 2 + 2, np.intp), np.zeros(len(starts) + 1, np.intp)
    edge: cython.int[::1] = edges
    first_field: cython.Py_ssize_t[::1] = rows
    first_row: cython.Py_ssize_t[::1] = records
    max_words: cython.Py_ssize_t = limits.MAX_WORDS
    max_token: cython.Py_ssize_t = limits.MAX_TOKEN_BYTES
    ones: cython.ulonglong = 0x0101010101010101
    eight: cython.ulonglong = 0
    row: cython.Py_ssize_t = 0
    record: cython.Py_ssize_t
    field: cython.Py_ssize_t
    for record in range(start.shape[0]):
        at: cython.Py_ssize_t = start[record]
        while at < end[record] and not fault[record]:
            count: cython.Py_ssize_t = 2 * first_field[row]
            line: cython.Py_ssize_t = at
            inside: cython.bint = text[at] > 32
            edge[count] = at
            count += inside
            while inside:  # a long document name passes eight bytes at a time
                memcpy(cython.address(eight), cython.address(text[at]), 8)
                if (eight - ones * 33) & ~eight & (ones * 128):
                    break
                at += 8
            while True:  # without a branch at each field, which would be mispredicted
                byte: cython.uchar = text[at]
                edge[count] = at
                count += (byte > 32) != inside
                inside = byte > 32
                at += 1
                if byte == 10:
                    break
            if at - line > max_token:
                for field in range(first_field[row], count // 2):
                    if edge[2 * field + 1] - edge[2 * field] > max_token:
                        fault[record] = Fault.TOKEN_TOO_LONG
            row += 1
            first_field[row] = count // 2
            if row - first_row[record] > max_words:
                fault[record] = Fault.TOO_MANY_WORDS
        if fault[record]:
            row = first_row[record]
        first_row[record + 1] = row
    return edges[: 2 * rows[row]].reshape(-1, 2), rows[: row + 1], records


def spell_trees(data: bytes, starts: Ints, ends: Ints) -> tuple[bytes, Ints]:
    """Parse bits end to end as brackets, `(NP*` as `(NP(x x)`, and the offsets of the bits."""
    text: cython.const[cython.uchar][::1] = data
    start: cython.const[cython.Py_ssize_t][::1] = starts
    end: cython.const[cython.Py_ssize_t][::1] = ends
    result = np.full(int((ends - starts).sum()) + 5 * len(starts) + 8, 10, np.uint8)
    offsets = np.zeros(len(starts) + 1, np.intp)
    out: cython.uchar[::1] = result
    first: cython.Py_ssize_t[::1] = offsets
    size: cython.Py_ssize_t = 0
    bit: cython.Py_ssize_t
    for bit in range(start.shape[0]):
        at: cython.Py_ssize_t = start[bit]
        while at < end[bit] and text[at] != 42:
            out[size] = text[at]
            size += 1
            at += 1
        if at < end[bit]:
            memcpy(cython.address(out[size]), b"(x x)", 5)
            size += 5
        for at in range(at + 1, end[bit]):  # noqa: B020
            out[size] = text[at]
            size += 1
        first[bit + 1] = size
    return result.tobytes(), offsets


def scan_spans(
    data: bytes, edges: Edges, cells: Ints, strides: Ints, lengths: Ints
) -> tuple[Ints, Ints, Ints]:
    """The spans in columns of cells such as `(ARG0*`, `*` and `*)`, or `*A0)` as in 2004.

    Column `c` has `lengths[c]` fields, `strides[c]` apart from field `cells[c]`. Gives a table
    of spans by row (label's start, label's end, first row, end row), its offsets by column,
    and per column 1 if it is malformed, in which case it has no spans.
    """
    text: cython.const[cython.uchar][::1] = data
    edge: cython.const[cython.int][:, ::1] = edges
    cell: cython.const[cython.Py_ssize_t][::1] = cells
    stride: cython.const[cython.Py_ssize_t][::1] = strides
    length: cython.const[cython.Py_ssize_t][::1] = lengths
    spans = np.empty((4, data.count(b"(")), np.intp)
    offsets, malformed = np.zeros(len(cells) + 1, np.intp), np.zeros(len(cells), np.intp)
    span: cython.Py_ssize_t[:, ::1] = spans
    first: cython.Py_ssize_t[::1] = offsets
    wrong: cython.Py_ssize_t[::1] = malformed
    column: cython.Py_ssize_t
    row: cython.Py_ssize_t
    for column in range(cell.shape[0]):
        count: cython.Py_ssize_t = first[column]
        inner: cython.Py_ssize_t = -1  # an open span keeps the one around it in place of its end
        for row in range(length[column]):
            at: cython.Py_ssize_t = edge[cell[column] + row * stride[column], 0]
            stop: cython.Py_ssize_t = edge[cell[column] + row * stride[column], 1]
            if stop == at + 1 and (text[at] == 42 or text[at] == 45):
                continue
            while text[at] == 40:
                at += 1
                span[0, count], span[2, count], span[3, count] = at, row, inner
                while at < stop and not 40 <= text[at] <= 42:
                    at += 1
                span[1, count] = at
                wrong[column] |= span[0, count] == at
                inner = count
                count += 1
            wrong[column] |= text[at] != 42 and text[at] != 41  # entities have no star: (ORG)
            at += text[at] == 42
            while at < stop:
                if text[at] == 41 and inner >= 0:
                    outer: cython.Py_ssize_t = span[3, inner]
                    span[3, inner] = row + 1
                    inner = outer
                elif 40 <= text[at] <= 42 or at + 1 == stop:
                    wrong[column] = 1
                at += 1
        wrong[column] |= inner >= 0
        first[column + 1] = first[column] if wrong[column] else count
    return spans[:, : offsets[len(cells)]], offsets, malformed
