import itertools
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl.formats.inputs import read_batches
from srl.formats.limits import MAX_TOKEN_BYTES, MAX_WORDS
from srl.formats.text.reader import text_blocks
from srl.formats.text.sentences import MAX_CHARACTERS


def read(text, kind="text", size=None, idle=False):
    """Per sentence: its line, text, words and fault."""
    data, escaped = (
        text.encode(errors="surrogateescape"),
        "B-" in text or "-\n" in text.replace("\r", "\n"),
    )
    chunks = [data[at : at + size] for at in range(0, len(data), size)] if size else [data]
    result = []
    for block in text_blocks((c for chunk in chunks for c in [chunk, b""][: 1 + idle]), "in", kind):
        batch = block.read()
        assert len(batch) == len(block)
        words = batch.trees.words.tolist()
        for n, (first, last) in enumerate(itertools.pairwise(batch.trees.first_word)):
            spans = zip(batch.char_start[first:last], batch.char_end[first:last], strict=True)
            if not escaped:
                assert [batch.texts[n][start:end] for start, end in spans] == words[first:last]
            result.append((batch.lines[n], batch.texts[n], words[first:last], batch.faults.get(n)))
    return result


def tokens(text, kind="text"):
    return [" ".join(words) for _, _, words, _ in read(text, kind)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mia   sold  it.", "Mia sold it ."),
        ("Dr. Li can't re-read well-known tales.", "Dr. Li ca n't re-read well - known tales ."),
        ("“It’s O’Neil’s,” they’d say.", "“ It ’s O’Neil ’s , ” they ’d say ."),
        ("Pack the item(s) :)", "Pack the item ( s ) :)"),
        ("We paid $1,200.50 (5%) at 10:30am.", "We paid $ 1,200.50 ( 5 % ) at 10:30 am ."),
        ("Mail jo.b@example.org, or AT&T.", "Mail jo.b@example.org , or AT&T ."),
        ("See http://example.org/a?b=1&c.", "See http://example.org/a?b=1&c ."),
        ("I cannot go--the kids' bus left...", "I can not go -- the kids ' bus left ..."),
        ("The U.S. firm is Acme Inc.", "The U.S. firm is Acme Inc ."),
        ("Great👍🏽👨‍👩‍👧 cafe\u0301\xa0here", "Great 👍🏽 👨‍👩‍👧 cafe\u0301 here"),
        ("A -LRB- B", "A ( B"),
    ],
)
def test_tokens(text, expected):
    assert tokens(text, "lines") == [expected]


def test_given_tokens_are_split_only_at_spaces():
    ((_, _, words, _),) = read("Dr. Li re-read\tit's 1\xa0000 .\n", "tokens")
    assert words == ["Dr.", "Li", "re-read", "it's", "1\xa0000", "."]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Li left at 5 p.m. on Friday.", "Mia stayed."],
        ['"Why?" he asked.', '"Go home.', 'It is late."', "(She went.)", "So did I."],
        ["1. Boil it.", "Best soup ever!!", "Eat."],
    ],
)
def test_sentences_are_the_same_however_lines_are_wrapped(sentences):
    text = " ".join(sentences)
    assert [found for _, found, _, _ in read(text)] == sentences
    for newline in ("\n", "\r\n", " \n    "):
        assert tokens(text.replace(" ", newline)) == tokens(text)


def test_a_blank_line_ends_a_sentence_and_lines_are_counted():
    found = read("\nA title\n \nMia sold\nit. Bo left.\n")
    assert [row[:2] for row in found] == [(2, "A title"), (4, "Mia sold\nit."), (5, "Bo left.")]


@pytest.mark.parametrize("kind", ["text", "lines", "tokens"])
@pytest.mark.parametrize("text", ["", " \n\n\t\n", "\u200b\n"])
def test_nothing_visible_is_no_sentence(text, kind):
    assert read(text, kind) == []


