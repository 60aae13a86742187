import json

import pytest
from formats.reading import CLAUSES, gist, leaves, read, records
from hypothesis import given
from hypothesis import strategies as st

from srl.formats import limits
from srl.formats.columns.layouts import CONLL_2012, PROPBANK, PROPS
from srl.formats.columns.reader import NO_WORD, column_blocks, long_role
from srl.formats.inputs import read_batches, read_string
from srl.formats.json_lines import json_blocks
from srl.formats.outputs import FORMATS
from srl.formats.trees.brackets import parse_trees

LAMP = """\
notes 4 0 Ana NNP (TOP(S(NP*) - - (ARG0*)
notes 4 1 turned VBD (VP* turn turn_off.12 (V*
notes 4 2 off RP (PRT*) - - *)
notes 4 3 lamp(s) NNS (NP*)) - - (ARG1*)
notes 4 4 . . *)) - - *
"""
WALK = """\
notes 7 0 ( -LRB- (TOP(S* - - * *
notes 7 1 Take VB (VP* take take.LV (V*) (ARGM-LVB*)
notes 7 2 walks NNS (NP*)) walk walk.01 (ARGM-PRR*) (V*)
notes 7 3 -RRB- -RRB- *)) - - * *
"""
LAMP_WORDS, WALK_WORDS = "Ana turned off lamp(s) .", "( Take walks )"
ONTONOTES = """\
#begin document (notes); part 000
notes   0   0    Ana   NNP  (TOP(S(NP*     -    -   -   Speaker#1   (PERSON*   (ARG0(ARG1*   (3
notes   0   1     Li   NNP          *)     -    -   -   Speaker#1         *)           *))    3)
notes   0   2   sold   VBD        (VP*  sell   01   1   Speaker#1          *          (V*)    -
notes   0   3  today    NN     (NP*))) today    -   2   Speaker#1     (DATE)   (ARGM-TMP*)   (4)|(5)

#end document
"""
SOLD = {(2, "sell.01"): [("ARG0", 0, 2), ("V", 2, 3), ("ARGM-TMP", 3, 4)]}
ENTITIES = ["B-PERSON", "I-PERSON", "O", "B-DATE"]
COLUMNS_2005 = {
    "word": "Ana Li sold today",
    "tag": "NNP NNP VBD NN",
    "entities": "(PERSON* *) * (DATE*)",
    "chunks": "(NP* *) (VP*) (NP*)",
    "clauses": "(S* * * *)",
    "parse": "(S1(S(NP* *) (VP* (NP*))))",
    "sense": "- - 01 -",
    "lemma": "- - sell -",
    "roles": "(A0* *) (V*) (AM-TMP*)",
}
RECORD = {
    "words": ["Mia", "left"],
    "frames": [
        {"predicate": 1, "lemma": "leave", "arguments": [{"role": "A0", "start": 0, "end": 1}]}
    ],
}


def test_propbank_columns_give_trees_frames_and_numbering():
    lamp, walk = read(f"{LAMP}\n{WALK}")
    assert (
        lamp["tree"]
        == records(
            [
                parse_trees(
                    "(S (NP (NNP Ana)) (VP (VBD turned) (PRT (RP off)) (NP (NNS lamp(s)))) (. .))"
                )
            ]
        )[0]["tree"]
    )
    assert lamp["frames"] == {(1, "turn_off.12"): [("ARG0", 0, 1), ("V", 1, 3), ("ARG1", 3, 4)]}
    assert walk["frames"] == {
        (1, "take.LV"): [("V", 1, 2), ("ARGM-PRR", 2, 3)],
        (2, "walk.01"): [("ARGM-LVB", 1, 2), ("V", 2, 3)],
    }
    (batch,) = read_string(f"{LAMP}\n{WALK}")
    assert (batch.documents.tolist(), batch.numbers.tolist()) == (["notes"] * 2, [4, 7])
    assert batch.frames.files.tolist() == ["turn", "take", "walk"]
    assert (batch.lines.tolist(), batch.treeless.tolist()) == ([1, 7], [])


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\r\r\n"),
        lambda text: text.replace("\n", " \n"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", "    ").replace("notes", "  notes"),
        lambda text: text.replace("\n\n", "\n\n\n"),
        lambda text: text.rstrip(),
        lambda text: "\ufeff" + text.replace("\n\n", "\n\n\ufeff"),
        lambda text: "\n# made by hand\n" + text.replace("\n\n", "\n\n# sent_id = 7\n"),
    ],
)
def test_spacing_and_comments_change_nothing(change):
    found, clean = read(change(f"{LAMP}\n{WALK}")), read(f"{LAMP}\n{WALK}")
    assert [{**r, "line": 0} for r in found] == [{**r, "line": 0} for r in clean]


