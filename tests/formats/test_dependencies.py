"""CoNLL-U and CoNLL-2009, which put each role on one word."""

import io
import json
import lzma
import re
from pathlib import Path

import conllu
import pytest
from commands import records, roles, run

import srl
from srl.formats.inputs import read_batches
from srl.syntax.frames import AUXILIARIES
from srl.syntax.trees import NO_TAG

pytestmark = pytest.mark.usefixtures("here")

GOLD = """\
# newdoc id = quay
# text = Zoe didn't paint the fence.
1 Zoe Zoe PROPN NNP _ 4 nsubj _ _ _ ARG0
2-3 didn't _ _ _ _ _ _ _ _ _ _
2 did do AUX VBD _ 4 aux _ _ _ _
3 n't not PART RB _ 4 advmod _ _ _ ARGM-NEG
4 paint paint VERB VB _ 0 root _ _ paint.01 V
4.1 paint paint VERB VB _ _ _ 4:conj _ _ _
5 the the DET DT _ 6 det _ _ _ _
6 fence fence NOUN NN _ 4 obj _ SpaceAfter=No _ ARG1
7 . . PUNCT . _ 4 punct _ _ _ _

1 Thanks thanks NOUN NN _ 0 root _ _

"""
GOLD = "".join(it if it[0] == "#" else it.replace(" ", "\t") for it in GOLD.splitlines(True))


def ten_columns(text):
    return [line.split("\t")[:10] for line in text.splitlines()]


def overall(gold, predicted):
    return json.loads(run(f"score {gold} in --json", predicted)[0])["overall"]


def test_words_are_labelled_without_ranges_or_empty_nodes():
    first, second = records("label in", GOLD)
    assert (first["document"], first["text"]) == ("quay", "Zoe didn't paint the fence.")
    assert roles(first) == {"paint": {"ARG0": "Zoe", "ARGM-NEG": "n't", "ARG1": "the fence"}}
    assert second["words"] == ["Thanks"]


def test_the_ten_columns_stay_and_roles_go_on_the_files_own_heads():
    output = run("label in --predicates given --format conllu --system cbc", GOLD)[0]
    assert output.splitlines()[:11] == GOLD.splitlines()[:11]
    assert ten_columns(output) == ten_columns(GOLD)
    inverted = GOLD.replace("6\tdet", "4\tdet").replace("4\tobj", "5\tobj")
    lines = run("label in --predicates given --format conllu", inverted)[0].splitlines()
    assert [line.split("\t")[1] for line in lines if line.endswith("ARG1")] == ["the"]


@pytest.mark.parametrize("name", ["conllu", "conll", "jsonl"])
def test_any_role_file_is_scored_against_heads(name):
    Path("gold").write_text(GOLD)
    counts = overall("gold", run(f"label gold --predicates given --format {name}")[0])
    assert (counts["correct"], counts["excess"], counts["missed"]) == (3, 0, 0)


def test_a_role_on_another_word_is_wrong():
    Path("gold").write_text(GOLD)
    moved = GOLD.replace("_\tARG1", "_\t_").replace("det\t_\t_\t_\t_", "det\t_\t_\t_\tARG1")
    assert overall("gold", moved)["correct"] == 2


def test_text_gets_our_own_heads_and_reads_back():
    output = run("label in --input text --format conllu", "Zoe sat on the old fence.")[0]
    [sentence] = conllu.parse(output)
    assert [word["head"] for word in sentence] == [2, 0, 6, 6, 6, 2, 2]
    assert list(roles(records("convert in", output)[0])["sit"].values()) == ["Zoe", "fence"]


def test_conll_2009():
    text = "1 Zoe zoe zoe NNP NNP _ _ 2 2 SBJ SBJ _ _ A0\n"
    text += "2 left leave leave VBD VBD _ _ 0 0 ROOT ROOT Y leave.11 _\n"
    for command in ("convert in", "label in --predicates given"):
        assert roles(records(command, text.replace(" ", "\t"))[0]) == {"leave": {"ARG0": "Zoe"}}


def test_an_empty_tag_is_no_tag():
    [batch] = read_batches([io.BytesIO(GOLD.replace("\tVBD\t", "\t\t").encode())])
    assert batch.trees.tags.tolist()[:3] == ["NNP", NO_TAG, "RB"]


def test_a_missing_row_damages_its_sentence_alone():
    text = "".join(line for line in GOLD.splitlines(True) if not line.startswith("5"))
    assert ["error" in it for it in records("label in", text + GOLD, 1)] == [1, 0, 0, 0]


def test_universal_propositions(shared):
    gold = lzma.decompress((shared / "inputs/public/en_ewt-up-dev.conllu.xz").read_bytes()).decode()
    output = run("label gold --predicates given --format conllu", gold, name="gold")[0]
    assert ten_columns(output) == ten_columns(gold)
    assert len(conllu.parse(output)) == gold.count("# sent_id")
    assert overall("gold", output)["f1"] >= 86


def test_the_tables_heads_hold_those_of_universal_propositions(shared):
    """Of the arguments that are just the phrase under a nominal gold head."""
    text = lzma.decompress((shared / "inputs/public/en_ewt-up-dev.conllu.xz").read_bytes()).decode()
    gold = [re.findall(r"(?m)^\d+\t.*", block) for block in text.strip().split("\n\n")]
    gold = [[line.split("\t") for line in lines] for lines in gold]
    given = [[n for n, row in enumerate(rows) if row[10:] and "." in row[10]] for rows in gold]
    words = [[row[1] for row in rows] for rows in gold]
    held, nominal = [], ("NOUN", "PROPN", "PRON")
    for rows, at, sentence in zip(gold, given, srl.load().label_tokens(words, given), strict=True):
        frames = [it for it in sentence.frames if it.arguments or it.roleset not in AUXILIARIES]
        for frame, event in zip(frames, srl.rows([sentence]), strict=True):
            for it in frame.arguments:
                span, column = rows[it.start : it.end], 11 + at.index(frame.predicate)
                inside = {row[0] for row in span}
                tops = [row for row in span if row[6] not in inside and row[3] != "PUNCT"]
                is_right = len(tops) == 1 and tops[0][column] == it.role
                if is_right and it.role in ("ARG0", "ARG1", "ARG2") and tops[0][3] in nominal:
                    held.append(tops[0][1] in event[f"{it.role.lower()}_head"])
    print(f"{sum(held)} of {len(held)} heads hold the gold one")
    assert len(held) > 3000 and sum(held) >= 0.93 * len(held)
