"""Inputs that must not lose a sentence, a role or a place. They go through the real command."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from commands import records, roles, run, srl

from srl.cli import group
from srl.formats import limits
from srl.models.bundled import bundled

TREE = "(S (NP (NNP Zoe)) (VP (VBD painted) (NP (DT the) (NN fence))) (. .))"
WORDS = [("Zoe", "NNP"), ("painted", "VBD"), ("the", "DT"), ("fence", "NN"), (".", ".")]
PARSE = ["(TOP(S(NP*)", "(VP*", "(NP*", "*))", "*))"]
PAINTED = {"paint": {"ARG0": "Zoe", "ARG1": "the fence"}}

pytestmark = pytest.mark.usefixtures("here")


def rows(bits, tag=None, word=None):
    return (
        "".join(
            f"d 0 {n} {word or own} {tag or own_tag} {bit} "
            f"{'paint paint.02' if n == 1 else '- -'}\n"
            for n, ((own, own_tag), bit) in enumerate(zip(WORDS, bits, strict=True))
        )
        + "\n"
    )


TREELESS = {
    "blank": rows("-----"),
    "flat": rows(["(TOP*", "*", "*", "*", "*)"]),
    "chunks": rows(["(TOP(NP*)", "(VP*)", "(NP*", "*)", "*)"]),
    "dummy tags": rows(PARSE, tag="XX"),
}


@pytest.mark.parametrize("kind", TREELESS)
@pytest.mark.parametrize("predicates", ["all", "given"])
def test_a_sentence_without_a_tree_is_labelled_among_others_as_it_is_alone(kind, predicates):
    def frames(text):
        return [it["frames"] for it in records(f"label in --predicates {predicates}", text)]

    [parsed], [alone] = frames(rows(PARSE)), frames(TREELESS[kind])
    assert roles({"frames": alone}) == PAINTED
    assert frames(rows(PARSE) * 2 + TREELESS[kind] + rows(PARSE)) == [parsed, parsed, alone, parsed]


def test_a_skeleton_is_refused_by_name():
    message = run("label in", rows(PARSE) + rows(PARSE, word="[WORD]"), 1)[1]
    assert "in:7: a skeleton" in message and "srl convert" in message


@pytest.mark.parametrize("place", range(3))
def test_a_line_of_words_among_trees_keeps_its_place(place):
    lines = [TREE, TREE]
    lines.insert(place, "Omar fed the goat ( twice ) .")
    assert [it.get("unparsed", False) for it in records("label in", "\n".join(lines))] == [
        n == place for n in range(3)
    ]
    output, message = run("label in --format props")
    assert "1 sentence unparsed" in message
    assert output.split("\n\n")[place] == "\n".join("-" * 8)


@pytest.mark.parametrize(
    "before", ["Zoe painted the fence.", "# sent_id = 4", "Sentence 4", "Parse:"]
)
def test_a_line_that_introduces_a_tree_is_no_sentence(before):
    assert list(map(roles, records("label in", f"{before}\n{TREE}\n" * 3))) == [PAINTED] * 3


@pytest.mark.parametrize("text", ["Zoe left.\n(AP Photo)\nOmar stayed.\n", "(CC BY)\nZoe left.\n"])
def test_prose_with_a_bracketed_aside_is_sent_to_the_text_option(text):
    assert "--input text" in run("label in", text, 1)[1]


@pytest.mark.parametrize(
    ("subject", "words"),
    [
        ("(NP (NP (NNP Zoe)) (PRN (( () (NP (CD 31)) () ))))", "Zoe ( 31 )"),
        ("(NP (NNP Zoe) (SBAR (WHNP (WP who)) ( (S (VP (VBZ can))) )))", "Zoe who can"),
    ],
)
@pytest.mark.parametrize("root", ["{}", "( {} )", "(TOP {})"])
def test_odd_brackets_inside_a_tree_are_read(subject, words, root):
    trees = [TREE.replace("(NP (NNP Zoe))", subject), TREE]
    odd, plain = records("label in", "\n".join(map(root.format, trees)))
    assert (roles(odd)["paint"]["ARG0"], roles(plain)) == (words, PAINTED)


def test_jsonl_keeps_its_text_offsets_and_errors_through_convert():
    typed = run("label in --input text --format jsonl", "- Zoe  _painted_ the gar-\nden fence.")[0]
    damaged = run("label in --format jsonl", f"{TREE}\n(S (NP\n{TREE}", 1)[0]
    for n in range(3):
        damaged = damaged.replace(f'"sentence": {2 - n}', f'"sentence": {3 - n}')
    assert run("convert in --format jsonl", typed + damaged)[0] == typed + damaged


def test_conll_2012_may_have_whole_rolesets_and_roles_without_a_star():
    text = (
        "d 0 0 Zoe NNP (TOP(S(NP*) zoe - - - * (A0) -\n"
        "d 0 1 left VBD (VP*))) leave leave.11 - - * (V*) -\n"
    )
    [record] = records("convert in", text)
    assert (record["frames"][0]["roleset"], roles(record)) == (
        "leave.11",
        {"leave": {"ARG0": "Zoe"}},
    )


def test_jsonl_gets_the_right_frame_file():
    record = {
        "words": ["likes"],
        "frames": [{"predicate": 0, "roleset": "like.04", "arguments": []}],
    }
    assert " liken like.04 " in run("convert in", json.dumps(record))[0]


def test_props_keep_the_given_lemmas_and_a_line_for_every_row():
    text = (
        rows(PARSE).replace("paint.02", "daub_on.01")
        + rows(PARSE).replace(" DT ", " ")
        + rows(PARSE)
    )
    output = run("label in --predicates given --format props", text, 1)[0]
    lemmas = [line.partition(" ")[0] for line in output.splitlines()]
    assert lemmas == ["-", "daub_on", *"---", "", *"-----", "", "-", "paint", *"---", ""]


def test_jsonl_never_passes_a_direction_override_raw():
    output = run("label in --format jsonl", TREE.replace("Zoe", "Z\u202eoe"))[0]
    assert "\u202e" not in output and json.loads(output)["words"][0] == "Z\u202eoe"


def test_zstd_may_begin_with_a_skippable_frame():
    from xopen import xopen

    with xopen("tree.zst", "wt", threads=0) as file:
        file.write(TREE)
    packed = b"P*M\x18\x04\0\0\0size" + Path("tree.zst").read_bytes()
    assert list(map(roles, records("label in", packed))) == [PAINTED]


def test_an_unreadable_first_input_costs_only_itself():
    Path("bad.gz").write_bytes(b"\x1f\x8b\x08 not really")
    Path("good.mrg").write_text(TREE)
    result = CliRunner().invoke(group, ["label", "bad.gz", "good.mrg", "--output-dir", "roles"])
    assert (result.exit_code, Path("roles/good.conll").exists()) == (1, True)


def test_a_model_may_be_overwritten_while_it_is_in_use():
    Path("my.model").write_bytes(bundled("cbc").read_bytes())
    script = (
        f"import srl; it = srl.load('my.model'); open('my.model', 'w'); print(it.label({TREE!r}))"
    )
    assert "ARG0" in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_a_plain_classifier_reads_like_any_other_and_refuses_a_format():
    text = "1 1:1 # é\n2 2:1\n" * 5
    Path("rows").write_text(text, encoding="utf-8")
    CliRunner().invoke(group, ["train-ova", "rows", "-o", "plain.model"], catch_exceptions=False)
    packed = gzip.compress(text.encode("utf-16"))
    assert run("label in --model plain.model --encoding utf-16", packed)[0] == "1\n2\n" * 5
    assert (
        "--format" in run("label in --model plain.model --input libsvm --format jsonl", code=2)[1]
    )


@pytest.mark.parametrize("name", ["conll", "html", "jsonl"])
def test_a_large_output_is_written_in_pieces_and_reads_back(name, monkeypatch):
    verbs = " (CC and)".join([" (VP (VBD sold))"] * (limits.MAX_WORDS // 2 - 2))
    whole = run(f"label in --format {name}", f"(S (NP (PRP we)) (VP{verbs}))")[0]
    monkeypatch.setattr("srl.batch.job._LARGE", 1 << 40)
    assert run(f"label in --format {name}")[0] == whole
    if name != "html":
        assert "100.00" in run("score in in", whole)[0]


@pytest.mark.parametrize(
    ("text", "lemma", "role", "expected"),
    [
        ("We don´t want tea.", "want", "ARGM-NEG", "n´t"),
        ("@quay_side thanked the crew.", "thank", "ARG0", "@quay_side"),
        ("2) Zoe painted the fence", "paint", "ARG0", "Zoe"),
        ("Zoe painted the fence.[4]", "paint", "ARG1", "the fence"),
    ],
)
def test_pasted_text_gets_its_roles(text, lemma, role, expected):
    [record] = records("label in --input text", text)
    assert roles(record)[lemma][role] == expected


def test_a_list_item_is_parsed_as_a_sentence_and_keeps_its_marker():
    item, sentence = run("parse in", "2) Zoe painted the fence\n\nZoe painted the fence.")[
        0
    ].splitlines()
    assert item == sentence.replace("(TOP", "(TOP (LS 2) (LS -RRB-)").replace(" (. .)", "")


def test_aligning_forgives_what_the_tree_cannot_show():
    Path("gold").write_text(
        "".join(
            f"{a} {b}\n"
            for a, b in zip(
                rows(PARSE).splitlines(), ["(ARG0*)", "(V*)", "(ARG1*", "*", "*)"], strict=False
            )
        )
    )
    found = run("label in --predicates given", rows(PARSE))[0]
    scores = [
        json.loads(run(f"score gold in --json {it}", found)[0])["overall"] for it in ("", "--align")
    ]
    assert [it["correct"] for it in scores] == [1, 2]


@pytest.mark.parametrize("command", ["label --format jsonl", "label --format csv", "parse"])
def test_small_files_come_out_together_as_they_do_alone(command):
    texts = {"a.txt": "2) Zoe painted it", "b.txt": "", "c.txt": "Li sang. Omar won't sell."}
    if command != "parse":
        texts |= {"d.mrg": f"{TREE}\n(())", "e.conll": rows(PARSE), "f.mrg": TREE}
    Path("d").mkdir()
    for name, text in texts.items():
        Path("d", name).write_text(text)
    srl(f"{command} d --output-dir together")
    for name in texts:
        Path("d").rename(f"all but {name}")
        Path("d").mkdir()
        Path("d", name).write_text(texts[name])
        srl(f"{command} d --output-dir alone")
    together, alone = (
        {path.name: path.read_text() for path in Path(folder).glob("[!.]*")}
        for folder in ("together", "alone")
    )
    assert together == alone and len(alone) == len(texts)


def test_scraped_html_reads_as_it_shows():
    text = "<p>Zoe&nbsp;didn&#39;t paint the caf&eacute;</p><br /><br />Li &amp; Bo sang. R&D; left"
    first, second, third = records("label in --input text", text)
    assert (first["text"], second["text"]) == (text[3 : text.find("</p>")], "Li &amp; Bo sang.")
    assert first["words"] == ["Zoe", "did", "n't", "paint", "the", "café"]
    assert roles(first)["paint"] == {
        "ARG0": "Zoe",
        "ARGM-NEG": "n&#39;t",
        "ARG1": "the caf&eacute;",
    }
    assert (roles(second)["sing"], third["words"][0]) == ({"ARG0": "Li &amp; Bo"}, "R&D")
