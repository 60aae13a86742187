"""A folder with one output per input, and beside each a hidden receipt of how it was made."""

import json
import os
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from srl.files.atomic import atomic_output, refuse_overwrite
from srl.files.checksums import checksum

_INPUT_SUFFIX = re.compile(
    r"(?<=.)(\.(mrg|trees?|ptb|parse|txt|(gold_)?conll|svm))?(\.(gz|bz2|xz|zst))?\Z"
)


@dataclass(frozen=True)
class Receipt:
    """It is believed only while `output` matches, so the two files need not change together."""

    input: str  # the input that owns this output's name, as a path from the folder
    recipe: str = ""  # a checksum of the input, model and options; empty until finished
    output: str = ""  # a checksum of the output
    faults: int = 0
    first_fault: str = ""
    unparsed: int = 0


@dataclass(frozen=True)
class Destination:
    """An output's place in the folder, for the input that `owner` names."""

    output: Path
    owner: str

    def finished(self, recipe: str) -> Receipt | None:
        """The receipt, if the output was made by this recipe and has not changed since."""
        receipt = self._receipt()
        if recipe and receipt and receipt.recipe == recipe and self.output.is_file():
            return receipt if checksum([self.output]) == receipt.output else None
        return None

    def sign(self, receipt: Receipt) -> None:
        with atomic_output(self._receipt_path, sync=False) as file:
            file.write(_spell(receipt))

    def is_ours(self) -> bool:
        receipt = self._receipt()
        return receipt is not None and receipt.input == self.owner

    def claim(self) -> bool:
        """Take the name unless another input has it, from an earlier or an overlapping run."""
        if self._receipt() is None:
            with atomic_output(self._receipt_path, sync=False) as file:  # holds the name's lock
                file.write(_spell(self._receipt() or Receipt(self.owner)))
        return self.is_ours()

    @property
    def _receipt_path(self) -> Path:
        return self.output.with_name(f".{self.output.name}.receipt")

    def _receipt(self) -> Receipt | None:
        with suppress(FileNotFoundError, ValueError, TypeError):
            return Receipt(**json.loads(self._receipt_path.read_bytes()))
        return None


def assign(
    folder: Path, inputs: Sequence[str], suffix: str, protected: Sequence[str | Path]
) -> dict[str, Destination]:
    """A destination for each distinct input: `news/a.mrg.gz` gets `a.conll`.

    Where inputs share a name, in this run or across runs, the folder's name and a hash of the path
    are added: `a.news-1c291ca3.conll`. No `protected` file is ever a destination.
    """
    places: dict[Path, str] = {}
    for path in inputs:
        places.setdefault(Path(os.path.realpath(Path(path).parent), Path(path).name), path)
    stems = {place: _clip(_INPUT_SUFFIX.sub("", place.name, count=1), 160) for place in places}
    uses, home = Counter(stems.values()), os.path.realpath(folder)
    choices: dict[str, list[Destination]] = {}
    for place, path in places.items():
        stem, owner = stems[place], os.path.relpath(place, home)
        mark = f"{_clip(place.parent.name, 40)}-{zlib.crc32(os.fsencode(place)):08x}"
        plain = Destination(folder / f"{stem}{suffix}", owner)
        marked = Destination(folder / f"{stem}.{mark}{suffix}", owner)
        may_be_plain = plain.is_ours() or (uses[stem] == 1 and not marked.is_ours())
        choices[path] = [plain, marked] if may_be_plain else [marked]
    refuse_overwrite(
        [destination.output for destinations in choices.values() for destination in destinations],
        protected,
    )
    folder.mkdir(parents=True, exist_ok=True)
    return {
        path: next(filter(Destination.claim, destinations), destinations[-1])
        for path, destinations in choices.items()
    }


def _clip(name: str, size: int) -> str:
    """At most `size` bytes of a name, which leaves room for what is added to it."""
    while len(os.fsencode(name)) > size:
        name = name[:-1]
    return name


def _spell(receipt: Receipt) -> bytes:
    return json.dumps(asdict(receipt)).encode() + b"\n"
