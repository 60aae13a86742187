"""A teacher, its lessons and a thinned student, all tiny, through the commands."""

import contextlib
import json
import shutil
from pathlib import Path

import pytest
from commands import records, run, scores, srl
from toy_corpus import toy_corpus, toy_frames

pytest.importorskip("torch")
SMALL = "--frames frames --head 32 24 1 --rate 2e-3 --threads 1"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    from encoders import tiny_encoder

    with contextlib.chdir(tmp_path_factory.mktemp("encoder")):
        Path("train.conll").write_text(toy_corpus(600))
        Path("dev.conll").write_text(toy_corpus(40, seed=1))
        tiny_encoder(toy_frames(Path("frames")).parent, toy_corpus(600).split())
        srl(f"train-encoder train.conll {SMALL} --encoder {Path.cwd()} --as-teacher -o teacher")
        return Path.cwd()


@pytest.fixture(autouse=True)
def folder(trained, here):
    shutil.copytree(trained, ".", dirs_exist_ok=True)


def f1_alone(model):
    """Of the encoder, with no SVM."""
    srl(f"teach dev.conll --teacher {model} -o taught.conll")
    return json.loads(run("score dev.conll taught.conll --json")[0])["overall"]["f1"]


def test_an_encoder_learns_predicates_and_roles_from_words():
    assert f1_alone("teacher") > 95


def test_the_model_labels_together_with_the_bundled_svms():
    assert (
        scores("dev.conll", "--model teacher --system hybrid --predicates given")["overall"]["f1"]
        > 95
    )


def test_a_result_depends_on_its_sentence_alone():
    lines = [
        "Mia sold the lamp to Omar .",
        "Li sent the coat . " * 80,
        "Eva gave the boat to Ken .",
    ]
    line = "label in --input tokens --model teacher"
    alone = [records(line, text)[0]["frames"] for text in lines]
    assert [it["frames"] for it in records(line, "\n".join(lines))] == alone
    assert len(alone[1]) >= 80


def test_a_thinned_student_learns_from_lessons():
    srl("teach train.conll --teacher teacher -o lessons.conll")
    srl(f"train-encoder lessons.conll {SMALL} --teacher teacher --keep 0.5 0.25 -o student")
    assert f1_alone("student") > 95
    assert "--as-teacher" in srl(f"train-encoder train.conll {SMALL} --teacher student -o x", 1)


def test_a_lesson_goes_with_its_own_sentences():
    srl("teach dev.conll --teacher teacher -o train.conll")
    Path("train.conll").write_text(toy_corpus(5))
    assert "teach again" in srl(f"train-encoder train.conll {SMALL} --teacher teacher -o x", 1)
