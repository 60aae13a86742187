from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl.evaluation.counts import Counts
from srl.evaluation.parseval import score_trees
from srl.formats.trees.brackets import parse_trees


def scores(gold, predicted):
    return score_trees([(parse_trees(gold), parse_trees(predicted))])


def triple(report):
    return report["correct"], report["excess"], report["missed"]


def test_punctuation_is_decided_by_the_gold_tags():
    gold = "(S (NP (NNS Owls)) (VP (VBP hoot)) (. !))"
    result = scores(gold, "(S (NP (NNS Owls)) (VP (VBP hoot) (NP (NN !))))")
    assert result.overall == Counts(3, 0, 0)
    assert triple(result.report()["short"]["overall"]) == (3, 0, 0)
    assert result.report()["tags"] == {"correct": 2, "total": 2, "accuracy": 100}
    assert result.report()["all_tags"]["total"] == 3


def test_roots_traces_indices_and_particles_make_no_difference():
    gold = "( (S (NP-1 (NN Tea)) (VP (VBD ran) (NP (-NONE- *-1)) (PRT (RP out)))))"
    assert scores(gold, "(S (NP (NN Tea)) (VP (VBD ran) (ADVP (RP out))))").overall == Counts(
        4, 0, 0
    )


def test_an_unparsed_sentence_is_all_missed():
    tree = "(S (NP (NNS Owls)) (VP (VBP hoot)))\n"
    result = scores(tree * 2, "(())\n" + tree)
    assert result.overall == Counts(3, 0, 3)
    assert result.report()["unparsed"] == 1
    assert result.report()["tags"]["accuracy"] == 50


def test_function_labels_count_on_correct_constituents_only():
    gold = """(S (NP-SBJ (PRP We)) (VP (VBD met) (PP-LOC (IN in) (NP (NNP Oslo)))
              (NP-TMP (JJ last) (NN week)) (ADVP-MNR (RB briefly))))"""
    predicted = """(S (NP-SBJ-2 (PRP We)) (VP (VBD met) (PP-DIR (IN in) (NP-PRD (NNP Oslo)))
              (NP-TMP-CLR (JJ last) (NN week)) (ADJP (RB briefly))))"""
    report = scores(gold, predicted).report()
    assert triple(report["overall"]) == (6, 1, 1)
    assert triple(report["with_functions"]) == (4, 3, 3)
    assert triple(report["functions"]["syntactic"]) == (1, 1, 0)
    assert triple(report["functions"]["semantic"]) == (1, 1, 1)
    assert report["functions"]["semantic"]["confusion"] == {
        "LOC": {"DIR": 1},
        "NULL": {"NULL": 4},
        "TMP": {"TMP": 1},
    }


def test_no_function_scores_without_gold_function_labels():
    assert "functions" not in scores("(NP (NN tea))", "(NP-SBJ (NN tea))").report()


@st.composite
def tree_pairs(draw):
    tags = draw(st.lists(st.sampled_from(["NN", "VB", ","]), min_size=1, max_size=8))
    kept = [sum(tag != "," for tag in tags[:at]) for at in range(len(tags) + 1)]

    def tree(start, end, brackets):
        if end - start == 1:
            text = f"({tags[start]} w{start})"
        else:
            cut = draw(st.integers(start + 1, end - 1))
            text = f"{tree(start, cut, brackets)} {tree(cut, end, brackets)}"
        for label in draw(st.lists(st.sampled_from(["NP", "PP"]), max_size=2)):
            text = f"({label} {text})"
            if kept[start] < kept[end]:
                brackets[kept[start], kept[end], label] += 1
        return text

    sides = Counter(), Counter()
    return [(f"(TOP {tree(0, len(tags), brackets)})\n", brackets) for brackets in sides]


@given(st.lists(tree_pairs(), min_size=1, max_size=3))
def test_equals_a_slow_scorer_on_random_trees(sentences):
    expected, crossings = Counts(), 0
    for (_, gold), (_, predicted) in sentences:
        expected += Counts.of((gold & predicted).total(), gold.total(), predicted.total())
        crossings += sum(
            any(a < start < b < end or start < a < end < b for a, b, _ in gold)
            for start, end, _ in predicted.elements()
        )
    result = scores(*("".join(pair[side][0] for pair in sentences) for side in (0, 1)))
    assert result.overall == expected
    assert result.report()["crossing"]["average"] == pytest.approx(crossings / len(sentences))
