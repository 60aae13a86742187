"""Splitters, which find where each sentence's record lies without reading it.

They run in the main process, ahead of all workers, so they do the least that tells records
apart. Byte 10 is the newline, any byte up to 32 is a space, and 40 and 41 are the brackets.
"""

import re

import cython
import numpy as np
from cython.cimports.libc.string import memchr

from srl.formats import limits
from srl.formats.records import BLOCK_RECORDS, Fault
from srl.syntax.arrays import Ints


@cython.cclass
class RowSplitter:
    """Records are runs of rows between blank lines, or with `single` each line that has text."""

    line: cython.Py_ssize_t
    single: cython.bint
    skipping: cython.bint  # within a record that was refused for its size
    mid_line: cython.bint
    comment: object

    def __init__(self, comment: bytes, single: bool = False) -> None:
        """Lines that begin with `#` or `-D` and match `comment` count as blank."""
        self.line, self.single, self.comment = 1, single, re.compile(comment).match

    def split(self, data: bytes, size: int, idle: bool, final: bool) -> tuple[Ints, int, bool]:
        text: cython.const[cython.uchar][::1] = data
        found = np.zeros((BLOCK_RECORDS, 4), np.intp)
        record: cython.Py_ssize_t[:, ::1] = found
        enough: cython.Py_ssize_t = size
        longest: cython.Py_ssize_t = limits.MAX_RECORD_BYTES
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
            blank: cython.bint = not self.mid_line and (
                first == end
                or (
                    (
                        text[first] == 35
                        or (text[first] == 45 and end > first + 1 and text[first + 1] == 68)
                    )
                    and self.comment(data, first, end) is not None
                )
            )
            whole: cython.bint = newline != cython.NULL or final
            if not whole and idle and self.single and not self.skipping:
                whole = _is_whole_object(data[at:end])
            if not self.skipping and end - used > longest:
                record[count, 0], record[count, 1], record[count, 2] = used, used, self.line
                record[count, 3] = Fault.RECORD_TOO_LONG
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
