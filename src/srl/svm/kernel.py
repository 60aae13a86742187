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
    """Scores by row and class, from codes by feature and row. Code 0 is an absent feature."""
    code: cython.const[cython.ulonglong][:, ::1] = codes
    pair: cython.Py_ssize_t[:, ::1] = pairs
    pilot: cython.const[cython.ushort][::1] = pilots
    is_single: cython.bint = slots.shape[1] == 2
    narrow: cython.const[cython.uint][::1] = slots.reshape(-1).view(np.uint32)
    wide: cython.const[cython.ulonglong][::1] = (
        slots[: 0 if is_single else None].reshape(-1).view(np.uint64)
    )
    buckets: cython.ulonglong = len(pilots)
    size: cython.ulonglong = len(slots)
    dense_rows: cython.ulonglong = len(dense)
    weights: cython.const[cython.schar][:, ::1] = dense
    bias: cython.const[cython.float][::1] = biases
    result = np.empty((code.shape[1], bias.shape[0]), np.float32)
    score: cython.float[:, ::1] = result
    value: cython.ulonglong[::1] = np.empty(code.shape[0], np.uint64)
    check: cython.uint[::1] = np.empty(len(pairs), np.uintc)  # past 16 bits if absent
    held: cython.ulonglong[::1] = np.empty(len(pairs), np.uint64)
    found: cython.Py_ssize_t[::1] = np.empty(len(pairs), np.intp)
    rows: cython.Py_ssize_t[::1] = np.empty(len(pairs), np.intp)
    total = cython.declare(cython.int[256])
    lanes = cython.declare(cython.short[16])
    line = cython.declare(cython.schar[16])
    row: cython.Py_ssize_t
    i: cython.Py_ssize_t
    j: cython.Py_ssize_t
    count: cython.Py_ssize_t = len(pairs)
    hits: cython.Py_ssize_t
    sparse: cython.Py_ssize_t
    block: cython.Py_ssize_t
    slot: cython.ulonglong
    entry: cython.ushort
    # Each step is a short loop with no branch, and no store at an address that hangs on a cache
    # miss, so that the misses overlap.
    for row in range(code.shape[1]):
        for i in range(code.shape[0]):
            value[i] = _scramble(code[i, row], i) * (code[i, row] != 0)
        for i in range(count):
            left: cython.ulonglong = value[pair[i, 0]]
            right: cython.ulonglong = value[pair[i, 1]]
            key: cython.ulonglong = _key(left, right)
            found[i] = _slot(key, pilot[_bucket(key, buckets)], size)
            check[i] = (key & 0xFFFF) | ((left == 0) | (right == 0)) << 16
        if is_single:
            single: cython.int = 0
            for i in range(count):
                slot = narrow[found[i]]
                single += cython.cast(cython.schar, slot >> 24) * (slot & 0xFFFF == check[i])
            score[row, 0] = single * scale + bias[0]
            continue
        for i in range(count):
            held[i] = wide[found[i]]
        hits, sparse = 0, 0
        for i in range(count):
            slot = held[i]
            is_hit: cython.bint = slot & 0xFFFF == check[i]
            is_dense: cython.bint = (slot >> 16) & 0xFFFF == 0xFFFF
            held[sparse], rows[hits] = slot, slot >> 32
            sparse += is_hit & (not is_dense)
            hits += is_hit & is_dense & (slot >> 32 < dense_rows)
        for block in range(weights.shape[1] >> 4):
            for j in range(16):  # few enough to stay in vector registers
                lanes[j] = 0
            for i in range(hits):
                memcpy(line, cython.address(weights[rows[i], 16 * block]), 16)
                for j in range(16):
                    lanes[j] += line[j]
            for j in range(16):
                total[16 * block + j] = lanes[j]
        for i in range(sparse):
            for j in range(1, 4):
                entry = held[i] >> 16 * j
                total[entry & 255] += cython.cast(cython.schar, entry >> 8)
        for j in range(bias.shape[0]):
            score[row, j] = total[j] * scale + bias[j]
    return result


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
