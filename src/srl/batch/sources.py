"""How a run gets the blocks of an input."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, Protocol

from srl.errors import ModelError, SrlError
from srl.formats.alignment import with_trees
from srl.formats.documents.names import FieldNames
from srl.formats.inputs import detect_kind, read_batches, read_blocks
from srl.models.file import open_model
from srl.syntax.batch import Batch, Block
from srl.syntax.strings import Strings


class Source(Protocol):
    """Its `repr` must show every setting that changes what is read."""

    def __call__(self, path: str) -> Iterator[Block]: ...

    def files(self, path: str) -> Sequence[str | Path]:
        """Every file that is read for this input, itself included."""


@dataclass(frozen=True)
class Reader:
    """Trees, columns, documents or text, from one file."""

    kind: str | None = None
    encoding: str = "utf-8"
    fields: FieldNames | None = None
    named: frozenset[str] = field(default=frozenset(), repr=False)  # text files whose path is an id

    def __call__(self, path: str) -> Iterator[Block]:
        return read_blocks(path, self.kind, self.encoding, self.fields, path in self.named)

    def files(self, path: str) -> Sequence[str | Path]:
        return [path]


@dataclass(frozen=True)
class _Read:
    """A batch as a block."""

    batch: Batch

    def __len__(self) -> int:
        return len(self.batch)

    def read(self) -> Batch:
        return self.batch


class ColumnsWithTrees(NamedTuple):
    trees: str
    kind: str | None
    encoding: str

    def __call__(self, path: str) -> Iterator[Block]:
        batches = read_batches([path], self.kind, self.encoding)
        return map(_Read, with_trees(batches, read_batches([self.trees], "trees", self.encoding)))

    def files(self, path: str) -> Sequence[str | Path]:
        return [path, self.trees]


class Featurized(NamedTuple):
    """The sentences of a `.svm` file.

    Labelling works from these and not from the rows, whose features may hold gold answers, such
    as the previous word's tag.
    """

    model: str

    def __call__(self, path: str) -> Iterator[Block]:
        from srl.svm.dataset import Schema, read_schema

        rows, trained = read_schema(path), Schema.from_model(open_model(self.model))
        if (rows.system, rows.features.names) != (trained.system, trained.features.names):
            raise ModelError(
                f"{self.model}: this model has other features than {path}; "
                f"featurize with --like {self.model}"
            )
        lines = Path(path + ".entities").read_text(encoding="utf-8").splitlines()
        if not lines:
            return read_blocks(path + ".sentences", "conll")
        entities = {int(number): tags for number, *tags in (line.split("\t") for line in lines)}
        return (_Read(_with_entities(b, entities)) for b in read_batches([path + ".sentences"]))

    def files(self, path: str) -> Sequence[str | Path]:
        from srl.svm.dataset import files_of

        return files_of(path)


def _with_entities(batch: Batch, entities: dict[int, list[str]]) -> Batch:
    numbers = range(batch.first, batch.first + len(batch))
    if not all(number in entities for number in numbers):
        return batch
    return replace(batch, entities=Strings.of(t for number in numbers for t in entities[number]))


def with_folders_opened(
    inputs: Sequence[str], outputs: Sequence[str]
) -> tuple[list[str], frozenset[str]]:
    """The inputs with each folder's files in its place, and those files.

    Hidden files and folders are left out, and so are this run's own outputs.
    """
    own = {os.path.realpath(path) for path in outputs}
    paths, found = list[str](), set[str]()
    for path in inputs:
        if path != "-" and Path(path).is_dir():
            files = list(_files_under(path, own))
            found.update(files)
            paths += files
        else:
            paths.append(path)
    return paths, frozenset(found)


def _files_under(folder: str, seen: set[str]) -> Iterator[str]:
    """In order of their names. `seen` keeps a link from leading in a circle."""
    seen = seen | {os.path.realpath(folder)}
    for entry in sorted(os.scandir(folder), key=attrgetter("name")):
        if entry.name.startswith(".") or os.path.realpath(entry) in seen:
            continue
        if entry.is_dir():
            yield from _files_under(entry.path, seen)
        elif entry.is_file():
            yield entry.path


def are_libsvm(paths: Sequence[str], encoding: str) -> bool:
    """By the first input that can be read. A pipe is not looked into, as these go by path."""
    for path in paths:
        if path == "-" or (Path(path).exists() and not Path(path).is_file()):
            break
        with suppress(SrlError, OSError):  # the run reports it, in its turn
            return Path(path + ".parts").exists() or detect_kind(path, encoding) == "libsvm"
    return False
