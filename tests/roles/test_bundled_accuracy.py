"""Floors for the default models on the development sets."""

import pytest
from click.testing import CliRunner

from srl.cli import group
from srl.evaluation.files import score_files


def scored(gold, folder, *options):
    arguments = ["label", "--jobs", 1, "--format", "jsonl", gold, "-o", folder / "out", *options]
    assert CliRunner().invoke(group, list(map(str, arguments))).exit_code == 0
    return score_files(str(gold), str(folder / "out"))


@pytest.mark.parametrize(
    ("corpus", "trees", "floor"),
    [("ewt", None, 89), ("ewt", "ewt.dev.charniak.mrg.xz", 72.1), ("masc", None, 87.5)],
)
def test_arguments(corpora, tmp_path, corpus, trees, floor):
    options = ["--predicates", "given", *(["--trees", corpora / trees] if trees else [])]
    assert scored(corpora / f"{corpus}.dev.conll.xz", tmp_path, *options)["overall"]["f1"] >= floor


@pytest.mark.parametrize(("corpus", "floor"), [("ewt", 84), ("masc", 82), ("examples", 77)])
def test_arguments_from_words(corpora, tmp_path, corpus, floor):
    gold, words = corpora / f"{corpus}.dev.conll.xz", tmp_path / "words.jsonl"
    CliRunner().invoke(group, ["convert", str(gold), "--format", "jsonl", "-o", str(words)])
    report = scored(words, tmp_path, "--predicates", "given")
    assert report["overall"]["f1"] >= floor
    assert report["calibration"]["error"] <= 0.04


def test_predicates_senses_and_confidence(corpora, tmp_path):
    report = scored(corpora / "ewt.dev.conll.xz", tmp_path)
    assert report["predicates"]["f1"] >= 98
    assert report["senses"]["accuracy"] >= 94
    assert report["calibration"]["error"] <= 0.04
