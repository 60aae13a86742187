"""The unit of work: blocks read, put through a model and written as bytes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from srl.batch.together import can_join, together
from srl.errors import SrlError
from srl.formats.outputs import Format
from srl.syntax.arrays import offsets
from srl.syntax.batch import Batch, Block

_LARGE = 16 << 20  # bytes


class Task(Protocol):
    """A model's name and options, as a frozen dataclass whose `repr` shows them all."""

    def __hash__(self) -> int: ...

    def files(self) -> Sequence[str | Path]:
        """The model files or folders whose contents decide the output."""

    def load(self) -> Callable[[Batch], Batch]: ...


class BlockOutput(NamedTuple):
    data: bytes | Batch  # a batch whose output is too large to be made in one piece
    sentences: int
    faults: list[str]
    unparsed: int


# Each input gives its answers and then None. Among them, an error means that the input failed.
Reply = BlockOutput | SrlError | None
Request = tuple[Block, int] | SrlError | None  # a block and the number of its first sentence


@dataclass(frozen=True)
class Job:
    """What is done to every block of a run. It is small, and travels with each block."""

    task: Task
    format: Format
    checksum: str = ""  # of `files`, where a worker might otherwise hold a stale or other model

    def files(self) -> list[str | Path]:
        return [*self.task.files(), *filter(None, [self.format.style.framesets])]

    def load(self) -> Callable[[Batch], Batch]:
        return _load(self.task, self.checksum)

    def answer(self, requests: Sequence[Request]) -> list[Reply]:
        """For each block, its output or the error that stops its input. The rest are passed on."""
        batches = {n: _read(*it) for n, it in enumerate(requests) if isinstance(it, tuple)}
        joined = {n: it for n, it in batches.items() if isinstance(it, Batch) and can_join(it)}
        done: dict[int, Batch] = {}
        if len(joined) > 1:
            with suppress(SrlError):  # each is then tried alone, to see whose fault it is
                done = dict(zip(joined, together(self.load(), list(joined.values())), strict=True))
        return [
            self._output(batches[n], done.get(n)) if isinstance(it, tuple) else it
            for n, it in enumerate(requests)
        ]

    def _output(self, given: Batch | SrlError, done: Batch | None) -> BlockOutput | SrlError:
        if isinstance(given, SrlError):
            return given
        try:
            batch = self.load()(given) if done is None else done
            data = batch if _repeated_bytes(batch) > _LARGE else self.format.write(batch)
        except SrlError as error:
            return error
        faults = [batch.faults[sentence] for sentence in sorted(batch.faults)]
        return BlockOutput(data, len(batch), faults, int(batch.unparsed.sum()))


def _read(block: Block, first: int) -> Batch | SrlError:
    try:
        return replace(block.read(), first=first)
    except SrlError as error:
        return error


def _repeated_bytes(batch: Batch) -> int:
    """About how much is written when each sentence is repeated for each of its frames."""
    if not batch.frames:
        return 0
    trees = batch.trees
    lengths = np.fromiter(map(len, trees.words.table), np.intp)[trees.words.ids] + 1
    sizes = np.diff(offsets(lengths)[trees.first_word])
    if batch.texts:
        sizes += [len(text or "") for text in batch.texts]
    return int(sizes @ np.diff(batch.first_frame))


@lru_cache(maxsize=2)
def _load(task: Task, checksum: str) -> Callable[[Batch], Batch]:
    return task.load()
