import json
import shutil
from itertools import pairwise, product
from pathlib import Path

import pytest
from click.testing import CliRunner
from toy_corpus import toy_corpus

from srl.cli import group
from srl.features.values import string_codes
from srl.features.word_classes import WordClasses
from srl.models.file import Model

CHUNKERS = ["chunker1", "chunker2"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("train.conll").write_text(toy_corpus(150))
    Path("dev.conll").write_text(toy_corpus(40, seed=1))


def srl(line, status=0, text=None):
    result = CliRunner().invoke(group, line.split(), text, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def fit(name, featurizing, strategy="none"):
    srl(f"featurize train.conll {featurizing} -o {name}.svm")
    srl(f"prune {name}.svm --strategy {strategy} -o pruned.svm")
    srl(f"train-ova pruned.svm -c 0.1 --no-refit -o {name}.model")


def f1(labelling, gold="dev.conll", scoring=""):
    srl(f"label {labelling} --predicates given {gold} -o pred.conll")
    srl(f"score {gold} pred.conll {scoring} --json -o score.json")
    return json.loads(Path("score.json").read_text())["overall"]["f1"]


def records(options, text):
    Path("input").write_text(text)
    srl(f"label {options} input --format jsonl -o out.jsonl")
    return [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("system", CHUNKERS)
@pytest.mark.parametrize(
    ("features", "strategy"), [("paper", "soft"), ("full", "none"), ("full", "hard")]
)
def test_one_pass_learns_a_toy_corpus(system, features, strategy):
    fit("my", f"--system {system} --features {features}", strategy)
    assert {"O", "B-ARG1", "I-ARG1"} <= set(json.loads(Path("my.svm.json").read_text())["labels"])
    assert f1("--model my.model") > 95


@pytest.mark.parametrize(("number", "strategy"), [(1, "none"), (2, "soft")])
def test_two_passes_learn_it_too(number, strategy):
    fit("first", f"--system boundaries{number}")
    fit("my", f"--system chunker{number} --two-pass --with first.model", strategy)
    Path("first.model").unlink()
    assert f1("--model my.model") > 95


def test_the_true_tags_in_a_svm_file_do_not_reach_the_labels():
    fit("my", "--system chunker2 --features paper")
    Path("wrong.conll").write_text(toy_corpus(40, seed=1).replace("(ARG1", "(ARG3"))
    srl("featurize wrong.conll --like my.svm -o wrong.svm")
    srl("label --model my.model wrong.svm --format props -o from.svm")
    srl("label --model my.model --predicates given dev.conll --format props -o from.conll")
    assert Path("from.svm").read_text() == Path("from.conll").read_text()


def test_held_out_parts_make_the_rows_and_stay_out_of_the_model():
    Path("odd.conll").write_text(toy_corpus(50).replace(" NNP ", " NAME "))
    srl("featurize odd.conll --system tags -o odd.svm")
    srl("train-ova odd.svm -o odd.model")
    fit("usual", "--system chunks")
    fit("held", "--system chunks --held-out odd.model")
    assert "\tNAME\n" in Path("held.svm.features").read_text()
    assert "\tNAME\n" not in Path("usual.svm.features").read_text()
    assert "NAME" not in Model.load("held.model").parts["tags"].settings["labels"]
    unread = "featurize train.conll --features baseline --held-out odd.model -o x.svm"
    assert "do not read" in srl(unread, 1)


@pytest.mark.parametrize("system", ["predicates", "senses"])
def test_flat_supporting_parts_bring_their_chunker(system):
    srl(f"featurize train.conll --system {system} --flat -o flat.svm")
    assert {"tags", "chunks"} <= set(Model.load("flat.svm.parts").parts)


@pytest.mark.parametrize("system", CHUNKERS)
@pytest.mark.parametrize("option", ["--arguments given", "--all-nodes"])
def test_options_for_constituents_are_refused(system, option):
    assert "need a cbc model" in srl(f"label --system {system} {option} dev.conll", 1)


@pytest.mark.parametrize("options", ["--two-pass", "--flat", "--system chunker2 --all-nodes"])
def test_a_switch_of_another_system_is_refused(options):
    assert "goes with --system" in srl(f"featurize train.conll {options} -o x.svm", 2)


def test_chunker2_labels_plain_words():
    sold, nothing = records("--system chunker2 --input tokens", "Mia sold the boat to Omar .\n!\n")
    (frame,) = sold["frames"]
    assert frame["roleset"] == "sell.01"
    roles = [(argument["role"], argument["text"]) for argument in frame["arguments"]]
    assert roles == [("ARG0", "Mia"), ("ARG1", "the boat"), ("ARG2", "to Omar")]
    assert nothing["frames"] == []


def test_chunker2_ignores_tags_and_trees():
    wrong = "(S (VB Mia) (NP (NN sold) (VP (IN the))) (RB boat))"
    (tree,), (words,) = (
        records(f"--system chunker2 --input {kind}", text)
        for kind, text in [("trees", wrong), ("tokens", "Mia sold the boat")]
    )
    assert tree["words"] == words["words"]
    assert [a["role"] for a in tree["frames"][0]["arguments"]] == ["ARG0", "ARG1"]


@pytest.mark.parametrize("system", CHUNKERS)
@pytest.mark.parametrize("text", ["(())", "(S (VB Go))", "(S (. !))", "(()) (S (VB Go)) (())"])
def test_the_smallest_inputs(system, text):
    assert len(records(f"--system {system}", text)) == text.count("(())") + text.count("(S")


def test_a_very_long_sentence_has_arguments_that_never_overlap():
    (record,) = records("--system chunker2 --input tokens", "Mia said that she sold it and " * 200)
    assert len(record["frames"]) > 300
    for frame in record["frames"]:
        spans = sorted((a["start"], a["end"]) for a in [*frame["arguments"], *frame["spans"]])
        assert all(one[1] <= other[0] for one, other in pairwise(spans))


@pytest.mark.parametrize(("system", "least"), [("chunker1", 88), ("chunker2", 74)])
def test_the_bundled_chunkers_are_accurate(corpora, system, least):
    shutil.copy(corpora / "ewt.dev.conll.xz", "dev.xz")
    assert f1(f"--system {system}", "dev.xz", "--predicates verbs") >= least


def test_verbs_with_the_same_objects_share_a_cluster():
    groups = [("eat cook bake", "bread rice soup"), ("read write print", "book poem essay")]
    pairs = [pair for verbs, nouns in groups for pair in product(verbs.split(), nouns.split())]
    Path("trees").write_text("".join(f"(VP (VB {v}) (NP (DT a) (NN {n})))\n" for v, n in pairs))
    srl("cluster trees --classes 2 -o clusters.model")
    table = WordClasses.from_part(Model.load("clusters.model").parts["clusters"])
    eat, bake, read, write, sing = table(string_codes(["eat", "bake", "read", "write", "sing"]))[0]
    assert eat == bake != read == write != sing == -1
    assert table(string_codes(["soup", "poem"]))[1].tolist() == [eat, read]

    fit("my", "--features baseline,verb_cluster,head_cluster --with clusters.model")
    assert f1("--model my.model") > 95


def test_clustering_needs_objects():
    Path("trees").write_text("(S (NP (NN Rain)) (VP (VBD fell)))")
    assert "no verb" in srl("cluster trees -o clusters.model", 1)
    assert not Path("clusters.model").exists()


def test_a_files_entity_column_is_used_in_place_of_the_tagger():
    rows = ["Mia NNP (S(NP*) (MONEY*) - (A0*)", "left VBD (VP*)) * leave (V*)"]
    Path("columns").write_text("\n".join(rows) + "\n")
    srl("featurize columns --features paper -o x.svm")
    found = Path("x.svm.features").read_text()
    assert "has_money" in found
    assert "has_person" not in found
