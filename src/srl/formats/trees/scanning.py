# mypy: disable-error-code="valid-type"
"""The loop that builds trees from a block's bytes.

Every `data` ends with `records.PADDING`. A token is a start and an end in it. Any byte up to
the space (32) separates tokens, and 40 and 41 are the round brackets.
"""

import cython
import numpy as np
from cython.cimports.libc.string import memcmp

from srl.formats import limits
from srl.formats.records import ROOT_LABELS, Fault
from srl.formats.trees.marks import BRACKET_LEAVES
from srl.syntax.arrays import Ints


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
    max_nodes: cython.Py_ssize_t = limits.MAX_NODES
    is_blank: cython.uchar[::1] = np.zeros(max_depth + 1, np.uint8)  # by depth: it has no label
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
                if depth > 0 and is_blank[depth]:
                    continue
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
            is_blank[depth] = False
            if (
                depth
                and text[label] | 1 == 41
                and at + 5 <= stop
                and data.startswith(BRACKET_LEAVES, at)
            ):
                node[0, n], node[1, n], node[2, n], node[3, n] = label, label + 1, above, w
                word[0, w], word[1, w], node[4, n] = label, label + 1, w + 1
                at, n, w = at + 5, n + 1, w + 1
                continue
            label = _past_spaces(text, label, stop)
            at = _past_name(text, label)
            size: cython.Py_ssize_t = at - label
            name: cython.p_const_uchar = cython.address(text[label])
            at = _past_spaces(text, at, stop)
            token: cython.Py_ssize_t = at
            if n == root + 1 and text[at] | 1 == 41 and data[label : label + size] in ROOT_LABELS:
                depth += 1
                wrong = Fault.TOO_DEEP if depth >= max_depth else 0
                continue
            if size == 0 and text[at] == 40 and depth + 1 < max_depth:
                is_blank[depth] = True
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
                is_word: cython.bint = text[_past_name(text, at)] == 41
                is_word = is_word and not data.startswith(BRACKET_LEAVES, token)
                at = _word_end(text, token, stop) if is_word else token
            node[0, n], node[1, n], node[2, n], node[3, n] = label, label + size, above, w
            if at == token:
                above = n
                n += 1
                depth += 1
                if depth >= max_depth:
                    wrong = Fault.TOO_DEEP
                elif n - root > max_nodes:
                    wrong = Fault.TOO_MANY_NODES
                continue
            if size != 6 or memcmp(name, b"-NONE-", 6) != 0:
                word[0, w], word[1, w], node[4, n] = token, at, w + 1
                w += 1
                n += 1
            if at - token > max_token:
                wrong = Fault.TOKEN_TOO_LONG
            at = _past_spaces(text, at, stop)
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
def _past_spaces(
    text: cython.const[cython.uchar][::1], at: cython.Py_ssize_t, stop: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    while at < stop and text[at] <= 32:
        at += 1
    return at


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _past_name(text: cython.const[cython.uchar][::1], at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    while text[at] > 32 and text[at] | 1 != 41:
        at += 1
    return at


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
