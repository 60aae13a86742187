"""How a run gets the blocks of an input."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from srl.formats.inputs import read_blocks
from srl.syntax.batch import Block


class Source(Protocol):
    """Its `repr` must show every setting that changes what is read."""

    def __call__(self, path: str) -> Iterator[Block]: ...

    def files(self, path: str) -> Sequence[str | Path]:
        """Every file that is read for this input, itself included."""


@dataclass(frozen=True)
class Reader:
    """Trees, columns or text, from one file."""

    kind: str | None = None
    encoding: str = "utf-8"

    def __call__(self, path: str) -> Iterator[Block]:
        return read_blocks(path, self.kind, self.encoding)

    def files(self, path: str) -> Sequence[str | Path]:
        return [path]
