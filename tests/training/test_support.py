"""The supporting parts behind the bundled model, each on a tiny sample."""

import re
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from toy_corpus import toy_corpus

from srl.cli import group
from srl.features.lookups import Lookups
from srl.features.values import string_codes
from srl.models.file import Model
from srl.svm.dataset import Dataset


def srl(line):
    result = CliRunner().invoke(group, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("words.conll").write_text(toy_corpus(60))
    Path("skeletons.conll").write_text(
        re.sub(r"(?m)^(\S+ \S+ \S+) \S+", r"\1 [WORD]", toy_corpus(300, 1))
    )


def values_of(path, feature):
    lines = (line.split("\t") for line in Path(f"{path}.features").read_text().splitlines())
    return {value for _, name, value in lines if name == feature}


def test_a_skeleton_gives_its_structure_and_only_the_words_that_it_implies():
    srl("featurize skeletons.conll -o rows.svm")
    assert values_of("rows.svm", "roleset") == {"sell.01", "give.01", "send.01"}
    assert "NP↑S↓VP↓VBD" in values_of("rows.svm", "path")
    assert values_of("rows.svm", "head_word") == set()
    assert values_of("rows.svm", "following_word") == {"sell", "give", "send", "."}
    assert not Dataset.read("rows.svm").places["group"].any()


def test_per_roleset_thins_skeletons_alone():
    def frames(path, option=""):
        srl(f"featurize {path} --with lexicon.model --features baseline {option} -o rows.svm")
        return len(set(Dataset.read("rows.svm").places[["sentence", "predicate"]].tolist()))

    srl("lexicon skeletons.conll words.conll --alone -o lexicon.model")
    assert 30 < frames("skeletons.conll", "--per-roleset 30") < 120 < frames("skeletons.conll")
    assert frames("words.conll", "--per-roleset 1") == 60


def test_the_wordless_guess_is_a_feature_of_sentences_with_words():
    srl("featurize skeletons.conll --system wordless -o wordless.svm")
    srl("train-ova wordless.svm -c 1 -o wordless.model")
    srl("featurize words.conll skeletons.conll --with wordless.model -o rows.svm")
    data = Dataset.read("rows.svm")
    has_words, guess = data.places["sentence"] < 60, data.column("wordless_role")
    assert np.array_equal(guess != 0, has_words)
    for role in ("ARG0", "ARG1"):
        index = guess[has_words & (data.y == data.schema.labels.index(role))]
        codes = data.schema.vocabulary.codes[index - 1]
        assert (codes == string_codes([role])).mean() > 0.95


def test_an_encoder_gives_the_lexicon_word_classes(tmp_path):
    pytest.importorskip("torch")
    from encoders import tiny_encoder

    (tmp_path / "encoder").mkdir()
    tiny_encoder(tmp_path / "encoder", ["Mia", "boat", "harbour"])
    srl("lexicon words.conll --encoder encoder -o lexicon.model")
    classes = Lookups(Model.load("lexicon.model")).word_classes
    mia, harbour, lamp, coat, unseen = classes(
        string_codes(["mia", "harbour", "lamp", "coat", "qq"])
    ).T
    assert min(*mia, *harbour, *lamp) >= 0 > max(unseen)
    assert lamp[0] == coat[0] != mia[0]  # the encoder has one piece for all unknown words
