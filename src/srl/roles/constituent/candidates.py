"""The spans that are put to the classifier as possible arguments."""

import numpy as np

from srl.features.constituent.rows import Constituents, whole_nodes
from srl.features.lexicon import NO_ARGUMENTS
from srl.features.predicates import Predicates
from srl.roles.classifying import holds
from srl.roles.constituent.near_nodes import near_nodes
from srl.roles.constituent.repairs import with_repairs
from srl.syntax.arrays import positions, ranges


def candidates(predicates: Predicates, all_nodes: bool, repairs: bool = False) -> Constituents:
    """The nodes near each predicate, or every node that does not hold it. Auxiliaries have none."""
    sentences, trees = predicates.sentences, predicates.sentences.trees
    taking = positions(sentences.lexicon.roles[predicates.roleset] != NO_ARGUMENTS)
    if all_nodes:
        sentence = sentences.batch.trees.sentence[predicates.word[taking]]
        first, last = trees.first_node[sentence], trees.first_node[sentence + 1]
        frame, node = np.repeat(taking, last - first), ranges(first, last)
        is_top = (trees.end - trees.start)[node] < (trees.end - trees.start)[sentences.parent[node]]
        kept = is_top & ~holds(trees.start[node], trees.end[node], predicates.word[frame])
        frame, node = frame[kept], node[kept]
    else:
        family = (sentences.parent, sentences.first_child, sentences.children, sentences.place)
        frame, node = near_nodes(
            predicates.leaf[taking], *family, ~sentences.is_punctuation, sentences.having("PP")
        )
        frame = taking[frame]
    found = whole_nodes(predicates, frame, node)
    if repairs and not all_nodes:
        found = with_repairs(found)
    return found.take(positions(~holds(found.start, found.end, predicates.particle[found.frame])))
