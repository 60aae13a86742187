"""The table of events, from trees whose roles are given, so that no model decides a result."""

import csv
import io
import json
import re

import duckdb
import pandas as pd
import pytest
from commands import run

from srl.formats.events.rows import COLUMNS, events
from srl.formats.inputs import read_string

pytestmark = pytest.mark.usefixtures("here")

SOLD = "(VBD sold/sell.01)"


def annotated(tree, *frames):
    """Columns for a tree whose predicates are word/roleset. A frame maps roles to their words."""
    leaves = re.findall(r"([^)]*?)\(([^\s()]+) ([^\s()]+)\)(\)*)", f"(TOP {tree})")
    words = [word.partition("/")[0] for _, _, word, _ in leaves]
    predicates = [n for n, leaf in enumerate(leaves) if "/" in leaf[2]]
    columns = []
    for predicate, frame in zip(predicates, frames, strict=True):
        column = ["(V*)" if n == predicate else "*" for n in range(len(words))]
        for text, role in frame.items():
            span = text.split()
            start = next(n for n in range(len(words)) if words[n : n + len(span)] == span)
            column[start] = f"({role}*"
            column[start + len(span) - 1] += ")"
        columns.append(column)
    lines = []
    for n, (opening, tag, word, closing) in enumerate(leaves):
        roleset = word.partition("/")[2] or "-"
        fixed = f"d 0 {n} {words[n]} {tag} {''.join(opening.split())}*{closing}"
        lines.append(" ".join([fixed, roleset.split(".")[0], roleset, *(c[n] for c in columns)]))
    return "\n".join(lines) + "\n\n"


def rows(tree, *frames):
    return [row for batch in read_string(annotated(tree, *frames)) for row in events(batch)]


def words_of(phrase):
    return " ".join(re.findall(r"([^\s()]+)\)", phrase))


def test_a_whole_row():
    [row] = rows(
        "(S (NP (NNP Nora) (NNP Quill)) (VP (MD wo) (RB n't) (VP (VB buy/buy.01) "
        "(NP (DT the) (NN mill)) (NP (NN today)) (PP (IN at) (NP (NN noon))) (ADVP (RB either)))))",
        {
            "Nora Quill": "ARG0",
            "wo": "ARGM-MOD",
            "n't": "ARGM-NEG",
            "the mill": "ARG1",
            "today": "ARGM-TMP",
            "at noon": "ARGM-TMP",
            "either": "ARGM-ADV",
        },
    )
    assert tuple(row) == COLUMNS
    assert {key: value for key, value in row.items() if value != ""} == {
        "document": "d",
        "sentence": 0,
        "text": "Nora Quill wo n't buy the mill today at noon either",
        "predicate": "buy",
        "lemma": "buy",
        "roleset": "buy.01",
        "meaning": "purchase",
        "kind": "verb",
        "negated": True,
        "question": False,
        "modal": "will",
        "arg0": "Nora Quill",
        "arg1": "the mill",
        "arg0_head": "Nora Quill",
        "arg1_head": "mill",
        "time": "today; at noon",
        "other": "either",
        "confidence": 1.0,
    }


@pytest.mark.parametrize(
    ("phrase", "head"),
    [
        ("(PP (IN by) (NP (NNP Orbit)))", "Orbit"),
        ("(NP (NNP Orbit) (POS 's))", "Orbit"),
        ("(NP (NP (NNP Orbit)) (, ,) (SBAR (WHNP (WDT which)) (S (VP (VBZ grows)))))", "Orbit"),
        ("(NP (NP (NNP Orbit) (POS 's)) (NN board))", "board"),
        ("(NP (NP (DT the) (NNP Bank)) (PP (IN of) (NP (NNP Tarn))))", "Bank of Tarn"),
        ("(NP (NP (DT a) (NN cousin)) (PP (IN of) (NP (NNP Zoe))))", "cousin"),
        ("(NP (NP (CD 40) (NN %)) (PP (IN of) (NP (NNP Orbit))))", "40 %"),
        ("(NP (NNP Zoe) (CC and) (NNP Omar))", "Zoe"),
        ("(NP (QP ($ $) (CD 7) (CD billion)))", "$ 7 billion"),
    ],
)
def test_heads(phrase, head):
    [row] = rows(f"(S {phrase} (VP {SOLD}))", {words_of(phrase): "ARG0"})
    assert row["arg0_head"] == head


