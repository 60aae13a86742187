"""The classes of verbs, and of their objects, from `srl cluster` (section 3.6.2)."""

from srl.features.catalog import Catalog
from srl.features.constituent.rows import Constituents
from srl.features.lookups import VERB_CLUSTERS
from srl.features.predicates import predicate
from srl.features.sentences import Sentences
from srl.features.values import Values, number

OF_CLUSTERS = Catalog[Constituents]()


def _classes(sentences: Sentences, lemmas: Values, grain: int) -> Values:
    found = sentences.lookups.verb_clusters(lemmas.codes)[grain]
    return number(found).only(found >= 0)


@OF_CLUSTERS.add_with(needs=VERB_CLUSTERS)
def verb_cluster(constituents: Constituents, sentences: Sentences) -> Values:
    return _classes(sentences, constituents.predicates.feature(predicate), 0).at(constituents.frame)


@OF_CLUSTERS.add_with(needs=VERB_CLUSTERS)
def head_cluster(constituents: Constituents, sentences: Sentences) -> Values:
    return _classes(sentences, sentences.lemma.at(constituents.head), -1)
