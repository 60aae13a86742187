"""Collections of documents: CSV, TSV, JSON lines and folders."""

import csv
import gzip
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from commands import records, run
from hypothesis import given
from hypothesis import strategies as st

from srl.cli import group
from srl.formats.documents.backlog import Backlog
from srl.formats.documents.delimited import delimited_documents
from srl.formats.documents.json_records import json_documents
from srl.formats.documents.names import FieldNames

pytestmark = pytest.mark.usefixtures("here")

TEXTS = {
    "007": 'Zoe said "no", twice.\r\n\r\nOmar fed the goat.',
    "b": "",
    "c": "Zoë left; we wept.",
}
SENTENCES = [
    ("007", 0, 'Zoe said "no", twice.'),
    ("007", 25, "Omar fed the goat."),
    ("b", 0, ""),
    ("c", 0, "Zoë left; we wept."),
]


def table(texts=TEXTS, header=("id", "text"), **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows([header, *texts.items()])
    return file.getvalue()


def objects(texts=TEXTS):
    return [{"id": name, "text": text} for name, text in texts.items()]


def json_lines(texts=TEXTS, **options):
    return "".join(json.dumps(it, **options) + "\n" for it in objects(texts))


def places(found):
    return [(it["document"], it["offset"], it["text"]) for it in found]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", table()),
        ("a.CSV", "\ufeff" + table(header=("ID", " Text"), quoting=csv.QUOTE_ALL)),
        ("a.csv", table(delimiter=";")),
        ("a.csv", "sep=;\r\n" + table(delimiter=";")),
        ("a.csv", "Harbour news\n\n" + table(lineterminator="\n") + ",\n\n"),
        ("a.csv", table(doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL)),
        ("a.csv.gz", gzip.compress(table().encode())),
        ("a.tsv", table(delimiter="\t").rstrip()),
        ("a.jsonl", json_lines()),
        ("a.jsonl", f"# exported on Monday\n{json_lines()}"),
        ("a", json_lines(ensure_ascii=False).replace("}\n", "}\r\n\r\n")),
        ("a.json", json.dumps(objects())),
        ("a.json", json.dumps(objects(), indent=2)),
        ("a.json", json_lines(indent=1)),
    ],
    ids=lambda it: it[:12],
)
def test_every_way_of_saving_gives_the_same_sentences(name, content):
    assert places(records(f"label {name}", content, name=name)) == SENTENCES


def in_chunks(reader, content, size):
    data = content.encode()
    chunks = (data[at : at + size] for at in range(0, len(data), size))
    backlog = Backlog(chunks, "in")
    while b"\n" not in backlog.data and not backlog.ended:
        backlog.read_more()
    return {it.id: "".join(it.text) for it in reader(backlog, FieldNames())}


COLLECTIONS = st.dictionaries(
    st.text("ab1", min_size=1), st.text('ab é😀,;"\\\n\r\t{}'), min_size=1, max_size=5
)


@given(COLLECTIONS, st.sampled_from(",;"), st.sampled_from([0, 1]), st.integers(1, 40))
def test_what_pythons_csv_writes_is_read_back(texts, delimiter, quoting, size):
    content = table(texts, delimiter=delimiter, quoting=quoting)
    assert in_chunks(delimited_documents, content, size) == texts


@given(COLLECTIONS, st.booleans(), st.integers(1, 40))
def test_what_pythons_json_writes_is_read_back(texts, escaped, size):
    assert in_chunks(json_documents, json_lines(texts, ensure_ascii=escaped), size) == texts


@pytest.mark.parametrize(
    ("reader", "writer"), [(delimited_documents, table), (json_documents, json_lines)]
)
def test_a_long_text_is_unescaped_in_pieces(reader, writer):
    texts = {"a": 'é "😀" \\ \n' * 40_000, "b": "x"}
    assert in_chunks(reader, writer(texts), 1 << 16) == texts


