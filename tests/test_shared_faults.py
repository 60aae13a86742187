"""The small files of `inputs/faults`, each with the result that it should give."""

import json

import pytest
from commands import records, roles, run

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture
def labelled(shared):
    def label(name, options=""):
        kind = "--input text" * name.endswith(".txt")
        return records(f"label in {kind} {options}", (shared / "inputs/faults" / name).read_bytes())

    return label


@pytest.mark.parametrize(
    ("name", "count"),
    [
        *((f"{name}.txt", 2) for name in ("footnote", "nospace", "zerowidth", "etc-i")),
        *((f"{name}.txt", 1) for name in ("inlinelist", "abbrev")),
        ("unparsed-line.mrg", 3),
    ],
)
def test_sentences(labelled, name, count):
    found = labelled(name)
    assert len(found) == count
    assert not any("[4" in str(roles(record)) for record in found)


@pytest.mark.parametrize(
    ("name", "lemma", "role", "text"),
    [
        ("acute.txt", "order", "ARGM-NEG", "n´t"),
        ("mention.txt", "praise", "ARG0", "@river_fan"),
        ("bracket-tag.mrg", "open", "ARG0", "The mayor ( a baker )"),
        ("conll2009.conll", "eat", "ARG1", "hay"),
        ("up.conllu", "eat", "ARG1", "hay"),
    ],
)
def test_roles(labelled, name, lemma, role, text):
    assert roles(labelled(name)[0])[lemma][role] == text


@pytest.mark.parametrize("name", ["mixed.conll", "mixed-chunks.conll", "dummy-tags.conll"])
def test_each_sentence_gets_the_frames_that_it_would_get_alone(shared, labelled, name):
    sentences = (shared / "inputs/faults" / name).read_text().strip().split("\n\n")
    alone = [records("label in", sentence)[0] for sentence in sentences]
    assert [it["frames"] for it in labelled(name)] == [it["frames"] for it in alone]
    assert all(map(roles, alone))


@pytest.mark.parametrize(
    ("name", "advice"), [("prose.txt", "--input text"), ("skeleton.conll", "srl convert")]
)
def test_refusals(shared, name, advice):
    assert advice in run("label in", (shared / "inputs/faults" / name).read_bytes(), 1)[1]


@pytest.mark.parametrize("name", ["with-text.jsonl", "with-error.jsonl"])
def test_convert_keeps_all_of_a_record(shared, name):
    text = (shared / "inputs/faults" / name).read_text()
    assert records("convert in", text) == list(map(json.loads, text.splitlines()))


def test_dkpros_columns(shared):
    [record] = records("convert in", (shared / "inputs/faults/conll2012-dkpro.conll").read_bytes())
    assert record["frames"][0]["roleset"] == "eat.01"
    assert roles(record) == {"eat": {"ARG0": "Goats", "ARG1": "hay"}}
