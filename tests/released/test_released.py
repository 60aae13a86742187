"""Files of each released format still open, and still mean the same. Never regenerate them.

They were made from the toy corpus and from `examples/parses.mrg`, whose roles are model-labelled.
"""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from srl.cli import group

VERSIONS = sorted(Path(__file__).parent.glob("version*"))
pytestmark = pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)


def srl(*arguments):
    result = CliRunner().invoke(group, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def test_a_model_gives_its_pinned_output(folder, tmp_path):
    def records(path):
        lines = path.read_text(encoding="utf-8").splitlines()
        return [json.loads(line, parse_float=lambda x: round(float(x), 2)) for line in lines]

    model, sentences = folder / "cbc.model", folder / "rows.svm.sentences"
    srl("label", "--model", model, "--format", "jsonl", sentences, "-o", tmp_path / "out")
    assert records(tmp_path / "out") == records(folder / "labelled.jsonl")


def test_features_keep_their_meaning(folder, tmp_path):
    rows = folder / "rows.svm"
    srl("featurize", folder / "rows.svm.sentences", "--like", rows, "-o", tmp_path / "again.svm")
    assert (tmp_path / "again.svm").read_bytes() == rows.read_bytes()


def test_rows_still_train(folder, tmp_path):
    model = tmp_path / "model"
    srl("train-ova", folder / "rows.svm", "-c", "1", "-o", model)
    srl("label", "--model", model, folder / "rows.svm", "-o", tmp_path / "out")
    assert "(ARG1*" in (tmp_path / "out").read_text(encoding="utf-8")


def test_a_parser_gives_its_pinned_tree(folder, tmp_path):
    words, model = tmp_path / "words", folder / "paper.parser"
    words.write_text("Mia sold the lamp to Omar on Friday .\n")
    srl("parse", "--input", "tokens", "--model", model, words, "-o", tmp_path / "out")
    assert (tmp_path / "out").read_text() == (
        "(TOP (S (NP (NNP Mia)) (VP (VBD sold) (NP (DT the) (NN lamp)) (PP (IN to) (NP (NNP Omar)))"
        " (PP (IN on) (NP (NNP Friday)))) (. .)))\n"
    )
