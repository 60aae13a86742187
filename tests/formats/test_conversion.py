import lzma
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from srl.errors import SrlError
from srl.evaluation.counts import Counts
from srl.evaluation.roles import score_roles
from srl.formats.alignment import aligned
from srl.formats.conversion import convert
from srl.formats.inputs import read_string
from srl.formats.outputs import FORMATS

TREES = """\
( (S (NP-SBJ (NP (DT The) (NN lamp))
             (SBAR (WHNP-1 (WDT that))
                   (S (NP-SBJ (NNP Ana)) (VP (VBD turned) (NP (-NONE- *T*-1)) (PRT (RP off))))))
     (VP (VBD went) (PP-DIR (TO to) (NP (NNP Bo)))) (. .)))
( (S-1 (NP-SBJ (NN Rice)) (PRN (S (NP-SBJ (PRP she)) (VP (VBD said) (S (-NONE- *T*-1)))))
       (VP (VBD fell))))
( (NP (JJ Good) (NN morning)))
"""
ROLES = """\
a 0 0 Mia NNP (TOP(S(NP*) - - (ARG0*)
a 0 1 sold VBD (VP* sell sell_off.02 (V*)
a 0 2 it PRP (NP*) - - (ARG1*)
a 0 3 off RP (PRT*)))) - - (C-V*)

a 2 0 :) SYM (TOP*) - -

b 0 0 Rain NN (TOP(S(NP*) - - (ARG1*)
b 0 1 fell VBD (VP*))) fall fall.01 (V*)

"""


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*inputs, to="conll", **options):
    messages, layout = [], FORMATS[to]
    convert([*map(str, inputs)], "out", layout, messages.append, **options)
    return Path("out").read_text(), messages


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return name


def frames_of(conll):
    (batch,) = read_string(conll)
    frames, words = batch.frames, batch.trees.words.tolist()
    found = {roleset: [] for roleset in frames.rolesets.tolist()}
    for span, frame in enumerate(frames.frame):
        text = " ".join(words[frames.start[span] : frames.end[span]])
        found[frames.rolesets[frame]].append(f"{frames.roles[span]} {text}")
    return found


def from_pointers(*lines):
    save("a.mrg", TREES)
    return run(save("a.prop", "".join(f"x/a.mrg {line}\n" for line in lines)))


TURNED = ["ARG1 The lamp", "R-ARG1 that", "ARG0 Ana", "V turned off"]


@pytest.mark.parametrize(
    ("line", "spans"),
    [
        ("0 4 gold turn.01 vp--a 0:1*2:1*5:0-ARG1 3:1-ARG0 4:0,6:1-rel", TURNED),
        (
            "0 4 gold turn-v turn.01 ----- 2:1*5:1-ARG1 0:1*2:1-LINK-SLC 3:1-ARG0 4:0,6:1-rel",
            TURNED,
        ),
        ("0 7 gold go.01 vp--a 7:0-rel 8:1-ARG4-to", ["V went", "ARG4 to Bo"]),
        ("0 7 gold go go.01 ----- 0:1;9:1-ARG1 7:0-rel", ["ARG1 The lamp", "V went", "C-ARG1 Bo"]),
        ("0 4 gold turn.01 vp--a 4:0-rel 5:1-ARG1", ["V turned"]),
        (
            "1 2 gold say say.01 ----- 0:2-ARG1-DSP 1:1-ARG0 2:0-rel",
            ["ARG1-DSP Rice", "ARG0 she", "V said", "C-ARG1-DSP fell"],
        ),
    ],
)
def test_pointers_become_spans(line, spans):
    conll, messages = from_pointers(line)
    assert (list(frames_of(conll).values()), messages) == ([spans], [])
    assert conll.count("\n\n") == 3


