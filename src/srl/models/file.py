"""The model file: named parts, each some settings and some arrays. It holds no code."""

import json
import os
import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64, xxh3_64_intdigest

from srl.errors import ModelError

MAGIC = b"SRLMODEL"
VERSION = 2  # it only adds settings, so version 1 is read in the same way
PLAIN = "plain"  # the system of a model trained on a libsvm file from elsewhere
_PREAMBLE = struct.Struct("<8sIIQ")  # magic, version, header bytes, checksum of all that follows
_ALIGN = 64  # a cache line


@dataclass(frozen=True, eq=False)
class Part:
    settings: dict[str, Any]
    arrays: dict[str, NDArray[Any]]

    def array(self, name: str, dtype: type, dimensions: int = 1) -> NDArray[Any]:
        found = self.arrays[name]
        if found.dtype != dtype or found.ndim != dimensions:
            raise ValueError(f"{name} has the wrong type")
        return found

    def holding(self, name: str, parts: list[Part]) -> Part:
        """This part with others inside it, which `inner` gives back."""
        arrays = {
            f"{name}/{number}/{key}": array
            for number, part in enumerate(parts)
            for key, array in part.arrays.items()
        }
        settings = {name: [part.settings for part in parts]} if parts else {}
        return Part(self.settings | settings, self.arrays | arrays)

    def inner(self, name: str) -> list[Part]:
        def arrays(prefix: str) -> dict[str, NDArray[Any]]:
            own = (key for key in self.arrays if key.startswith(prefix))
            return {key.removeprefix(prefix): self.arrays[key] for key in own}

        found = enumerate(self.settings.get(name, ()))
        return [Part(settings, arrays(f"{name}/{number}/")) for number, settings in found]


@dataclass(frozen=True, eq=False)
class Model:
    """The part named `system`, and the parts that support it."""

    system: str
    parts: dict[str, Part]
    name: str = "the model"
    checksum: int = 0
    _opened: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    def open[T](self, name: str, reader: Callable[[Part], T]) -> T:
        """A part in working form, made by `reader` the first time it is asked for."""
        if name not in self._opened:
            if name not in self.parts:
                raise ModelError(
                    f"{self.name}: a model for {self.system}, with no {name} part, "
                    "which this job needs"
                )
            try:
                self._opened[name] = reader(self.parts[name])
            except (LookupError, ValueError, TypeError, AttributeError) as error:
                raise ModelError(f"{self.name}: its {name} part is damaged ({error})") from error
        return self._opened[name]

    @classmethod
    def load(cls, path: str | Path) -> Model:
        with Path(path).open("rb", buffering=0) as file:
            preamble = file.read(_PREAMBLE.size)
            if not preamble.startswith(MAGIC):
                raise ModelError(f"{path}: not an srl model; `srl train-ova` makes one")
            _, version, size, checksum = _PREAMBLE.unpack(preamble.ljust(_PREAMBLE.size))
            data = _contents(file)
        damaged = ModelError(f"{path}: the model is damaged or cut short; copy or train it again")
        if version > VERSION and len(preamble) == _PREAMBLE.size:
            raise ModelError(
                f"{path}: model format {version} is newer than this srl reads ({VERSION}); "
                "upgrade srl"
            )
        if not 1 <= version <= VERSION or xxh3_64_intdigest(data[_PREAMBLE.size :]) != checksum:
            raise damaged
        body = data[_PREAMBLE.size + size :]
        try:
            header = json.loads(bytes(data[_PREAMBLE.size :][:size]))
            parts = {
                name: Part(
                    dict(part["settings"]),
                    {key: _view(body, *place) for key, place in part["arrays"].items()},
                )
                for name, part in header["parts"].items()
            }
            return cls(str(header["system"]), parts, str(path), checksum)
        except (LookupError, ValueError, TypeError, AttributeError, OverflowError) as error:
            raise damaged from error

    def write(self, file: BinaryIO) -> None:
        pieces: list[bytes] = []
        parts: dict[str, Any] = {}
        offset = 0
        for name, part in sorted(self.parts.items()):
            parts[name] = {"settings": part.settings, "arrays": {}}
            for key, array in sorted(part.arrays.items()):
                parts[name]["arrays"][key] = [array.dtype.name, array.shape, offset]
                pieces.append(array.tobytes() + bytes(-array.nbytes % _ALIGN))
                offset += len(pieces[-1])
        header = json.dumps({"system": self.system, "parts": parts}, sort_keys=True).encode()
        pieces.insert(0, header + b" " * (-(_PREAMBLE.size + len(header)) % _ALIGN))
        checksum = xxh3_64()
        for piece in pieces:
            checksum.update(piece)
        file.write(_PREAMBLE.pack(MAGIC, VERSION, len(pieces[0]), checksum.intdigest()))
        file.writelines(pieces)


def _contents(file: BinaryIO) -> memoryview:
    """A copy, since a mapped file that is overwritten during a run ends it with a bus error."""
    room = np.empty(os.fstat(file.fileno()).st_size + _ALIGN, np.uint8)
    data = room[-room.ctypes.data % _ALIGN :].data
    file.seek(0)
    return data[: file.readinto(data)].toreadonly()  # type: ignore[attr-defined]


_TYPES = {np.dtype(code).name: np.dtype(f"<{code}") for code in "bBhHiIqQfd"}


def _view(body: memoryview, dtype: str, shape: list[int], offset: int) -> NDArray[Any]:
    if offset < 0 or offset % _ALIGN:
        raise ValueError("a misplaced array")
    return np.ndarray(shape, _TYPES[dtype], body, offset)


def open_model(path: str | Path) -> Model:
    """As `Model.load`, but a file that has not changed since is not read again."""
    status = Path(path).stat()
    return _opened(str(path), (status.st_dev, status.st_ino, status.st_size, status.st_ctime_ns))


@lru_cache(maxsize=4)
def _opened(path: str, version: tuple[int, ...]) -> Model:
    return Model.load(path)
