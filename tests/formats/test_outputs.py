import io
import json
import lzma
import re
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl.errors import SrlError
from srl.formats.inputs import read_batches, read_string
from srl.formats.outputs import FORMATS
from srl.formats.propbank.framesets import Alias, Role, read_rolesets
from srl.formats.trees.brackets import parse_trees
from srl.syntax.arrays import offsets
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees

LAMP = (
    "(TOP (S (NP-SBJ (NNP Ana)) (VP (VBD turned) (NP (DT the) (NN lamp)) (PRT (RP off))) (. .)))\n"
)
TURN_OFF = [("ARG0", 0, 1), ("V", 1, 2), ("ARG1", 2, 4), ("C-V", 4, 5)]
TURN_XML = """<frameset><predicate lemma="turn_off"><roleset id="turn_off.07" name="make &lt;dark>">
<aliases><alias pos="v">turn_off</alias></aliases>
<roles><role descr="switcher" f="pag" n="0"/><role descr="light" f="PPT" n="1"><rolelinks>
<rolelink class="dim-1" resource="VerbNet">x</rolelink><rolelink class="F" resource="FrameNet"/>
</rolelinks></role></roles></roleset></predicate></frameset>"""


def ints(values):
    return np.array(list(values), np.intp)


def framed(batch, *frames):
    """Each frame is a predicate and its spans, in positions of the batch."""
    spans = [span for _, frame in frames for span in frame]
    made = Frames(
        ints(predicate for predicate, _ in frames),
        Strings.of(["turn_off.07"] * len(frames)),
        Strings.of(["turn"] * len(frames)),
        offsets(ints(len(frame) for _, frame in frames)),
        Strings.of(span[0] for span in spans),
        ints(span[1] for span in spans),
        ints(span[2] for span in spans),
        np.full(len(spans), 0.8754, np.float32),
    )
    return replace(batch, frames=made)


def flat(*sentences):
    words = Strings.of(word for sentence in sentences for word in sentence)
    trees = Trees.flat(words, offsets(ints(map(len, sentences))))
    return Batch(trees, "test", np.arange(len(sentences)) + 1)


def write(name, batch):
    return FORMATS[name].write(batch).decode()


def spans_of(batch):
    frames = batch.frames or Frames.empty()
    columns = frames.predicate[frames.frame], frames.roles.tolist(), frames.start, frames.end
    return sorted(zip(*columns, strict=True))


@pytest.fixture
def lamp():
    return framed(parse_trees(LAMP), (1, TURN_OFF))


@pytest.fixture
def checkout(tmp_path):
    (tmp_path / "frames").mkdir()
    (tmp_path / "frames" / "turn.xml").write_text(TURN_XML)
    return tmp_path


def test_conll(lamp):
    assert write("conll", replace(lamp, first=7)) == (
        "- 7 0 Ana NNP (TOP(S(NP-SBJ*) - - (ARG0*)\n"
        "- 7 1 turned VBD (VP* turn turn_off.07 (V*)\n"
        "- 7 2 the DT (NP* - - (ARG1*\n"
        "- 7 3 lamp NN *) - - *)\n"
        "- 7 4 off RP (PRT*)) - - (C-V*)\n"
        "- 7 5 . . *)) - - *\n\n"
    )


def test_conll_without_a_parse_has_flat_trees(lamp):
    rows = (
        write("conll", replace(lamp, trees=Trees.flat(lamp.trees.words, lamp.trees.first_word)))
        .strip()
        .split("\n")
    )
    assert [row.split()[5] for row in rows] == ["(TOP*", "*", "*", "*", "*", "*)"]


def test_props_bio_and_trees(lamp):
    assert write("props", lamp) == "- (A0*)\nturn_off (V*)\n- (A1*\n- *)\n- (C-V*)\n- *\n\n"
    assert write("bio", lamp) == (
        "Ana\t-\tB-ARG0\nturned\tturn_off.07\tB-V\nthe\t-\tB-ARG1\nlamp\t-\tI-ARG1\n"
        "off\t-\tB-C-V\n.\t-\tO\n\n"
    )
    assert write("trees", lamp) == LAMP


def test_jsonl_counts_from_each_sentence_and_keeps_the_predicate_apart():
    batch = framed(parse_trees(LAMP * 2), (7, [(r, a + 6, b + 6) for r, a, b in TURN_OFF]))
    first, second = map(json.loads, write("jsonl", replace(batch, first=3)).splitlines())
    words = ["Ana", "turned", "the", "lamp", "off", "."]
    spans = [
        {"role": role, "start": a, "end": b, "text": " ".join(words[a:b]), "confidence": 0.875}
        for role, a, b in TURN_OFF
    ]
    frame = {"predicate": 1, "lemma": "turn_off", "roleset": "turn_off.07"}
    assert first == {"sentence": 3, "words": words, "frames": []}
    assert second["frames"] == [{**frame, "spans": spans[1::2], "arguments": spans[::2]}]


