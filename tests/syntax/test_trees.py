import numpy as np
import pytest

from srl.formats.outputs import FORMATS
from srl.formats.trees.brackets import parse_trees
from srl.syntax.heads import head_words
from srl.syntax.styles import one_style
from srl.syntax.trees import Trees, split_label


def top_head(text, content=False):
    trees = parse_trees(text).trees
    return trees.words[head_words(trees.categories, trees.parent, trees.start, content)[0]]


@pytest.mark.parametrize(
    ("tree", "head", "content"),
    [
        ("(NP (DT the) (NN bus) (NN stop))", "stop", "stop"),
        ("(NP (NP (NN tea)) (CC and) (NP (NN cake)))", "tea", "tea"),
        ("(NP (NNP Mia) (POS 's))", "'s", "Mia"),
        ("(PP (IN in) (NP (DT the) (NN park)))", "in", "park"),
        ("(S (NP (PRP it)) (VP (MD will) (VP (VB rain))) (. .))", "will", "rain"),
        ("(SBAR (IN if) (S (NP (PRP it)) (VP (VBZ rains))))", "if", "rains"),
        ("(ADVP (RB very) (RB soon))", "soon", "soon"),
        ("(FRAG (NP (NN tea)) (. .))", "tea", "tea"),
        ("(TITLE (NN tea) (NN time))", "tea", "tea"),
    ],
)
def test_heads(tree, head, content):
    assert (top_head(tree), top_head(tree, content=True)) == (head, content)


def test_labels_split_into_category_and_functions():
    assert split_label("NP-SBJ-1=4") == ("NP", ("SBJ",))
    assert split_label("ADVP|PRT") == ("ADVP", ())
    assert split_label("-LRB-") == ("-LRB-", ())


def test_older_tags_get_their_newer_names():
    tree = "(S (VP (AUX was) (VP (AUXG being) (PP (TO to) (NP (NN x))) (VP (TO to) (AUX be)))))"
    categories, trees = one_style(parse_trees(tree).trees)
    assert categories.take(trees.leaf).tolist() == ["VBD", "VBG", "IN", "NN", "TO", "VB"]


def test_closing_marks_are_raised_unless_they_close_a_pair():
    collins = "(S (NP (NN Today) (, ,)) (NP (PRP it)) (VP (VBD hit) (NP (PRP us) (. .))))"
    plain = "(S (NP (NN Today)) (, ,) (NP (PRP it)) (VP (VBD hit) (NP (PRP us))) (. .))"
    paired = "(S (NP (NP (NNP Li)) (, ,) (NP (PRP$ my) (NN aunt)) (, ,)) (VP (VBD left)))"
    for text, wanted in [(collins, plain), (paired, paired)]:
        raised, expected = one_style(parse_trees(text).trees)[1], parse_trees(wanted).trees
        assert raised.parent.tolist() == expected.parent.tolist()
        assert raised.end.tolist() == expected.end.tolist()


@pytest.mark.parametrize(
    ("subject", "complement", "phrases"),
    [
        ('(NNP ") (NNP Li)', '(NN tea) (. .) (NN ")', ["Li", "tea"]),
        ("(NP (NN :-RRB-)) (NNP Li)", "(NN tea) (NNS !!!)", ["Li", "tea"]),
        ('(JJ ") (NNP Li) (NN ")', "(NN tea) (SYM !!!)", ['" Li "', "tea !!!"]),
        ("(NNP ___)", "(DT a) (NN ?)", ["___", "a ?"]),
        ("(NNP Li) (NN ;)", '(DT a) (CD 12) (NN ")', ["Li", 'a 12 "']),
    ],
)
def test_marks_taken_for_words_leave_the_edges_of_phrases(subject, complement, phrases):
    written = parse_trees(f"(S (NP {subject}) (VP (VBD had) (NP {complement})))").trees
    categories, trees = one_style(written)
    words, nodes = trees.words.tolist(), np.flatnonzero(categories.isin({"NP"}))
    assert [" ".join(words[trees.start[n] : trees.end[n]]) for n in nodes] == phrases
    assert trees.leaf.tolist() == written.leaf.tolist()


def test_taking_and_concatenating_sentences():
    lines = ["(TOP (NP (DT a) (NN cat)))\n", "(())\n", "(TOP (S (VP (VB go))))\n"]
    batch = parse_trees("".join(lines))
    assert FORMATS["trees"].write(batch.take(np.array([2, 1, 0]))).decode() == "".join(lines[::-1])
    both, twice = Trees.concatenate(batch.trees, batch.trees), parse_trees("".join(lines * 2)).trees
    for field in ("parent", "start", "end", "first_word", "first_node"):
        assert getattr(both, field).tolist() == getattr(twice, field).tolist()
