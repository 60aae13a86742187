"""How the encoder's and the SVMs' opinions become one."""

import numpy as np
import pytest

from srl.features.lookups import Lookups
from srl.features.predicates import Predicates
from srl.features.sentences import Sentences
from srl.formats.trees.brackets import parse_trees
from srl.models.bundled import bundled
from srl.models.file import Model
from srl.roles.hybrid.labeler import combined, kinds_of_tree

UNKNOWN, OLDER, GOLD, OURS = range(4)


def test_a_tree_is_known_by_its_style():
    tree = "(S (NP (NNP Mia)) (VP (VBD went) (PP (IN to) (NP (NNP Rome)))))\n"
    changes = [("to", "into"), ("IN", "TO"), ("", ""), ("(S (NP", "(S (NP-SBJ")]
    trees = "".join(tree.replace(*change) for change in changes)
    trees += f"(S1 {tree.strip()})"
    sentences = Sentences(parse_trees(trees), Lookups(Model.load(bundled("cbc"))))
    kinds = kinds_of_tree(Predicates(sentences, np.array([1, 5, 9, 13, 17])))
    assert kinds.tolist() == [UNKNOWN, OLDER, GOLD, OURS, OLDER]


@pytest.mark.parametrize(("kind", "winner"), [(GOLD, 2), (OLDER, 1)])
def test_the_encoder_overrules_a_poor_parser_but_not_a_treebank(kind, winner):
    encoder, svm = np.array([[[0, 0.9, 0]], [[0.1, 0, 0.9]]], np.float32)
    assert combined(encoder, svm, np.array([kind])).argmax() == winner


def test_beliefs_are_probabilities_and_depend_on_their_row_alone():
    rng = np.random.default_rng(0)
    encoder, svm = rng.dirichlet([0.1] * 5, (2, 200)).astype(np.float32)
    kind = rng.integers(4, size=200)
    together = combined(encoder, svm, kind)
    assert together.min() >= 0 and together.sum(1).max() < 1.0001
    alone = [combined(encoder[[n]], svm[[n]], kind[[n]])[0] for n in range(200)]
    assert np.array_equal(together, alone)
