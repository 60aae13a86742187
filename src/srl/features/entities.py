"""The named entities in a constituent (Pradhan et al., section 3.6.2)."""

from functools import partial

import numpy as np

from srl.errors import ModelError
from srl.features.constituents import CONSTITUENT, Constituents
from srl.features.values import Values, number, text
from srl.syntax.arrays import offsets
from srl.syntax.strings import Strings

PART = "entities"
KINDS = ("PERSON", "ORGANIZATION", "LOCATION", "PERCENT", "MONEY", "TIME", "DATE")
ENTITY_FLAGS = tuple(f"has_{kind.lower()}" for kind in KINDS)

# OntoNotes' names, and those of the CoNLL-2003 and CoNLL-2005 tasks
_SAME = {"PER": "PERSON", "ORG": "ORGANIZATION", "LOC": "LOCATION", "GPE": "LOCATION"}


def _kinds(c: Constituents) -> Strings:
    if (tags := c.s.batch.entities) is None:
        raise ModelError(f"{c.s.model.name}: it reads entities, but has no {PART} part")
    return tags.map(lambda tag: _SAME.get(tag[2:], tag[2:]))


def _has(kind: str, c: Constituents) -> Values:
    before = offsets(_kinds(c).isin({kind}).astype(np.intp))
    holds = before[c.end] > before[c.start]
    return number(holds).only(holds)


for _name, _kind in zip(ENTITY_FLAGS, KINDS, strict=True):
    CONSTITUENT.features[_name], CONSTITUENT.needs[_name] = partial(_has, _kind), PART


@CONSTITUENT.needing(PART)
def head_or_entity(c: Constituents) -> Values:
    """The head word or, if it is in one of the seven kinds of entity, that kind."""
    kinds = _kinds(c).take(c.head)
    return c.s.word.at(c.head).where(kinds.isin(KINDS), text(kinds))
