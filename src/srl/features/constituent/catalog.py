"""Every feature of a constituent."""

from srl.features.constituent.clusters import OF_CLUSTERS
from srl.features.constituent.entities import OF_ENTITIES
from srl.features.constituent.syntactic import SYNTACTIC
from srl.features.constituent.wordless import OF_WORDLESS

CONSTITUENT = SYNTACTIC | OF_CLUSTERS | OF_ENTITIES | OF_WORDLESS
