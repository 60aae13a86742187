"""Our figures against the output of the official scorers."""

import re

import pytest

from srl.evaluation.files import score_files

COUNTS = ("correct", "excess", "missed")


def long_name(role):
    return "NULL" if role == "-NONE-" else re.sub(r"^(R-)?A", r"\1ARG", role)


def row(scores):
    rates = (f"{scores[rate]:.2f}" for rate in ("precision", "recall", "f1"))
    return [*(str(scores[count]) for count in COUNTS), *rates]


@pytest.fixture(scope="module")
def damaged(shared):
    folder = shared / "inputs/scoring"
    report = score_files(str(folder / "dev.gold.props"), str(folder / "dev.damaged.props"))
    return report, (folder / "dev.damaged.expected").read_text()


def test_the_conll_2005_scorers_table(damaged):
    report, expected = damaged
    lines = re.findall(r"^ *(\S+)((?: +\d+){3}(?: +\d+\.\d+)+)$", expected, re.MULTILINE)
    rows = {name: numbers.split() for name, numbers in lines if name != "V"}
    assert rows.pop("Overall") == row(report["overall"])
    accuracy = f"{report['classification']['accuracy']:.2f}"
    assert rows.pop("Unlabeled") == [*row(report["identification"]), accuracy]
    assert {long_name(role): numbers for role, numbers in rows.items()} == {
        role: row(scores) for role, scores in report["roles"].items()
    }
    perfect = report["perfect"]
    header = [str(report["sentences"]), str(perfect["total"]), f"{perfect['accuracy']:.2f}"]
    assert [line.split()[-1] for line in expected.splitlines()[:3]] == header


def test_the_conll_2005_scorers_confusion_matrix(damaged):
    report, expected = damaged
    rows = [line.split()[1:] for line in expected.splitlines() if re.match(r" ?-?\d+: ", line)]
    roles = [long_name(cells[0]) for cells in rows]
    matrix = {
        gold: {
            role: int(n) for role, n in zip(roles, cells[1:], strict=True) if int(n) and role != "V"
        }
        for gold, cells in zip(roles, rows, strict=True)
        if gold != "V"
    }
    assert report["confusion"] == matrix


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("perfect", [17, 0, 0]),
        ("extra", [17, 1, 0]),
        ("wrong.labels", [15, 2, 2]),
        ("wrong.spans", [14, 3, 3]),
    ],
)
def test_srleval(shared, name, expected):
    prefix = shared / "inputs/public/srleval"
    overall = score_files(f"{prefix}-gold.txt", f"{prefix}-pred.{name}.txt")["overall"]
    assert [overall[count] for count in COUNTS] == expected


def test_evalb(shared):
    prefix = shared / "inputs/scoring/parse"
    report = score_files(f"{prefix}.gold.mrg", f"{prefix}.charniak.mrg")
    figures = []
    for block in report, report["short"]:
        figures += [block["sentences"], 0, 0, block["sentences"]]
        figures += [block["overall"][rate] for rate in ("recall", "precision", "f1")]
        figures += [block["complete"]["accuracy"], *block["crossing"].values()]
        figures += [block["tags"]["accuracy"]]
    expected = re.findall(
        r"= +([\d.]+)$", prefix.with_suffix(".expected").read_text(), re.MULTILINE
    )
    assert [round(figure, 2) for figure in figures] == list(map(float, expected))
