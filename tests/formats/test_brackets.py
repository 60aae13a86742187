import lzma
import pickle
import random
import re

import pytest
from formats.reading import CLAUSES, gist, leaves, read, records, spelled
from hypothesis import given
from hypothesis import strategies as st

from srl.errors import SrlError
from srl.formats import limits
from srl.formats.escapes import escape, escape_field, unescape
from srl.formats.inputs import read_batches
from srl.formats.outputs import FORMATS
from srl.formats.trees.brackets import parse_trees, tree_blocks

RICE = "(S (NP (NN Rice)) (VP (VBD was) (VP (VBN sold))))"
TEA = "(S (NP (NN Tea)) (VP (VBD fell)))"
INDENTED = "(S\n  (NP (NN Rice))\n  (VP (VBD was)\n    (VP (VBN sold))))"
SOLD, FELL = "Rice was sold", "Tea fell"
CORENLP = (
    "Sentence #1 (3 tokens):\n(Rice was) sold :))\n\nTokens:\n[Text=) CharacterOffsetBegin=0]\n\n"
    "Constituency parse: \n{}\n\nDependency Parse (enhanced plus plus dependencies):\n"
    "root(ROOT-0, sold-3)\npunct(sold-3, )-4)\n"
)
FORMS = [
    *(f"({root} {RICE} )" for root in ("", "TOP", "ROOT", "S1", "VROOT")),
    f"({RICE})",
    f"( (ROOT {RICE}))",
    INDENTED,
    INDENTED.replace("\n", "\r\n") + "\r\n",
    INDENTED.replace("\n", "\r"),
    INDENTED.replace("  ", ""),
    INDENTED.replace("  ", "\xa0\xa0"),
    f"(TOP\n{RICE}\n)",
    RICE.replace(" ", "\n").replace(")", "\n)"),
    RICE.replace(" (", "("),
    RICE.replace("(", "( ").replace(")", " )"),
    RICE.replace(" ", "\t"),
    f"( {RICE})".replace(" ", "\xa0"),
    "\ufeff" + RICE,
    RICE.replace("sold)", "sold) (NP (-NONE- *-1))"),
    RICE.replace("(NP", "(SBAR (-NONE- 0) (S (-NONE- *T*-2))) (NP"),
    f"*x*x*x*x*x*x*\n*x*   Copyright (C) 1995 A University   *x*\n*x*x*x*x*x*x*\n\n{RICE}",
    CORENLP.format(RICE),
    CORENLP.format(f"(ROOT\n  {RICE})"),
    f"2\tfirst\n-41.5\n(S1 {RICE})\n-44.25\n(S1 {TEA})\n\n",
    f"2 7\n0 -41.5\n{RICE}\n-1.5e-3 -44.25\n{TEA}\n\n",
    f"-41.5\t{RICE}",
    f"doc_7 : ( {RICE} )\t0.93",
]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_tree_reads_alike(form):
    verbs = ("VP", [("VBD", "was"), ("VP", [("VBN", "sold")])])
    expected = ("TOP", [("S", [("NP", [("NN", "Rice")]), verbs])])
    assert [(r["tree"], r["fault"]) for r in read(form)] == [(expected, None)]
    assert gist(f"{form}\n{TEA}\n{form}") == [SOLD, FELL, SOLD]


def test_labels_and_tags_stay_as_written():
    trees = parse_trees("(TITLE (NP-SBJ-1=4 (SYM *)) (ADVP|PRT (AUXG being) (TO to)))").trees
    assert trees.labels.tolist() == ["TOP", "TITLE", "NP-SBJ-1=4", "SYM", "ADVP|PRT", "AUXG", "TO"]
    assert trees.words.tolist() == ["*", "being", "to"]


def test_trees_may_share_a_line_and_a_root():
    assert gist(f"{RICE} {TEA}{RICE}") == [SOLD, FELL, SOLD]
    assert gist(f"( {RICE} (. .) )") == [f"{SOLD} ."]


@pytest.mark.parametrize(
    ("leaf", "word"),
    [
        ("(-LRB- -LRB-)", "("),
        ("(-RRB- -RSB-)", "]"),
        ("(-LRB- -LCB-)", "{"),
        ("(NN item-LRB-s-RRB-)", "item(s)"),
        ("(CD 1\\/2)", "1/2"),
        ("(NNP (CNN))", "(CNN)"),
        ("(NN (ROOT))", "(ROOT)"),
        ("(NN item(s))", "item(s)"),
        ("(NN (s)he)", "(s)he"),
        ("(-LRB- ()", "("),
        ("(-RRB- ))", ")"),
        ("(CD 2\xa01\\/2)", "2\xa01/2"),
        ("(SYM \xa0)", "\xa0"),
    ],
)
def test_an_awkward_word_is_one_token(leaf, word):
    found = read(f"(S (NP {leaf}) (VP (VBD fell) {leaf} (. .)))\n{TEA}")
    assert [r["words"] for r in found] == [[word, "fell", word, "."], ["Tea", "fell"]]