def test_jsonl_from_text_slices_the_original(lamp):
    text = "Ana  turned the\n lamp off."
    start, end = ints([0, 5, 12, 17, 22, 25]), ints([3, 11, 15, 21, 25, 26])
    record = json.loads(write("jsonl", replace(lamp, texts=[text], char_start=start, char_end=end)))
    thing = record["frames"][0]["arguments"][1]
    assert record["text"][thing["char_start"] : thing["char_end"]] == thing["text"] == "the\n lamp"


def test_jsonl_tells_damaged_from_unparsed():
    batch = replace(flat([], [], ["Hi"]), faults={0: 'caf\udce9.mrg:1: a stray "'})
    assert list(map(json.loads, write("jsonl", batch).splitlines())) == [
        {"sentence": 0, "words": [], "frames": [], "error": batch.faults[0]},
        {"sentence": 1, "words": [], "frames": [], "unparsed": True},
        {"sentence": 2, "words": ["Hi"], "frames": []},
    ]


@given(st.lists(st.text(min_size=1), min_size=1, max_size=5))
def test_any_word_survives_json_and_never_steers_a_terminal(words):
    batch = framed(flat(words), (0, [("ARG1", 0, len(words))]))
    (line,) = write("jsonl", batch).splitlines()
    assert json.loads(line)["words"] == words
    assert json.loads(line)["frames"][0]["arguments"][0]["text"] == " ".join(words)
    for layout in FORMATS.values():
        shown = layout.on_terminal(colour=False).write(batch).decode()
        assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f]", shown)


@st.composite
def labelled(draw):
    """Sentences, some without words, whose frames have disjoint spans."""
    word = st.sampled_from(["a", "(", "item(s)", "*", "#", "-", "é", '"', "1/2", "x" * 40, "O"])
    sentences = [["Go"], *draw(st.lists(st.lists(word, max_size=7), max_size=5))]
    frames, origin = [], 0
    for words in sentences:
        for predicate in range(len(words)):
            if draw(st.booleans()):
                cuts = {0, predicate, predicate + 1, len(words)}
                cuts = sorted(cuts | draw(st.sets(st.integers(0, len(words)))))
                role = st.sampled_from([None, "ARG0", "ARG1", "ARGM-TMP", "R-ARG0", "C-ARG1"])
                spans = [
                    ("V" if a == predicate else draw(role), origin + a, origin + b)
                    for a, b in zip(cuts, cuts[1:], strict=False)  # noqa: RUF007
                ]
                frames.append((origin + predicate, [span for span in spans if span[0]]))
        origin += len(words)
    return framed(flat(*sentences), *frames)


@pytest.mark.parametrize("name", ["conll", "props", "bio", "jsonl"])
@given(batch=labelled())
def test_role_formats_read_back(name, batch):
    batch = framed(batch.take(ints([0])), (0, [("V", 0, 1)])) if not len(batch.frames) else batch
    (again,) = read_string(write(name, batch))
    assert not again.faults
    assert again.trees.first_word.tolist() == batch.trees.first_word.tolist()
    assert spans_of(again) == spans_of(batch)
    assert name == "props" or again.trees.words.tolist() == batch.trees.words.tolist()


@given(labelled())
def test_trees_read_back(batch):
    words, first_word = batch.trees.words, batch.trees.first_word
    tagged = Trees.flat(words, first_word, Strings.of(["NN"] * len(words)))
    again = parse_trees(write("trees", replace(batch, trees=tagged)))
    assert again.trees.words.tolist() == batch.trees.words.tolist()
    assert again.trees.first_word.tolist() == batch.trees.first_word.tolist()


@pytest.mark.parametrize(
    "name", sorted(FORMATS.keys() - {"conll2012"})
)  # it is told what came before
@given(batch=labelled(), cut=st.integers(0, 6))
def test_the_bytes_do_not_depend_on_where_batches_end(name, batch, cut):
    front, back = np.split(np.arange(len(batch)), [cut])
    halves = batch.take(front), replace(batch.take(back), first=len(front))
    assert "".join(write(name, half) for half in halves) == write(name, batch)


def test_a_corpus_is_written_back_byte_for_byte(corpora):
    original = lzma.decompress((corpora / "ewt.dev.conll.xz").read_bytes())
    assert b"".join(map(FORMATS["conll"].write, read_batches([io.BytesIO(original)]))) == original


def last_column(name, spans):
    rows = write(name, framed(flat("abcde"), (1, spans))).strip().split("\n")
    return " ".join(row.split()[-1] for row in rows)


