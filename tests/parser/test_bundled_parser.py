import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from srl.encoder.pieces import WINDOW
from srl.errors import ModelError
from srl.evaluation.parseval import score_trees
from srl.formats.inputs import read_batches, read_string
from srl.formats.outputs import FORMATS
from srl.formats.trees.brackets import parse_trees
from srl.models.bundled import PARSER
from srl.models.file import Model, Part
from srl.parser import Parser
from srl.parser.runtime import PART

ARTICLE = f"""Mia   sold  it. Pack the item(s) :) “We’ll see,” said Zoë 🙂.
Read https://example.org/{"a" * 280} today. The old cook, who came from
Oslo, turned the lamp off because it was late. Type [SEP] or -LRB- and 1\\/2.
"""


@pytest.fixture(scope="module")
def parser():
    return Parser.load()


def srl(*arguments, text):
    command = [sys.executable, "-m", "srl", *arguments]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def lines(batch):
    return FORMATS["trees"].write(batch).decode().split("\n")[:-1]


def test_a_sentence_gets_tags_phrases_and_function_labels(parser):
    (batch,) = read_string("The cook sold her boat on Friday.", "text")
    assert lines(parser.parse(batch)) == [
        "(TOP (S (NP-SBJ (DT The) (NN cook)) (VP (VBD sold) (NP (PRP$ her) (NN boat)) "
        "(PP-TMP (IN on) (NP (NNP Friday)))) (. .)))"
    ]


@settings(max_examples=30)
@given(st.just(ARTICLE) | st.text(), st.sampled_from(["text", "tokens"]))
def test_any_text_gives_trees_that_read_back_over_its_words(parser, text, kind):
    for batch in read_string("Go " + text, kind):
        again = parse_trees("\n".join(lines(parser.parse(batch))))
        assert not again.faults
        assert again.trees.words.tolist() == batch.trees.words.tolist()
        assert np.array_equal(again.trees.first_word, batch.trees.first_word)


def test_a_tree_does_not_depend_on_the_other_sentences(parser, corpora):
    batch = next(iter(read_batches([str(corpora / "ewt.dev.mrg.xz")]))).take(np.arange(300))
    alone = [lines(parser.parse(batch.take(np.array([n]))))[0] for n in range(len(batch))]
    assert lines(parser.parse(batch)) == alone


def test_a_sentence_past_the_window_is_parsed_whole(parser):
    clause = "the cook sold a boat"
    long = " , and ".join([clause] * 90)
    (batch,) = read_string(f"Mia left .\n{long} .\nBo stayed .", "tokens")
    trees = parser.parse(batch).trees
    assert np.diff(trees.first_word).tolist() == [3, 629, 3]
    assert np.diff(trees.first_word).max() > 2 * WINDOW
    assert trees.tags.tolist()[3:-5] == ("DT NN VBD DT NN , CC " * 90).split()[:-3]


def test_sentences_with_no_words_keep_their_place(parser):
    found = lines(parser.parse(parse_trees("(()) (S (NN Rain) (VBD fell)) (())")))
    assert [line == "(())" for line in found] == [True, False, True]
    assert lines(parser.parse(parse_trees("(())"))) == ["(())"]


def test_labelling_text_equals_labelling_its_parses():
    def records(output):
        return [json.loads(line) for line in output.splitlines()]

    direct = records(srl("label", "--input", "text", "--format", "jsonl", text=ARTICLE))
    trees = srl("parse", text=ARTICLE)
    piped = records(srl("label", "--system", "hybrid", "--format", "jsonl", text=trees))
    for one, other in zip(direct, piped, strict=True):
        assert one["words"] == other["words"]
        for frame, same in zip(one["frames"], other["frames"], strict=True):
            assert frame["roleset"] == same["roleset"]
            for argument, plain in zip(frame["arguments"], same["arguments"], strict=True):
                for key in ("role", "start", "end", "confidence"):
                    assert argument[key] == plain[key]
    spans = [(a["char_start"], a["char_end"]) for a in direct[0]["frames"][0]["arguments"]]
    assert [ARTICLE[start:end] for start, end in spans] == ["Mia", "it"]


def test_parsing_needs_neither_pytorch_nor_nltk():
    code = "import sys, srl.parser as p; p.Parser.load(); print({'torch', 'nltk'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def rewritten(path, change):
    part = Model.load(PARSER).parts[PART]
    part = Part(dict(part.settings), dict(part.arrays))
    change(part)
    with path.open("wb") as file:
        Model(PART, {PART: part}).write(file)
    return path


@pytest.mark.parametrize(
    "change",
    [
        lambda part: part.settings.update(nonterminals=[*part.settings["nonterminals"], "Z"]),
        lambda part: part.settings.update(tags=[1, 2]),
        lambda part: part.arrays.update(features=part.arrays["features"][:, 1:]),
        lambda part: part.arrays.update(network=part.arrays["network"][:99]),
    ],
)
def test_a_model_whose_pieces_disagree_is_refused(tmp_path, change):
    with pytest.raises(ModelError, match=r"bad\.parser: its parser part is damaged"):
        Parser.load(rewritten(tmp_path / "bad.parser", change))


def test_foreign_damaged_and_newer_models_are_refused_by_name(tmp_path):
    data, path = PARSER.read_bytes()[:100_000], tmp_path / "my.parser"
    newer = data[:8] + b"\x63" + data[9:]
    for content, cause in [(b"PK\3\4", "not an srl model"), (data, "damaged"), (newer, "newer")]:
        path.write_bytes(content)
        with pytest.raises(ModelError, match=rf"my\.parser: .*{cause}"):
            Parser.load(path)
    with path.open("wb") as file:
        Model("cbc", {}).write(file)
    with pytest.raises(ModelError, match="no parser part"):
        Parser.load(path)


def test_accuracy(parser, corpora):
    def scores(name):
        gold = read_batches([str(corpora / name)])
        return score_trees((batch, parser.parse(batch)) for batch in gold).report()

    web, functions = scores("ewt.dev.mrg.xz"), scores("masc.dev.mrg.xz")["functions"]
    assert web["overall"]["f1"] >= 90
    assert web["tags"]["accuracy"] >= 96
    assert functions["syntactic"]["f1"] >= 94
    assert functions["semantic"]["f1"] >= 75
