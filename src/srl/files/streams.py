"""Any input as chunks of UTF-8, decompressed and decoded as they arrive."""

import codecs
import io
import os
import select
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, cast

from srl.errors import SrlError

Input = str | os.PathLike[str] | BinaryIO

_CHUNK_BYTES = 1 << 18
_IDLE_SECONDS = 0.005  # long enough for a busy writer to refill a pipe
# xopen would take the skippable frame with which pzstd begins a file for plain text.
_COMPRESSIONS = {
    b"\x1f\x8b": "gz",
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "zst",
    **{b"%c*M\x18" % n: "zst" for n in range(0x50, 0x60)},
    **{b"BZh%d1AY" % n: "bz2" for n in range(10)},
    **{b"BZh%d\x17rE" % n: "bz2" for n in range(10)},  # an empty file
}
_SIGNATURES = tuple(_COMPRESSIONS)
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def source_name(source: Input) -> str:
    if isinstance(source, str | os.PathLike):
        return "<stdin>" if source == "-" else os.fspath(source)
    name = getattr(source, "name", None)
    return name if isinstance(name, str) else "<stream>"


def read_chunks(source: Input, encoding: str = "utf-8") -> Iterator[bytes]:
    """As `raw_chunks`, with plain newlines."""
    return with_newlines(raw_chunks(source, encoding))


def raw_chunks(source: Input, encoding: str = "utf-8") -> Iterator[bytes]:
    """The input as UTF-8. An empty chunk says that it is idle.

    `source` is a path, `-` or an open binary stream. Bytes that are not valid in the encoding
    come out as invalid UTF-8, for the reader of their record to report.
    """
    name = source_name(source)
    with ExitStack() as stack:
        if not isinstance(source, str | os.PathLike):
            stream = source
        elif source != "-":
            stream = stack.enter_context(Path(source).open("rb", buffering=0))
        elif sys.stdin is None:
            raise SrlError("standard input is closed; name an input file")
        else:
            stream = _standard_input()
        head, chunks = _peek(_arrivals(stream), _SIGNATURES)
        if head.startswith(_SIGNATURES):
            chunks = _decompressed(head, chunks, name)
        else:
            chunks = chain([head], chunks)
        if codecs.lookup(encoding).name not in ("utf-8", "utf-8-sig"):
            chunks = _transcoded(chunks, encoding, name)
        head, chunks = _peek(chunks, (codecs.BOM_UTF8, *_WIDE_MARKS))
        if head.startswith(_WIDE_MARKS) or b"\0" in head[:2]:
            raise SrlError(
                f"{name}:1: the bytes are not UTF-8 text; if UTF-16, use --encoding utf-16"
            )
        if head := head.removeprefix(codecs.BOM_UTF8):
            chunks = chain([head], chunks)
        yield from chunks


def read_lines(source: Input, encoding: str = "utf-8") -> list[str]:
    """All the lines of a small input, without their ends."""
    data = b"".join(read_chunks(source, encoding))
    try:
        return [line.removesuffix("\n") for line in io.StringIO(data.decode())]
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SrlError(
            f"{source_name(source)}:{line}: the bytes are not valid UTF-8; "
            "name the file's encoding with --encoding"
        ) from None


def _standard_input() -> BinaryIO:
    """Unbuffered, since a thread that waits in a buffer's lock aborts Python's exit."""
    return getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)


def _arrivals(stream: BinaryIO) -> Iterator[bytes]:
    read = getattr(stream, "read1", stream.read)
    try:
        may_wait = not stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except OSError, AttributeError:  # a stream in memory
        may_wait = False
    while (chunk := read(_CHUNK_BYTES)) != b"":
        if chunk:
            yield chunk
        if may_wait and not select.select([stream], [], [], _IDLE_SECONDS)[0]:
            yield b""
            select.select([stream], [], [])


def _peek(chunks: Iterator[bytes], marks: tuple[bytes, ...]) -> tuple[bytes, Iterator[bytes]]:
    """Enough of the front to tell if it begins with one of `marks`, and the rest."""
    head = b""
    for chunk in chunks:
        head += chunk
        if not any(mark.startswith(head) and mark != head for mark in marks):
            break
    return head, chunks


class _Rejoined(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._rest, self._chunks = memoryview(b""), filter(None, chunks)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def as_stream(chunks: Iterator[bytes]) -> BinaryIO:
    """Chunks as a stream again, for a library to pull from."""
    return cast(BinaryIO, io.BufferedReader(_Rejoined(chunks)))


def _decompressed(head: bytes, chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    from xopen import xopen

    kind: Any = next(kind for mark, kind in _COMPRESSIONS.items() if head.startswith(mark))
    try:
        with xopen(as_stream(chain([head], chunks)), "rb", threads=0, format=kind) as file:
            while chunk := cast(io.BufferedIOBase, file).read1(_CHUNK_BYTES):
                yield chunk
    except Exception as error:  # each compression library has error classes of its own
        yield b""  # what came whole is still answered
        raise SrlError(f"{name}: the compressed data is damaged or cut off ({error})") from None


def with_newlines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """CR, CR LF and the CR CR LF of a file converted twice all become LF."""
    held = b""
    for chunk in chunks:
        if chunk and (held or b"\r" in chunk):
            data = held + chunk
            held = data[-2:] if data.endswith(b"\r\r") else b"\r" * data.endswith(b"\r")
            data = data.removesuffix(held).replace(b"\r\r\n", b"\r\n").replace(b"\r\n", b"\n")
            if data:
                yield data.replace(b"\r", b"\n")
        else:
            yield chunk
    if held:
        yield b"\n" * len(held)


def _transcoded(chunks: Iterator[bytes], encoding: str, name: str) -> Iterator[bytes]:
    decoder, line = codecs.getincrementaldecoder(encoding)("surrogateescape"), 1
    try:
        for chunk in chunks:
            text = decoder.decode(chunk)
            line += text.count("\n")
            if text or not chunk:
                yield text.encode(errors="surrogatepass")
        if text := decoder.decode(b"", final=True):
            yield text.encode(errors="surrogatepass")
    except UnicodeError:
        raise SrlError(
            f"{name}:{line}: the bytes from here on are not valid {encoding}; check --encoding"
        ) from None