def test_escapes_undo_each_other():
    assert escape("item(s) [1]") == "item-LRB-s-RRB-\xa0[1]"
    assert escape_field("a\t(b)") == "a\xa0(b)"
    assert unescape(escape("f(x)")) == "f(x)"


@pytest.mark.parametrize(
    "mark",
    [
        "(())",
        "()",
        "(ROOT ())",
        "(TOP)",
        "SENTENCE_SKIPPED_OR_UNPARSABLE",
        "0\tid",
        "( (S (-NONE- *)))",
    ],
)
def test_a_failure_mark_is_a_sentence_and_no_fault(mark):
    assert gist(f"{mark}\n{RICE}\n{mark}\n{mark}\n{TEA}\n{mark}") == ["", SOLD, "", "", FELL, ""]


def damaged_forms(tree):
    """The tree cut at any point, or with any bracket lost, or with one added by any other."""
    for at in range(1, len(tree)):
        yield tree[:at]
    for at in (match.start() for match in re.finditer("[()]", tree)):
        yield tree[:at] + tree[at + 1 :]
        yield tree[:at] + "(" + tree[at:]
        yield tree[:at] + ")" + tree[at:]
        if at and tree[at] == "(" and tree[at:].count(")") > tree[at:].count("("):
            yield tree[at:]


@pytest.mark.parametrize("root", ["{}", "(TOP {})", "( {} )"])
@pytest.mark.parametrize("tree", [RICE, INDENTED])
@pytest.mark.parametrize("before", [1, 60])
def test_a_damaged_tree_is_one_record_among_good_ones(root, tree, before):
    good, wrong = root.format(TEA) + "\n", []
    for form in damaged_forms(root.format(tree)):
        if (
            gist(f"{good * before}{form}\n{good * 6}")
            != [FELL] * before + [f"!{before + 1}"] + [FELL] * 6
        ):
            wrong.append(form)
    assert not wrong


def test_a_tree_may_be_cut_off_by_the_next_or_by_the_end():
    assert gist(f"(TOP {RICE[:22]}(TOP {TEA})") == ["!1", FELL]
    assert gist(f"{TEA}\n{RICE[:22]}") == [FELL, "!2"]
    assert gist(f"{RICE[:22]}\n{TEA}\n") == ["!1", FELL]
    assert gist(f"{RICE[:22]}\nSENTENCE_SKIPPED_OR_UNPARSABLE\n{TEA}") == ["!1", "", FELL]
    assert gist(f"(TOP\n(S\n(NP (NN Rice))\n(VP\n(TOP\n{TEA})") == ["!1", FELL]
    assert gist(f"2\ta\n-1.5\n(S1 (S (NP\n-2.5\n(S1 {RICE})\n\n1\tb\n-3.5\n(S1 {TEA})") == [
        "!3",
        FELL,
    ]


def test_a_cut_off_tree_is_not_joined_to_a_later_stray_bracket():
    good = f"{TEA}\n" * 60
    found = gist(f"{good}(S (NP (NN Rice))\n(NP (NN Tea))\n{RICE})\n{good}")
    assert found[59:64] == [FELL, "!61", "Tea", "!63", FELL]


def test_a_cut_off_tree_after_a_prefix_does_not_hold_back_the_rest():
    def chunks():
        yield from (f"1\t{RICE[:22]}\n".encode(), f"2\t{TEA}\n".encode() * 300, b"")
        pytest.fail("waited for more input")

    batch = next(tree_blocks(chunks(), "-")).read()
    assert (len(batch), list(batch.faults)) == (301, [0])


@pytest.mark.parametrize("cut", ["(NP (NP\n", "(TOP (S (NN a) "])
def test_a_file_of_nothing_but_cut_off_trees_has_a_record_for_each(cut):
    batch = parse_trees(cut * 20_000 + f"(TOP {TEA})")
    assert (len(batch), len(batch.faults)) == (20_001, 20_000)


