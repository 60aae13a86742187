import json
from pathlib import Path

import pytest

GOLD = """\
d 0 0 Mia NNP (TOP(S(NP*) - - (ARG0*)
d 0 1 sold VBD (VP* sell sell.01 (V*)
d 0 2 rice NN (NP*)))) - - (ARG1*)

d 1 0 Prices NNS (TOP(S(NP*) - - (ARG1*)
d 1 1 fell VBD (VP*))) fall fall.01 (V*)

"""
PROPS = "- (A0*)\nsold (V*)\n- (A2*)\n\n\n- (A1*)\nfell (V*)\n"


@pytest.fixture
def score(srl):
    def run(predicted, *options, gold=GOLD):
        Path("gold").write_text(gold)
        Path("pred").write_text(predicted)
        return srl("score", "gold", "pred", *options)

    return run


def overall(result):
    code, out, err = result
    assert (code, err) == (0, "")
    return [json.loads(out)["overall"][count] for count in ("correct", "excess", "missed")]


def test_short_roles_other_lemmas_and_doubled_blank_lines_lose_nothing(score):
    assert overall(score(PROPS, "--json")) == [2, 1, 1]


@pytest.mark.parametrize("name", ["conll", "props", "bio", "jsonl", "conll2005", "conll2012"])
def test_every_role_format_is_scored(score, srl, name):
    Path("source").write_text(GOLD)
    converted = srl("convert", "source", "--format", name)[1]
    assert overall(score(converted, "--json")) == [3, 0, 0]
    assert overall(score(GOLD, "--json", gold=converted)) == [3, 0, 0]


def test_the_tables(score):
    lines = [" ".join(line.split()) for line in score(PROPS, "--confusion")[1].splitlines()]
    assert "Overall 2 1 1 66.67 66.67 66.67" in lines
    assert "Perfect propositions 1 2 50.00" in lines
    assert "2 ARG1 . 1 1 ." in lines


@pytest.mark.parametrize(
    ("predicted", "shown"),
    [
        (GOLD.replace("Prices", "Costs"), ["sentence 1", "Costs fell", "Prices fell"]),
        (GOLD.split("\n\n")[0], ["sentence 1", "Prices fell", "pred"]),
        (GOLD + GOLD, ["sentence 2", "Mia sold rice", "gold"]),
        (PROPS + "- *\n", ["sentence 1", "3 words", "Prices fell"]),
        ("", ["sentence 0", "Mia sold rice"]),
        (GOLD.replace("(ARG1*)", "(ARG1*", 1), ["pred:1", "brackets"]),
    ],
)
def test_a_mismatch_is_named(score, predicted, shown):
    code, out, err = score(predicted)
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert all(part in err for part in shown)


def test_an_unparsed_sentence_is_missed_and_counted(score):
    predicted = "d 0 0 * -NONE- (TOP*) - -\n\n" + GOLD.split("\n\n")[1]
    assert overall(score(predicted, "--json", "--predicates", "verbs")) == [1, 0, 2]
    assert "unparsed, with everything missed: 1" in score(predicted)[1]
    assert "the gold sentence is empty" in score(GOLD, gold=predicted)[2]


def test_trees_are_scored_against_a_column_files_trees(score):
    trees = "(S (NP (NNP Mia)) (VP (VBD sold) (NN rice))) (S (NP (NNS Prices)) (VP (VBD fell)))"
    assert overall(score(trees, "--json")) == [6, 0, 1]
    assert "Complete match" in score(trees, "--confusion")[1]
    assert "has no roles" in score(trees, "--predicates", "verbs")[2]
    assert "has no tree" in score(PROPS, gold=trees)[2]


def test_thresholds_and_reliability_need_confidences(score, srl):
    assert "--format jsonl" in score(GOLD, "--thresholds")[2]
    records = [
        json.loads(line) for line in srl("convert", "gold", "--format", "jsonl")[1].splitlines()
    ]
    records[0]["frames"][0]["arguments"][0]["confidence"] = 0.4
    out = score("\n".join(map(json.dumps, records)), "--thresholds", "--reliability")[1]
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert "0.40 3 0 0 100.00 100.00 100.00" in lines
    assert "0.45 2 0 1 100.00 66.67 80.00" in lines
    assert "0.4 to 0.5 1 0.40 1.00" in lines
    assert "Calibration error 0.2000" in lines


def test_comparing_two_systems(score):
    Path("other").write_text(f"{PROPS}\n" * 30)
    arguments = GOLD * 30, "--against", "other"
    comparison = json.loads(score(*arguments, "--json", gold=GOLD * 30)[1])["comparison"]
    assert comparison["overall"]["f1"] == pytest.approx(200 / 3)
    assert 0 < comparison["bootstrap"]["low"] < 100 / 3 < comparison["bootstrap"]["high"]
    assert "PRED - OTHER: +33.33 F1" in score(*arguments, gold=GOLD * 30)[1]


def test_control_characters_in_roles_are_shown_as_escapes(score):
    assert "\x7f" not in (out := score(PROPS.replace("A2", "A\x7f"), "--confusion")[1])
    assert "\\x7f" in out


def test_two_files_cannot_both_be_standard_input(srl):
    assert srl("score", "-")[0] == 2
