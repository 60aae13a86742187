# mypy: disable-error-code="valid-type"
"""The libsvm text format: a label, then `index:value` items, a row to a line."""

from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import cython
import numpy as np
from numpy.typing import NDArray

from srl.errors import SrlError
from srl.syntax.arrays import Ints

MAX_LINE_BYTES = 1 << 26


class SparseRows(NamedTuple):
    """Items in the file's order, which need not be ascending."""

    labels: Ints
    first: Ints  # offsets of the items by row
    indices: NDArray[np.intc]  # from 1
    values: NDArray[np.float64]


def write_rows(labels: Ints, indices: NDArray[np.intc]) -> bytes:
    """Binary rows, from ascending indices by row and feature; 0 is an absent feature."""
    label: cython.Py_ssize_t[::1] = labels
    index: cython.int[:, ::1] = np.ascontiguousarray(indices)
    text = np.empty(len(labels) * (21 + 13 * index.shape[1]), np.uint8)
    out: cython.uchar[::1] = text
    at: cython.Py_ssize_t = len(text)  # filled from the end, as digits come last first
    value: cython.size_t
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for row in range(label.shape[0] - 1, -1, -1):
        at -= 1
        out[at] = ord("\n")
        for column in range(index.shape[1] - 1, -2, -1):
            value = label[row] if column < 0 else index[row, column]
            if column >= 0:
                if value == 0:
                    continue
                at -= 2
                out[at], out[at + 1] = ord(":"), ord("1")
            while True:
                at -= 1
                out[at] = ord("0") + value % 10
                value //= 10
                if value == 0:
                    break
            if column >= 0:
                at -= 1
                out[at] = ord(" ")
    return text[at:].tobytes()


def read_rows(file: BinaryIO, source: str) -> Iterator[SparseRows]:
    """The rows, a few megabytes at a time. Comments, tabs and blank lines are accepted."""
    line = 1
    while data := file.read(1 << 22):
        rest = file.readline(MAX_LINE_BYTES)
        if len(rest) == MAX_LINE_BYTES:
            line += data.count(b"\n")
            raise SrlError(f"{source}:{line}: a line of over {MAX_LINE_BYTES:,} bytes")
        data += rest
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        yield _parse((data.removeprefix(b"\xef\xbb\xbf") if line == 1 else data), source, line)
        line += data.count(b"\n")


def _parse(data: bytes, source: str, line: cython.Py_ssize_t) -> SparseRows:
    data += b"\n  "  # so that every look ahead stays inside
    text: cython.const[cython.uchar][::1] = data
    labels, firsts = (np.zeros(data.count(b"\n") + 1, np.intp) for _ in range(2))
    indices = np.empty(data.count(b":"), np.intc)
    values = np.ones(len(indices))
    first: cython.Py_ssize_t[::1] = firsts
    label: cython.Py_ssize_t[::1] = labels
    index: cython.int[::1] = indices
    rows: cython.Py_ssize_t = 0
    items: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t = 0
    in_row: cython.bint = False
    ascending: cython.bint = True
    while at < text.shape[0]:
        if text[at] == ord("#"):
            at = data.index(b"\n", at)
        if text[at] <= ord(" "):
            if text[at] == ord("\n"):
                if not ascending and len(set(indices[first[rows] : items])) < items - first[rows]:
                    raise SrlError(f"{source}:{line}: an index appears twice")
                rows += in_row
                first[rows] = items
                in_row, ascending = False, True
                line += 1
            at += 1
            continue
        start: cython.Py_ssize_t = at
        number: cython.longlong = 0
        while ord("0") <= text[at] <= ord("9") and at - start < 12:
            number = 10 * number + text[at] - ord("0")
            at += 1
        digits: cython.Py_ssize_t = at
        while text[at] > ord(" ") and text[at] != ord("#"):
            at += 1
        if not in_row:
            in_row = True
            label[rows] = number if digits == at else _label(data[start:at], f"{source}:{line}")
            continue
        if digits == start or text[digits] != ord(":") or not 0 < number < 0x7FFFFFFF:
            is_zero = data[start : digits + 1] == b"0:"
            remedy = (
                "index 0 is refused: indices count from 1" if is_zero else "expected index:value"
            )
            raise _fault(f"{source}:{line}", data[start:at], remedy)
        if at != digits + 2 or text[digits + 1] != ord("1"):
            values[items] = _number(data[digits + 1 : at], f"{source}:{line}")
        ascending = ascending and (items == first[rows] or index[items - 1] < number)
        index[items] = number
        items += 1
    return SparseRows(labels[:rows], firsts[: rows + 1], indices[:items], values[:items])


def _number(token: bytes, where: str) -> float:
    try:
        if abs(value := float(token)) < 1e100:
            return value
    except ValueError:
        pass
    raise _fault(where, token, "expected a number")


def _label(token: bytes, where: str) -> int:
    value = _number(token, where)
    if not value.is_integer() or abs(value) > 1e12:
        raise _fault(where, token, "a class label is a whole number")
    return int(value)


def _fault(where: str, token: bytes, remedy: str) -> SrlError:
    return SrlError(f"{where}: found {token[:40].decode(errors='replace')!r}; {remedy}")
