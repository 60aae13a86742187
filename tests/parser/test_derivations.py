import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl.formats.inputs import read_batches
from srl.formats.trees.brackets import parse_trees
from srl.parser.automaton import ATTACH, MAX_UNARY, PROJECT, SHIFT
from srl.parser.derivations import build, derive
from srl.syntax.trees import Trees

leaves = st.sampled_from(["(NN a)", "(VB b)", "(. c)"])
phrases = st.recursive(
    leaves,
    lambda inner: st.builds(
        lambda label, children: f"({label} {' '.join(children)})",
        st.sampled_from(["S", "NP-SBJ", "VP"]),
        st.lists(inner, min_size=1, max_size=3),
    ),
)
sentences = st.lists(phrases, min_size=1, max_size=2).map(lambda top: f"(TOP {' '.join(top)})")


def round_trip(trees):
    labels = trees.labels.compact()
    derivations = derive(trees, labels.ids)
    flat = Trees.flat(trees.words, trees.first_word, trees.labels.take(trees.leaf))
    rebuilt, again = build(flat, derivations.moves, derivations.first_move, labels.table)
    assert rebuilt.categories.tolist() == trees.categories.tolist()
    assert rebuilt.labels.take(~trees.is_leaf).tolist() == labels.take(~trees.is_leaf).tolist()
    for name in ("parent", "start", "end", "first_node"):
        assert np.array_equal(getattr(rebuilt, name), getattr(trees, name)), name
    assert np.array_equal(again.completed, derivations.completed)
    return derivations


def test_a_worked_derivation():
    trees = parse_trees("(S (NP (NNP Mia)) (VP (VBD left)))").trees
    labels = trees.labels.compact()
    np_, s, vp = (PROJECT + labels.table.index(name) for name in ("NP", "S", "VP"))
    assert derive(trees, labels.ids).moves.tolist() == [SHIFT, np_, s, SHIFT, vp, ATTACH, ATTACH]


@given(st.lists(sentences | st.just("(())"), min_size=1, max_size=4))
def test_any_tree_survives_its_derivation(texts):
    round_trip(parse_trees("\n".join(texts)).trees)


@pytest.mark.parametrize("name", ["ewt.train", "masc.train", "craft.train"])
def test_every_training_tree_survives_a_derivation_that_the_search_allows(corpora, name):
    count = 0
    for batch in read_batches([str(corpora / f"{name}.mrg.xz")]):
        projects = round_trip(batch.trees).moves >= PROJECT
        assert b"\1" * (MAX_UNARY + 1) not in projects.tobytes()
        count += len(batch)
    assert count > 3000