def test_quirks_of_the_released_files_are_read():
    assert read("d 0 0 <TURN> CODE (TOP*) - -")[0]["tree"] == ("TOP", [("CODE", "<TURN>")])
    assert gist(LAMP.replace("turned VBD", "[WORD]VBP+VBG") + "\n" + WALK) == [
        LAMP_WORDS.replace("turned", "[WORD]"),
        WALK_WORDS,
    ]
    assert gist(LAMP.replace("off RP", "[WORD]S RP") + "\n" + WALK[:40])[0].split()[2] == "[WORD]S"
    assert [r["words"] for r in read(LAMP.replace("(NP*))", "(NP*)"))] == [LAMP_WORDS.split()]


def test_predicates_may_be_given_without_roles_or_trees():
    (batch,) = read_string("d 0 0 Mia NNP - - -\nd 0 1 left VBD - leave leave.01\n")
    assert (batch.treeless.tolist(), batch.trees.tags.tolist()) == ([0], ["NNP", "VBD"])
    assert records([batch])[0]["frames"] == {(1, "leave.01"): []}
    assert next(read_string("d 0 0 Mia XX (TOP* - -\nd 0 1 left XX *) - -\n")).lacks_tree.all()


def test_conll_2012_has_nested_roles_entities_and_lemmas_that_are_no_predicates():
    first, second = read(ONTONOTES.replace("(NP*)))", "(NP*))))") * 2)
    assert first["frames"] == {
        (2, "sell.01"): [("ARG0", 0, 2), ("ARG1", 0, 2), *SOLD[2, "sell.01"][1:]]
    }
    assert (first["entities"], first["fault"], second["line"]) == (ENTITIES, None, 9)


@pytest.mark.parametrize(
    "names",
    [
        "word entities tag chunks clauses parse sense lemma roles",
        "word tag parse entities sense lemma roles",
        "word tag parse lemma roles",
        "word tag chunks clauses lemma roles",
        "word tag lemma roles",
        "word lemma roles",
        "lemma roles",
    ],
)
def test_conll_2005_columns_are_told_apart(names):
    names = names.split()
    rows = zip(*(COLUMNS_2005[name].split() for name in names), strict=True)
    (batch,) = read_string("\n".join(map(" ".join, rows)))
    (found,) = records([batch])
    assert found["frames"] == {
        (2, "sell.01" if "sense" in names else "sell.XX"): SOLD[2, "sell.01"]
    }
    assert found["words"] == (COLUMNS_2005["word"].split() if "word" in names else [NO_WORD] * 4)
    assert found["entities"] == (ENTITIES if "entities" in names else None)
    assert batch.lacks_tree.any() == ("parse" not in names)
    assert batch.trees.tags[2] == ("VBD" if "tag" in names else "XX")


def test_props_may_have_2004_closers_and_spaces_on_blank_lines():
    found = read("- \n \n\n- (A1* \n- *A1) \ngo (V*V) \n- (C-A1*) \n \n")
    assert [r["frames"] for r in found] == [
        {},
        {(2, "go.XX"): [("ARG1", 0, 2), ("V", 2, 3), ("C-ARG1", 3, 4)]},
    ]


def test_short_role_names_are_lengthened():
    short = ["A0", "AA", "AM", "R-AM-TMP", "C-R-A1", "A1-DSP", "ARGA", "V"]
    long = ["ARG0", "ARGA", "ARGM", "R-ARGM-TMP", "C-R-ARG1", "ARG1-DSP", "ARGA", "V"]
    assert list(map(long_role, short)) == long