@pytest.mark.parametrize(
    ("subject", "negated"),
    [
        ("(NP (NN Nobody))", True),
        ("(NP (DT No) (NN firm))", True),
        ("(NP (RB Not) (CD one) (NN firm))", True),
        ("(NP (NP (NN Nothing)) (PP (IN but) (NP (NN luck))))", False),
        ("(NP (CC Neither) (NNP Zoe) (CC nor) (NNP Omar))", True),
        ("(NP (QP (DT No) (JJR fewer) (IN than) (CD ten)) (NNS firms))", False),
        ("(NP (NP (DT A) (NN firm)) (PP (IN with) (NP (DT no) (NN cash))))", False),
    ],
)
def test_a_subject_can_negate(subject, negated):
    [row] = rows(f"(S {subject} (VP {SOLD}))", {words_of(subject): "ARG0"})
    assert row["negated"] is negated


def test_neither_and_nor_negate_both_verbs():
    tree = f"(S (NP (PRP We)) (VP (CC neither) (VBD bought/buy.01) (CC nor) {SOLD}))"
    found = rows(tree, {"We": "ARG0", "neither": "ARGM-DIS"}, {"We": "ARG0"})
    assert [(row["negated"], row["other"]) for row in found] == [(True, "")] * 2


def test_within_and_auxiliaries():
    found = rows(
        "(SQ (VBP Have/have.01) (NP (PRP we)) (VP (VBN refused/refuse.01) "
        "(S (VP (TO to) (VP (VB buy/buy.01))))) (. ?))",
        {},
        {"we": "ARG0", "to buy": "ARG1"},
        {"we": "ARG0"},
    )
    assert [(it["lemma"], it["within"], it["question"]) for it in found] == [
        ("refuse", "", True),
        ("buy", "refuse", True),
    ]


@pytest.mark.parametrize(
    "frame", [{"the firm": "ARG0", "which": "R-ARG0"}, {"which": "R-ARG0"}, {"which": "ARG0"}]
)
def test_a_reference_is_resolved(frame):
    tree = f"(NP (NP (DT the) (NN firm)) (SBAR (WHNP (WDT which)) (S (VP {SOLD}))))"
    assert rows(tree, frame)[0]["arg0"] == "the firm"


def test_a_continuation_is_joined():
    tree = "(S (NP (NN Rain)) (PRN (NP (PRP we)) (VP (VBD said/say.01))) (VP (VBD fell)))"
    assert rows(tree, {"Rain": "ARG1", "we": "ARG0", "fell": "C-ARG1"})[0]["arg1"] == "Rain fell"


def as_jsonl(text):
    frame = {"predicate": 1, "roleset": "sell.01"}
    frame["arguments"] = [{"role": "ARG0", "start": 0, "end": 1}]
    return json.dumps({"words": [text, "sold"], "frames": [frame]})


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "＝1"])
def test_no_cell_becomes_a_formula(text):
    [row] = csv.DictReader(io.StringIO(run("convert in --format csv", as_jsonl(text))[0]))
    assert {row[key][0] for key in ("text", "arg0", "arg0_head")} == {"'"}


@pytest.mark.parametrize(("name", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_pandas_and_duckdb_read_the_table(name, delimiter):
    run(f"convert in --format {name}", as_jsonl('"Zoë",\n;x') + "\n" + as_jsonl("Li"))
    expected = ['"Zoë",\n;x' if name == "csv" else '"Zoë", ;x', "Li"]
    for frame in (pd.read_csv("out", sep=delimiter), duckdb.read_csv("out").df()):
        assert (tuple(frame.columns), list(frame.arg0)) == (COLUMNS, expected)
        assert (frame.negated.dtype, frame.confidence.dtype) == (bool, float)
