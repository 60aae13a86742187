"""Text as people paste it reads as a person would read it."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl.formats.inputs import read_string


def sentences(text, kind="text"):
    """Per sentence, its words that are no asides. Each must lie where its offsets say."""
    found = []
    for batch in read_string(text, kind):
        for n, (first, last) in enumerate(pairwise(batch.trees.first_word.tolist())):
            assert batch.texts[n] in text
            for i in range(first, last):
                typed, word = (
                    batch.texts[n][batch.char_start[i] : batch.char_end[i]],
                    batch.trees.words[i],
                )
                assert (typed[0], typed[-1]) == (word[0], word[-1])
            found.append(
                " ".join(batch.trees.words[i] for i in range(first, last) if not batch.is_aside[i])
            )
    return found


@pytest.mark.parametrize(
    "text",
    [
        "> The clerk certified\n> the well-known map.\n> Nobody came.",
        ">> The clerk certified the\n>> well-known map.\n>\n> > Nobody came.",
        "The\u200b clerk cer\u200btified the well-known\u2060 m\xadap. Nobody came.",
        "The clerk certified the well-known map.\u200b \ufeffNobody\u200d came.",
        "The clerk certi-\nfied the well-\nknown map. No-\nbody came.",
        "> The clerk certi-\n> fied the well-known map. No\xad\nbody came.",
        "The clerk _certified_ **the well-known _map_.** *Nobody* `came`.",
        "***The*** clerk __certified the__ <b>well-known</b> [[M|map]]. ~~Nobody came.~~",
        "The clerk[a] certified the well-known map.[4][12] Nobody came.[citation needed]",
        "The clerk certified the well-known map.¹² Nobody came. [3]",
        "The clerk certified the well-known map.Nobody came.",
        "The clerk certified the well-known map.[4]Nobody came.",
        "- The clerk certified the\n  well-known map.\n- Nobody came.",
        "1. The clerk certified the well-known map.\n2) Nobody came.",
        "•The clerk certified the well-known map.\n  * Nobody came.",
        "\x1b[1;31mThe clerk\x1b[0m certified the well-known map.\x1b[K Nobody came.",
        "[The clerk](//a.b/c_(d)) certified the well-known [map](#m). Nobody came.",
        "## The clerk certified the well-known map.\nNobody came.",
        "The clerk certified\fthe well-known\n\n\fmap. Nobody came.",
    ],
)
def test_markup_changes_no_word(text):
    assert sentences(text) == ["The clerk certified the well - known map .", "Nobody came ."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ring Omar\nZoe painted the fence.", ["Ring Omar", "Zoe painted the fence ."]),
        ("Annual Harbour Report\nWe won.", ["Annual Harbour Report", "We won ."]),
        ("# Plans\nsoon we go", ["Plans", "soon we go"]),
        (
            "Bring:\n- tea\n- two cups\nThen we can all sit down.",
            ["Bring :", "tea", "two cups", "Then we can all sit down ."],
        ),
        ("1. wash it\n2. dry it", ["wash it", "dry it"]),
        ("Buy milk\nFeed cat\nCall home", ["Buy milk", "Feed cat", "Call home"]),
        ("Zoe gave the old fence to\nOmar Quill of the harbour board.", 1),
        ("We all thanked our neighbour\nOmar for the long wooden fence.", 1),
        ("It was a long and cold night\n- or so the captain told us all.", 1),
        ("We took pens, ink, etc. I lost mine.", ["We took pens , ink , etc .", "I lost mine ."]),
        ("It needs: 1. a nail, 2. a plank and 3. a saw.", 1),
        ("He left the Dept. of Transp. & Works in vol. 3 of it.", 1),
        ("See ASP.NET, example.org, run.sh or J.K.Quill, Ph.D on 3.5 days.", 1),
        ("It rained!we left.they stayed.", 3),
    ],
)
def test_boundaries(text, expected):
    assert (len if isinstance(expected, int) else list)(sentences(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don´t and canʼt, but Li`s will.", "I do n´t and ca nʼt , but Li `s will ."),
        ("A well‐known re‑run", "A well ‐ known re‑run"),
        ("@quay_side likes #boats", "@quay_side likes #boats"),
        ("Use a_b_c, 2*3*4 or 5 * 6 * 7 m².", "Use a_b_c , 2 * 3 * 4 or 5 * 6 * 7 m² ."),
        (">50 came [sic] to see [4]", "> 50 came [ sic ] to see [ 4 ]"),
        ("pre-\nand post-war", "pre - and post-war"),
    ],
)
def test_what_is_no_markup_stays(text, expected):
    assert sentences(text) == [expected]


def test_tokens_are_literal_and_lines_are_not():
    assert sentences("> _Go_ on[4]\u200b", "tokens") == ["> _Go_ on[4]\u200b"]
    assert sentences("> _Go_ on[4]\u200b", "lines") == ["Go on"]


def test_a_sentence_is_given_as_typed_with_the_markup_that_clings_to_it():
    [batch] = read_string("> **Go home.**[4] It is\n> late.\n> - _Now_", "text")
    assert batch.texts == ["**Go home.**[4]", "It is\n> late.", "- _Now_"]


@given(st.lists(st.sampled_from([*"ab .\n*_[]1>-#`\u200b", "> ", "\n\n", "The", "[4]", "(a.b)"])))
def test_any_mixture_keeps_true_offsets(pieces):
    sentences("".join(pieces))
