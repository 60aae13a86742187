"""`srl score --errors`."""

import json
from collections import Counter
from pathlib import Path

import pytest
from commands import run, srl

pytestmark = pytest.mark.usefixtures("here")

WORDS = ["Zoe", "sold", "<i>", "goats", "to", "Omar", "today", "\x1b"]


def record(*frames):
    def frame(predicate, *arguments):
        spans = [dict(zip(("role", "start", "end"), it, strict=True)) for it in arguments]
        return {"predicate": predicate, "roleset": "sell.01", "arguments": spans}

    return json.dumps({"words": WORDS, "frames": [frame(*it) for it in frames]}) + "\n"


RIGHT = record((1, ("ARG0", 0, 1)))
GOLD = RIGHT + record((1, ("ARG0", 0, 1), ("ARG1", 2, 4), ("ARG2", 4, 6), ("ARGM-TMP", 6, 7)))
PREDICTED = RIGHT + record(
    (1, ("ARG0", 0, 1), ("ARG1", 3, 4), ("ARG3", 4, 6), ("ARGM-DIS", 7, 8)), (3, ("ARG0", 2, 3))
)


def errors(options):
    Path("gold").write_text(GOLD)
    return run(f"score gold in {options}", PREDICTED)[0]


def test_each_kind_is_named_and_priced():
    report = json.loads(errors("--errors --json"))
    assert [
        (
            it["predicate"],
            it["kind"],
            *(it[key] and it[key]["text"] for key in ("gold", "predicted")),
        )
        for it in report["errors"]
    ] == [
        (1, "role", "to Omar", "to Omar"),
        (1, "boundary", "<i> goats", "goats"),
        (1, "missed", "today", None),
        (1, "excess", None, "\x1b"),
        (3, "predicate", None, "<i>"),
    ]
    assert {it["sentence"] for it in report["errors"]} == {1}
    mended = [it["f1"] for it in report["error_kinds"].values()]
    assert mended == pytest.approx([600 / 11, 600 / 11, 600 / 12, 400 / 10, 400 / 10])


def test_text_and_page_show_gold_above_predicted_as_text():
    text = errors("--errors --html page.html")
    assert text.splitlines()[1:3] == [
        r"  gold       [ARG0 Zoe] [V sold] [ARG1 <i> goats] [ARG2 to Omar] [ARGM-TMP today] \x1b",
        r"  predicted  [ARG0 Zoe] [V sold] <i> [ARG1 goats] [ARG3 to Omar] today [ARGM-DIS \x1b]",
    ]
    page = Path("page.html").read_text(encoding="utf-8")
    assert page.count(' wrong"') == 7
    assert "&lt;i&gt;" in page and "<i>" not in page and "\x1b" not in page


def test_trees_have_no_roles_to_be_wrong():
    assert "--errors" in run("score in in --errors", "(S (NP (NN Rain)))", 1)[1]


@pytest.mark.parametrize("predicates", ["all", "verbs", "gold"])
def test_the_list_is_what_the_score_counts(corpora, predicates):
    gold, trees = corpora / "ewt.dev.conll.xz", corpora / "ewt.dev.charniak.mrg.xz"
    srl(f"label {trees} -o predicted")
    report = json.loads(run(f"score {gold} predicted --errors --json --predicates {predicates}")[0])
    for side, count in [("gold", "missed"), ("predicted", "excess")]:
        listed = Counter(it[side]["role"] for it in report["errors"] if it[side])
        assert listed == Counter({role: it[count] for role, it in report["roles"].items()})
    outside = report["not_constituents"]
    assert (outside["missed"], outside["trees"]) == (report["overall"]["missed"], "predicted")
    assert 30 < outside["percent"] < 70
