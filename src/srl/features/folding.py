# mypy: disable-error-code="valid-type"
"""The sequential loops behind features: folding several codes into one, and climbing trees."""

import cython
import numpy as np

from srl.syntax.arrays import Codes, Flags, Ints


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _extend(code: cython.ulonglong, more: cython.ulonglong) -> cython.ulonglong:
    odd: cython.ulonglong = 0xD6E8FEB86659FD93
    code *= odd
    return (code ^ (code >> 32)) + more


def fold_pairs(lefts: Codes, rights: Codes) -> Codes:
    """One code for each two; 0, which is absence, if either is 0."""
    if len(lefts) != len(rights):
        raise ValueError("the columns differ in length")
    result = np.empty(len(lefts), np.uint64)
    code: cython.ulonglong[::1] = result
    left: cython.const[cython.ulonglong][::1] = lefts
    right: cython.const[cython.ulonglong][::1] = rights
    for i in range(code.shape[0]):
        code[i] = _extend(left[i], right[i]) * ((left[i] != 0) & (right[i] != 0))
    return result


def fold_lists(codes: Codes, offsets: Ints, compress: cython.bint) -> Codes:
    """One code for each list. With `compress`, a run of equal codes counts as one."""
    result = np.empty(len(offsets) - 1, np.uint64)
    folded: cython.ulonglong[::1] = result
    code: cython.const[cython.ulonglong][::1] = codes
    first: cython.Py_ssize_t[::1] = offsets
    row: cython.Py_ssize_t
    i: cython.Py_ssize_t
    for row in range(folded.shape[0]):
        total: cython.ulonglong = 1
        last: cython.ulonglong = 0
        for i in range(first[row], first[row + 1]):
            total = total if compress & (code[i] == last) else _extend(total, code[i])
            last = code[i]
        folded[row] = total
    return result


def sum_down(parents: Ints, weights: Flags) -> Ints:
    """Per node in preorder, the sum of its own weight and its ancestors'."""
    result = weights.astype(np.intp)
    total: cython.Py_ssize_t[::1] = result
    parent: cython.Py_ssize_t[::1] = parents
    for node in range(parent.shape[0]):
        if parent[node] >= 0:
            total[node] += total[parent[node]]
    return result


def inherit(parents: Ints, own: Ints) -> Ints:
    """Per node in preorder, its own value or, if that is -1, its nearest ancestor's."""
    result = own.copy()
    value: cython.Py_ssize_t[::1] = result
    parent: cython.Py_ssize_t[::1] = parents
    for node in range(parent.shape[0]):
        if (value[node] < 0) & (parent[node] >= 0):
            value[node] = value[parent[node]]
    return result


def list_children(parents: Ints, offsets: Ints) -> tuple[Ints, Ints]:
    """Every node's children, end to end at `offsets`, and each node's place there (-1: a root)."""
    children, places = np.empty(offsets[len(parents)], np.intp), np.full(len(parents), -1)
    child: cython.Py_ssize_t[::1] = children
    place: cython.Py_ssize_t[::1] = places
    free: cython.Py_ssize_t[::1] = offsets.copy()
    parent: cython.Py_ssize_t[::1] = parents
    for node in range(parent.shape[0]):
        if parent[node] >= 0:
            place[node] = free[parent[node]]
            child[place[node]] = node
            free[parent[node]] += 1
    return children, places


def nearest_sisters(parents: Ints, wanted: Flags, on_right: cython.bint) -> Ints:
    """Per node in preorder, its nearest `wanted` sister on the left or the right, or -1."""
    result = np.empty(len(parents), np.intp)
    sister: cython.Py_ssize_t[::1] = result
    seen: cython.Py_ssize_t[::1] = np.full(len(parents), -1)  # per node, its last such child
    parent: cython.Py_ssize_t[::1] = parents
    is_wanted: cython.const[cython.uchar][::1] = wanted.view(np.uint8)
    for step in range(parent.shape[0]):
        node: cython.Py_ssize_t = parent.shape[0] - 1 - step if on_right else step
        sister[node] = -1
        if parent[node] >= 0:
            sister[node] = seen[parent[node]]
            if is_wanted[node]:
                seen[parent[node]] = node
    return result


def highest_without(parents: Ints, starts: Ints, ends: Ints, nodes: Ints, words: Ints) -> Ints:
    """For each of `nodes`, its highest ancestor, or itself, that does not hold its word."""
    result = nodes.copy()
    node: cython.Py_ssize_t[::1] = result
    parent: cython.Py_ssize_t[::1] = parents
    start: cython.Py_ssize_t[::1] = starts
    end: cython.Py_ssize_t[::1] = ends
    word: cython.Py_ssize_t[::1] = words
    for row in range(node.shape[0]):
        above: cython.Py_ssize_t = parent[node[row]]
        while above >= 0 and not start[above] <= word[row] < end[above]:
            node[row], above = above, parent[above]
    return result


def climb(parents: Ints, lowest: Ints, offsets: Ints, downward: cython.bint) -> Ints:
    """Lists of the sizes that `offsets` gives: a node of `lowest` and its nearest ancestors."""
    result = np.empty(offsets[len(lowest)], np.intp)
    path: cython.Py_ssize_t[::1] = result
    parent: cython.Py_ssize_t[::1] = parents
    low: cython.Py_ssize_t[::1] = lowest
    first: cython.Py_ssize_t[::1] = offsets
    row: cython.Py_ssize_t
    step: cython.Py_ssize_t
    for row in range(low.shape[0]):
        node: cython.Py_ssize_t = low[row]
        for step in range(first[row + 1] - first[row]):
            path[first[row + 1] - 1 - step if downward else first[row] + step] = node
            node = parent[node]
    return result
