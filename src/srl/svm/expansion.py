"""The degree-2 kernel made explicit.

For binary features, (x·y + 1)² = 1 + 3 Σᵢ xᵢyᵢ + 2 Σᵢ<ⱼ xᵢxⱼyᵢyⱼ: a dot product over a constant,
single features of value √3 and pairs of value √2. The row {predicate=sell, position=before} so
becomes four items: each of the two, their pair, and the constant.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from srl.svm import kernel
from srl.svm.feature_set import FeatureSet
from srl.syntax.arrays import Codes, Ints, offsets, ranges

NODE = np.dtype([("index", np.intc), ("value", np.float64)], align=True)  # both libraries' node
_CHUNK = 4096  # rows transposed at a time


@dataclass(frozen=True, eq=False)
class Matrix:
    """Sparse rows laid out as LIBLINEAR and LIBSVM read them; each ends with index -1."""

    nodes: NDArray[Any]
    first: Ints  # offsets by row
    width: int  # indices run from 1 to this

    @classmethod
    def of(cls, columns: NDArray[np.intc], values: NDArray[np.float64], width: int) -> Matrix:
        """From indices by column and row, 0 where absent, and each column's value."""
        sizes = np.ones(columns.shape[1], np.intp)
        for column in columns:
            sizes += column != 0
        first, values = offsets(sizes), np.append(values, 0)
        nodes = np.empty(first[-1], NODE)
        for at in range(0, len(sizes), _CHUNK):
            block = np.full((len(sizes[at : at + _CHUNK]), len(values)), -1, np.intc)
            block[:, :-1] = columns[:, at : at + _CHUNK].T
            present, part = block != 0, nodes[first[at] : first[at + len(block)]]
            part["index"] = block[present]
            part["value"] = np.broadcast_to(values, block.shape)[present]
        return cls(nodes, first, width)

    def addresses(self, rows: Ints) -> Ints:
        return self.nodes.ctypes.data + self.first[rows] * NODE.itemsize

    def sparse(self, rows: Ints) -> Any:
        """The rows as a SciPy matrix whose column 0 is index 1."""
        start, end = self.first[rows], self.first[rows + 1] - 1
        nodes = self.nodes[ranges(start, end)]
        parts = (nodes["value"], nodes["index"] - 1, offsets(end - start))
        return csr_matrix(parts, shape=(len(rows), self.width))


@dataclass(frozen=True, eq=False)
class Expansion:
    """A dataset's rows over its conjunctions. The last index is the constant."""

    matrix: Matrix
    pairs: Ints  # the features of each kind of conjunction
    first: Ints  # offsets of the conjunctions, by kind
    keys: Codes  # per conjunction, its key in the scoring kernel
    values: NDArray[np.float32]  # per index: √3, √2, or 1 for the constant
    counts: NDArray[np.intc]  # per conjunction, the rows that have it

    @classmethod
    def of(cls, codes: Codes, features: FeatureSet, min_count: int = 1) -> Expansion:
        """Of codes by feature and row, less conjunctions in fewer than `min_count` rows."""
        at = {name: i for i, name in enumerate(features.names)}
        pairs = [(i, i) for name, i in at.items() if name not in features.paired_only]
        pairs += [(at[left], at[right]) for left, right in features.pairs]
        columns = np.empty((len(pairs) + 1, codes.shape[1]), np.intc)
        keys, counts, width = [], [], 0
        for column, (left, right) in zip(columns, pairs, strict=False):
            key = kernel.conjunction_keys(left, codes[left], right, codes[right])
            key *= (codes[left] != 0) & (codes[right] != 0)
            numbers, firsts = kernel.number_distinct(key)
            count = np.bincount(numbers)
            kept = (count >= min_count) & (key[firsts] != 0)
            column[:] = ((width + np.cumsum(kept)) * kept)[numbers]
            keys.append(key[firsts[kept]])
            counts.append(count[kept].astype(np.intc))
            width += len(keys[-1])
        del codes
        columns[-1] = width + 1
        values = np.sqrt([3 if left == right else 2 for left, right in pairs] + [1])
        return cls(
            Matrix.of(columns, values, width + 1),
            np.array(pairs, np.intp),
            offsets(np.array(list(map(len, keys)))),
            np.concatenate(keys),
            np.repeat(values.astype(np.float32), [*map(len, keys), 1]),
            np.concatenate(counts),
        )
