"""Consecutive sentences of one input, with all that is known of them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from srl.errors import SrlError
from srl.syntax.arrays import Ints, ranges
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees


@dataclass(frozen=True, eq=False)
class Batch:
    """What readers make, labelers add to and writers write.

    A sentence with no words is either in `faults` (damaged, or past a limit) or was left
    unparsed by the user's parser, which is no error.
    """

    trees: Trees
    source: str  # the input's name, for messages
    lines: Ints  # per sentence, its first line in the source, from 1
    first: int = 0  # how many sentences of the run come before this batch
    parsed: bool = True  # False when the input has no trees, so that `trees` are flat
    frames: Frames | None = None  # None when the input has no role columns
    faults: dict[int, str] = field(default_factory=dict)  # sentence: "file:line: cause"
    documents: Strings | None = None  # per sentence, from a column file
    numbers: Ints | None = None  # per sentence, a column file's own numbering
    entities: Strings | None = None  # per word, IOB2: B-PERSON
    texts: list[str] | None = None  # per sentence, from text input
    char_start: Ints | None = None  # per word, within its sentence's text
    char_end: Ints | None = None

    def __len__(self) -> int:
        return len(self.trees)

    def where(self, sentence: int) -> str:
        return f"{self.source}:{self.lines[sentence]}"

    def sound(self) -> Batch:
        """This batch, for a job that cannot pass over a damaged sentence: the first one raises."""
        if self.faults:
            raise SrlError(self.faults[min(self.faults)])
        return self

    @cached_property
    def first_frame(self) -> Ints:
        """Offsets of the frames by sentence."""
        return np.searchsorted((self.frames or Frames.empty()).predicate, self.trees.first_word)

    def take(self, sentences: Ints) -> Batch:
        """The chosen sentences, in the order given."""
        trees, frames = self.trees.take(sentences), self.frames
        word_from = self.trees.first_word[sentences]
        words = ranges(word_from, self.trees.first_word[sentences + 1])
        if frames is not None:
            frame_from, frame_to = self.first_frame[sentences], self.first_frame[sentences + 1]
            shift = np.repeat(trees.first_word[:-1] - word_from, frame_to - frame_from)
            frames = frames.take(ranges(frame_from, frame_to), shift)
        chosen = sentences.tolist()
        return replace(
            self,
            trees=trees,
            frames=frames,
            lines=self.lines[sentences],
            faults={new: self.faults[old] for new, old in enumerate(chosen) if old in self.faults},
            documents=None if self.documents is None else self.documents.take(sentences),
            numbers=None if self.numbers is None else self.numbers[sentences],
            entities=None if self.entities is None else self.entities.take(words),
            texts=None if self.texts is None else [self.texts[i] for i in chosen],
            char_start=None if self.char_start is None else self.char_start[words],
            char_end=None if self.char_end is None else self.char_end[words],
        )


class Block(Protocol):
    """Whole sentences cut from an input but not yet read: cheap to make and to send to a worker."""

    def __len__(self) -> int:
        """How many sentences `read` gives."""

    def read(self) -> Batch: ...
