"""Outputs that appear whole or not at all."""

import errno
import fcntl
import io
import os
import re
import stat
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from srl.errors import SrlError

AnyPath = str | os.PathLike[str]
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_STREAMS = {"-": "/dev/fd/1", "/dev/stdout": "/dev/fd/1", "/dev/stderr": "/dev/fd/2"}


@contextmanager
def atomic_output(
    path: AnyPath, compress: bool = True, sync: bool = True, into_streams: bool = True
) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends without an exception.

    `-` is standard output. With `into_streams`, devices, pipes and open descriptors are written
    directly. A symbolic link is followed, and a replaced file keeps its mode.

    With `compress`, the suffix picks a
    compression. With `sync`, the data is on disk before it gets its name, so that it survives a
    power cut. A second writer of the same path waits for the first.
    """
    name = os.fspath(path)
    with ExitStack() as stack:
        with _naming(name):
            descriptor = _open_stream(name) if into_streams else None
            if descriptor is None:
                descriptor = stack.enter_context(_replacing(name, sync))
            else:
                stack.callback(os.close, descriptor)
        raw = _NamedFile(descriptor, "wb", closefd=False)
        raw.name = name
        file: Any = stack.enter_context(io.BufferedWriter(raw, 1 << 16))
        # After a failure, drop what is buffered: flushing it to a stalled pipe would hang.
        stack.push(lambda failure, *_: raw.close() if failure else None)
        if compress and name.endswith(COMPRESSED):
            from xopen import xopen

            kind: Any = name.rpartition(".")[2]
            file = stack.enter_context(xopen(file, "wb", format=kind, threads=0))
        yield file


def refuse_overwrite(outputs: Iterable[AnyPath], inputs: Iterable[AnyPath | None]) -> None:
    """Raise if an output is one of the inputs under any name, link or shell redirection."""
    sources = {_identity(path, 0): path for path in inputs if path is not None}
    for output in outputs:
        if (identity := _identity(output, 1)) and identity in sources:
            source = "on standard input" if sources[identity] == "-" else sources[identity]
            raise SrlError(
                f"{_shown(output)}: would overwrite the input {source}; choose another output"
            )


def _identity(path: AnyPath, standard: int) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.fstat(standard) if path == "-" else Path(path).stat()
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def _shown(name: AnyPath) -> str:
    return "standard output" if name == "-" else os.fspath(name)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    """Blame a failure on the file that the user named."""
    try:
        yield
    except OSError as error:
        error.filename = _shown(name)
        raise


class _NamedFile(io.FileIO):
    def write(self, data: Any, /) -> int:
        with _naming(self.name):
            return super().write(data)


def _open_stream(name: str) -> int | None:
    """A descriptor if `name` is something to write into, and None if it is a file to replace."""
    if inherited := re.fullmatch(r"/(?:dev|proc/self)/fd/(\d{1,9})", _STREAMS.get(name, name)):
        return os.dup(int(inherited[1]))  # keeps the shell's offset and its >>
    if name.endswith("/") or (Path(name).exists() and not Path(name).is_file()):
        return os.open(name, os.O_WRONLY)
    return None


@contextmanager
def _replacing(name: str, sync: bool) -> Iterator[int]:
    target = Path(os.path.realpath(name))
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    # One hidden name per target, so that the next writer clears what a killed one left.
    checksum = zlib.crc32(os.fsencode(target.name))
    partial = target.with_name(f".{target.name[:40]}.{checksum:08x}.part")
    descriptor = _claim(partial)
    try:
        with suppress(OSError):  # no file yet, or a file system without modes
            os.fchmod(descriptor, target.stat().st_mode & 0o777)
        yield descriptor
        with _naming(name):
            if sync:
                os.fsync(descriptor)
            partial.replace(target)
    finally:
        if _is_at(descriptor, partial):
            partial.unlink()
        fcntl.flock(descriptor, fcntl.LOCK_UN)  # closing is not enough if a worker was forked since
        os.close(descriptor)


def _claim(partial: Path) -> int:
    """Create and lock `partial`, after waiting for a live owner or clearing a dead one's file."""
    while True:
        try:
            descriptor, ours = os.open(partial, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o666), True
        except FileExistsError:
            try:
                descriptor, ours = os.open(partial, os.O_RDWR | os.O_NOFOLLOW), False
            except FileNotFoundError:
                continue
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        if _is_at(descriptor, partial):
            if ours:
                return descriptor
            partial.unlink()
        os.close(descriptor)


def _is_at(descriptor: int, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), path.lstat())
    except FileNotFoundError:
        return False
