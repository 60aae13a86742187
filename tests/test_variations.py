"""Ordinary variations of text, on development sentences: under 1% of the arguments may change."""

import lzma
import random
import re
import textwrap
from collections import Counter

import pytest

import srl


def on_words(change, chance=0.15, shortest=4):
    """A variation that changes some of the plain words."""

    def vary(sentences, rng):
        pattern = rf"(?<!\S)[a-z]{{{shortest},}}(?= )"
        return re.sub(
            pattern,
            lambda it: change(it[0], rng) if rng.random() < chance else it[0],
            " ".join(sentences),
        )

    return vary


def split_by(mark):
    return lambda word, rng: word[: (at := rng.randrange(2, len(word) - 2))] + mark + word[at:]


def listed(marker, stops):
    return lambda sentences, rng: "\n".join(
        f"{marker.format(n)} {it if stops else it.removesuffix('.')}"
        for n, it in enumerate(sentences, 1)
    )


def wrapped(sentences, indent=""):
    lines = textwrap.wrap(" ".join(sentences), 60, break_on_hyphens=False, break_long_words=False)
    return "\n".join(indent + line for line in lines)


VARIATIONS = {
    "wrapping": lambda sentences, rng: wrapped(sentences),
    "mail quoting": lambda sentences, rng: wrapped(sentences, "> "),
    "zero-width characters": on_words(split_by("\u200b"), shortest=5),
    "hyphenation": on_words(split_by("-\n"), 0.5, shortest=7),
    "emphasis": on_words(lambda word, rng: "{0}{1}{0}".format(rng.choice(["_", "**", "*"]), word)),
    "footnotes": lambda sentences, rng: " ".join(f"{it}[{rng.randrange(40)}]" for it in sentences),
    "no space after a stop": lambda sentences, rng: "".join(sentences),
    "bullets": listed("-", stops=True),
    "bullets without stops": listed("•", stops=False),
    "numbers": listed("{}.", stops=True),
    "numbers without stops": listed("{})", stops=False),
    "a heading": lambda sentences, rng: f"Harbour Notes\n{wrapped(sentences)}",
    "apostrophes and hyphens": lambda sentences, rng: re.sub(
        r"(?<=\w)['-](?=\w)",
        lambda it: rng.choice("´ʼ" if it[0] == "'" else "‐‑"),
        " ".join(sentences),
    ),
    "colour codes": on_words(lambda word, rng: f"\x1b[31m{word}\x1b[0m"),
    "links": on_words(lambda word, rng: f"[{word}](https://example.org/{word})"),
    "form feeds": on_words(lambda word, rng: f"\f{word}", 0.05),
}


def arguments(paragraphs):
    plain = str.maketrans("´ʼ‐‑", "''--")
    return Counter(
        (frame.roleset, it.role, " ".join(sentence.words[it.start : it.end]).translate(plain))
        for sentence in srl.load().label_text("\n\n".join(paragraphs))
        if sentence.text != "Harbour Notes"
        for frame in sentence.frames
        for it in frame.arguments
    )


@pytest.fixture(scope="module")
def paragraphs(corpora):
    lines = lzma.decompress((corpora / "ewt.dev.txt.xz").read_bytes()).decode().splitlines()
    whole = [line for line in lines if re.fullmatch(r"[A-Z].{25,}[^.][.!?]", line)]
    chosen = random.Random(0).sample(whole, 240)
    return [chosen[at : at + 4] for at in range(0, 240, 4)]


@pytest.fixture(scope="module")
def clean(paragraphs):
    return arguments(map(" ".join, paragraphs))


@pytest.mark.parametrize("name", VARIATIONS)
def test_a_variation_changes_hardly_any_argument(paragraphs, clean, name):
    rng = random.Random(0)
    varied = arguments(VARIATIONS[name](sentences, rng) for sentences in paragraphs)
    changed = max((clean - varied).total(), (varied - clean).total()) / clean.total()
    print(f"{name}: {changed:.2%} of {clean.total()}")
    assert changed < 0.01
