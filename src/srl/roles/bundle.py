"""The bundled models, and the supporting parts that a new model takes from them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from srl.errors import ModelError
from srl.roles.systems import SYSTEMS, system_named
from srl.svm.model import Model, Part

FOLDER = Path(__file__).resolve().parent.parent / "models"


def bundled(system: str) -> Path:
    return FOLDER / f"{system}.model"


def needs(system: str, features: Iterable[str]) -> list[str]:
    """The parts that a classifier reads."""
    found = system_named(system)
    read = [found.catalog.needs[name] for name in features if name in found.catalog.needs]
    return [*found.needs, *read]


def gather_support(
    system: str, features: Iterable[str], paths: Sequence[str], more: Sequence[str] = ()
) -> dict[str, Part]:
    """The parts that the features need, any `more`, and those that they need in turn.

    Each comes from the first of the models at `paths` that has it, or else from the bundle.
    """
    named = [Model.load(path) for path in paths]
    own_first = sorted(FOLDER.glob("*.model"), key=lambda path: (path != bundled(system), path))
    support: dict[str, Part] = {}
    wanted = [*needs(system, features), *more]
    for name in wanted:  # which grows
        if name in support or name == system:
            continue
        sources = chain(named, map(Model.load, own_first))
        source = next((model for model in sources if name in model.parts), None)
        if source is None:
            raise ModelError(
                f"no model has the {name} part that {system} needs; give one by --with"
            )
        support[name] = source.parts[name]
        if name in SYSTEMS:
            wanted += needs(name, system_named(name).classifier(source).features)
    return support