def test_entity_files_become_iob2():
    text = "-DOCSTART- -X- -X- O\n\n# # O O\n"
    text += "Ana NNP I-NP I-PER\nLi NNP I-NP I-PER\nBo NNP I-NP B-PER\n"
    assert read(text)[0]["entities"] == ["O", "B-PER", "I-PER", "B-PER"]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("off RP", "off", 3, "too few or too many columns"),
        ("off RP", "off it RP", 3, "too few or too many columns"),
        ("notes 4 2 off RP (PRT*) - - *)\n", "", 3, "not numbered in order"),
        ("notes 4 4 . . *)) - - *\n", "", 1, "parse column"),
        ("(PRT*)", "(PRT*)))", 1, "parse column"),
        ("(PRT*)", "(PRT)", 1, "parse column"),
        ("(ARG1*)", "(ARG1*", 1, "unbalanced"),
        ("(ARG1*)", "*)", 1, "unbalanced"),
        ("(ARG1*)", "ARG1", 1, "malformed"),
        ("turn turn_off.12", "- -", 1, "one role column for each predicate"),
        ("off RP", "\udce9 RP", 3, "--encoding"),
        ("off RP", "o" * (limits.MAX_TOKEN_BYTES + 1) + " RP", 1, limits.TOKEN_TOO_LONG),
    ],
    ids=lambda value: str(value)[:20],
)
@pytest.mark.parametrize("before", [0, 1])
def test_a_damaged_sentence_is_one_record_among_good_ones(old, new, line, cause, before):
    data = (f"{WALK}\n" * before + f"{LAMP.replace(old, new)}\n{WALK}").encode(
        errors="surrogateescape"
    )
    assert gist(data) == [WALK_WORDS] * before + [f"!{line + 5 * before}", WALK_WORDS]
    assert cause in read(data)[before]["fault"]
    assert len(read(data)[-1]["frames"]) == 2


def test_a_sentence_past_a_limit_is_refused_by_name(monkeypatch):
    text = "-\n" * limits.MAX_WORDS + "\n" + "-\n" * (limits.MAX_WORDS + 1) + "\n-\n"
    assert next(read_string(text)).faults == {1: f"<string>:5002: {limits.TOO_MANY_WORDS}"}
    monkeypatch.setattr(limits, "MAX_ROWS_BYTES", 200)
    data = f"{LAMP}\n{LAMP * 9}\n{'x' * 900}\n{LAMP}\n{WALK}".encode()
    for chunks in ([data], [piece for byte in data for piece in (bytes([byte]), b"")]):
        found = records(block.read() for block in column_blocks(chunks, "f", PROPBANK, 50))
        faults = [None, f"f:7: {limits.ROWS_TOO_LONG}", f"f:53: {limits.ROWS_TOO_LONG}", None]
        assert [(r["line"], r["fault"]) for r in found] == list(
            zip([1, 7, 53, 60], faults, strict=True)
        )


def test_a_json_record_needs_only_the_essential_keys():
    (found,) = read(json.dumps(RECORD))
    assert found["frames"] == {(1, "leave.XX"): [("ARG0", 0, 1), ("V", 1, 2)]}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"end": 1', '"end": 3'),
        ('"end": 1', '"end": "one"'),
        ('"predicate": 1', '"predicate": 2'),
        ("}]}]}", ""),
        ('"Mia"', '""'),
        ('"words"', '"text"'),
    ],
)
def test_a_bad_json_record_is_a_fault_of_its_own(old, new):
    good = json.dumps(RECORD)
    assert gist(f"{good}\n\n{good.replace(old, new)}\n{good}") == ["Mia left", "!3", "Mia left"]


