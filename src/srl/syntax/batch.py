"""Consecutive sentences of one input, with all that is known of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from srl.errors import SrlError
from srl.syntax.arrays import Flags, Ints, positions, ranges
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees


@dataclass(frozen=True, eq=False)
class Batch:
    """What readers make, labelers add to and writers write.

    A sentence with no words is in `faults` (damaged, or past a limit), or else stands for an empty
    document or was left unparsed by the user's parser, neither of which is an error.
    """

    trees: Trees
    source: str  # the input's name, for messages
    lines: Ints  # per sentence, its first line in the source, from 1
    first: int = 0  # how many sentences of the run come before this batch
    frames: Frames | None = None  # None when the input has no role columns
    faults: dict[int, str] = field(default_factory=dict)  # sentence: "file:line: cause"
    old_faults: dict[int, str] = field(default_factory=dict)  # those that the input tells of
    # Per sentence
    lacks_tree: Flags | None = None  # it has words, but they are flat, chunked or without real tags
    has_parser_root: Flags | None = None  # S1, as BLLIP writes it, or ROOT, as CoreNLP does
    lost_words: Ints | None = None  # how many a sentence with none should have had; 0 if unknown
    documents: Strings | None = None
    offsets: Ints | None = None  # of `texts` in documents that were read whole; -1 if unknown
    opens_document: Flags | None = None
    conllu: Strings | None = None  # a dependency file's comments, and ten columns of its rows
    numbers: Ints | None = None  # a column file's own numbering
    texts: Sequence[str | None] | None = None  # as typed
    # Per word
    entities: Strings | None = None  # IOB2: B-PERSON
    char_start: Ints | None = None  # within its sentence's text
    char_end: Ints | None = None
    governors: Ints | None = None  # a dependency file's HEAD: from 1, 0 at the root, -1 if unknown
    is_aside: Flags | None = None  # it keeps its place but is not read: a bullet, or a space

    @classmethod
    def of_words(cls, flat: Trees, source: str, lines: Ints, **more: Any) -> Batch:
        """Sentences that have no trees yet."""
        return cls(flat, source, lines, lacks_tree=flat.lengths > 0, **more)

    def __len__(self) -> int:
        return len(self.trees)

    def where(self, sentence: int) -> str:
        return f"{self.source}:{self.lines[sentence]}"

    def sound(self) -> Batch:
        """This batch, for a job that cannot pass over a damaged sentence: the first one raises."""
        if self.faults:
            raise SrlError(self.faults[min(self.faults)])
        return self

    @property
    def treeless(self) -> Ints:
        """The sentences that lack a tree."""
        return np.empty(0, np.intp) if self.lacks_tree is None else positions(self.lacks_tree)

    @property
    def unparsed(self) -> Flags:
        """Per sentence, whether it has no words, yet is neither damaged nor an empty document."""
        result = self.trees.lengths == 0
        result[[*self.faults, *self.old_faults]] = False
        return result if self.offsets is None else result & (self.offsets < 0)

    def require_trees(self, purpose: str) -> None:
        for sentence in self.treeless[:1].tolist():
            raise SrlError(f"{self.where(sentence)}: has no tree {purpose}; `srl parse` makes them")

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

        def renumbered(messages: dict[int, str]) -> dict[int, str]:
            return {new: messages[old] for new, old in enumerate(chosen) if old in messages}

        columns = {
            name: column.take(items)
            for names, items in ((_PER_SENTENCE, sentences), (_PER_WORD, words))
            for name in names
            if (column := getattr(self, name)) is not None
        }
        return replace(
            self,
            trees=trees,
            frames=frames,
            faults=renumbered(self.faults),
            old_faults=renumbered(self.old_faults),
            texts=None if self.texts is None else [self.texts[i] for i in chosen],
            **columns,
        )

    def compact(self) -> Batch:
        """Without the strings that only other sentences used."""

        def compacted(whole: Any) -> Any:
            values = {it.name: getattr(whole, it.name) for it in fields(whole)}
            return replace(
                whole,
                **{name: it.compact() for name, it in values.items() if isinstance(it, Strings)},
            )

        frames = None if self.frames is None else compacted(self.frames)
        return replace(compacted(self), trees=compacted(self.trees), frames=frames)

    def updated(self, *parts: tuple[Ints, Batch]) -> Batch:
        """With the trees and frames of some sentences replaced by those of other batches.

        Each part is some sentences' numbers, and a batch of just those, with the same words.
        """
        trees, frames, source = self.trees, self.frames or Frames.empty(), np.arange(len(self))
        for sentences, part in parts:
            if len(sentences) == len(self):
                return replace(
                    self, trees=part.trees, frames=part.frames, lacks_tree=part.lacks_tree
                )
            source[sentences] = len(trees) + np.arange(len(part))
            frames = Frames.concatenate(frames, part.frames or Frames.empty(), len(trees.words))
            trees = Trees.concatenate(trees, part.trees)
        merged = Batch(trees, self.source, np.zeros(len(trees), np.intp), frames=frames).take(
            source
        )
        if merged.frames and all(it.frames and it.frames.on_heads for _, it in parts):
            merged = replace(merged, frames=replace(merged.frames, on_heads=True))
        has_frames = any(batch.frames is not None for batch in (self, *(part for _, part in parts)))
        lacks_tree = None if self.lacks_tree is None else self.lacks_tree & (source < len(self))
        return replace(
            self,
            trees=merged.trees,
            frames=merged.frames if has_frames else None,
            lacks_tree=lacks_tree,
        )


_PER_SENTENCE = (
    "lines",
    "lacks_tree",
    "has_parser_root",
    "lost_words",
    "documents",
    "offsets",
    "opens_document",
    "conllu",
    "numbers",
)
_PER_WORD = ("entities", "char_start", "char_end", "governors", "is_aside")


class Block(Protocol):
    """Whole sentences cut from an input but not yet read: cheap to make and to send to a worker."""

    def __len__(self) -> int:
        """How many sentences `read` gives."""

    def read(self) -> Batch: ...
