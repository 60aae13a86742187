"""The classes of verbs, and of their objects, from `srl cluster` (section 3.6.2)."""

from srl.features.constituents import CONSTITUENT, Constituents
from srl.features.sentences import Sentences
from srl.features.values import Values, number
from srl.features.word_classes import WordClasses

PART = "clusters"  # its first grain is of verbs' lemmas, and its last of objects'


def _classes(s: Sentences, lemmas: Values, grain: int) -> Values:
    found = s.model.open(PART, WordClasses.from_part)(lemmas.codes)[grain]
    return number(found).only(found >= 0)


@CONSTITUENT.needing(PART)
def verb_cluster(c: Constituents) -> Values:
    return _classes(c.s, c.predicates.feature("predicate"), 0).at(c.frame)


@CONSTITUENT.needing(PART)
def head_cluster(c: Constituents) -> Values:
    return _classes(c.s, c.s.lemma.at(c.head), -1)
