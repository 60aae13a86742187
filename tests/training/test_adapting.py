"""`train-ova --adapt`, and the lexicon that extends the bundled one."""

import lzma
import re
from pathlib import Path

import numpy as np
import pytest
from commands import records, roles, scores, srl
from scipy.sparse import random_array
from toy_corpus import toy_corpus, toy_frames

from srl.features.lookups import Lookups
from srl.models.bundled import bundled
from srl.models.file import Model
from srl.svm.classifier import Opinion, softmax
from srl.svm.correcting import FOLDS, PAIRS, Correcting, translation
from srl.svm.descent import descend
from srl.svm.feature_set import FeatureSet
from srl.svm.training import SvmTraining
from srl.syntax.strings import Strings

pytestmark = pytest.mark.usefixtures("here")

OTHER_WORDS = "(S (NP (NNS Dogs)) (VP (VBP chase) (NP (NNS cats))))"
UNCHANGED = {"chase": {"ARG0": "Dogs", "ARG1": "cats"}}


def test_descent_reaches_the_minimum():
    random = np.random.default_rng(0)
    matrix = random_array((60, 15), density=0.3, format="csr", rng=random)
    start, y = random.normal(size=(60, 4)).astype(np.float32), random.integers(4, size=60)
    weights = descend(matrix, start, y, np.arange(50), 0.5, passes=200)
    errors = np.eye(4)[y] - softmax(start + matrix @ weights)
    assert weights == pytest.approx(0.5 * matrix[:50].T @ errors[:50], abs=1e-4)


def test_a_translation_renames_a_label_and_ignores_honest_doubt():
    random = np.random.default_rng(0)
    probability = random.dirichlet([0.3] * 3, 3000).astype(np.float32)
    drawn = random.multinomial(1, probability / probability.sum(1, float)[:, None]).argmax(1)
    found = translation(probability, np.array([0, 1, 3])[drawn], 4)
    assert found == pytest.approx(np.eye(4)[[0, 1, 3]], abs=0.05)


def test_a_correction_has_few_pairs_and_among_them_the_one_that_matters():
    codes = np.random.default_rng(0).integers(1, 3, (16, 2000)).astype(np.uint64)
    truth = Strings((codes[14] == codes[15]).astype(np.intp), ["no", "yes"])
    opinion = Opinion(truth.table, np.full((2000, 2), 0.5, np.float32), codes)
    features = FeatureSet.all_pairs(map(str, range(16)))
    correcting = Correcting(opinion, truth, np.arange(2000) % FOLDS, features, SvmTraining())
    correction = correcting.narrowed().correction(0.1)
    assert len(correction.shift.pairs) == PAIRS < len(features.pairs)
    assert (correction(opinion).probability.argmax(1) == truth.ids).all()


def adapted(change, base="cbc", options=""):
    """What the command prints, with the corpus changed into a user's."""
    Path("train.conll").write_text(change(toy_corpus(120)))
    Path("dev.conll").write_text(change(toy_corpus(60, seed=1)))
    srl("lexicon train.conll -o lexicon.model")
    srl(f"featurize train.conll --with lexicon.model {options} -o train.svm")
    printed = srl(f"train-ova train.svm --adapt {base} -o my.model")
    return list(map(float, re.findall(r"\d+\.\d\d", printed)))


def own_roles(text):
    return text.replace("(ARG2", "(ARGM-GOL").replace("(ARGM-TMP", "(ARGM-DAY")


@pytest.mark.parametrize("base", ["cbc", "hybrid"])
def test_new_roles_and_conventions_are_learned_and_the_rest_is_kept(base):
    before, after = adapted(own_roles, base)
    assert before < 75 and after > 98
    for options in ("", "--arguments given") if base == "cbc" else ("",):
        assert scores("dev.conll", f"--model my.model {options}")["roles"]["ARGM-DAY"]["f1"] > 98
    assert roles(records("label in --model my.model", OTHER_WORDS)[0]) == UNCHANGED


def test_an_argument_that_the_filter_would_drop_is_learned():
    adapted(lambda text: text.replace("was VBD (VP* - - *", "was VBD (VP* - - (ARGM-AUX*)"))
    assert scores("dev.conll", "--model my.model")["roles"]["ARGM-AUX"]["f1"] > 98


def own_sense(text):
    sentences = text.split("\n\n")
    return "\n\n".join(
        it.replace("send.01", "send.90") if "letter" in it else it for it in sentences
    )


