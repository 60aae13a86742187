# mypy: disable-error-code="valid-type"
"""The scoring kernel: a perfect hash table from conjunctions to their weights.

A conjunction is the values of two features, or of one feature taken twice. Its 64-bit key picks
a bucket, and the bucket's pilot picks the key's slot (Pibiri and Trani's PTHash). A slot is

    check, entry             for a classifier with one score
    check, entry x 3         otherwise

in 16-bit words. The check is the key's low bits. An entry is a class in the low byte and an int8
weight in the high one. When the first entry is DENSE, the other two number a row of `dense`.

For "Mia" in "Mia sold it", the pair (predicate=sell, position=before) makes one key. Its slot might
hold ARG0 +31, ARG1 -12 and NULL -9. A row's scores are such weights, summed over all its pairs.
"""

import cython
import numpy as np
from cython.cimports.libc.string import memcpy
from numpy.typing import NDArray

from srl.syntax.arrays import Codes, Floats, Ints

DENSE = 0xFFFF
MAX_CLASSES = 255
BLOCK = 8192  # rows summed at a time; a row's number must fit in 16 bits
LANES = 16  # dense rows are padded to a multiple of this


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _scramble(code: cython.ulonglong, feature: cython.ulonglong) -> cython.ulonglong:
    first: cython.ulonglong = 0x9E3779B97F4A7C15
    second: cython.ulonglong = 0xD6E8FEB86659FD93
    code = (code + feature * first) * second
    code = (code ^ (code >> 32)) * second
    return code ^ (code >> 32)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _key(left: cython.ulonglong, right: cython.ulonglong) -> cython.ulonglong:
    return left + 2 * right


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _bucket(key: cython.ulonglong, buckets: cython.ulonglong) -> cython.Py_ssize_t:
    return ((key >> 32) * buckets) >> 32


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _slot(
    key: cython.ulonglong, pilot: cython.ulonglong, slots: cython.ulonglong
) -> cython.Py_ssize_t:
    first: cython.ulonglong = 0x9E3779B97F4A7C15
    second: cython.ulonglong = 0xD6E8FEB86659FD93
    return ((((key ^ (pilot * first)) * second) >> 32) * slots) >> 32


def conjunction_keys(
    left: cython.int, left_codes: Codes, right: cython.int, right_codes: Codes
) -> Codes:
    """The keys of the values that the features numbered `left` and `right` take together."""
    result = np.empty(len(left_codes), np.uint64)
    key: cython.ulonglong[::1] = result
    one: cython.const[cython.ulonglong][::1] = left_codes
    other: cython.const[cython.ulonglong][::1] = right_codes
    for i in range(key.shape[0]):
        key[i] = _key(_scramble(one[i], left), _scramble(other[i], right))
    return result


def place(keys: Codes) -> tuple[NDArray[np.uint16], Ints, int]:
    """The pilots, each of the distinct keys' own slot, and the number of slots."""
    buckets: cython.Py_ssize_t = len(keys) // 4 + 1
    slots: cython.Py_ssize_t = len(keys) + len(keys) // 32 + 64
    order = np.argsort(keys)  # which is also the order of their buckets
    key: cython.ulonglong[::1] = keys[order]
    sizes = np.zeros(buckets, np.intp)
    size: cython.Py_ssize_t[::1] = sizes
    i: cython.Py_ssize_t
    for i in range(key.shape[0]):
        size[_bucket(key[i], buckets)] += 1
    first: cython.Py_ssize_t[::1] = np.cumsum(sizes) - sizes
    largest_first: cython.Py_ssize_t[::1] = np.argsort(-sizes, kind="stable")
    pilots, places = np.zeros(buckets, np.uint16), np.empty(len(keys), np.intp)
    position: cython.Py_ssize_t[::1] = np.empty_like(places)
    taken: cython.uchar[::1] = np.zeros(slots, np.uint8)
    pilot: cython.ushort[::1] = pilots
    for turn in range(buckets):
        bucket: cython.Py_ssize_t = largest_first[turn]
        i = first[bucket]
        while i < first[bucket] + size[bucket]:
            position[i] = _slot(key[i], pilot[bucket], slots)
            if not taken[position[i]]:
                taken[position[i]] = True
                i += 1
                continue
            while i > first[bucket]:
                i -= 1
                taken[position[i]] = False
            pilot[bucket] += 1
            if pilot[bucket] == 0:
                raise ValueError("the keys are not distinct")
    places[order] = position
    return pilots, places, slots


