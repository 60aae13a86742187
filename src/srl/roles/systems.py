"""Every system by name. Each is imported when it is used, to keep start-up short."""

from __future__ import annotations

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from srl.features.systems import System
from srl.roles.arguments import ArgumentLabeler
from srl.svm.model import Model
from srl.syntax.batch import Batch

SYSTEMS = {
    "cbc": "srl.roles.constituents:CBC",
    "predicates": "srl.roles.finding:PREDICATES",
    "senses": "srl.roles.senses:SENSES",
    "tags": "srl.taggers.tags:TAGS",
}
LABELERS: dict[str, Callable[[], ArgumentLabeler]] = {
    "cbc": lambda: resolve_name("srl.roles.constituents:label_constituents"),
}
NEED_TREES = {"cbc", "predicates", "senses"}


def system_named(name: str) -> System[Any]:
    return resolve_name(SYSTEMS[name])


def prepare(batch: Batch, model: Model, parse: Callable[[Batch], Batch]) -> Batch:
    """The batch with the syntax that the model's system reads."""
    return batch if batch.parsed or model.system not in NEED_TREES else parse(batch)
