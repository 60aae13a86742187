"""The named entities in a constituent (Pradhan et al., section 3.6.2)."""

from functools import partial

import numpy as np

from srl.errors import ModelError
from srl.features.catalog import Catalog, Feature
from srl.features.constituent.rows import Constituents
from srl.features.sentences import Sentences
from srl.features.values import Values, number, text
from srl.syntax.arrays import offsets
from srl.syntax.strings import Strings

PART = "entities"
KINDS = ("PERSON", "ORGANIZATION", "LOCATION", "PERCENT", "MONEY", "TIME", "DATE")
ENTITY_FLAGS = tuple(f"has_{kind.lower()}" for kind in KINDS)

# OntoNotes' names, and those of the CoNLL-2003 and CoNLL-2005 tasks
_SAME = {"PER": "PERSON", "ORG": "ORGANIZATION", "LOC": "LOCATION", "GPE": "LOCATION"}


def _kinds(constituents: Constituents) -> Strings:
    if (tags := constituents.sentences.batch.entities) is None:
        raise ModelError(f"the model reads entities, but has no {PART} part")
    return tags.map(lambda tag: _SAME.get(tag[2:], tag[2:]))


def _has(kind: str, constituents: Constituents, sentences: Sentences) -> Values:
    before = offsets(_kinds(constituents).isin({kind}).astype(np.intp))
    holds = before[constituents.end] > before[constituents.start]
    return number(holds).only(holds)


OF_ENTITIES = Catalog[Constituents](
    {
        name: Feature(partial(_has, kind), PART)
        for name, kind in zip(ENTITY_FLAGS, KINDS, strict=True)
    }
)


@OF_ENTITIES.add_with(needs=PART)
def head_or_entity(constituents: Constituents, sentences: Sentences) -> Values:
    """The head word or, if it is in one of the seven kinds of entity, that kind."""
    kinds = _kinds(constituents).take(constituents.head)
    return sentences.word.at(constituents.head).where(kinds.isin(KINDS), text(kinds))