@pytest.mark.parametrize("base", ["cbc", "hybrid"])
def test_senses_and_then_roles(base):
    def both(text):
        return own_roles(own_sense(text))

    before, after = adapted(both, base, "--system senses")
    Path("my.model").rename("senses.model")
    adapted(both, "senses.model")
    report = scores("dev.conll", "--model my.model")
    assert after > before
    assert report["senses"]["accuracy"] > 98 and report["roles"]["ARGM-GOL"]["f1"] > 98


@pytest.mark.parametrize("base", ["cbc", "hybrid"])
def test_predicates(base):
    before, after = adapted(str, base, "--system predicates")  # "was" is none there
    assert before < 90 and after > 99
    assert scores("dev.conll", "--model my.model")["predicates"]["f1"] > 99


def test_a_later_lexicon_keeps_the_earlier_ones_senses():
    adapted(own_sense, options="--system senses")
    Path("my.model").rename("first.model")
    adapted(lambda text: text.replace("give.01", "give.90"), "first.model")
    assert {"send.90", "give.90"} < readings("my.model")[1].keys()


def test_a_correction_may_be_corrected():
    adapted(own_roles)
    Path("my.model").rename("first.model")
    assert adapted(lambda text: own_roles(text).replace("-DAY", "-WHEN"), "first.model")[1] > 98
    assert scores("dev.conll", "--model my.model")["overall"]["f1"] > 98


def test_sentences_without_trees_are_parsed():
    def words_alone(text):
        return re.sub(r"(?m)^((?:\S+ ){4})\S+ \S+", r"\1- -", own_roles(text))

    assert adapted(words_alone)[1] > 95


@pytest.mark.parametrize("count", [1, 3])
def test_very_few_sentences_do_no_harm(count):
    Path("train.conll").write_text(toy_corpus(count))
    srl("featurize train.conll -o train.svm")
    srl("train-ova train.svm --adapt cbc -o my.model")
    assert roles(records("label in --model my.model", OTHER_WORDS)[0]) == UNCHANGED


def test_what_cannot_be_adapted_is_refused():
    adapted(str)
    assert "has no cbc part" in srl("train-ova train.svm --adapt chunker2 -o x", 1)
    assert "would overwrite" in srl("train-ova train.svm --adapt my.model -o my.model", 1)
    assert "--solver" in srl("train-ova train.svm --adapt cbc --solver libsvm -o x", 2)


def test_adapting_to_familiar_text_does_no_harm(corpora):
    sentences = lzma.decompress((corpora / "masc.dev.conll.xz").read_bytes()).decode().split("\n\n")
    Path("train.conll").write_text("\n\n".join(sentences[:370]))
    Path("dev.conll").write_text("\n\n".join(sentences[370:]))
    srl("featurize train.conll -o train.svm")
    srl("train-ova train.svm --adapt cbc -o my.model")
    before, after = (
        scores("dev.conll", f"--predicates given {model}")["overall"]["f1"]
        for model in ("", "--model my.model")
    )
    assert after > before - 0.3


def readings(path):
    """Every (form, roleset, tags), and each roleset's roles."""
    lexicon = Lookups(Model.load(path)).lexicon
    names = lexicon.names(np.arange(len(lexicon.roles)))[0].tolist()
    forms = np.repeat(lexicon.forms, np.diff(lexicon.first_entry)).tolist()
    entries = zip(forms, lexicon.roleset.tolist(), lexicon.tags.tolist(), strict=True)
    found = {
        (form, names[n], bit) for form, n, tags in entries for bit in range(11) if tags >> bit & 1
    }
    return found, dict(zip(names, lexicon.roles.tolist(), strict=True))


def test_a_lexicon_extends_the_bundled_one_unless_it_is_alone():
    Path("train.conll").write_text(own_sense(toy_corpus(60)).replace("(ARG2", "(ARG5"))
    frames = toy_frames(Path("frames"), ["zorbify"])
    srl(f"lexicon train.conll --frames {frames} -o both.model")
    srl(f"lexicon train.conll --frames {frames} --alone -o alone.model")
    (both, both_roles), (alone, alone_roles) = readings("both.model"), readings("alone.model")
    base, base_roles = readings(bundled("cbc"))
    assert both == base | alone
    assert both_roles.keys() - base_roles.keys() == {"send.90", "zorbify.01"} < alone_roles.keys()
    assert both_roles["sell.01"] == base_roles["sell.01"] | 1 << 5
    assert both_roles["be.03"] == base_roles["be.03"] and "be.03" not in alone_roles
