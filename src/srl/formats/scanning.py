# mypy: disable-error-code="valid-type"
"""The loops over a block's bytes: interning tokens and building trees.

Every `data` ends with `records.PADDING`. A token is a start and an end in it. Any byte up to
the space (32) separates tokens, and 40 and 41 are the round brackets.
"""

import cython
import numpy as np
from cython.cimports.cpython.unicode import PyUnicode_DecodeUTF8
from cython.cimports.libc.string import memcmp, memcpy

from srl.formats import limits
from srl.formats.records import ROOT_LABELS, Fault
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


def scan_trees(data: bytes, starts: Ints, ends: Ints, faults: Ints) -> tuple[Ints, Ints, Ints]:
    """Read a tree from each record that has no fault, and note further `faults` in place.

    Gives three tables by row: of nodes (label's start, label's end, parent, first word, end
    word), of words (start, end) and of offsets by sentence (words, nodes). Roots have empty
    labels.
    """
    text: cython.const[cython.uchar][::1] = data
    start: cython.const[cython.Py_ssize_t][::1] = starts
    end: cython.const[cython.Py_ssize_t][::1] = ends
    fault: cython.Py_ssize_t[::1] = faults
    room = int(np.count_nonzero(np.frombuffer(data, np.uint8) == 40)) + len(starts) + 1
    nodes, words = np.empty((5, room), np.intp), np.empty((2, room), np.intp)
    firsts = np.zeros((2, len(starts) + 1), np.intp)
    node: cython.Py_ssize_t[:, ::1] = nodes
    word: cython.Py_ssize_t[:, ::1] = words
    first: cython.Py_ssize_t[:, ::1] = firsts
    max_words: cython.Py_ssize_t = limits.MAX_WORDS
    max_token: cython.Py_ssize_t = limits.MAX_TOKEN_BYTES
    max_depth: cython.Py_ssize_t = limits.MAX_DEPTH
    n: cython.Py_ssize_t = 0
    w: cython.Py_ssize_t = 0
    record: cython.Py_ssize_t
    for record in range(start.shape[0]):
        at: cython.Py_ssize_t = start[record]
        stop: cython.Py_ssize_t = end[record]
        wrong: cython.Py_ssize_t = fault[record]
        root: cython.Py_ssize_t = n
        above: cython.Py_ssize_t = root
        depth: cython.Py_ssize_t = 0
        node[0, n], node[1, n], node[2, n], node[3, n] = 0, 0, -1, w
        n += 1
        while at < stop and not wrong:
            if text[at] <= 32:
                at += 1
                continue
            if text[at] == 41:
                at += 1
                depth -= 1
                if above != root:
                    node[4, above] = w
                    if node[3, above] == w:  # it held only traces
                        n = above
                    above = node[2, above]
                if depth <= 0:
                    break
                continue
            if text[at] != 40:
                wrong = Fault.NO_TAG_LEVEL
                break
            label: cython.Py_ssize_t = at + 1
            at = label
            while text[at] > 32 and text[at] | 1 != 41:
                at += 1
            if at == label and text[at] <= 32:  # "( S": a space before the label
                while at < stop and text[at] <= 32:
                    at += 1
                label = at
                while text[at] > 32 and text[at] | 1 != 41:
                    at += 1
            size: cython.Py_ssize_t = at - label
            name: cython.p_const_uchar = cython.address(text[label])
            while at < stop and text[at] <= 32:
                at += 1
            token: cython.Py_ssize_t = at
            if n == root + 1 and text[at] | 1 == 41 and data[label : label + size] in ROOT_LABELS:
                depth += 1
                continue
            if size == 0 or size > max_token:
                wrong = Fault.TOKEN_TOO_LONG if size else Fault.EMPTY_BRACKET
                break
            if text[at] | 1 != 41:
                at = _word_end(text, at, stop)
            elif text[at] == 41:
                if size != 5 or at == label + size or memcmp(name, b"-RRB-", 5) != 0:
                    wrong = Fault.EMPTY_BRACKET
                    break
                at += 1
            elif size == 5 and text[at + 1] == 41 and memcmp(name, b"-LRB- ", 6) == 0:
                at += 1
            else:
                # A constituent has a space in it, so a bracket with none is a word: (NNP (CNN))
                while text[at] == 40:
                    at += 1
                while text[at] > 32 and text[at] | 1 != 41:
                    at += 1
                at = _word_end(text, token, stop) if text[at] == 41 else token
            node[0, n], node[1, n], node[2, n], node[3, n] = label, label + size, above, w
            if at == token:
                above = n
                n += 1
                depth += 1
                if depth >= max_depth:
                    wrong = Fault.TOO_DEEP
                continue
            if size != 6 or memcmp(name, b"-NONE-", 6) != 0:
                word[0, w], word[1, w], node[4, n] = token, at, w + 1
                w += 1
                n += 1
            if at - token > max_token:
                wrong = Fault.TOKEN_TOO_LONG
            while at < stop and text[at] <= 32:
                at += 1
            if at >= stop or text[at] != 41:
                wrong = Fault.EMPTY_BRACKET if text[token] == 40 else Fault.NO_TAG_LEVEL
            at += 1
            if depth == 0:
                break
        if not wrong and (depth != 0 or at < stop):
            wrong = Fault.CUT_OFF if depth > 0 else Fault.STRAY_BRACKET
        if not wrong and w - first[0, record] > max_words:
            wrong = Fault.TOO_MANY_WORDS
        node[4, root] = w
        if wrong or w == first[0, record]:
            w, n = first[0, record], root
        fault[record], first[0, record + 1], first[1, record + 1] = wrong, w, n
    return nodes[:, :n], words[:, :w], firsts


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _word_end(
    text: cython.const[cython.uchar][::1], at: cython.Py_ssize_t, stop: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """A word ends at a space or at a bracket that it did not open: item(s)."""
    opened: cython.Py_ssize_t = 0
    while at < stop and text[at] > 32:
        if text[at] | 1 == 41:
            opened += 1 if text[at] == 40 else -1
            if opened < 0:
                break
        at += 1
    return at