def test_a_stray_bracket_does_not_cost_a_whole_line_of_trees():
    found = gist(f"{TEA} " * 50 + RICE + ") " + f"{TEA} " * 50)
    assert found.count("!1") == 1
    assert found.count(FELL) >= 96


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ("(S (NP The cook) (VP left))", "no tag"),
        ("(S The cook (VP left))", "no tag"),
        ("(S (NP Mia) (VP left))", "tags are missing"),
        ("(S (NP (_ Mia)) (VP (_ left)))", "dummies"),
        ("(S (NP (XX Mia)) (VP (XX left)))", "dummies"),
        ("(TOP (XX Mia) (XX left))", "dummies"),
        ("(S (NP (PROPN Mia)) (VERB left))", "not Penn tags"),
        ("(S (NP (NN Mia) (NN)) (VP (VBD left)))", "lacks its label or its word"),
    ],
)
def test_a_tree_without_tags_names_the_cause(tree, cause):
    bad, good = read(f"{tree}\n{TEA}")
    assert bad["fault"].startswith("<stream>:1: ")
    assert cause in bad["fault"]
    assert (bad["words"], good["words"]) == ([], ["Tea", "fell"])


@pytest.mark.parametrize(
    "text",
    [
        "Mia sold it.",
        "(CNN) Mia sold it.\n",
        "(See below.)\n",
        "(I think so) he said :)\n",
        "1) Rice\n2) Tea\n",
        "((laughs)) yes",
        "* * *\n\nMia left\n",
    ],
)
@pytest.mark.parametrize("kind", [None, "trees", "conll"])
def test_plain_text_is_sent_to_the_text_option(text, kind):
    with pytest.raises(SrlError, match="--input text"):
        read(text, kind)


@pytest.mark.parametrize("text", ["", "\n \r\n", "\ufeff"])
def test_empty_input_has_no_sentences(text):
    assert read(text) == []
    assert len(parse_trees(text)) == 0


def test_bad_bytes_are_the_fault_of_their_tree_alone():
    data = f"{TEA}\n{INDENTED}\n{TEA}".replace("was", "é").encode("latin-1")
    assert gist(data) == [FELL, "!4", FELL]
    assert "--encoding" in read(data)[1]["fault"]
    assert read(data, encoding="latin-1")[1]["words"] == ["Rice", "é", "sold"]


@pytest.mark.parametrize(
    ("make", "limit", "cause"),
    [
        (lambda n: "(S" + " (NN a)" * n + ")", limits.MAX_WORDS, limits.TOO_MANY_WORDS),
        (lambda n: "(S " * (n - 1) + "(NN a" + ")" * n, limits.MAX_DEPTH, limits.TOO_DEEP),
        (lambda n: f"(S (NN {'a' * n}))", limits.MAX_TOKEN_BYTES, limits.TOKEN_TOO_LONG),
        (lambda n: "(S (NN a)".ljust(n - 1) + ")", limits.MAX_RECORD_BYTES, limits.RECORD_TOO_LONG),
    ],
)
def test_a_tree_past_a_limit_is_refused_by_name(make, limit, cause):
    batch = parse_trees(f"{make(limit)}\n{make(limit + 1)}\n{TEA}\n")
    assert batch.faults == {1: f"<string>:2: {cause}"}
    assert batch.lines.tolist() == [1, 2, 3]


def test_an_unclosed_bracket_holds_no_more_than_the_size_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_BYTES", 1000)
    taken = []

    def chunks():
        yield b"(S (NP"
        for _ in range(1000):
            taken.append(None)
            yield b" (NN a)" * 20
        yield f"\n{TEA}".encode()

    blocks = tree_blocks(chunks(), "big", size=100)
    assert next(blocks).read().faults == {0: f"big:1: {limits.RECORD_TOO_LONG}"}
    assert len(taken) < 20
    assert [r["words"] for r in records(block.read() for block in blocks)] == [["Tea", "fell"]]


def slow_trees(text):
    """The obvious reader, for sound trees with escaped words."""
    stack = [[]]
    for token in re.findall(r"[()]|[^\0- ()]+", text):
        if token == "(":
            stack.append([])
        elif token != ")":
            stack[-1].append(token)
        else:
            items = stack.pop()
            label = items.pop(0) if items and isinstance(items[0], str) else "TOP"
            if items and label != "-NONE-":
                stack[-1].append(
                    (label, unescape(items[0]) if isinstance(items[0], str) else items)
                )
    return [("TOP", t[1] if t[0] in ("TOP", "S1") else [t]) for t in stack[0]]


@st.composite
def treebanks(draw):
    root = draw(st.sampled_from(["{}", "(TOP {})", "( {})"]))
    space, between = (
        draw(st.sampled_from([" ", "", "\n  "])),
        draw(st.sampled_from(["\n", " ", "\r\n\r\n"])),
    )
    trees = draw(st.lists(CLAUSES, max_size=5))
    return trees, between.join(root.format(spelled(tree, space)) for tree in trees)


