"""What a writer is told beside its batch."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Style:
    framesets: Path | None = None  # frame files, in place of the bundled meanings
    meanings: bool = False  # say so in jsonl too
    colour: bool = False
    after: str | None = None  # for `convert`: the document of the last sentence already written
    # Takes the beginning of an output that is too large to be held whole; see `render`.
    spill: Callable[[bytes], object] | None = field(default=None, repr=False)

    def joined(self, lines: Iterable[str]) -> bytes:
        """What `render` gives, for a writer that works line by line."""
        held = bytearray()
        for line in lines:
            held += line.encode()
            if self.spill and len(held) > 4 << 20:
                self.spill(bytes(held))
                held.clear()
        return bytes(held)
