"""What a writer is told beside its batch."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Style:
    framesets: Path | None = None  # frame files, which say what rolesets and roles mean
    colour: bool = False
    after: str | None = None  # for `convert`: the document of the last sentence already written
