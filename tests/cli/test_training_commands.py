import json
import re
import shutil

import pytest
from commands import srl
from liblinear import liblinearutil
from libsvm import svmutil
from sklearn.datasets import load_svmlight_file
from toy_corpus import toy_corpus


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    (folder / "train.conll").write_text(toy_corpus(200))
    (folder / "dev.conll").write_text(toy_corpus(40, seed=1))
    srl(f"featurize {folder}/train.conll -o {folder}/train.svm")
    srl(f"prune {folder}/train.svm -o {folder}/pruned.svm")
    srl(f"train-ova {folder}/pruned.svm -o {folder}/my.model")
    srl(f"featurize {folder}/dev.conll --like {folder}/train.svm -o {folder}/dev.svm")
    return folder


@pytest.fixture
def here(trained, tmp_path, monkeypatch):
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def f1(model, options=""):
    srl(f"label --model {model} --predicates given {options} dev.conll -o pred.conll")
    srl("score dev.conll pred.conll --json -o score.json")
    with open("score.json") as file:  # noqa: PTH123
        return json.load(file)["overall"]["f1"]


@pytest.mark.parametrize("options", ["", "--arguments given"])
def test_the_three_commands_learn_a_toy_corpus(here, options):
    assert f1("my.model", options) > 97


def test_a_temperature_lowers_confidence_in_its_rows_alone(here):
    def confidences(model):
        srl(f"label --model {model} --predicates given --format jsonl dev.conll -o out")
        frames = [json.loads(line)["frames"][0] for line in (here / "out").read_text().splitlines()]
        return [
            (a["start"] < f["predicate"], a["confidence"]) for f in frames for a in f["arguments"]
        ]

    srl("train-ova pruned.svm --temperature position=before 1.5 -o warm.model")
    for (before, usual), (_, warm) in zip(
        confidences("my.model"), confidences("warm.model"), strict=True
    ):
        assert warm < usual if before else warm == usual
    assert "no row has" in srl("train-ova pruned.svm --temperature position=up 2 -o x.model", 1)


def test_a_corpus_may_number_its_roles_against_the_lexicon(here):
    for path in here.glob("*.conll"):
        path.write_text(path.read_text().replace("ARG2", "ARG5"))
    srl("featurize train.conll -o own.svm")
    srl("train-ova own.svm -o own.model")
    assert f1("own.model") > 97


@pytest.mark.parametrize("command", ["label -o new.conll", "featurize -o new.svm"])
def test_columns_without_tags_are_parsed_and_those_without_words_refused(here, command):
    rows = (here / "dev.conll").read_text()
    (here / "dummy.conll").write_text(re.sub(r"(?m)^((?:\S+ ){4})\S+", r"\1_", rows))
    srl(f"{command} dummy.conll")
    assert (
        " sold VBD "
        in (here / ("new.svm.sentences" if "svm" in command else "new.conll")).read_text()
    )
    srl("convert --format props dev.conll -o dev.props")
    assert "has no words" in srl(f"{command} dev.props", 1)


def test_chunks_are_not_taken_for_a_parse(here):
    srl("label --system chunker2 dev.conll -o flat.conll")
    srl("label flat.conll -o again.conll")
    assert "(ARG0*" in (here / "again.conll").read_text()


@pytest.mark.parametrize(
    ("featurizing", "pruning", "training"),
    [
        ("--features baseline", "--strategy none", "--solver libsvm"),
        ("--features paper --all-nodes --align", "--strategy hard", ""),
        ("--features path,head_word,voice,first_word --without voice", "", "--no-refit -c 1"),
        ("--min-count 2", "--threshold 0.9", "--size 0.02 --min-count 2"),
    ],
)
def test_other_choices_learn_it_too(here, featurizing, pruning, training):
    srl(f"featurize train.conll {featurizing} -o a.svm")
    assert "true arguments" in srl(f"prune a.svm {pruning} -o b.svm")
    srl(f"train-ova b.svm {training} -o b.model")
    assert f1("b.model") > 97


def test_every_node_is_classified_only_by_a_model_that_saw_every_node(here):
    assert "featurize --all-nodes" in srl("label --model my.model --all-nodes dev.conll -o x", 1)
    srl("featurize train.conll --all-nodes -o a.svm")
    srl("train-ova a.svm -o a.model")
    assert f1("a.model", "--all-nodes") > 97