def sum_weights(
    codes: Codes,
    pairs: Ints,
    pilots: NDArray[np.uint16],
    slots: NDArray[np.uint16],
    dense: NDArray[np.int8],
    scale: cython.float,
    biases: Floats,
) -> Floats:
    """Scores by row and class, from codes by feature and row. Code 0 is an absent feature.

    Many rows take one pair at a time, so that its frequent keys stay in the cache.
    """
    result = np.empty((codes.shape[1], len(biases)), np.float32)
    pair: cython.Py_ssize_t[:, ::1] = pairs
    block: _Block = _Block(codes, pilots, slots, dense)
    n: cython.Py_ssize_t
    for first in range(0, len(result), BLOCK):
        block.begin(first)
        for n in range(pair.shape[0]):
            block.add_pair(pair[n, 0], pair[n, 1])
        block.finish(result[first:], scale, biases)
    return result


@cython.final
@cython.cclass
class _Block:
    """Some rows on their way through a table.

    Each step is a short loop with no branch, and no store at an address that hangs on a cache
    miss, so that the misses overlap.
    """

    code: cython.const[cython.ulonglong][:, ::1]
    pilot: cython.const[cython.ushort][::1]
    narrow: cython.const[cython.uint][::1]  # the slots, if there is one score
    wide: cython.const[cython.ulonglong][::1]  # and if there are more
    dense: cython.const[cython.schar][:, ::1]
    first: cython.Py_ssize_t
    rows: cython.Py_ssize_t
    value: cython.ulonglong[:, ::1]  # by feature and row, the scrambled code
    lacking: cython.Py_ssize_t[::1]  # per feature, how many rows do not have it, or -1
    # Per row
    check: cython.ulonglong[::1]  # past 16 bits if the row lacks the pair
    found: cython.ulonglong[::1]  # its slot
    single: cython.int[::1]  # its sum, if there is one score
    total: cython.short[::1]  # its sums, as many as a dense row has
    # The slots that hit, each with its row in place of its check
    inline_hits: cython.ulonglong[::1]
    dense_hits: cython.ulonglong[::1]

    def __init__(
        self,
        codes: Codes,
        pilots: NDArray[np.uint16],
        slots: NDArray[np.uint16],
        dense: NDArray[np.int8],
    ) -> None:
        self.code, self.pilot, self.dense = codes, pilots, dense
        is_single, rows = slots.shape[1] == 2, min(codes.shape[1], BLOCK)
        self.narrow = slots[: len(slots) * is_single].reshape(-1).view(np.uint32)
        self.wide = slots[: len(slots) * (not is_single)].reshape(-1).view(np.uint64)
        self.value = np.empty((len(codes), rows), np.uint64)
        self.lacking, self.single = np.empty(len(codes), np.intp), np.empty(rows, np.intc)
        lists: cython.ulonglong[:, ::1] = np.empty((4, rows), np.uint64)
        self.check, self.found = lists[0], lists[1]
        self.inline_hits, self.dense_hits = lists[2], lists[3]
        # An entry's class may be any byte, so there is room after the last row.
        self.total = np.empty(rows * dense.shape[1] * (not is_single) + 256, np.short)

    @cython.cfunc
    def begin(self, first: cython.Py_ssize_t) -> cython.void:
        self.first, self.rows = first, min(self.value.shape[1], self.code.shape[1] - first)
        self.lacking[:], self.single[:], self.total[:] = -1, 0, 0

    @cython.cfunc
    def is_present(self, feature: cython.Py_ssize_t) -> cython.bint:
        """In any row. A feature's codes are scrambled when it is first asked about."""
        if self.lacking[feature] < 0:
            code = cython.address(self.code[feature, self.first])
            value = cython.address(self.value[feature, 0])
            lacking: cython.Py_ssize_t = 0
            row: cython.Py_ssize_t
            for row in range(self.rows):
                own: cython.ulonglong = code[row]
                value[row] = _scramble(own, feature) * (own != 0)
                lacking += own == 0
            self.lacking[feature] = lacking
        return self.lacking[feature] < self.rows

    @cython.cfunc
    def add_pair(self, left: cython.Py_ssize_t, right: cython.Py_ssize_t) -> cython.void:
        if self.is_present(left) and self.is_present(right):
            self.find_slots(left, right)
            if self.narrow.shape[0]:
                self.add_singles()
            else:
                self.add_entries()

    @cython.cfunc
    def find_slots(self, left: cython.Py_ssize_t, right: cython.Py_ssize_t) -> cython.void:
        one, other = cython.address(self.value[left, 0]), cython.address(self.value[right, 0])
        check, found = cython.address(self.check[0]), cython.address(self.found[0])
        buckets: cython.ulonglong = self.pilot.shape[0]
        size: cython.ulonglong = self.narrow.shape[0] + self.wide.shape[0]
        row: cython.Py_ssize_t
        for row in range(self.rows):
            key: cython.ulonglong = _key(one[row], other[row])
            check[row] = key & 0xFFFF
            found[row] = _slot(key, self.pilot[_bucket(key, buckets)], size)
        if self.lacking[left] or self.lacking[right]:
            for row in range(self.rows):
                check[row] |= ((one[row] == 0) | (other[row] == 0)) << 16

    @cython.cfunc
    def add_singles(self) -> cython.void:
        check, found = cython.address(self.check[0]), cython.address(self.found[0])
        single = cython.address(self.single[0])
        row: cython.Py_ssize_t
        for row in range(self.rows):
            slot: cython.uint = self.narrow[found[row]]
            single[row] += cython.cast(cython.schar, slot >> 24) * (slot & 0xFFFF == check[row])

    @cython.cfunc
    def add_entries(self) -> cython.void:
        check, found = cython.address(self.check[0]), cython.address(self.found[0])
        inline_hits = cython.address(self.inline_hits[0])
        dense_hits = cython.address(self.dense_hits[0])
        dense_rows: cython.ulonglong = self.dense.shape[0]
        inlines: cython.Py_ssize_t = 0
        denses: cython.Py_ssize_t = 0
        row: cython.Py_ssize_t
        for row in range(self.rows):
            found[row] = self.wide[found[row]]
        for row in range(self.rows):
            slot: cython.ulonglong = found[row] ^ check[row]
            is_hit: cython.bint = found[row] & 0xFFFF == check[row]
            is_dense: cython.bint = (slot >> 16) & 0xFFFF == 0xFFFF
            inline_hits[inlines] = dense_hits[denses] = slot | row
            inlines += is_hit & (not is_dense)
            denses += is_hit & is_dense & (slot >> 32 < dense_rows)
        self.add_inline(inlines)
        self.add_dense(denses)

    @cython.cfunc
    def add_inline(self, count: cython.Py_ssize_t) -> cython.void:
        hits = cython.address(self.inline_hits[0])
        width: cython.Py_ssize_t = self.dense.shape[1]
        n: cython.Py_ssize_t
        place: cython.int
        for n in range(count):
            for place in range(1, 4):
                entry: cython.ushort = hits[n] >> 16 * place
                weight: cython.schar = entry >> 8
                self.total[(hits[n] & 0xFFFF) * width + (entry & 255)] += weight

    @cython.cfunc
    def add_dense(self, count: cython.Py_ssize_t) -> cython.void:
        hits = cython.address(self.dense_hits[0])
        width: cython.Py_ssize_t = self.dense.shape[1]
        line = cython.declare(cython.schar[16])  # copies, which the compiler adds as vectors
        lanes = cython.declare(cython.short[16])
        n: cython.Py_ssize_t
        part: cython.Py_ssize_t
        lane: cython.Py_ssize_t
        for n in range(count):
            for part in range(width >> 4):
                own = cython.address(self.total[(hits[n] & 0xFFFF) * width + 16 * part])
                memcpy(line, cython.address(self.dense[hits[n] >> 32, 16 * part]), 16)
                memcpy(lanes, own, 32)
                for lane in range(16):
                    lanes[lane] += line[lane]
                memcpy(own, lanes, 32)

    @cython.cfunc
    def finish(
        self,
        score: cython.float[:, ::1],
        scale: cython.float,
        bias: cython.const[cython.float][::1],
    ) -> cython.void:
        total, single = self.total, self.single
        width: cython.Py_ssize_t = self.dense.shape[1]
        row: cython.Py_ssize_t
        label: cython.Py_ssize_t
        for row in range(self.rows):
            if self.narrow.shape[0]:
                score[row, 0] = single[row] * scale + bias[0]
                continue
            for label in range(bias.shape[0]):
                score[row, label] = total[row * width + label] * scale + bias[label]


def number_distinct(keys: Codes) -> tuple[Ints, Ints]:
    """Number the distinct keys in order of appearance: each key's number, each number's first."""
    key: cython.const[cython.ulonglong][::1] = keys
    numbers, firsts = np.empty(len(keys), np.intp), np.empty(len(keys), np.intp)
    numbered: cython.Py_ssize_t[::1] = numbers
    first: cython.Py_ssize_t[::1] = firsts
    size: cython.Py_ssize_t = 2 * len(keys) + 1
    table: cython.int[::1] = np.zeros(size, np.intc)  # a number plus 1
    distinct: cython.ulonglong[::1] = np.empty(len(keys), np.uint64)
    count: cython.Py_ssize_t = 0
    for i in range(key.shape[0]):
        at: cython.Py_ssize_t = _bucket(_scramble(key[i], 0), size)
        while table[at] and distinct[table[at] - 1] != key[i]:
            at = at + 1 if at + 1 < size else 0
        if not table[at]:
            first[count], distinct[count] = i, key[i]
            count += 1
            table[at] = count
        numbered[i] = table[at] - 1
    return numbers, firsts[:count].copy()
