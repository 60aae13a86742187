"""The supporting parts that a new model takes from other models, by default the bundled ones."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from srl.errors import ModelError
from srl.features.system import System
from srl.models.bundled import FOLDER, bundled
from srl.models.file import Model, Part, open_model
from srl.svm.options import RowOptions
from srl.systems import SYSTEMS
from srl.taggers.chunks import CHUNKS


def needs(system: System[Any], features: Iterable[str], options: RowOptions) -> list[str]:
    """The parts that a classifier reads."""
    read = (feature.needs for feature in system.catalog.named(features))
    chunks = CHUNKS.name if options.flat else None
    first_pass = system.first_pass.name if options.two_pass and system.first_pass else None
    return [*system.needs, *filter(None, [*read, chunks, first_pass])]


def gather_support(
    system: str, features: Iterable[str], options: RowOptions, paths: Sequence[str]
) -> dict[str, Part]:
    """The parts that the features and options need, and those that they need in turn.

    Each comes from the first of the models at `paths` that has it, or else from the bundle.
    """
    named = [Model.load(path) for path in paths]
    own_first = sorted(FOLDER.glob("*.model"), key=lambda path: (path != bundled(system), path))
    support: dict[str, Part] = {}
    wanted = needs(SYSTEMS[system].system, features, options)
    for name in wanted:  # which grows
        if name in support or name == system:
            continue
        sources = chain(named, map(open_model, own_first))
        source = next((model for model in sources if name in model.parts), None)
        if source is None:
            raise ModelError(
                f"no model has the {name} part that {system} needs; give one by --with"
            )
        support[name] = source.parts[name]
        if name in SYSTEMS:
            below = SYSTEMS[name].system
            wanted += needs(below, below.classifier(source).features, RowOptions())
    return support
