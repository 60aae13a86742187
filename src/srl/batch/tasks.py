"""Labelling and parsing, as tasks that a run can send to its workers.

A model counts by its contents, so its path is left out of the `repr` that receipts hold.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from srl.errors import ModelError
from srl.models.bundled import PARSER, bundled
from srl.models.file import open_model
from srl.pipeline import Pipeline
from srl.roles.arguments import LabelOptions
from srl.syntax.asides import around_asides
from srl.syntax.batch import Batch
from srl.systems import DEFAULT


@dataclass(frozen=True)
class Labelling:
    model: Path | None = field(repr=False)  # by default, the bundled one
    options: LabelOptions
    system: str | None = None  # what the user expects the model to be

    @property
    def path(self) -> Path:
        return self.model or bundled(self.system or DEFAULT)

    def files(self) -> list[Path]:
        """With the parser, since any input may turn out to have a sentence with no tree."""
        return [self.path, PARSER]

    def load(self) -> Pipeline:
        model = open_model(self.path)
        if self.system not in (None, model.system):
            raise ModelError(f"{self.path}: a model for {model.system}, not {self.system}")
        return Pipeline(model, self.options)


@dataclass(frozen=True)
class Parsing:
    model: Path = field(default=PARSER, repr=False)

    def files(self) -> list[Path]:
        return [self.model]

    def load(self) -> Callable[[Batch], Batch]:
        from srl.parser.runtime import Parser  # late, as it imports onnxruntime

        return partial(around_asides, Parser.load(self.model).parse)
