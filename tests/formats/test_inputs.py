import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from formats.reading import read, records
from xopen import xopen

from srl.errors import SrlError
from srl.files.streams import read_chunks, read_lines
from srl.formats.alignment import aligned
from srl.formats.inputs import detect_kind, read_batches, read_blocks, read_string
from srl.formats.outputs import FORMATS
from srl.formats.trees.brackets import parse_trees

TREE = "(S (NP (NNP Zoë)) (VP (VBD left)))\n"
COLUMNS = "d 0 0 Zoë NNP (TOP(S(NP*) - - (ARG0*)\nd 0 1 left VBD (VP*))) leave leave.01 (V*)\n\n"
JSON = '{"words": ["Zoë", "left"], "frames": []}'
COMPRESSIONS = ["gz", "bz2", "xz", "zst"]


def compressed(folder, text, suffix):
    with xopen(folder / f"packed.{suffix}", "wb", threads=0) as file:
        file.write(text.encode())
    return (folder / f"packed.{suffix}").read_bytes()


def words(batches):
    return [record["words"] for record in records(batches)]


@pytest.mark.parametrize("suffix", COMPRESSIONS)
def test_compression_is_told_by_content_whatever_the_name(tmp_path, suffix):
    (tmp_path / "a.txt").write_bytes(compressed(tmp_path, TREE, suffix) * 2)
    (tmp_path / f"b.{suffix}").write_bytes(COLUMNS.encode())
    batches = list(read_batches([tmp_path / "a.txt", tmp_path / f"b.{suffix}"]))
    assert words(batches) == [["Zoë", "left"]] * 3
    assert [batch.first for batch in batches] == [0, 2]


@pytest.mark.parametrize("suffix", COMPRESSIONS)
def test_compressed_data_that_is_cut_off_is_refused(tmp_path, suffix):
    with pytest.raises(SrlError, match="damaged or cut off"):
        read(compressed(tmp_path, TREE * 50, suffix)[:-3])


def test_standard_input_may_be_compressed_and_needs_no_heavy_import(tmp_path):
    script = (
        "import sys; from srl.formats.inputs import read_batches;"
        "print([(b.source, len(b)) for b in read_batches(['-'])],"
        "{'nltk', 'msgspec'} & {*sys.modules})"
    )
    data = compressed(tmp_path, TREE, "xz")
    run = subprocess.run(
        [sys.executable, "-c", script], input=data, capture_output=True, check=True
    )
    assert run.stdout.strip() == b"[('<stdin>', 1)] set()"


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252", "utf-16", "utf-16-be", "utf-8-sig"])
@pytest.mark.parametrize("text", [TREE, COLUMNS, JSON])
def test_a_named_encoding_is_used(text, encoding):
    assert read(text.encode(encoding), encoding=encoding) == read(text)


@pytest.mark.parametrize(
    ("written", "named"), [("utf-16", "utf-8"), ("utf-16-le", "utf-8"), ("utf-8", "utf-32")]
)
def test_a_wrong_encoding_is_named(written, named):
    with pytest.raises(SrlError, match=r"<stream>:1: .*--encoding"):
        read(TREE.encode(written), encoding=named)


def test_line_ends_and_marks_may_fall_across_reads():
    class Trickle(io.BytesIO):
        def read1(self, size):
            return self.read(1)

    data = b"\xef\xbb\xbfa\r\nb\r\rc\r\r\r\nd\r"
    for stream in (io.BytesIO(data), Trickle(data)):
        assert b"".join(read_chunks(stream)) == b"a\nb\n\nc\n\nd\n"


def test_lines_name_a_bad_byte():
    assert read_lines(io.BytesIO(b"\xef\xbb\xbfa\r\n\nb")) == ["a", "", "b"]
    with pytest.raises(SrlError, match=r"<stream>:2: .*--encoding"):
        read_lines(io.BytesIO(b"a\n\xe9"))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (TREE, "trees"),
        ("", "trees"),
        (f"-\n\n{TREE}", "trees"),
        (COLUMNS, "conll"),
        (JSON, "conll"),
        ("# rows\n\n+1\t3:1 2:0.5 # why\n", "libsvm"),
        ("0\n2 1:1\n", "libsvm"),
        ("1" + " 1:1" * 50_000, "libsvm"),
    ],
    ids=lambda value: value[:12],
)
def test_kinds_are_told_by_content(tmp_path, text, kind):
    (tmp_path / "input").write_bytes(text.encode())
    assert detect_kind(tmp_path / "input") == kind


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        (TREE, "conll", "--input trees"),
        (COLUMNS, "trees", "role file"),
        ("1 1:1\n", None, "by its path"),
    ],
)
def test_content_of_another_kind_is_refused(text, kind, cause):
    with pytest.raises(SrlError, match=cause):
        read(text, kind)


def test_columns_in_an_unknown_layout_are_not_taken_for_trees():
    with pytest.raises(SrlError, match="no known layout"):
        read(COLUMNS.replace(" ", ","))


def test_text_kinds_are_read_too():
    assert words(read_string("(a) b\n", "tokens")) == [["(a)", "b"]]


@pytest.mark.parametrize("sent", [TREE.strip(), COLUMNS, JSON, "-\n\n"])
def test_a_sentence_in_a_pipe_is_answered_while_the_pipe_stays_open(sent):
    out, into = os.pipe()
    with (
        ThreadPoolExecutor(1) as pool,
        os.fdopen(out, "rb") as pipe,
        os.fdopen(into, "wb", 0) as writer,
    ):
        blocks = read_blocks(pipe)
        for _ in range(2):
            writer.write(sent.encode())
            assert len(pool.submit(next, blocks).result(timeout=20)) == 1
            writer.write(b"\n")


def sentences(*texts, source="one"):
    trees = (
        f"(S {' '.join(f'(NN {word})' for word in text.split())})" if text else "(())"
        for text in texts
    )
    return parse_trees("\n".join(trees), source)


def test_aligned_pairs_sentences_across_uneven_batches():
    left = [sentences("a"), sentences(), sentences("b", "c -LRB-d-RRB-", "")]
    right = [sentences("a", "b", "c (d)"), sentences("e")]
    pairs = [(words([one]), words([other])) for one, other in aligned(left, right)]
    assert pairs == [([["a"]],) * 2, ([["b"], ["c", "(d)"]],) * 2, ([[]], [["e"]])]


@pytest.mark.parametrize("name", ["conll", "props", "bio", "jsonl"])
def test_aligned_accepts_all_that_we_write(name):
    batch = sentences("a 1\\/2", "", "b")
    written = read_batches([io.BytesIO(FORMATS[name].write(batch))])
    assert [len(other) for _, other in aligned([batch], written)] == [3]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (["a", "b d"], 'two:2: sentence 1 is "b d" (2 words) here, but "b c" (2 words) at one:2'),
        (["a", "b"], 'two:2: sentence 1 is "b" (1 word) here, but "b c" (2 words) at one:2'),
        (["a"], 'one:2: sentence 1 is "b c" (2 words) here, but two ends after 1 sentence'),
        (
            ["a", "b c", "d"],
            'two:3: sentence 2 is "d" (1 word) here, but one ends after 2 sentences',
        ),
        ([], 'one:1: sentence 0 is "a" (1 word) here, but the other input is empty'),
    ],
)
def test_aligned_names_the_sentence_and_shows_both_sides(other, message):
    with pytest.raises(SrlError) as raised:
        list(aligned([sentences("a", "b c")], [sentences(*other, source="two")]))
    assert str(raised.value) == message
