"""A feature's values for many rows: 64-bit codes, which can be spelled out on demand.

Codes are part of the model format: the same value must keep its code in every release.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from srl.features.folding import fold_lists, fold_pairs
from srl.syntax.arrays import Codes, Flags, Ints
from srl.syntax.strings import Strings

NONE = "<none>"  # the value at position -1: no such word, sister or ancestor


@cython.final
@cython.cclass
class Values:
    """Code 0 means that the row lacks the feature, and so every conjunction with it."""

    codes = cython.declare(object, visibility="readonly")
    spell = cython.declare(object, visibility="readonly")  # gives a row's value, for people

    def __init__(self, codes: Codes, spell: Callable[[Any], str]) -> None:
        self.codes, self.spell = codes, spell

    def at(self, rows: Ints) -> Values:
        return Values(self.codes.take(rows), lambda i: self.spell(rows[i]))

    def padded(self) -> Values:
        """With one more row, so that position -1 gives `NONE`."""
        size = len(self.codes)
        codes = np.concatenate([self.codes, _NONE])
        return Values(codes, lambda i: self.spell(i) if 0 <= i < size else NONE)

    def only(self, kept: Flags) -> Values:
        """Absent wherever not `kept`."""
        return Values(self.codes * kept, self.spell)

    def where(self, chosen: Flags, other: Values) -> Values:
        """`other` where `chosen`, and these elsewhere."""
        codes = np.where(chosen, other.codes, self.codes)
        return Values(codes, lambda i: (other if chosen[i] else self).spell(i))


def string_codes(strings: Sequence[str]) -> Codes:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, strings)), np.uint64, len(strings))


_NONE, _NUMBER = string_codes([NONE]), np.array(1 << 40)
_name_codes = lru_cache(maxsize=64)(string_codes)


def text(strings: Strings) -> Values:
    return Values(string_codes(strings.table)[strings.ids], strings.__getitem__)


def choice(names: Sequence[str], ids: Ints | Flags) -> Values:
    """One of a few names by number or by flag: `choice(("before", "after"), is_after)`."""
    return Values(_name_codes(tuple(names)).take(ids), lambda i: names[int(ids[i])])


def number(numbers: NDArray[Any]) -> Values:
    """Whole numbers or flags."""
    codes = (numbers + _NUMBER).view(np.uint64)
    return Values(codes, lambda i: str(int(numbers[i])))


def bucket(numbers: Ints, bounds: Sequence[int]) -> Values:
    """Each number lowered to one of the ascending `bounds`, or raised to the first."""
    return number(_lowered(tuple(bounds)).take(numbers - bounds[0], mode="clip"))


@cache
def _lowered(bounds: Sequence[int]) -> Ints:
    every = np.arange(bounds[0], max(bounds) + 1)
    return np.asarray(bounds)[np.searchsorted(bounds, every, "right") - 1]


def join(*parts: Values, by: str = "|") -> Values:
    """Several values as one, absent where any of them is."""
    codes = parts[0].codes
    for part in parts[1:]:
        codes = fold_pairs(codes, part.codes)
    return Values(codes, lambda i: by.join([it.spell(i) for it in parts]))


def chain(items: Values, first: Ints, by: str = "-", compress: bool = False) -> Values:
    """Each list of items as one value; `first` holds the lists' offsets."""

    def spell(row: int) -> str:
        names = map(items.spell, range(first[row], first[row + 1]))
        return by.join((name for name, _ in groupby(names)) if compress else names)

    return Values(fold_lists(items.codes, first, compress), spell)
