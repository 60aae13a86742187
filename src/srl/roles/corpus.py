"""Featurizing corpora: reading them, and choosing the schema of their rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, NoReturn
from weakref import WeakKeyDictionary

import numpy as np

from srl.errors import SrlError
from srl.features.featurizer import featurize
from srl.features.lexicon import Lexicon
from srl.roles.allowed import Obedience
from srl.roles.bundle import gather_support
from srl.roles.gold import sampled, unmasked
from srl.roles.sources import with_trees
from srl.roles.systems import SYSTEMS, parts_for, prepare, system_named
from srl.svm.classifier import FILTER, Classifier
from srl.svm.dataset import Dataset, Schema, Vocabulary, has_side_files, read_schema
from srl.svm.feature_set import FeatureSet
from srl.svm.model import MAGIC, Model, Part
from srl.syntax.batch import Batch


def new_schema(
    system: str, features: FeatureSet, options: dict[str, Any], models: Sequence[str]
) -> Schema:
    """A schema with no vocabulary yet, supported by the parts of `models` or of the bundle."""
    names = {*features.names, *(features.filter.names if features.filter else ())}
    features = replace(features, names=features.names + tuple(sorted(names - set(features.names))))
    if "tail" in names:  # only this feature tells a repaired span from its node
        options = options | {"repairs": True}
    empty = Vocabulary(np.empty(0, np.uint64), np.empty(0, np.intp))
    support = gather_support(system, features.names, models, parts_for(system, options))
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
    held_out: Sequence[str] = ()  # models that never saw the first so many paths

    def featurize(self, schema: Schema, min_count: int = 1) -> Dataset:
        schema = replace(schema, support={n: p for n, p in schema.support.items() if n != FILTER})
        supports: WeakKeyDictionary[Batch, Model] = WeakKeyDictionary()
        system, obedience = system_named(schema.system), Obedience()
        batches = self._batches(schema, supports, obedience)
        data = featurize(batches, system, schema, min_count, supports.__getitem__)
        if obedience.has_own_numbering():
            options = schema.options | {"any_role": True}
            data = replace(data, schema=replace(data.schema, options=options))
        return data

    def _batches(
        self, schema: Schema, supports: MutableMapping[Batch, Model], obedience: Obedience
    ) -> Iterator[Batch]:
        for path, trees, held_out in zip_longest(self.paths, self.trees, self.held_out):
            support = Model(schema.system, schema.support | _stand_ins(held_out, schema))
            batches = system_named(schema.system).read(path, self.encoding)
            for read in with_trees(batches, trees, self.encoding) if trees else batches:
                if read.faults:
                    raise SrlError(read.faults[min(read.faults)])
                batch = unmasked(read)
                if self.per_roleset is not None:
                    lexicon = support.open("lexicon", Lexicon.from_part)
                    batch = sampled(batch, lexicon, self.per_roleset)
                batch = prepare(batch, support, _refuse_to_parse)
                if "roleset" in schema.features.names and batch.frames is not None:
                    obedience.add(batch.frames, support.open("lexicon", Lexicon.from_part))
                supports[batch] = support
                yield batch
                self.advance(len(read))


def _stand_ins(path: str | None, schema: Schema) -> dict[str, Part]:
    """The parts of the model at `path` that take the place of the schema's own."""
    if path is None:
        return {}
    model = Model.load(path)
    if model.system not in schema.support:
        raise SrlError(f"{path}: a model for {model.system}, which these features do not read")
    return {name: part for name, part in model.parts.items() if name not in ("schema", FILTER)}


def _refuse_to_parse(batch: Batch) -> NoReturn:
    raise SrlError(f"{batch.source}: this file has no trees; give a parser's with --trees")


def filter_of(path: str, rows: Schema) -> Classifier:
    """The NULL filter of a pruned `.svm` file or of a model, to be applied to other `rows`."""
    schema = schema_of(path)
    found = system_named(schema.system).classifier(replace(schema.to_model(), name=path), FILTER)
    if schema.system != rows.system or not set(found.features) <= set(rows.features.names):
        raise SrlError(f"{path}: its filter has other features; featurize with --like {path}")
    return found
