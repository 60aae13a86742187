"""The loops over a block's bytes: tokens, trees, rows of fields and bracketed spans.

Every `data` ends with `records.PADDING`. A token is a start and an end in it. Any byte up to
the space (32) separates tokens; 40 and 41 are the round brackets and 42 is the star.
"""

import cython
import numpy as np
from cython.cimports.cpython.unicode import PyUnicode_DecodeUTF8
from cython.cimports.libc.string import memcmp, memcpy

from srl.formats import limits
from srl.formats.records import Fault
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


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_root(label: cython.p_const_uchar, size: cython.Py_ssize_t) -> cython.bint:
    return (
        size == 0
        or (size == 2 and memcmp(label, b"S1", 2) == 0)
        or (size == 3 and memcmp(label, b"TOP", 3) == 0)
        or (size == 4 and memcmp(label, b"ROOT", 4) == 0)
        or (size == 5 and memcmp(label, b"VROOT", 5) == 0)
    )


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
            if n == root + 1 and above == root and text[at] | 1 == 41 and _is_root(name, size):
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


def scan_fields(data: bytes, starts: Ints, ends: Ints, faults: Ints) -> tuple[Ints, Ints, Ints]:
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
                eight: cython.ulonglong = _eight(cython.address(text[at]))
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
    data: bytes, edges: Ints, cells: Ints, strides: Ints, lengths: Ints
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
    spans = np.empty((4, int(np.count_nonzero(np.frombuffer(data, np.uint8) == 40))), np.intp)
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
