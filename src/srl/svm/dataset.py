"""Featurized rows: a `.svm` file and its side files."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64

from srl.errors import SrlError
from srl.files.atomic import atomic_output
from srl.formats.libsvm import read_rows, write_rows
from srl.models.file import Model, Part
from srl.svm.feature_set import FeatureSet
from srl.svm.options import RowOptions
from srl.syntax.arrays import Codes, Flags, Ints, owners

VERSION = 1
SIDE_FILES = (".json", ".features", ".rows", ".sentences", ".entities", ".parts")
# Words count within the row's sentence. Copies of a sentence share a group; rows of group 0
# are never held out.
PLACE = np.dtype([(name, "<i4") for name in ("sentence", "predicate", "start", "end", "group")])


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Index `i` of a `.svm` file is the value `codes[i - 1]`; a feature's indices are a run."""

    codes: Codes
    first: Ints  # offsets by feature

    def to_part(self, settings: dict[str, Any]) -> Part:
        return Part(settings, {"codes": self.codes, "first": self.first})

    @classmethod
    def from_part(cls, part: Part) -> Vocabulary:
        return cls(part.array("codes", np.uint64), part.array("first", np.int64).copy())


@dataclass(frozen=True, eq=False)
class Schema:
    """What it takes to make more rows of the same kind. A trained model keeps it too."""

    system: str
    features: FeatureSet
    options: RowOptions
    labels: list[str]  # a row's label is its position here; the first is the system's NULL
    vocabulary: Vocabulary
    support: dict[str, Part]

    def to_model(self) -> Model:
        settings = {
            "features": asdict(self.features),
            "options": self.options.stored(),
            "labels": self.labels,
        }
        return Model(self.system, self.support | {"schema": self.vocabulary.to_part(settings)})

    @classmethod
    def from_model(cls, model: Model) -> Schema:
        def read(part: Part) -> Schema:
            own = ("schema", model.system)
            return cls(
                model.system,
                FeatureSet.from_json(part.settings["features"]),
                RowOptions.of(part.settings["options"]),
                list(part.settings["labels"]),
                Vocabulary.from_part(part),
                {name: other for name, other in model.parts.items() if name not in own},
            )

        return model.open("schema", read)


@dataclass(frozen=True, eq=False)
class Dataset:
    schema: Schema
    y: Ints  # per row, its label
    indices: NDArray[np.intc]  # by row and feature; 0 where absent
    places: NDArray[Any]  # per row, a PLACE
    texts: dict[str, bytes]  # the .features, .sentences and .entities side files

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Flags) -> Dataset:
        return replace(self, y=self.y[rows], indices=self.indices[rows], places=self.places[rows])

    def groups(self) -> Ints:
        """Per row, the group by which it may be held out, or 0 for a skeleton among other data."""
        group = self.places["group"]
        return group if np.count_nonzero(group) > len(self) / 20 else self.places["sentence"] + 1

    def column(self, feature: str) -> NDArray[np.intc]:
        return self.indices[:, self.schema.features.names.index(feature)]

    def find(self, value: str) -> tuple[int, int]:
        """The feature's number and the value's code, from FEATURE=VALUE."""
        name, _, spelling = value.partition("=")
        line = re.escape(f"\t{name}\t{spelling}\n".encode())
        if not (found := re.search(rb"(?m)^(\d+)" + line, self.texts[".features"])):
            raise SrlError(f"no row has {value}; the .features side file lists those that occur")
        code = self.schema.vocabulary.codes[int(found[1]) - 1]
        return self.schema.features.names.index(name), int(code)

    def codes(self, features: Sequence[str]) -> Codes:
        """By feature and row, as a classifier takes them."""
        table = np.insert(self.schema.vocabulary.codes, 0, 0)
        return np.stack([table[self.column(name)] for name in features])

    def write(self, path: str) -> None:
        """The `.svm` file comes into place last, and the checksums expose any mixture of runs."""
        rows, parts = io.BytesIO(), io.BytesIO()
        np.save(rows, self.places)
        self.schema.to_model().write(parts)
        contents = {"": self._lines(), ".rows": [rows.getvalue()], ".parts": [parts.getvalue()]}
        contents |= {suffix: [text] for suffix, text in self.texts.items()}
        checksums = {}
        with ExitStack() as stack:
            for suffix, pieces in contents.items():
                file = stack.enter_context(atomic_output(path + suffix, compress=False))
                checksum = xxh3_64()
                for piece in pieces:
                    file.write(piece)
                    checksum.update(piece)
                file.flush()  # a full disk must fail before any file is replaced
                checksums[suffix] = checksum.hexdigest()
            summary = {
                "format": VERSION,
                "system": self.schema.system,
                "features": self.schema.features.names,
                "options": self.schema.options.stored(),
                "labels": self.schema.labels,
                "rows": len(self),
                "checksums": checksums,
            }
            file = stack.enter_context(atomic_output(path + ".json"))
            file.write(json.dumps(summary, indent=1).encode() + b"\n")

    def _lines(self) -> Iterator[bytes]:
        for at in range(0, len(self), 1 << 14):
            yield write_rows(self.y[at : at + (1 << 14)], self.indices[at : at + (1 << 14)])

    @classmethod
    def read(cls, path: str) -> Dataset:
        schema = read_schema(path)
        places = np.load(path + ".rows")
        feature = np.insert(owners(schema.vocabulary.first), 0, 0)
        y = np.empty(len(places), np.intp)
        indices = np.zeros((len(places), len(schema.features.names)), np.intc)
        done = 0
        with Path(path).open("rb") as file:
            for rows in read_rows(file, path):
                indices[done + owners(rows.first), feature[rows.indices]] = rows.indices
                y[done : done + len(rows.labels)] = rows.labels
                done += len(rows.labels)
        texts = {s: Path(path + s).read_bytes() for s in (".features", ".sentences", ".entities")}
        return cls(schema, y, indices, places, texts)


def files_of(path: str) -> list[str]:
    """A `.svm` file's path and its side files'."""
    return [path, *(path + suffix for suffix in SIDE_FILES)]


def has_side_files(path: str) -> bool:
    return any(Path(path + suffix).exists() for suffix in SIDE_FILES)


def read_schema(path: str) -> Schema:
    """A `.svm` file's schema, after checking that the file and its side files belong together."""
    if path == "-":
        raise SrlError("a .svm file has side files, so it goes by path and not through a pipe")
    Path(path).stat()
    for name in files_of(path):
        if not Path(name).exists():
            raise SrlError(f"{path}: its side file {name} is missing; `srl featurize` writes them")
    try:
        summary = json.loads(Path(path + ".json").read_bytes())
        if summary["format"] > VERSION:
            raise SrlError(f"{path}: format {summary['format']} is newer than this srl; upgrade")
        expected = {s: summary["checksums"][s] for s in ("", *SIDE_FILES[1:])}
    except (ValueError, LookupError, TypeError) as error:
        raise SrlError(f"{path}.json: this side file is damaged; featurize again") from error
    for suffix, wanted in expected.items():
        checksum = xxh3_64()
        with Path(path + suffix).open("rb") as file:
            for piece in iter(partial(file.read, 1 << 20), b""):
                checksum.update(piece)
        if checksum.hexdigest() != wanted:
            raise SrlError(
                f"{path}{suffix}: its checksum disagrees with {path}.json, so one of them was "
                "changed or cut short; featurize again"
            )
    return Schema.from_model(Model.load(path + ".parts"))
