"""What a writer is told beside its batch."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Style:
    framesets: Path | None = None  # frame files, which say what rolesets and roles mean
    colour: bool = False
    after: str | None = None  # for `convert`: the document of the last sentence already written
    # Takes the beginning of an output that is too large to be held whole; see `render`.
    spill: Callable[[bytes], object] | None = field(default=None, repr=False)
