"""A table from words to their classes, at one or more grains."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from srl.features.lexicon import find
from srl.features.values import string_codes
from srl.models.file import Part
from srl.syntax.arrays import Codes, Ints


@dataclass(frozen=True, eq=False)
class WordClasses:
    words: Codes  # sorted
    classes: NDArray[np.int16]  # by grain and word, with a last column of -1 for unknown words

    @classmethod
    def of(cls, words: Sequence[str], grains: Sequence[Ints]) -> WordClasses:
        """From distinct words and, for each grain, every word's class."""
        codes = string_codes(words)
        order = np.argsort(codes)
        return cls(codes[order], np.array([[*grain[order], -1] for grain in grains], np.int16))

    def __call__(self, codes: Codes) -> NDArray[np.int16]:
        """By grain and word, the class, or -1."""
        return self.classes[:, find(self.words, codes)]

    @classmethod
    def from_part(cls, part: Part) -> WordClasses:
        self = cls(part.array("words", np.uint64), part.array("classes", np.int16, 2))
        if self.classes.shape[1] != len(self.words) + 1 or not len(self.classes):
            raise ValueError("its sizes disagree")
        return self

    def to_part(self) -> Part:
        return Part({}, {"words": self.words, "classes": self.classes})