@st.composite
def role_files(draw):
    """Propbank columns, spelled in the obvious way, with the sentences that they hold."""
    text, sentences = "", []
    for number, tree in enumerate(draw(st.lists(CLAUSES, min_size=1, max_size=4))):
        words, frames, columns = leaves(tree), {}, []
        predicates = draw(st.sets(st.integers(0, len(words) - 1), max_size=3))
        for predicate in sorted(predicates):
            cuts = draw(st.sets(st.integers(0, len(words)))) | {predicate, predicate + 1}
            spans, cells = frames.setdefault((predicate, "go_on.01"), []), ["*"] * len(words)
            for start, end in zip(sorted(cuts), sorted(cuts)[1:], strict=False):
                role = draw(st.sampled_from(["ARG0", "R-ARG1", "C-ARGM-TMP", None]))
                if role := "V" if start == predicate else role:
                    spans.append((role, start, end))
                    cells[start] = f"({role}*"
                    cells[end - 1] += ")"
            columns.append(cells)
        for i, (word, (tag, bit)) in enumerate(zip(words, bits(("TOP", [tree])), strict=True)):
            target = "go go_on.01" if i in predicates else "- -"
            text += (
                " ".join([f"d {number} {i}", word, tag, bit, target, *(c[i] for c in columns)])
                + "\n"
            )
        text += "\n"
        sentences.append((("TOP", [tree]), words, frames))
    return text, sentences


def bits(tree):
    label, content = tree
    if isinstance(content, str):
        return [[label, "*"]]
    rows = [row for child in content for row in bits(child)]
    rows[0][1] = f"({label}{rows[0][1]}"
    rows[-1][1] += ")"
    return rows


@given(role_files())
def test_columns_hold_what_was_put_in_them(role_file):
    text, sentences = role_file
    assert [(r["tree"], r["words"], r["frames"]) for r in read(text)] == sentences


@pytest.mark.parametrize("name", ["conll", "props", "bio", "jsonl"])
@given(role_file=role_files(), unparsed=st.booleans())
def test_every_role_format_that_we_write_reads_back(name, role_file, unparsed):
    text, sentences = role_file
    batches = [parse_trees("(())")] * unparsed + list(read_string(text))
    found = read(b"".join(map(FORMATS[name].write, batches)))
    expected = [(None, [], {})] * unparsed + sentences
    assert [r["fault"] for r in found] == [None] * len(expected)
    for record, (tree, words, frames) in zip(found, expected, strict=True):
        assert record["words"] == ([NO_WORD] * len(words) if name == "props" else words)
        assert {(p, s.replace("XX", "01")): v for (p, s), v in record["frames"].items()} == frames
        assert name != "conll" or record["tree"] == tree


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        (
            f"{LAMP}\n\n{LAMP[:70]}\n \r\n{WALK}".replace("Ana", "Zoë"),
            lambda c: column_blocks(c, "f", PROPBANK, 99),
        ),
        (ONTONOTES * 2, lambda chunks: column_blocks(chunks, "f", CONLL_2012)),
        (
            "-\n\n- (A1*) \ngo (V*)\n \n-NONE-\n\n-",
            lambda chunks: column_blocks(chunks, "f", PROPS),
        ),
        (
            f'{json.dumps(RECORD)}\r\n{{"words": ["}}", "\\""]}}\n{{}}',
            lambda chunks: json_blocks(chunks, "f"),
        ),
    ],
    ids=["propbank", "2012", "props", "jsonl"],
)
def test_a_stream_may_fall_idle_at_any_byte(text, blocks):
    data = text.encode()
    expected = records(block.read() for block in blocks([data]))
    for at in range(1, len(data)):
        assert records(block.read() for block in blocks([data[:at], b"", data[at:]])) == expected


@pytest.mark.parametrize(
    ("name", "sentences", "predicates"),
    [("ewt.dev", 1968, 4963), ("masc.train", 3893, 9099), ("masc.dev", 517, 1046)],
)
def test_corpora_read_without_a_fault(corpora, name, sentences, predicates):
    batches = list(read_batches([corpora / f"{name}.conll.xz"]))
    assert [batch.faults for batch in batches if batch.faults] == []
    assert (sum(map(len, batches)), sum(len(b.frames) for b in batches)) == (sentences, predicates)


def test_columns_and_brackets_give_the_same_trees(corpora):
    columns, brackets = (
        read_batches([corpora / f"ewt.dev.{kind}.xz"]) for kind in ("conll", "mrg")
    )
    write = FORMATS["trees"].write
    assert b"".join(map(write, columns)) == b"".join(map(write, brackets))
