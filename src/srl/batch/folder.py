"""A folder with one output per input, and beside each a hidden receipt of how it was made."""

import json
import os
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from srl.errors import SrlError
from srl.files.atomic import atomic_output, refuse_overwrite
from srl.files.checksums import checksum

_INPUT_SUFFIX = re.compile(
    r"(?<=.)(\.(mrg|trees?|ptb|parse|txt|(gold_)?conllu?|svm|csv|tsv))?(\.(gz|bz2|xz|zst))?\Z"
)


class NotOurs(SrlError):
    """A file in the folder that no receipt vouches for."""


@dataclass(frozen=True)
class Receipt:
    """It is written just before its output takes its place, and vouches for both old and new.

    So wherever a kill falls, the file that is there is known to be ours.
    """

    input: str  # the input that owns this output's name, as a path from the folder
    recipe: str = ""  # a checksum of the input, model and options; empty until finished
    output: str = ""  # a checksum of the output
    faults: int = 0
    first_fault: str = ""
    unparsed: int = 0
    replaced: str = ""  # a checksum of the output before that one


@dataclass(frozen=True)
class Destination:
    """An output's place in the folder, for the input that `owner` names."""

    output: Path
    owner: str

    def finished(self, recipe: str) -> Receipt | None:
        """The receipt, if the output was made by this recipe and has not changed since."""
        receipt = self.receipt()
        if recipe and receipt and receipt.recipe == recipe and self.output.is_file():
            return receipt if checksum([self.output]) == receipt.output else None
        return None

    def check_unedited(self) -> None:
        """Raise if the output has changed since we wrote it."""
        receipt = self.receipt()
        if (
            receipt
            and receipt.output
            and self._found() not in ("", receipt.output, receipt.replaced)
        ):
            raise self._refusal("was changed after srl wrote it")

    def sign(self, receipt: Receipt, force: bool) -> None:
        """Vouch for the output that is about to come, or raise if it would replace another's."""
        old, found = self.receipt() or Receipt(self.owner), self._found()
        if not force and found not in ("", receipt.output, old.output, old.replaced):
            if not old.output:
                self._receipt_path.unlink(missing_ok=True)
            raise self._refusal("is not as srl wrote it, or has no receipt")
        with atomic_output(self._receipt_path, sync=False) as file:
            file.write(_spell(replace(receipt, replaced=found * (found != receipt.output))))

    def _found(self) -> str:
        """The checksum of what now has the output's name, or "" if nothing has."""
        return (
            checksum([self.output]) if self.output.is_file() else "?" * os.path.lexists(self.output)
        )

    def _refusal(self, cause: str) -> NotOurs:
        return NotOurs(
            f"{self.output}: {cause}, so it is kept; move it, or replace it with --force"
        )

    def is_ours(self) -> bool:
        receipt = self.receipt()
        return receipt is not None and receipt.input == self.owner

    def claim(self) -> bool:
        """Take the name unless another input has it, from an earlier or an overlapping run."""
        if self.receipt() is None:
            with atomic_output(self._receipt_path, sync=False) as file:  # holds the name's lock
                file.write(_spell(self.receipt() or Receipt(self.owner)))
        return self.is_ours()

    @property
    def _receipt_path(self) -> Path:
        return self.output.with_name(f".{self.output.name}.receipt")

    def receipt(self) -> Receipt | None:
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
    earlier = _marked_outputs(folder, suffix)
    choices: dict[str, list[Destination]] = {}
    for place, path in places.items():
        stem, owner = stems[place], os.path.relpath(place, home)
        mark = f"{_clip(place.parent.name, 40)}-{zlib.crc32(os.fsencode(owner)):08x}"
        plain = Destination(folder / f"{stem}{suffix}", owner)
        marked = Destination(earlier.get(owner) or folder / f"{stem}.{mark}{suffix}", owner)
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


def _marked_outputs(folder: Path, suffix: str) -> dict[str, Path]:
    """By input, its output from an earlier run whose name has a hash, however that was made."""
    receipts = folder.glob(f".*-{'[0-9a-f]' * 8}{suffix}.receipt")
    outputs = (folder / path.name[1:].removesuffix(".receipt") for path in receipts)
    return {it.input: path for path in outputs if (it := Destination(path, "").receipt())}


def _clip(name: str, size: int) -> str:
    """At most `size` bytes of a name, which leaves room for what is added to it."""
    while len(os.fsencode(name)) > size:
        name = name[:-1]
    return name


def _spell(receipt: Receipt) -> bytes:
    return json.dumps(asdict(receipt)).encode() + b"\n"