def test_fields_may_be_named_and_records_are_numbered_without_an_id():
    content = "url,body\nx,Zoe left.\ny,Omar stayed.\n"
    named = records("label in --text-field BODY --id-field url", content)
    assert [it["document"] for it in named] == ["x", "y"]
    assert [it["document"] for it in records("label in --text-field body")] == ["1", "2"]


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "url,body\nx,Hi.\n"), ("a.jsonl", '{"url": 1, "body": "Hi."}')]
)
def test_a_missing_field_is_refused_with_the_list_of_fields(name, content):
    for options, missing in [("", "text"), ("--text-field body --id-field key", "key")]:
        message = run(f"label {name} {options}", content, 1, name)[1]
        assert f"no field '{missing}'" in message and "url, body" in message


def test_a_value_is_no_header():
    content = "No,Body,Type\n1,Zoe left.,Photo\n2,Li sang.,Text\n3,Bo came.,Video\n"
    assert "No, Body, Type" in run("label a.csv", content, 1, "a.csv")[1]


def test_a_table_with_no_telling_name_is_sent_to_the_documents_option():
    assert "--input documents" in run("label in", table(), 1)[1]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text,day\na,Zoe left.,1\nb,"Omar stayed.,2\nc,Li sang.,3\n'),
        ("a.csv", "id,text,day\na,Zoe left.,1\nb,Well, Omar stayed.,2\nc,Li sang.,3\n"),
        ("a.csv", "id,text,day\na,Zoe left.,1,\nb,Well, Omar stayed.,\nc,Li sang.,3\n"),
        ("a.csv", b"id,text\na,Zoe left.\nb,Ren\xe9 stayed.\nc,Li sang.\n"),
        ("a.jsonl", '{"id":"a","text":"Hi."}\n{"id":"b","text":"Om\n{"id":"c","text":"Hi."}'),
        ("a.jsonl", '{"id":"a","text":"Hi."}\n{"id":"b"}\n{"id":"c","text":"Hi."}'),
    ],
)
def test_a_damaged_record_keeps_its_place_and_its_id(name, content):
    found = records(f"label {name}", content, 1, name)
    assert [(it["document"], "error" in it) for it in found] == [("a", 0), ("b", 1), ("c", 0)]


def test_a_folder_is_its_files_in_order_with_their_paths_as_ids():
    files = {"d/b.txt": "Li sang.", "d/a/z.md": "# Hi\r\n\r\nZoe left.", "d/.hidden": "No."}
    for path, text in (files | {"d/c.csv": "id,text\nk,Omar stayed."}).items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(text.encode())
    assert places(records("label d")) == [
        ("d/a/z.md", 0, "# Hi"),
        ("d/a/z.md", 8, "Zoe left."),
        ("d/b.txt", 0, "Li sang."),
        ("k", 0, "Omar stayed."),
    ]


def test_a_file_that_is_no_text_costs_only_itself_in_a_folder():
    Path("d").mkdir()
    Path("d/a.pdf").write_bytes(b"%PDF-1.4\n\xff")
    Path("d/about.csv").write_text("day,size\n1,2\n")
    Path("d/b.txt").write_text("Li sang.")
    Path("d/earlier.csv").write_text(run("label d --format csv", code=1)[0])
    assert ["error" in it for it in records("label d", code=1)] == [True, True, False]


def test_workers_and_output_folders_give_the_same_bytes():
    texts = {f"n{n}": f"Zoe sold {n} goats. Omar left." for n in range(1200)}
    line = "label a.csv --system chunker2 --format csv"
    alone = run(f"{line} --jobs 1", table(texts), name="a.csv")[0]
    assert CliRunner().invoke(group, f"{line} --jobs 2 --output-dir o").exit_code == 0
    assert [path.read_text() for path in Path("o").glob("[!.]*")] == [alone]


@pytest.mark.parametrize("name", ["conll", "jsonl", "text", "html", "csv", "tsv", "conllu"])
def test_every_format_with_room_for_it_names_the_document(name):
    content = "id,text\nharbour-7,Zoe left.\n"
    assert "harbour-7" in run(f"label a.csv --format {name}", content, name="a.csv")[0]


@pytest.mark.parametrize("first", ['{"id": "a", "text": "Zoe left"}\n', "id,text\na,Zoe left\n"])
def test_a_document_from_a_pipe_is_answered_at_once(first):
    command = [sys.executable, "-m", "srl", "label", "--input", "documents", "--format", "jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(first.encode())
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["document"] == "a"