def test_pointer_lines_come_in_any_order():
    lines = ["1 4 gold fall.01 vp--a 4:0-rel", "0 7 gold go.01 vp--a 7:0-rel"]
    assert from_pointers(*lines) == from_pointers(*reversed(lines))


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("3 0 gold go.01 vp--a 0:0-rel", "no tree 3"),
        ("2 2 gold go.01 vp--a 2:0-rel", "no terminal 2"),
        ("0 4 gold go.01 vp--a 4:0-rel 1:1-ARG0", "no node 1:1"),
        ("0 4 gold go.01 vp--a 4:0-rel 0:9-ARG0", "no node 0:9"),
        ("0 5 gold go.01 vp--a 5:0,6:0-rel", "is a trace"),
        ("0 4 gold go.01 vp--a 3:0-rel", "not marked rel"),
        ("0 7 gold go.02 vp--a 7:0-rel", "a.prop:1 has the same predicate"),
    ],
)
def test_a_proposition_that_does_not_fit_is_skipped_and_counted(line, reason):
    conll, (skipped, total) = from_pointers("0 7 gold go.01 vp--a 7:0-rel", line)
    assert frames_of(conll) == {"go.01": ["V went"]}
    assert skipped.startswith("a.prop:2: skipped")
    assert reason in skipped
    assert total == "converted 1 of 2 propositions, skipped 1"


def test_tree_files_are_found_by_name_and_then_by_folder():
    save("bank/00/a.mrg", TREES)
    save("bank/01/a.mrg", "(VP (VB Go))")
    save("p", "".join(f"wsj/{name}.mrg 0 0 gold go.01 ----- 0:0-rel\n" for name in ("01/a", "b")))
    conll, messages = run("p", treebank="bank")
    assert frames_of(conll) == {"go.01": ["V Go"]}
    assert "skipped 1 propositions of 1 tree files" in messages[0]
    with pytest.raises(SrlError, match="both fit"):
        run(save("p", "a.mrg 0 0 gold go.01 ----- 0:0-rel"), treebank="bank")


def test_the_tree_file_beside_the_pointers_comes_first():
    save("backup/a.mrg", "(VP (VB Go))")
    assert frames_of(from_pointers("0 7 gold go.01 vp--a 7:0-rel")[0]) == {"go.01": ["V went"]}


def test_bad_pointer_files_are_refused():
    with pytest.raises(SrlError, match=r"a\.prop:2: found .*expected a pointer line"):
        from_pointers("0 7 gold go.01 vp--a 7:0-rel", "0 4 gold turn.01 vp--a 4:0-rel 3:")
    with pytest.raises(SrlError, match="none of the 1 propositions"):
        from_pointers("9 7 gold go.01 vp--a 7:0-rel")
    assert not Path("out").exists()


def test_masc_pointers_give_the_released_spans(corpora, tmp_path):
    with tarfile.open(corpora / "masc.pointers.tar.xz") as archive:
        archive.extractall(filter="data")
    conll, messages = run(*sorted(tmp_path.rglob("*.prop")))
    documents = {line.split()[0] for line in conll.splitlines() if line}
    released = lzma.decompress((corpora / "masc.train.conll.xz").read_bytes()).decode()

    def ordered(text):
        kept = [rows for rows in text.strip().split("\n\n") if rows.split()[0] in documents]
        return read_string("\n\n".join(sorted(kept, key=lambda rows: rows.split()[:2])))

    scores = score_roles(aligned(ordered(released), ordered(conll)))
    assert (messages, scores.predicates) == ([], Counts(4463, 0, 0))
    assert scores.overall == Counts(9869, 1, 2)


def skeleton():
    rows = [line.split() for line in ROLES.splitlines()]
    masked = (" ".join([*row[:3], "[WORD]", *row[4:]] if row else []) for row in rows)
    return save("skeleton", "\n".join(masked))


def conllu(*sentences):
    rows = ([f"{n}\t{word}" for n, word in enumerate(s.split(), 1)] for s in sentences)
    lines = ([it + "\t_" * 8 + "\n" for it in ["1-2\tboth", *row, "1.1\tgap"]] for row in rows)
    return "".join(f"# text = x\n{''.join(it)}\n" for it in lines)


def test_a_skeleton_takes_its_words_from_a_folder_or_from_one_file():
    first, second = conllu("Mia sold it off", "Not annotated", ":)"), conllu("Rain fell")
    save("words/x/a.xml.conllu", first)
    save("words/b.parse", "(TOP (S (NP (NN Rain)) (VP (VBD fell) (NP (-NONE- *)))))")
    save("all.conllu", f"# newdoc id = web-b\n{second}# newdoc id = web-a\n{first}")
    assert run(skeleton(), words="words") == run(skeleton(), words="all.conllu") == (ROLES, [])


