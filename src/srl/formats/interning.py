# mypy: disable-error-code="valid-type"
"""A block's tokens as strings. A token is a start and an end in data that ends with `PADDING`."""

import cython
import numpy as np
from cython.cimports.cpython.unicode import PyUnicode_DecodeUTF8
from cython.cimports.libc.string import memcmp, memcpy

from srl.syntax.arrays import Ints
from srl.syntax.strings import Strings

_MASKS = np.frombuffer(b"".join((b"\xff" * n).ljust(8, b"\0") for n in range(9)), np.uint64)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _eight(text: cython.p_const_uchar) -> cython.ulonglong:
    result: cython.ulonglong = 0
    memcpy(cython.address(result), text, 8)
    return result


def intern(data: bytes, starts: Ints, ends: Ints) -> Strings:
    """The tokens as strings, each distinct one decoded once."""
    text: cython.const[cython.uchar][::1] = data
    start: cython.const[cython.Py_ssize_t][:] = starts
    end: cython.const[cython.Py_ssize_t][:] = ends
    masks: cython.const[cython.ulonglong][::1] = _MASKS
    bits: cython.int = (2 * len(starts)).bit_length() or 1
    slots: cython.int[::1] = np.zeros(1 << bits, np.intc)  # 1 + a place in the table
    heads: cython.ulonglong[::1] = np.empty(len(starts), np.uint64)  # its first eight bytes
    seen: cython.Py_ssize_t[:, ::1] = np.empty((len(starts), 2), np.intp)  # its start and size
    result = np.empty(len(starts), np.intp)
    ids: cython.Py_ssize_t[::1] = result
    table: list[str] = []
    odd: cython.ulonglong = 0x9E3779B97F4A7C15
    token: cython.Py_ssize_t
    for token in range(start.shape[0]):
        at: cython.Py_ssize_t = start[token]
        size: cython.Py_ssize_t = end[token] - at
        here: cython.p_const_uchar = cython.address(text[at])
        head: cython.ulonglong = _eight(here) & masks[min(size, 8)]
        code: cython.ulonglong = head * odd
        done: cython.Py_ssize_t = 8
        while done < size:
            more: cython.ulonglong = _eight(cython.address(text[at + done]))
            code = (code ^ (code >> 32) ^ (more & masks[min(size - done, 8)])) * odd
            done += 8
        slot: cython.Py_ssize_t = code >> (64 - bits)
        while True:
            entry: cython.Py_ssize_t = slots[slot] - 1
            if entry < 0:
                entry = len(table)
                slots[slot], heads[entry] = entry + 1, head
                seen[entry, 0], seen[entry, 1] = at, size
                table.append(
                    PyUnicode_DecodeUTF8(cython.cast(cython.p_char, here), size, b"replace")
                )
                break
            if (
                heads[entry] == head
                and seen[entry, 1] == size
                and (size <= 8 or memcmp(cython.address(text[seen[entry, 0]]), here, size) == 0)
            ):
                break
            slot = (slot + 1) & (slots.shape[0] - 1)
        ids[token] = entry
    return Strings(result, table)
