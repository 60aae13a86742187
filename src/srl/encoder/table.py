"""The pieces' vectors at four bits a number, since they are most of a pretrained encoder's size."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from srl.models.file import Part
from srl.syntax.arrays import Floats, Ints

# The sixteen values that stand for a standard normal one with the least error (Max 1960).
_POSITIVE = np.array([0.128, 0.388, 0.657, 0.942, 1.256, 1.618, 2.069, 2.733], np.float32)
_LEVELS = np.concatenate([-_POSITIVE[::-1], _POSITIVE])
_PAIRS = _LEVELS[np.stack(np.divmod(np.arange(256), 16), 1)].view(np.uint64)[:, 0]  # by byte


@dataclass(frozen=True, eq=False)
class PieceTable:
    codes: NDArray[np.uint8]  # per piece, two levels a byte
    scales: Floats  # per piece
    columns: Floats  # each dimension's mean, and its spread

    @classmethod
    def of(cls, vectors: Floats) -> PieceTable:
        columns = np.stack([vectors.mean(0), vectors.std(0) + 1e-8])
        standard = (vectors - columns[0]) / columns[1]
        scales = np.sqrt((standard**2).mean(1)) + 1e-8
        levels = np.searchsorted((_LEVELS[1:] + _LEVELS[:-1]) / 2, standard / scales[:, None])
        return cls((levels[:, ::2] * 16 + levels[:, 1::2]).astype(np.uint8), scales, columns)

    def __getitem__(self, ids: Ints) -> Floats:
        vectors = _PAIRS.take(self.codes[ids]).view(np.float32)
        vectors *= self.scales[ids][..., None]
        vectors *= self.columns[1]
        vectors += self.columns[0]
        return vectors

    @classmethod
    def from_part(cls, part: Part) -> PieceTable:
        codes, scales = part.array("codes", np.uint8, 2), part.array("scales", np.float32)
        columns = part.array("columns", np.float32, 2)
        if len(scales) != len(codes) or columns.shape != (2, 2 * codes.shape[1]):
            raise ValueError("its sizes disagree")
        return cls(codes, scales, columns)