def test_sentences_without_the_right_words_are_dropped_and_reported():
    save("words/a.conllu", conllu("Mia sold it off", "Not annotated", ": )"))
    conll, messages = run(skeleton(), words="words")
    assert conll == ROLES.split("a 2")[0]
    assert "skeleton:6: dropped sentence 2: it has 1 rows, but 2 words" in messages[0]
    assert messages[1:] == [
        "skeleton:8: dropped b: not in words",
        "joined 1 of 3 sentences, dropped 2",
    ]


def test_one_documents_words_are_not_put_into_another():
    with pytest.raises(SrlError, match="can fill only one"):
        run(skeleton(), words=save("a.conllu", conllu("Mia sold it off", "Rain fell", ":)")))


def test_props_need_words():
    props = save("props", run(save("roles", ROLES), to="props")[0])
    with pytest.raises(SrlError, match="--words"):
        run(props, to="bio")
    assert run(props, to="tokens", words="roles")[0] == "Mia sold it off\n:)\nRain fell\n"


def test_the_public_skeletons_give_the_released_sentences(shared, corpora):
    folder = shared / "inputs/join"
    conll, messages = run(*sorted(folder.glob("*.gold_skel")), words=str(folder))
    joined = conll.strip().split("\n\n")
    documents = {rows.split()[0] for rows in joined}
    released = lzma.decompress((corpora / "ewt.dev.conll.xz").read_bytes()).decode().strip()
    assert sorted(joined) == sorted(r for r in released.split("\n\n") if r.split()[0] in documents)
    assert messages[2:] == ["joined 13 of 15 sentences, dropped 2"]


@pytest.mark.parametrize("name", ["conll2005", "conll2012"])
def test_the_shared_tasks_layouts_read_back(name):
    converted = save("converted", run(save("roles", ROLES), to=name)[0])
    assert frames_of(run(converted)[0]) == frames_of(ROLES)
    assert run(converted, to="trees") == run("roles", to="trees")


def test_conll_2012_documents_and_entities():
    rows = [
        "#begin document (a); part 000",
        "a 0 0 New NNP (TOP(S(NP* - - - - (GPE* (ARG1* -",
        "a 0 1 York NNP *) - - - - *) *) -",
        "a 0 2 grew VBD (VP* grow 01 - - * (V*) -",
        "a 0 3 today NN (NP*)))) - - - - (DATE) * -",
        "",
        "#end document\n",
    ]
    text = "\n".join(rows)
    text += text.replace("(a)", "(b)").replace("\na ", "\nb ")
    assert run(save("both", text), to="conll2012")[0] == text
    (batch,) = read_string(run("both", to="conll2005")[0])
    assert batch.entities.tolist() == ["B-GPE", "I-GPE", "O", "B-DATE"] * 2


def test_a_document_stays_open_across_batches():
    pieces = [save(f"{n}", f"{rows}\n\n") for n, rows in enumerate(ROLES.strip().split("\n\n"))]
    assert run(*pieces, to="conll2012") == run(save("roles", ROLES), to="conll2012")


def test_words_and_empty_input():
    assert run(save("trees", "(NP (NN tea) (-RRB- -RRB-))"), to="words")[0] == "tea\n)\n\n"
    assert run(save("empty", ""), to="conll2012") == ("", [])


def test_the_output_may_not_replace_a_tree_file():
    from_pointers("0 7 gold go.01 vp--a 7:0-rel")
    with pytest.raises(SrlError, match="would overwrite"):
        convert(["a.prop"], "a.mrg", FORMATS["trees"], print)


def test_the_command_keeps_a_damaged_sentences_place_and_exits_1():
    done = subprocess.run(
        [sys.executable, "-m", "srl", "convert", "--format", "tokens"],
        input="(NP (NN tea))\n(NP (NN rice)\n(NP (NN salt))\n",
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (1, "tea\n\nsalt\n")
    assert "<stdin>:2:" in done.stderr
