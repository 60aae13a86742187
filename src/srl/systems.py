"""The table of systems. The options, the API and the manual all read it."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from srl.features.predicates import Predicates
from srl.features.system import System
from srl.models.bundled import bundled
from srl.models.file import Model, open_model
from srl.roles.arguments import ArgumentLabeler
from srl.roles.classifying import Beliefs
from srl.roles.constituent.labeler import CBC, WORDLESS, classify_constituents, label_constituents
from srl.roles.hybrid.labeler import joint_beliefs, label_hybrid
from srl.roles.predicates import PREDICATES
from srl.roles.senses import SENSES
from srl.roles.word import labeler as word
from srl.taggers.chunks import CHUNKS
from srl.taggers.entities import ENTITIES
from srl.taggers.tags import TAGS


class Entry(NamedTuple):
    system: System[Any]  # what `featurize` makes rows for
    summary: str  # for the manual
    label: ArgumentLabeler | None = None  # None if it only supports the others
    has_constituents: bool = False  # it can classify given spans, or every node
    believe: Callable[[Predicates, Model], Beliefs] | None = None  # what `--adapt` corrects
    base: str | None = None  # the bundled model that supplies the parts that one of these lacks


SYSTEMS = {
    "cbc": Entry(
        CBC,
        "Labels constituent by constituent, on a tree.",
        label_constituents,
        has_constituents=True,
        believe=classify_constituents,
    ),
    "hybrid": Entry(
        CBC,
        "Joins an encoder's scores for any span with those of cbc.",
        label_hybrid,
        believe=joint_beliefs,
        base="cbc",
    ),
    "chunker1": Entry(
        word.CHUNKER1,
        "Labels word by word, on a tree.",
        partial(word.label_by_words, word.CHUNKER1),
    ),
    "chunker2": Entry(
        word.CHUNKER2,
        "Labels word by word, with no tree.",
        partial(word.label_by_words, word.CHUNKER2),
    ),
    "wordless": Entry(WORDLESS, "Guesses roles without reading words, as a feature for cbc."),
    "predicates": Entry(PREDICATES, "Finds the predicates."),
    "senses": Entry(SENSES, "Chooses each predicate's roleset."),
    "tags": Entry(TAGS, "Tags parts of speech."),
    "chunks": Entry(CHUNKS, "Finds base chunks."),
    "entities": Entry(ENTITIES, "Finds named entities."),
    "boundaries1": Entry(word.BOUNDARIES1, "Finds spans, as the first pass of chunker1."),
    "boundaries2": Entry(word.BOUNDARIES2, "Finds spans, as the first pass of chunker2."),
}
LABELERS = {name: entry.label for name, entry in SYSTEMS.items() if entry.label}
DEFAULT = "cbc"
DEFAULT_WITHOUT_TREES = "hybrid"


def base_of(model: Model) -> str | None:
    """The bundled system that has to supply parts to a model."""
    base = SYSTEMS[model.system].base if model.system in SYSTEMS else None
    return None if base in model.parts else base


def open_labeler(path: str | Path) -> Model:
    """A model with all its parts."""
    model = open_model(path)
    base = base_of(model)
    return _completed(model, open_model(bundled(base))) if base else model


@lru_cache(maxsize=2)  # so that its networks are opened once, however many labelers use them
def _completed(model: Model, base: Model) -> Model:
    return replace(model, parts=base.parts | model.parts)


def labeler_path(name: str) -> Path:
    """A bundled system's model, or else the path itself."""
    return bundled(name) if name in LABELERS else Path(name)
