"""The bytes of a collection that have arrived and are not yet done with."""

import codecs
import re
from collections.abc import Callable, Iterator

from srl.errors import SrlError
from srl.formats import limits

SMALL = 1 << 16  # bytes; longer text is decoded piece by piece, so that it is never held twice


class Backlog:
    def __init__(self, chunks: Iterator[bytes], source: str) -> None:
        self.data, self.source = bytearray(), source
        self.at, self.line = 0, 1  # where the next record begins
        self.ended = False
        self._chunks, self.is_idle = chunks, False

    @property
    def is_done(self) -> bool:
        return self.ended and self.at >= len(self.data)

    def pass_to(self, end: int) -> None:
        self.line += self.data.count(b"\n", self.at, end) or self.data.count(b"\r", self.at, end)
        self.at = end

    def read_more(self) -> bool:
        """False if the input is idle. Each read adds a quarter, so searches repeat seldom."""
        if self.is_idle:  # and the records that came before have not yet been sent on
            self.is_idle = False
            return False
        del self.data[: self.at]
        self.at, enough = 0, len(self.data) * 1.25
        if len(self.data) > limits.MAX_DOCUMENT_BYTES:
            raise SrlError(f"{self.source}:{self.line}: {limits.DOCUMENT_TOO_LONG}")
        for chunk in self._chunks:
            self.data += chunk
            if not chunk or len(self.data) > enough:
                self.is_idle = not chunk
                return True
        self.ended = True
        return True

    def text(
        self, start: int, end: int, piece: re.Pattern[bytes], unescape: Callable[[str], str]
    ) -> Iterator[str]:
        """A stretch as text, in pieces that match `piece` and so cut no escape in two."""
        if end - start <= SMALL:
            yield unescape(self.data[start:end].decode(errors="surrogateescape"))
            return
        decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        while start < end:
            found = piece.match(self.data, start, end)
            stop = found.end() if found else end
            yield unescape(decoder.decode(self.data[start:stop], stop == end))
            start = stop