@given(treebanks())
def test_trees_read_as_the_obvious_reader_has_them(treebank):
    trees, text = treebank
    assert [r["tree"] for r in read(text)] == slow_trees(text) == [("TOP", [t]) for t in trees]


@given(treebanks())
def test_trees_that_we_write_read_back(treebank):
    trees, text = treebank
    written = FORMATS["trees"].write(parse_trees(text + "\n(())"))
    assert [r["words"] for r in read(written)] == [*map(leaves, trees), []]
    assert [r["tree"] for r in read(written)][:-1] == [("TOP", [tree]) for tree in trees]


def split_read(chunks, size=1 << 19):
    return records(block.read() for block in tree_blocks(chunks, "<stream>", size))


@given(
    st.lists(st.sampled_from([*FORMS, *damaged_forms(f"(TOP {TEA})"), "(())"]), max_size=5),
    st.integers(1, 300),
)
def test_records_do_not_depend_on_block_size_or_on_how_reads_fall(forms, size):
    data = "\n".join([TEA, *forms]).encode()
    single_bytes = [data[i : i + 1] for i in range(len(data))]
    assert split_read(single_bytes, size) == split_read([data])
    counts = [[len(b) for b in tree_blocks(chunks, "", size)] for chunks in (single_bytes, [data])]
    assert counts[0] == counts[1]


@pytest.mark.parametrize("form", [*FORMS, f"(TOP {RICE[:20]}", "SENTENCE_SKIPPED_OR_UNPARSABLE"])
def test_a_stream_may_fall_idle_at_any_byte(form):
    data = f"{form}\n(TOP {TEA})".encode()
    expected = split_read([data])
    for at in range(1, len(data)):
        assert split_read([data[:at], b"", data[at:]]) == expected, data[:at]


@pytest.mark.parametrize(
    "sent", [RICE, f"{RICE}\n(S (NP", INDENTED + "\n", "(())", "(NN a)", f"7\t{RICE}"]
)
def test_a_whole_tree_is_answered_once_the_input_is_idle(sent):
    def chunks():
        yield from (sent.encode(), b"")
        pytest.fail("waited for more input")

    assert len(pickle.loads(pickle.dumps(next(tree_blocks(chunks(), "-")))).read()) == 1


@pytest.mark.parametrize("name", ["ewt.dev.charniak.mrg.xz", "craft.dev.mrg.xz", "masc.dev.mrg.xz"])
def test_corpora_read_as_the_obvious_reader_has_them(corpora, name):
    text = lzma.decompress((corpora / name).read_bytes()).decode()
    expected = slow_trees(re.sub(r"(?m)^[\s\xa0]+", " ", text))
    batches = list(read_batches([corpora / name]))
    assert [w for b in batches for w in b.trees.words.tolist()] == [
        w for t in expected for w in leaves(t)
    ]
    assert [
        r["tree"] for r in records([batches[0].take(batches[0].lines.argsort()[:100])])
    ] == expected[:100]
    assert sum(map(len, batches)) == len(expected)


@pytest.mark.parametrize("rooted", [True, False])
def test_each_damaged_tree_of_a_corpus_is_reported_in_its_place(corpora, rooted):
    lines = lzma.decompress((corpora / "ewt.train.mrg.xz").read_bytes()).decode().splitlines()
    lines, choice = [line if rooted else "(S" + line[4:] for line in lines], random.Random(0)
    bad = range(100, len(lines), 7)
    for i in bad:
        line = lines[i]
        at = choice.randrange(1, len(line))
        lines[i] = choice.choice(
            [line[:at], line[:at] + ")" + line[at:], line[:at] + "(" + line[at:]]
        )
    batch = parse_trees("\n".join(lines))
    assert batch.lines.tolist() == list(range(1, len(lines) + 1))
    assert list(batch.faults) == list(bad)


def test_public_trees_read(shared):
    found = {path.stem: gist(path.read_bytes()) for path in shared.glob("inputs/public/dkpro-*")}
    assert found == {
        "dkpro-tree_with_ROOT": ["I was swimming recently in Shanghai ."],
        "dkpro-tree_with_direct_speech": ["`` And what do you know ? ''"],
        "dkpro-tree_with_parentheses": ["( CNN ) ."],
        "dkpro-tree_with_parentheses_orig": ["( (CNN) ) ."],
        "dkpro-tree_with_trace": ["Go to your room !"],
    }


def test_an_empty_n_best_list_keeps_its_place():
    assert len(parse_trees(f"1 a\n-3\n{RICE}\n\n0 b\n\n1 c\n-3\n{TEA}\n")) == 3
    assert len(parse_trees(f"{RICE}\n\n0 errors\n\n{TEA}\n")) == 2
