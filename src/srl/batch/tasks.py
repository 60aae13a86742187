"""Labelling and parsing, as tasks that a run can send to its workers.

A model counts by its contents, so its path is left out of the `repr` that receipts hold.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from srl.errors import ModelError
from srl.models.bundled import PARSER, bundled
from srl.models.file import open_model
from srl.pipeline import Pipeline
from srl.roles.arguments import LabelOptions
from srl.syntax.asides import around_asides
from srl.syntax.batch import Batch
from srl.systems import DEFAULT, DEFAULT_WITHOUT_TREES, base_of, open_labeler


@dataclass(frozen=True)
class Labelling:
    """With neither a model nor a system, a sentence's system depends on whether it has a tree."""

    model: Path | None = field(repr=False)  # by default, the bundled one
    options: LabelOptions
    system: str | None = None  # what the user expects the model to be

    @property
    def path(self) -> Path:
        return self.model or bundled(self.system or DEFAULT)

    @property
    def _goes_by_tree(self) -> bool:
        is_for_cbc = self.options.given_arguments or self.options.all_nodes
        return not (self.model or self.system or is_for_cbc)

    def files(self) -> list[Path]:
        """With the parser, since any input may turn out to have a sentence with no tree."""
        other = DEFAULT_WITHOUT_TREES if self._goes_by_tree else base_of(open_model(self.path))
        return [self.path, PARSER, *([bundled(other)] if other else [])]

    def load(self) -> Callable[[Batch], Batch]:
        model = open_labeler(self.path)
        if self.system not in (None, model.system):
            raise ModelError(f"{self.path}: a model for {model.system}, not {self.system}")
        pipeline = Pipeline(model, self.options)
        if not self._goes_by_tree:
            return pipeline
        return partial(_by_tree, pipeline, cache(replace(self, system=DEFAULT_WITHOUT_TREES).load))


def _by_tree(
    with_trees: Pipeline, load_other: Callable[[], Callable[[Batch], Batch]], batch: Batch
) -> Batch:
    treeless = batch.treeless
    if not len(treeless):
        return with_trees(batch)
    others = np.setdiff1d(np.flatnonzero(batch.trees.lengths), treeless)
    if not len(others):
        return load_other()(batch)
    return batch.updated(
        (others, with_trees(batch.take(others))), (treeless, load_other()(batch.take(treeless)))
    )


@dataclass(frozen=True)
class Parsing:
    model: Path = field(default=PARSER, repr=False)

    def files(self) -> list[Path]:
        return [self.model]

    def load(self) -> Callable[[Batch], Batch]:
        from srl.parser.runtime import Parser  # late, as it imports onnxruntime

        return partial(around_asides, Parser.load(self.model).parse)
