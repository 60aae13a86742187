"""Derived sentences keep their roles on the right words."""

from pathlib import Path

import pytest
from commands import records, srl
from toy_corpus import DAYS, PEOPLE, THINGS, toy_corpus, toy_frames

from srl.training.spelling import british_spelling

pytestmark = pytest.mark.usefixtures("here")


def derived(options=""):
    Path("train.conll").write_text(toy_corpus(300))
    srl(f"derive train.conll --frames {toy_frames(Path('frames'))} {options} -o derived.conll")
    return records("convert derived.conll")


def test_each_role_still_holds_its_kind_of_word():
    pytest.importorskip("torch")
    kinds = {"ARG0": PEOPLE, "ARG1": THINGS, "ARG2": PEOPLE, "ARGM-TMP": DAYS}
    kind_of = {word.lower(): kind for kind in kinds.values() for word in kind}
    sentences, checked = derived(), 0
    for frame in (frame for it in sentences for frame in it["frames"] if frame["lemma"] != "say"):
        for it in frame["arguments"]:
            last = it["text"].split()[-1].lower()
            if it["role"] in kinds and last in kind_of and "," not in it["text"]:
                is_relative = any("R-" in other["role"] for other in frame["arguments"])
                if not is_relative and " that " not in it["text"]:
                    assert kind_of[last] is kinds[it["role"]], frame
                    checked += 1
    texts = [" ".join(it["words"]) for it in sentences]
    assert checked > 500
    for mark in ("?", " by ", " said ", ", which", " sells "):
        assert any(mark in text for text in texts), mark
    assert not all(text.isascii() for text in texts)


def test_the_seed_decides():
    pytest.importorskip("torch")
    assert derived() == derived() != derived("--seed 1")


@pytest.mark.parametrize(
    ("american", "british"),
    [
        ("criticize", "criticise"),
        ("analyze", "analyse"),
        ("honor", "honour"),
        ("center_on", "centre_on"),
        ("seize", "seize"),
        ("size", "size"),
        ("mirror", "mirror"),
    ],
)
def test_british_spellings(american, british):
    assert british_spelling(american) == british