fragments = ["Mia", "left", "Dr.", "U.S.", "it.", "...", "1.", *"é😀?!\"'()-  \n\n\r\t\0\xa0"]


@given(st.lists(st.sampled_from(fragments)).map("".join) | st.text(), st.integers(1, 7))
def test_no_letter_is_lost_and_chunks_change_nothing(text, size):
    whole = read(text)
    visible = [c for c in text if c.isalpha()]
    assert [c for row in whole for c in "".join(row[2]) if c in visible] == visible
    assert read(text, size=size) == whole


def test_pauses_in_the_input_change_nothing():
    text = 'We met Dr.\nLi in the U.S.\nlast year.\n"Why?"\nhe asked.\nIt\nrained.\n\nEnd'
    assert read(text, size=1, idle=True) == read(text)


@pytest.mark.parametrize("kind", ["text", "lines"])
def test_a_finished_sentence_is_given_before_more_is_read(kind):
    chunks = iter([b"Mia sold it.\n", b"", b"Bo left.\n"])
    assert len(next(text_blocks(chunks, "in", kind))) == 1
    assert next(chunks) == b"Bo left.\n"


def test_an_endless_paragraph_loses_no_sentence():
    sentences = [f"Mia sold boat number {n} today." for n in range(8000)]
    assert [row[1] for row in read(" ".join(sentences), size=4096)] == sentences


@pytest.mark.parametrize("kind", ["text", "lines"])
@pytest.mark.parametrize(
    ("long", "cause"),
    [
        ("go " * (MAX_WORDS + 1), "words"),
        ("x" * (MAX_TOKEN_BYTES + 1), "token"),
        ("go " * MAX_CHARACTERS, "characters"),
        ("a-" * (MAX_CHARACTERS // 3), "words"),
        ("1." * (MAX_CHARACTERS // 3), "token"),
    ],
    ids=range(5),
)
def test_a_sentence_past_a_limit_is_refused_alone(kind, long, cause):
    first, refused, last = read(f"Mia left.\n\n{long}\n\nBo stayed.\n", kind, size=50_000)
    assert (first[1], last[:2]) == ("Mia left.", (5, "Bo stayed."))
    assert refused[2] == []
    assert refused[3].startswith("in:3: ") and cause in refused[3]


@pytest.mark.parametrize("count", [MAX_WORDS // 2, MAX_CHARACTERS // 10])
def test_lines_too_long_together_for_a_sentence_are_a_sentence_each(count):
    found = read("Mia left. " + "Green tea pot\n" * count + "\nBo stayed.", size=50_000)
    assert [text for _, text, _, _ in found] == [
        "Mia left.",
        *["Green tea pot"] * count,
        "Bo stayed.",
    ]


@pytest.mark.parametrize("kind", ["text", "lines", "tokens"])
def test_bytes_that_are_not_utf8_spoil_only_their_sentence(kind):
    first, bad, last = read("Mia left.\nThe caf\udce9 shut.\nBo stayed.", kind)
    assert (first[3], last[3], bad[1:3]) == (None, None, ("The caf\ufffd shut.", []))
    assert bad[3].startswith("in:2: ") and "--encoding" in bad[3]


def test_tokens_match_the_treebank(corpora):
    def spans(words):
        return set(itertools.pairwise(itertools.accumulate(map(len, words), initial=0)))

    found = read(lzma.decompress((corpora / "ewt.dev.txt.xz").read_bytes()).decode(), "lines")
    gold = [
        batch.trees.words.take(slice(first, last)).tolist()
        for batch in read_batches([str(corpora / "ewt.dev.mrg.xz")])
        for first, last in itertools.pairwise(batch.trees.first_word)
    ]
    pairs = [(spans(words), spans(row[2])) for words, row in zip(gold, found, strict=True)]
    f1 = 200 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
    print(f"token F1 {f1:.2f}")
    assert f1 >= 98
