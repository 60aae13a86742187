"""Featurizing corpora: reading them, and choosing the schema of their rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from srl.errors import SrlError
from srl.features.featurizer import featurize
from srl.features.lexicon import Lexicon
from srl.roles.bundle import gather_support
from srl.roles.gold import sampled, unmasked
from srl.roles.sources import with_trees
from srl.roles.systems import SYSTEMS, prepare, system_named
from srl.svm.classifier import FILTER, Classifier
from srl.svm.dataset import Dataset, Schema, Vocabulary, has_side_files, read_schema
from srl.svm.feature_set import FeatureSet
from srl.svm.model import MAGIC, Model
from srl.syntax.batch import Batch


def new_schema(
    system: str, features: FeatureSet, options: dict[str, Any], models: Sequence[str]
) -> Schema:
    """A schema with no vocabulary yet, supported by the parts of `models` or of the bundle."""
    names = {*features.names, *(features.filter.names if features.filter else ())}
    features = replace(features, names=features.names + tuple(sorted(names - set(features.names))))
    empty = Vocabulary(np.empty(0, np.uint64), np.empty(0, np.intp))
    support = gather_support(system, features.names, models)
    return Schema(system, features, options, [system_named(system).null], empty, support)


def schema_of(path: str) -> Schema:
    """The schema of a model or of a `.svm` file."""
    with Path(path).open("rb") as file:
        is_model = file.read(len(MAGIC)) == MAGIC or not has_side_files(path)
    schema = Schema.from_model(Model.load(path)) if is_model else read_schema(path)
    if schema.system not in SYSTEMS:
        raise SrlError(f"{path}: made for the system {schema.system!r}, which this srl lacks")
    if unknown := set(schema.features.names) - set(system_named(schema.system).catalog.features):
        raise SrlError(f"{path}: has the feature {min(unknown)!r}, which this srl lacks")
    return schema


@dataclass(frozen=True)
class Corpus:
    paths: Sequence[str]
    trees: Sequence[str] = ()  # a parser's trees, for the first so many paths
    encoding: str = "utf-8"
    per_roleset: int | None = None  # how many of a skeleton's frames to keep
    advance: Callable[[int], None] = lambda sentences: None

    def featurize(self, schema: Schema, min_count: int = 1) -> Dataset:
        schema = replace(schema, support={n: p for n, p in schema.support.items() if n != FILTER})
        return featurize(self._batches(schema), system_named(schema.system), schema, min_count)

    def _batches(self, schema: Schema) -> Iterator[Batch]:
        support = Model(schema.system, schema.support)
        for path, trees in zip_longest(self.paths, self.trees):
            batches = system_named(schema.system).read(path, self.encoding)
            for read in with_trees(batches, trees, self.encoding) if trees else batches:
                if read.faults:
                    raise SrlError(read.faults[min(read.faults)])
                batch = unmasked(read)
                if self.per_roleset is not None:
                    lexicon = support.open("lexicon", Lexicon.from_part)
                    batch = sampled(batch, lexicon, self.per_roleset)
                yield prepare(batch, support, _refuse_to_parse)
                self.advance(len(read))


def _refuse_to_parse(batch: Batch) -> NoReturn:
    raise SrlError(f"{batch.source}: this file has no trees; give a parser's with --trees")


def filter_of(path: str, rows: Schema) -> Classifier:
    """The NULL filter of a pruned `.svm` file or of a model, to be applied to other `rows`."""
    schema = schema_of(path)
    found = system_named(schema.system).classifier(replace(schema.to_model(), name=path), FILTER)
    if schema.system != rows.system or not set(found.features) <= set(rows.features.names):
        raise SrlError(f"{path}: its filter has other features; featurize with --like {path}")
    return found
