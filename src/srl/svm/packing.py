"""From trained weights to the scoring kernel's table: dropping, quantising and placing them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from srl.svm import kernel
from srl.svm.expansion import Expansion
from srl.syntax.arrays import Ints, owners, ranges

_INLINE = 3  # weights that fit in a slot


def pack(
    weights: Any, expansion: Expansion, max_bytes: int | None
) -> tuple[dict[str, NDArray[Any]], float]:
    """The table's arrays and the value of one step, from weights by machine and conjunction.

    To fit in `max_bytes`, the weights that move the fewest scores the least are dropped.
    """
    weights = weights.T.tocsr()
    machines = weights.shape[1]
    lanes = machines + -machines % kernel.LANES
    step = float(np.abs(weights.data).max(initial=1e-9)) / 127
    weights.data = np.rint(weights.data / step)
    weights.eliminate_zeros()
    if max_bytes is not None:
        weights = _fit(weights, expansion.counts, lanes, max_bytes)
    sizes = np.diff(weights.indptr).astype(np.intp)
    used = np.flatnonzero(sizes)
    pilots, position, size = kernel.place(expansion.keys[used])
    slots = np.zeros((size, 2 if machines == 1 else 1 + _INLINE), np.uint16)
    slots[position, 0] = expansion.keys[used].astype(np.uint16)

    is_dense = sizes[used] > _INLINE
    few, many = weights[used[~is_dense]], weights[used[is_dense]]
    count = np.diff(few.indptr).astype(np.intp)
    entries = few.data.astype(np.int8).view(np.uint8).astype(np.uint16) << 8 | few.indices
    slots[np.repeat(position[~is_dense], count), 1 + ranges(0 * count, count)] = entries
    dense = np.zeros((many.shape[0], lanes), np.int8)
    if len(dense):
        dense[:, :machines] = many.astype(np.int8).toarray()
        row = np.arange(len(dense))
        marks = [np.full_like(row, kernel.DENSE), row & 0xFFFF, row >> 16]
        slots[position[is_dense], 1:] = np.transpose(marks)
    return {"pilots": pilots, "slots": slots, "dense": dense}, step


def _fit(weights: Any, counts: NDArray[np.intc], lanes: int, max_bytes: int) -> Any:
    """Give each conjunction nothing, a slot or a dense row, by what that is worth per byte."""
    conjunction = owners(weights.indptr)
    worth = weights.data.astype(np.float64) ** 2 * counts[conjunction] ** 0.75
    largest_first = np.lexsort((-np.abs(weights.data), conjunction))
    rank: Ints = np.empty_like(conjunction)
    rank[largest_first] = np.arange(len(rank)) - weights.indptr[conjunction]
    slot_bytes = (4 if weights.shape[1] == 1 else 8) * 33 / 32 + 0.5
    size = weights.shape[0]
    in_slot = np.bincount(conjunction, worth * (rank < _INLINE), size) / slot_bytes
    in_row = np.minimum(np.bincount(conjunction, worth * (rank >= _INLINE), size) / lanes, in_slot)
    offers = np.concatenate([in_slot, in_row])
    best_first = np.argsort(-offers, kind="stable")[: np.count_nonzero(offers)]
    spent = np.cumsum(np.where(best_first < size, slot_bytes, lanes))
    taken = np.zeros(2 * size, bool)
    taken[best_first[spent <= max_bytes]] = True
    kept = taken[conjunction + size * (rank >= _INLINE)]
    result = csr_matrix((weights.data * kept, weights.indices, weights.indptr), weights.shape)
    result.eliminate_zeros()
    return result
