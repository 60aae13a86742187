"""The scripts that make the bundled models, on a small sample and with a tiny encoder."""

import lzma
import tarfile

import pytest
from commands import scores, script

pytest.importorskip("torch")
STEPS = {  # every so-manieth sentence is kept
    "ewt.train.conll": 28,
    "ewt.train.charniak.mrg": 28,
    "masc.train.conll": 14,
    "masc.train.mrg": 80,
    "craft.train.mrg": 200,
    "skeletons.train.conll": 800,
    "examples.train.conll": 300,
    "raw.news.txt": 400,
}


@pytest.fixture(scope="module")
def build(corpora, tmp_path_factory):
    """Runs a script on the sample, and gives the folder that it wrote to."""
    from encoders import tiny_encoder

    sample, encoder, out = map(tmp_path_factory.mktemp, ["a sample", "encoder", "out"])
    for name, step in STEPS.items():
        whole = lzma.decompress((corpora / f"{name}.xz").read_bytes())
        between = b"\n\n" if name.endswith(".conll") else b"\n(" if ".mrg" in name else b"\n"
        text = between.join(whole.split(between)[::step]) + b"\n"
        (sample / f"{name}.xz").write_bytes(lzma.compress(text, preset=0))
    with (
        tarfile.open(corpora / "frames.tar.xz") as every,
        tarfile.open(sample / "frames.tar.xz", "w:xz", preset=0) as some,
    ):
        for member in every:
            if member.isfile() and member.size > 8000:  # the frequent verbs have the long files
                some.addfile(member, every.extractfile(member))
    words = lzma.decompress((sample / "ewt.train.conll.xz").read_bytes()).decode().split()
    tiny_encoder(encoder, words)
    options = {
        "ENCODER": str(encoder),
        "PARSER": f"--encoder {encoder} --epochs 1 --threads 1",
        "TEACHER": "--frozen 0 --head 32 24 1 --epochs 2 --rate 2e-3 --threads 1",
        "STUDENT": "--epochs 1 --threads 1",
    }

    def run(name, *more, into=""):
        done = script(name, sample, *(out / it for it in more), out / into, **options)
        assert done.returncode == 0, done.stderr
        return out / into

    return run


def f1(corpora, model):
    dev = corpora / "masc.dev.conll.xz"
    return scores(dev, f"--model {model} --predicates given")["overall"]["f1"]


def test_the_scripts_make_cbc_and_the_chunkers(build, corpora, here):
    build("held_out_trees.sh")
    out = build("build_model.sh", "ewt.train.heldout.mrg")
    assert f1(corpora, out / "cbc.model") > 60

    parts = ("lexicon.model", "predicates.model", "senses.model")
    out = build("build_chunkers.sh", *parts, into="chunkers")
    assert f1(corpora, out / "chunker1.model") > 60
    assert f1(corpora, out / "chunker2.model") > 35


def test_the_scripts_make_a_hybrid_model_and_repeat_no_step(build, corpora, here):
    out = build("distil_hybrid.sh")
    assert f1(corpora, out / "student.model") > 50
    made = {path: path.stat().st_mtime_ns for path in out.iterdir()}
    build("distil_hybrid.sh")
    assert {path: path.stat().st_mtime_ns for path in out.iterdir()} == made
