"""Telling whether files still hold the same bytes."""

from collections.abc import Iterable
from pathlib import Path

_SALT = "0.1.0"  # it never changes, so that receipts go on vouching for their outputs


class Checksum:
    """A hash of some settings, and the contents of files in turn."""

    def __init__(self, settings: str = "") -> None:
        from xxhash import xxh3_128

        self._digest = xxh3_128(ascii((_SALT, settings)).encode())

    def update(self, data: bytes) -> None:
        self._digest.update(data)

    def end(self) -> str:
        """End a file, and give the hash so far."""
        self._digest.update(self._digest.digest())
        return self._digest.hexdigest()


def checksum(paths: Iterable[str | Path], settings: str = "") -> str:
    """The `Checksum` of these files, and of all files under those that are folders."""
    digest, result = Checksum(settings), ""
    for path in map(Path, paths):
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            with file.open("rb", buffering=0) as stream:
                while chunk := stream.read(1 << 18):
                    digest.update(chunk)
            result = digest.end()
    return result or digest.end()