def test_nested_spans_stay_nested_in_brackets_and_are_cut_up_in_bio():
    spans = [("ARG0", 0, 1), ("ARG1", 0, 4), ("V", 1, 2)]
    assert last_column("conll", spans) == "(ARG1(ARG0*) (V*) * *) *"
    assert last_column("bio", spans) == "B-ARG0 B-V B-ARG1 I-ARG1 O"
    assert last_column("bio", spans[1:]) == "B-ARG1 B-V B-C-ARG1 I-C-ARG1 O"


def test_crossing_spans_give_shared_words_to_the_shorter():
    spans = [("V", 1, 2), ("ARG1", 2, 4), ("ARG2", 3, 5)]
    assert last_column("conll", [("ARG0", 0, 3), *spans[:2]]) == "(ARG0*) (V*) (ARG1* *) *"
    kept = json.loads(write("jsonl", framed(flat("abcde"), (1, spans))))["frames"][0]["arguments"]
    assert [(span["start"], span["end"]) for span in kept] == [(2, 4), (3, 5)]


def test_text_is_coloured_only_when_asked(lamp):
    plain = write("text", lamp)
    assert plain.splitlines()[:3] == [
        "Ana turned the lamp off .",
        "  turn_off.07  (cause to be off)",
        "    ARG0        0.88  Ana  (turner off)",
    ]
    coloured = FORMATS["text"].on_terminal(colour=True).write(lamp).decode()
    assert coloured != plain
    assert re.sub("\x1b\\[\\d+m", "", coloured) == plain


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, attributes))

    def handle_data(self, data):
        self.text += data


def test_words_and_roles_stay_text_in_html():
    def page(word, role):
        batch = framed(flat([word, "go", word]), (1, [(role, 0, 1), ("V", 1, 2)]))
        return Page(write("html", replace(batch, faults={0: word})))

    markup = '"><script>alert(1)</script>&amp;<!--'
    assert page(markup, markup).tags == page("word", "ARGM-TMP").tags
    assert page(markup, markup).text.count(markup) == 6


def test_html_shows_every_word_once_for_each_frame(lamp):
    batch = framed(lamp, (1, [("V", 1, 2), ("ARG1", 3, 4)]), (3, []), (4, [("V", 4, 5)]))
    rows = re.findall("<dd>(.*)</dd>", re.sub("<b>.*?</b>| <i>.*?</i>", "", write("html", batch)))
    assert [Page(row).text for row in rows] == ["Ana turned the lamp off ."] * 3


def test_rolesets_are_read_from_a_checkout_or_its_frames_folder(checkout):
    (roleset,) = read_rolesets(checkout)
    assert list(read_rolesets(checkout / "frames")) == [roleset]
    assert (roleset.id, roleset.file, roleset.name) == ("turn_off.07", "turn", "make <dark>")
    assert roleset.aliases == (Alias("turn_off", "v"),)
    assert roleset.roles == {
        "ARG0": Role("switcher", "PAG"),
        "ARG1": Role("light", "PPT", ("", "x")),
    }
    assert roleset.verbnet == ("dim-1",)


def test_meanings_reach_jsonl_text_and_html(lamp, checkout):
    batch = framed(lamp, (1, [("R-ARG0", 0, 1), ("V", 1, 2), ("ARG1", 2, 4), ("ARG4", 4, 5)]))
    jsonl, text, html = (
        FORMATS[name].with_frames(checkout).write(batch).decode()
        for name in ("jsonl", "text", "html")
    )
    (frame,) = json.loads(jsonl)["frames"]
    assert frame["meaning"] == "make <dark>"
    assert [span.get("meaning") for span in frame["arguments"]] == ["switcher", "light", None]
    assert "the lamp  (light)" in text
    assert "turn_off.07 make <dark>" in Page(html).text


def test_a_frame_file_is_never_sought_outside_the_folder(lamp, checkout):
    (checkout / "frames" / "turn.xml").rename(checkout / "turn.xml")
    (checkout / "frames" / "other.xml").write_text("<frameset/>")
    batch = replace(lamp, frames=replace(lamp.frames, files=Strings.of(["../turn"])))
    assert FORMATS["jsonl"].with_frames(checkout).write(batch) == FORMATS["jsonl"].write(batch)


def test_bad_frame_files_are_named(lamp, checkout):
    (checkout / "frames" / "turn.xml").write_text(TURN_XML[:-20])
    with pytest.raises(SrlError, match=r"turn\.xml: not a frame file"):
        FORMATS["text"].with_frames(checkout).write(lamp)
    with pytest.raises(SrlError, match="no frame files"):
        FORMATS["text"].with_frames(checkout / "elsewhere")
