"""Every system by name. Each is imported when it is used, to keep start-up short."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

from srl.features.systems import System
from srl.formats.columns import require_tags, require_words
from srl.roles.arguments import ArgumentLabeler
from srl.svm.model import Model
from srl.syntax.batch import Batch

SYSTEMS = {
    "cbc": "srl.roles.constituents:CBC",
    "wordless": "srl.roles.constituents:WORDLESS",
    "chunker1": "srl.roles.words:CHUNKER1",
    "chunker2": "srl.roles.words:CHUNKER2",
    "boundaries1": "srl.roles.words:BOUNDARIES1",
    "boundaries2": "srl.roles.words:BOUNDARIES2",
    "predicates": "srl.roles.finding:PREDICATES",
    "senses": "srl.roles.senses:SENSES",
    "tags": "srl.taggers.tags:TAGS",
    "chunks": "srl.taggers.chunks:CHUNKS",
    "entities": "srl.taggers.entities:ENTITIES",
}
LABELERS: dict[str, Callable[[], ArgumentLabeler]] = {
    "cbc": lambda: resolve_name("srl.roles.constituents:label_constituents"),
    "chunker1": lambda: resolve_name("srl.roles.words:label_by_words"),
    "chunker2": lambda: resolve_name("srl.roles.words:label_by_words"),
}
_TAGGERS = {"tags", "chunks", "entities"}  # which see to their own input
_FIRST_PASSES = {"chunker1": "boundaries1", "chunker2": "boundaries2"}


def system_named(name: str) -> System[Any]:
    return resolve_name(SYSTEMS[name])


def parts_for(system: str, options: dict[str, Any]) -> list[str]:
    """The supporting parts that a system's options call for."""
    parts = ["chunks"] if options.get("flat") else []
    return [*parts, _FIRST_PASSES[system]] if options.get("two_pass") else parts


def prepare(batch: Batch, model: Model, parse: Callable[[Batch], Batch]) -> Batch:
    """The batch with the syntax and the entities that the model's system reads.

    A model with a chunker among its parts makes flat trees from the words alone.
    """
    require_words(batch)
    if model.system in _TAGGERS:
        return batch
    if "chunks" in model.parts:
        batch = resolve_name("srl.taggers.chunks:chunked")(batch, model)
    elif not batch.parsed:
        batch = parse(batch)
    elif batch.frames is not None:
        require_tags(batch)
    if "entities" in model.parts and batch.entities is None:
        tag_entities = resolve_name("srl.taggers.entities:tag_entities")
        batch = replace(batch, entities=tag_entities(batch, model))
    return batch
