"""Labelling as a task for the batch runner."""

from dataclasses import dataclass
from pathlib import Path

from srl.errors import ModelError
from srl.roles.arguments import Choices
from srl.roles.bundle import FOLDER
from srl.roles.labeler import BatchLabeler
from srl.svm.model import Model


@dataclass(frozen=True)
class Labelling:
    model: Path
    choices: Choices
    system: str | None = None  # what the user expects the model to be
    parses: bool = False  # the input is text, so the bundled parser shapes the output too

    def files(self) -> list[Path]:
        return [self.model, *[FOLDER / "parser"] * self.parses]

    def load(self) -> BatchLabeler:
        model = Model.load(self.model)
        if self.system not in (None, model.system):
            raise ModelError(f"{self.model}: a model for {model.system}, not {self.system}")
        return BatchLabeler(model, self.choices)
