"""Choosing the schema of new rows: their system, features, options and supporting parts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from srl.errors import SrlError, UsageError
from srl.models.file import MAGIC, Model
from srl.svm.classifier import FILTER, Classifier
from srl.svm.dataset import Schema, Vocabulary, has_side_files, read_schema
from srl.svm.feature_set import FeatureSet
from srl.svm.options import RowOptions
from srl.systems import DEFAULT, SYSTEMS
from srl.training.support import gather_support


def new_schema(
    system: str, features: FeatureSet, options: RowOptions, models: Sequence[str]
) -> Schema:
    """A schema with no vocabulary yet, supported by the parts of `models` or of the bundle."""
    kind = SYSTEMS[system].system
    names = {*features.names, *(features.filter.names if features.filter else ())}
    features = replace(features, names=features.names + tuple(sorted(names - set(features.names))))
    options = options._replace(repairs=any(it.shows_repair for it in kind.catalog.named(names)))
    empty = Vocabulary(np.empty(0, np.uint64), np.empty(0, np.intp))
    support = gather_support(system, features.names, options, models)
    return Schema(system, features, options, [kind.null], empty, support)


@dataclass(frozen=True)
class SchemaRequest:
    """What a user asks of `featurize`. Wishes that cannot be met raise `UsageError`."""

    system: str | None = None
    features: str | None = None  # a set, or a list of sets and features
    without: Sequence[str] = ()
    options: RowOptions = field(default_factory=RowOptions)
    models: Sequence[str] = ()  # to take supporting parts from

    def schema(self) -> Schema:
        system = SYSTEMS[self.system or DEFAULT].system
        for option in self.options.stored().keys() - system.switches:
            names = (it.system.name for it in SYSTEMS.values() if option in it.system.switches)
            takers = " or ".join(dict.fromkeys(names))
            raise UsageError(f"--{option.replace('_', '-')} goes with --system {takers}")
        usual = "spans" if self.options.two_pass else "full"
        chosen = system.feature_set(usual if self.features is None else self.features, self.without)
        return new_schema(system.name, chosen, self.options, self.models)

    def schema_like(self, path: str) -> Schema:
        """That of a model or a `.svm` file. Only `align` may differ, as it changes no feature."""
        schema = schema_of(path)
        options, names = (
            schema.options._replace(align=self.options.align),
            set(schema.features.names),
        )
        agrees = self.system in (None, schema.system)
        agrees &= self.options.stored().keys() <= options.stored().keys()
        if self.features is not None and agrees:
            chosen = SYSTEMS[schema.system].system.feature_set(self.features, self.without)
            agrees = set(chosen.names) <= names
        if not agrees or self.models or set(self.without) & names:
            raise UsageError("--like sets the system, features and supporting parts")
        return replace(schema, options=options)


def schema_of(path: str) -> Schema:
    """The schema of a model or of a `.svm` file."""
    with Path(path).open("rb") as file:
        is_model = file.read(len(MAGIC)) == MAGIC or not has_side_files(path)
    schema = Schema.from_model(Model.load(path)) if is_model else read_schema(path)
    if schema.system not in SYSTEMS:
        raise SrlError(f"{path}: made for the system {schema.system!r}, which this srl lacks")
    if unknown := set(schema.features.names) - set(SYSTEMS[schema.system].system.catalog.features):
        raise SrlError(f"{path}: has the feature {min(unknown)!r}, which this srl lacks")
    return schema


def filter_of(path: str, rows: Schema) -> Classifier:
    """The NULL filter of a pruned `.svm` file or of a model, to be applied to other `rows`."""
    schema = schema_of(path)
    found = SYSTEMS[schema.system].system.classifier(replace(schema.to_model(), name=path), FILTER)
    if schema.system != rows.system or not set(found.features) <= set(rows.features.names):
        raise SrlError(f"{path}: its filter has other features; featurize with --like {path}")
    return found
