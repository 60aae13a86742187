"""Records, the bytes of one sentence each, gathered into blocks as a stream arrives."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import accumulate
from typing import Protocol

import numpy as np

from srl.formats import limits
from srl.syntax.arrays import Ints
from srl.syntax.batch import Batch

BLOCK_RECORDS = 4096
ROOT_LABELS = frozenset({b"", b"TOP", b"ROOT", b"S1", b"VROOT"})
PADDING = b"\n" * 8  # lets a kernel look ahead, and load eight bytes at once, near the end


class Fault(IntEnum):
    NONE = 0
    CUT_OFF = 1
    STRAY_BRACKET = 2
    EMPTY_BRACKET = 3
    NO_TAG_LEVEL = 4
    DUMMY_TAGS = 5
    NOT_UTF8 = 6
    TOO_MANY_WORDS = 7
    TOO_DEEP = 8
    TOKEN_TOO_LONG = 9
    RECORD_TOO_LONG = 10
    RAGGED_ROWS = 11
    BAD_PARSE_BITS = 12
    BAD_ROLES = 13
    ROLE_COLUMN_COUNT = 14
    BAD_NUMBERING = 15
    TOO_MANY_NODES = 16
    ROWS_TOO_LONG = 17
    PLAIN_WORDS = 18  # no fault, but a line that a parser gave up on


_RETAG = "label the plain words with --input text"
CAUSES: dict[int, str] = {
    Fault.CUT_OFF: "the tree is cut off or has a stray '(': its brackets do not close",
    Fault.STRAY_BRACKET: "the tree has a stray ')', or its beginning is lost",
    Fault.EMPTY_BRACKET: "a bracket in the tree lacks its label or its word",
    Fault.NO_TAG_LEVEL: f"a word has no tag of its own, as in (NP The cook); {_RETAG}",
    Fault.DUMMY_TAGS: f"the part-of-speech tags are missing, dummies or not Penn tags; {_RETAG}",
    Fault.NOT_UTF8: "the bytes are not valid UTF-8; name the file's encoding with --encoding",
    Fault.TOO_MANY_WORDS: limits.TOO_MANY_WORDS,
    Fault.TOO_DEEP: limits.TOO_DEEP,
    Fault.TOKEN_TOO_LONG: limits.TOKEN_TOO_LONG,
    Fault.RECORD_TOO_LONG: limits.RECORD_TOO_LONG,
    Fault.TOO_MANY_NODES: limits.TOO_MANY_NODES,
    Fault.ROWS_TOO_LONG: limits.ROWS_TOO_LONG,
    Fault.RAGGED_ROWS: "a row has too few or too many columns for its sentence",
    Fault.BAD_PARSE_BITS: "the parse column does not spell one tree; is the sentence cut off?",
    Fault.BAD_ROLES: "a role or entity column has a malformed cell or unbalanced brackets",
    Fault.ROLE_COLUMN_COUNT: "the sentence does not have one role column for each predicate",
    Fault.BAD_NUMBERING: "the tokens are not numbered in order; is a row or a blank line missing?",
}


@dataclass(frozen=True, eq=False)
class Records:
    """A `Block`: record `i` is `data[start[i]:end[i]]`, and `parse` knows its layout."""

    parse: Callable[[Records], Batch]
    source: str
    data: bytes  # ends with PADDING
    start: Ints
    end: Ints
    lines: Ints
    faults: Ints  # per record, what the splitter found

    @classmethod
    def join(cls, blocks: list[Records], parse: Callable[[Records], Batch], source: str) -> Records:
        shifts = accumulate((len(block.data) for block in blocks), initial=0)
        tables = [
            np.stack([block.start + shift, block.end + shift, block.lines, block.faults])
            for block, shift in zip(blocks, shifts, strict=False)
        ]
        data = b"".join(block.data for block in blocks) or PADDING
        return cls(parse, source, data, *np.hstack([np.empty((4, 0), np.intp), *tables]))

    def __len__(self) -> int:
        return len(self.start)

    def read(self) -> Batch:
        return self.parse(self)

    @cached_property
    def beyond_ascii(self) -> list[int]:
        """The records that have any byte above 127."""
        if self.data.isascii():
            return []
        high = np.flatnonzero(np.frombuffer(self.data, np.uint8) > 127)
        return np.flatnonzero(high.searchsorted(self.start) < high.searchsorted(self.end)).tolist()

    def checked(self) -> tuple[Ints, Ints]:
        """Per record, its fault now that the encoding is checked too, and the fault's line."""
        faults, lines = self.faults.copy(), self.lines.copy()
        for record in self.beyond_ascii:
            try:
                self.data[self.start[record] : self.end[record]].decode()
            except UnicodeDecodeError as error:
                faults[record] = Fault.NOT_UTF8
                lines[record] += error.object.count(b"\n", 0, error.start)
        return faults, lines

    def messages(self, faults: Ints, lines: Ints) -> dict[int, str]:
        return {
            record: f"{self.source}:{lines[record]}: {CAUSES[faults[record]]}"
            for record in np.flatnonzero(faults).tolist()
        }


class Splitter(Protocol):
    def split(self, data: bytes, size: int, idle: bool, final: bool) -> tuple[Ints, int, bool]:
        """Find the whole records at the front of `data`, until they pass `size` bytes.

        Gives a row (start, end, line, fault) for each, the number of bytes that are done with,
        and whether the block is full. The next call's data begins after those bytes.
        """


def cut_blocks(
    chunks: Iterable[bytes],
    source: str,
    splitter: Splitter,
    parse: Callable[[Records], Batch],
    size: int,
) -> Iterator[Records]:
    """Blocks of about `size` bytes, and a shorter one whenever an empty chunk says "idle"."""
    pending, held, wanted = list[bytes](), 0, size + size // 8
    stream = iter(chunks)
    while True:
        chunk = next(stream, None)
        if chunk:
            pending.append(chunk)
            held += len(chunk)
            if held < wanted:
                continue
        data = b"".join(pending)
        pending.clear()
        while data:
            # Only the front is shown, so that blocks do not depend on how the reads fell.
            whole = len(data) < wanted
            found, used, full = splitter.split(
                data[:wanted], size, whole and chunk == b"", whole and chunk is None
            )
            start, end, lines, faults = np.ascontiguousarray(found.T)
            block = b"".join((memoryview(data)[: end.max(initial=0)], PADDING))
            data = data[used:]
            if len(found):
                yield Records(parse, source, block, start, end, lines, faults)
            del block  # it may be large
            if used:
                wanted = size + size // 8
            elif not whole:
                wanted += wanted // 2 + 1
            if (whole and not full) or (chunk and len(data) < wanted):
                break
        if chunk is None:
            return
        pending, held = [data], len(data)
