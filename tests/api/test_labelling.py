"""The bundled model, through the API."""

import doctest

import pytest
from nltk import Tree

import srl

RICE = "(S (NP (NN Rice)) (VP (VBD was) (VP (VBN sold))))"


@pytest.fixture(scope="module")
def labeler():
    return srl.load()


def roles(sentence):
    return {f.lemma: [(a.role, a.text) for a in f.arguments] for f in sentence.frames}


def test_the_example_in_the_docstring():
    assert doctest.testmod(srl) == (0, 3)


@pytest.mark.parametrize(
    "tree",
    [
        RICE,
        Tree.fromstring(RICE),
        f"(S1 {RICE})",
        "(S (NP-SBJ-1=4 (NN Rice)) (VP (VBD was) (VP (VBN sold) (NP (-NONE- *-1)))))",
        "(S (NP (NN Rice)) (VP (AUX was) (VP (VBN sold))))",
        f"(TITLE {RICE})",
    ],
)
def test_every_style_of_tree_gives_the_same_frames(labeler, tree):
    [sentence] = labeler.label(tree)
    assert sentence.words == ("Rice", "was", "sold")
    assert roles(sentence) == {"be": [], "sell": [("ARG1", "Rice")]}


def test_collins_style_punctuation_stays_outside_arguments(labeler):
    tree = "(S (NP (NN Today) (, ,)) (NP (NNP Mia)) (VP (VBD sold) (NP (PRP it) (. .))))"
    assert roles(labeler.label(tree)[0]) == {
        "sell": [("ARGM-TMP", "Today"), ("ARG0", "Mia"), ("ARG1", "it")]
    }


def test_a_copula_has_arguments_and_an_auxiliary_has_none(labeler):
    hot, boiling = labeler.label_text("Soup is hot.\nSoup is boiling.", lines=True)
    assert roles(hot)["be"] == [("ARG1", "Soup"), ("ARG2", "hot")]
    assert [lemma for lemma, arguments in roles(boiling).items() if arguments] == ["boil"]


def test_a_particle_belongs_to_its_predicate(labeler):
    text = "Ana  turned the lamp off."
    [[frame]] = (sentence.frames for sentence in labeler.label_text(text))
    assert frame.lemma == "turn_off"
    assert [(s.role, s.text) for s in frame.spans] == [("V", "turned"), ("C-V", "off")]
    assert [text[a.char_start : a.char_end] for a in frame.arguments] == ["Ana", "the lamp"]


def test_nouns_are_predicates_unless_verbs_are_asked_for(labeler):
    tree = "(NP (NP (DT the) (NN sale)) (PP (IN of) (NP (DT the) (NN land))))"
    assert roles(labeler.label(tree)[0]) == {"sell": [("ARG1", "of the land")]}
    assert srl.load(predicates="verbs").label(tree)[0].frames == ()


def test_an_unknown_verb_gets_a_lemma_and_roles(labeler):
    [sentence] = labeler.label("(S (NP (NNP Mia)) (VP (VBD zorbified) (NP (DT the) (NN lamp))))")
    assert sentence.frames[0].roleset == "zorbify.XX"
    assert roles(sentence) == {"zorbify": [("ARG0", "Mia"), ("ARG1", "the lamp")]}


def test_each_tree_gets_a_sentence_in_order(labeler):
    good, failed, plain, cut = labeler.label(
        [RICE, "(())", "(NP (JJ Good) (NN morning))", "(S (NP"]
    )
    assert (len(good.frames), failed.words, plain.frames) == (2, (), ())
    assert failed.error is None
    assert ":4:" in cut.error
    assert labeler.label([]) == []


def test_no_item_of_a_list_vanishes(labeler):
    found = labeler.label([RICE, "", Tree("S", []), RICE])
    assert [sentence.unparsed for sentence in found] == [False, True, True, False]
    for odd in ["Rice was sold.", "parse failed (timeout)"]:
        assert [len(it.words) for it in labeler.label([RICE, odd, RICE])] == [3, 0, 3]
    found = labeler.label([RICE[:-1], RICE + ")", RICE])
    assert [bool(sentence.error) for sentence in found] == [True, True, False]
    with pytest.raises(srl.SrlError, match="label_text"):
        labeler.label(["Rice was sold."])
    found = labeler.label_tokens([[], ["x" * 20_000], ["\ud800"], ["-LRB-"]])
    assert [(s.words, bool(s.error)) for s in found] == [((), 0), ((), 1), ((), 1), (("(",), 0)]


@pytest.mark.parametrize(("verb", "lemma"), [("pur\xadchased", "purchase"), ("ﬁxed", "fix")])
def test_soft_hyphens_and_ligatures_change_nothing(labeler, verb, lemma):
    [sentence] = labeler.label_text(f"Mia {verb} the boat.")
    assert roles(sentence) == {lemma: [("ARG0", "Mia"), ("ARG1", "the boat")]}


def test_tokens_and_tree_leaves_keep_their_brackets(labeler):
    words = ("Pack", "item(s)", ":)")
    assert labeler.label_tokens([words])[0].words == words
    assert labeler.label(Tree("NP", [Tree("NN", [word]) for word in words]))[0].words == words
    with pytest.raises(TypeError):
        labeler.label_tokens(["Pack", "it"])


def test_labelers_share_the_encoder(labeler, monkeypatch):
    expected = labeler.label_text("Mia left.")
    monkeypatch.delattr("srl.roles.hybrid.runtime.open_session")
    assert srl.load(system="hybrid").label_text("Mia left.") == expected


def test_a_threshold_drops_arguments(labeler):
    [argument] = labeler.label(RICE)[0].frames[1].arguments
    assert argument.confidence < 1
    assert srl.load(threshold=1).label(RICE)[0].frames[1].arguments == ()


def test_very_wide_and_very_deep_trees_are_labelled(labeler):
    wide = "(S (NP (PRP we)) (VP" + " (VP (VBD sold) (NP (PRP it)))" * 2000 + "))"
    deep = "(S (NP (PRP we)) (VP (VBD said) " * 450 + "(NP (PRP it))" + "))" * 450
    assert [len(sentence.frames) for sentence in labeler.label([wide, deep])] == [2000, 450]