def test_a_svm_file_is_labelled_as_its_columns_are(here):
    srl("label --model my.model --predicates given dev.conll -o one.conll")
    srl("label --model my.model dev.svm -o other.conll")
    assert (here / "one.conll").read_text() == (here / "other.conll").read_text()


def test_like_a_model_is_like_its_rows(here):
    srl("featurize dev.conll --like my.model -o again.svm")
    assert (here / "again.svm").read_bytes() == (here / "dev.svm").read_bytes()
    srl("featurize train.conll --like train.svm -o again.svm")
    for suffix in ("", ".features"):
        assert (here / f"again.svm{suffix}").read_bytes() == (
            here / f"train.svm{suffix}"
        ).read_bytes()


def test_no_gold_answer_reaches_a_prediction(here):
    gold = (here / "dev.conll").read_text()
    (here / "wrong.conll").write_text(gold.replace("ARG1", "ARG4").replace("sell.01", "buy.07"))
    for name in ("dev", "wrong"):
        srl(f"label --model my.model --predicates given {name}.conll -o {name}.out")
    assert (here / "dev.out").read_text() == (here / "wrong.out").read_text()


def test_training_again_gives_the_same_bytes(here):
    srl("train-ova pruned.svm --jobs 1 -o again.model")
    assert (here / "again.model").read_bytes() == (here / "my.model").read_bytes()


def test_the_stock_readers_accept_our_rows(here):
    rows = json.loads((here / "pruned.svm.json").read_text())["rows"]
    assert load_svmlight_file("pruned.svm", zero_based=False)[0].shape[0] == rows
    for library, fit in [(liblinearutil, liblinearutil.train), (svmutil, svmutil.svm_train)]:
        y, x = library.svm_read_problem("pruned.svm")
        assert len(y) == rows
        assert fit(y, x, "-q").get_nr_class() == len(set(y))


def test_a_parsers_trees_replace_the_columns_own_and_ours_stand_in_where_it_failed(here):
    srl("convert dev.conll --format trees -o dev.mrg")
    lines = (here / "dev.mrg").read_text().splitlines()
    (here / "dev.mrg").write_text("\n".join(["(())"] * 10 + lines[10:]) + "\n")
    assert f1("my.model", "--trees dev.mrg") > 97
    assert (here / "pred.conll").read_text().count("NP-SBJ") == 10
    srl("featurize dev.conll train.conll --trees dev.mrg -o both.svm")
    assert "sentence" in srl("featurize train.conll --trees dev.mrg -o bad.svm", 1)
    assert not list(here.glob("*bad*"))


@pytest.mark.parametrize("suffix", ["", ".features", ".rows", ".sentences", ".parts", ".json"])
def test_a_changed_or_missing_side_file_is_an_error(here, suffix):
    path = here / f"train.svm{suffix}"
    path.write_bytes(path.read_bytes()[:-9])
    assert path.name in srl("train-ova train.svm -o x.model", 1)
    path.unlink()
    assert path.name in srl("train-ova train.svm -o x.model", 1)
    assert not list(here.glob("*x.model*"))


def test_a_mismatched_model_is_refused_by_name(here):
    srl("featurize dev.conll --features baseline -o other.svm")
    assert "my.model" in srl("label --model my.model other.svm -o out", 1)
    assert "my.model" in srl("label --model my.model --system chunker1 dev.conll -o out", 1)
    assert "not an srl model" in srl("label --model dev.conll dev.conll -o out", 1)
    assert not (here / "out").exists()


def test_bad_usage_and_overwriting_are_refused(here):
    assert "head_word" in srl("featurize dev.conll --features hed_word -o x.svm", 2)
    assert "by path" in srl("featurize dev.conll -o -", 2)
    assert "overwrite" in srl("prune train.svm -o train.svm", 1)


def test_a_file_from_elsewhere_trains_as_a_plain_classifier(here):
    (here / "other.svm").write_text("7 2:1.5 900:-1\n-1 2:-2\n3 5:1 2:0.1\n" * 5)
    srl("train-ova other.svm -o plain.model")
    srl("label --model plain.model other.svm -o out")
    assert (here / "out").read_text() == "7\n-1\n3\n" * 5
