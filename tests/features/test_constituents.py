import lzma
from itertools import groupby, islice

import numpy as np
import pytest
from nltk import Tree

from srl.features.constituent.catalog import CONSTITUENT
from srl.features.lookups import Lookups
from srl.features.predicates import Predicates
from srl.features.sentences import Sentences
from srl.formats.trees.brackets import parse_trees
from srl.models.bundled import bundled
from srl.models.file import Model
from srl.roles.constituent.candidates import candidates
from srl.roles.constituent.labeler import CBC

LAWYERS = """(S (NP (DT The) (NNS lawyers)) (VP (VBD went) (PP (IN to) (NP (NN work)))
    (NP (DT this) (NN morning))))"""


def rows_of(text, words, all_nodes=False):
    s = Sentences(parse_trees(text), Lookups(Model.load(bundled("cbc"))))
    return candidates(Predicates(s, np.array(words)), all_nodes)


def spelled(rows, name):
    values = CONSTITUENT.values(rows, name)
    return [values.spell(i) for i in range(len(rows))]


def test_the_papers_features_of_a_subject():
    rows = rows_of(LAWYERS, [2])
    subject = rows.take((rows.start == 0) & (rows.end == 2))
    expected = {
        "predicate": "go",
        "path": "NP↑S↓VP↓VBD",
        "phrase_type": "NP",
        "position": "before",
        "voice": "active",
        "head_word": "lawyers",
        "subcategorization": "VP→VBD-PP-NP",
        "head_tag": "NNS",
        "partial_path": "NP↑S",
        "undirected_path": "NP-S-VP-VBD",
    }
    assert {name: spelled(subject, name)[0] for name in expected} == expected


@pytest.mark.parametrize(
    ("phrase", "word", "voice"),
    [
        ("(VP (VBD was) (VP (VBN sold)))", 2, "passive"),
        ("(VP (AUX was) (ADVP (RB soon)) (VP (VBN sold)))", 3, "passive"),
        ("(VP (VBZ has) (VP (VBN sold)))", 2, "active"),
        ("(VP (VBZ has) (VP (VBN been) (VP (VBN sold))))", 3, "passive"),
        ("(VP (VBZ has) (VP (VP (VBN bought)) (CC and) (VP (VBN sold))))", 4, "active"),
        ("(VP (VBZ has) (VP (VBN bought) (CC and) (VBN sold)))", 4, "active"),
        ("(VP (VBD had) (S (NP (PRP it)) (VP (VBN sold))))", 3, "passive"),
        ("(VP (VBD sold))", 1, "active"),
    ],
)
def test_voice(phrase, word, voice):
    assert spelled(rows_of(f"(S (NP (NN rice)) {phrase})", [word]), "voice")[0] == voice


@pytest.fixture(scope="module")
def lines(corpora):
    with lzma.open(corpora / "ewt.dev.mrg.xz", "rt", encoding="utf-8") as file:
        return list(islice(file, 150))


def verb_rows(lines, all_nodes=False):
    text = "".join(lines)
    verbs = np.flatnonzero(parse_trees(text).trees.tags.test(lambda tag: tag.startswith("VB")))
    return rows_of(text, verbs, all_nodes)


def test_paths_equal_a_slow_walk_over_nltk_trees(lines):
    lines = [line for line in lines if "(TO to) (NP" not in line]
    rows, nodes, leaves = verb_rows(lines, all_nodes=True), [], []
    for tree in map(Tree.fromstring, lines):
        nodes += [(tree, at) for at in tree.treepositions() if isinstance(tree[at], Tree)]
        leaves += [at[:-1] for at in tree.treepositions("leaves")]
    paths, compressed = spelled(rows, "path"), spelled(rows, "compressed_path")
    checked = 0
    for row in np.flatnonzero(~rows.sentences.is_punctuation[rows.node]):
        (tree, node), leaf = nodes[rows.node[row]], leaves[rows.predicate[row]]
        apex = next(i for i, (a, b) in enumerate(zip(node, leaf, strict=False)) if a != b)
        up = [tree[node[:i]].label() for i in range(len(node), apex - 1, -1)]
        down = [tree[leaf[:i]].label() for i in range(apex + 1, len(leaf) + 1)]
        assert paths[row] == "↓".join(["↑".join(up), *down])
        up, down = ([label for label, _ in groupby(side)] for side in (up, down))
        assert compressed[row] == "↓".join(["↑".join(up), *down])
        checked += 1
    assert checked > 5000


def test_sisters_equal_a_slow_search(lines):
    sentences = verb_rows(lines[:30]).sentences
    parent = sentences.trees.parent.tolist()
    wanted = np.random.default_rng(0).random(len(parent) + 1) < 0.5
    left, right = (sentences.nearest_sister(wanted, side) for side in (-1, 1))
    for node, above in enumerate(parent):
        sisters = [n for n, it in enumerate(parent) if it == above >= 0 and wanted[n]]
        assert left[node] == max((n for n in sisters if n < node), default=-1)
        assert right[node] == min((n for n in sisters if n > node), default=-1)
    assert left[-1] == right[-1] == -1


def test_codes_are_equal_exactly_when_spellings_are(lines):
    rows = verb_rows(lines)
    for name in CBC.sets["full"].names:
        values = CONSTITUENT.values(rows, name)
        pairs = {(code, values.spell(i)) for i, code in enumerate(values.codes.tolist()) if code}
        assert len(pairs) == len({code for code, _ in pairs}) == len({text for _, text in pairs}), (
            name
        )


def test_features_do_not_depend_on_the_rest_of_the_batch(lines):
    names = CBC.sets["full"].names

    def sorted_codes(some):
        return CONSTITUENT.codes(verb_rows(some), names).T.tolist()

    apart = [row for at in range(0, 60, 2) for row in sorted_codes(lines[at : at + 2])]
    assert sorted(apart) == sorted(sorted_codes(lines[:60]))
