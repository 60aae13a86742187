"""The array types of a batch, and ragged lists held as offsets into a flat array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float32]
Codes = NDArray[np.uint64]


def offsets(sizes: Ints | Flags) -> Ints:
    """Where each list begins, and where the last ends: [2, 0, 1] gives [0, 2, 2, 3]."""
    result = np.zeros(len(sizes) + 1, np.intp)
    np.add.accumulate(sizes, out=result[1:], dtype=np.intp)
    return result


def positions(flags: NDArray[Any]) -> Ints:
    """`np.flatnonzero`, in a fifth of the time on a short row."""
    return flags.nonzero()[0]


def followed_by(items: NDArray[Any], last: int) -> NDArray[Any]:
    """With one more item, which is what position -1 then gives."""
    result = np.empty(len(items) + 1, items.dtype)
    result[:-1], result[-1] = items, last
    return result


def run_starts(items: Ints) -> Flags:
    """Per item, whether it differs from the one before."""
    result = np.empty(len(items), bool)
    result[:1], result[1:] = True, items[1:] != items[:-1]
    return result


def owners(first: Ints) -> Ints:
    """The list that each item belongs to: offsets [0, 2, 2, 3] give [0, 0, 2]."""
    return np.arange(len(first) - 1).repeat(first[1:] - first[:-1])


def grouped(owner: Ints, count: int) -> Ints:
    """The offsets of `count` lists, from each item's list in ascending order."""
    return offsets(np.bincount(owner, minlength=count))


def ranges(start: Ints, end: Ints) -> Ints:
    """All the ranges, end to end: [3, 7] to [5, 8] gives [3, 4, 7]."""
    first = offsets(end - start)
    return np.arange(first[-1]) + (start - first[:-1]).repeat(end - start)


def padded(start: Ints, length: Ints) -> tuple[Ints, Flags]:
    """Ranges as columns, each filled up with its last number, and which entries are no filling."""
    places = np.arange(length.max())[:, None]
    return start + np.minimum(places, length - 1), places < length
