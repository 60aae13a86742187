"""Documents, chosen predicates, and what a sentence can become."""

import csv
import io
import itertools
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pandas as pd
import pytest
from commands import records, run
from nltk import Tree

import srl

pytestmark = pytest.mark.usefixtures("here")

TEXTS = ["Zoe painted the fence.\r\n\r\nOmar won't feed the <b> goat.", "", "Li sang."]
JSON_LINES = "\n".join(json.dumps({"text": text}) for text in TEXTS)


@pytest.fixture(scope="module")
def labeler():
    return srl.load()


def test_each_text_gives_a_list_whose_offsets_slice_it(labeler):
    found = list(labeler.label_documents([*TEXTS, None]))
    assert list(map(len, found)) == [2, 0, 1, 0]
    for text, sentences in zip(TEXTS, found, strict=False):
        assert all(text[it.offset :].startswith(it.text) for it in sentences)
    assert [it.document for [it] in labeler.label_documents({"a": "Hi.", 7: "Go."})] == ["a", "7"]


def test_a_column_of_pandas_keeps_its_index(labeler):
    table = pd.DataFrame({"text": ["Li sang.", None]}, ["a", "b"], dtype="string")
    assert [[it.document for it in own] for own in labeler.label_documents(table.text)] == [
        ["a"],
        [],
    ]
    with pytest.raises(TypeError, match="each document is a string"):
        list(labeler.label_documents(table))


def test_documents_are_taken_as_they_are_needed():
    endless = srl.load(system="chunker2").label_documents(itertools.repeat("Li sang."))
    assert [len(next(endless)) for _ in range(3)] == [1, 1, 1]


def test_results_have_the_fields_of_jsonl(labeler):
    sentences = itertools.chain.from_iterable(labeler.label_documents(TEXTS))
    written = [it for it in records("label in", JSON_LINES) if it["words"]]
    for sentence, record in zip(sentences, written, strict=True):
        del record["sentence"]
        assert json.loads(json.dumps(asdict(sentence))) == record | {"error": None, "unparsed": 0}


def test_rows_are_those_of_the_table(labeler):
    def spelled(value):
        return "" if value is None else value if isinstance(value, str) else str(value).lower()

    written = csv.DictReader(io.StringIO(run("label in --format csv", JSON_LINES)[0], newline=""))
    rows = srl.rows(labeler.label_documents(TEXTS))
    assert [{key: spelled(value) for key, value in it.items()} for it in rows] == list(written)
    assert [row["lemma"] for row in rows] == ["paint", "feed", "sing"]


def test_the_parse_respects_a_chosen_predicate(labeler):
    words = ["Council", "backs", "harbour", "plans"]
    one, other, none = labeler.label_tokens([words] * 3, predicates=[[1], [3], []])
    assert [[frame.predicate for frame in it.frames] for it in (one, other, none)] == [[1], [3], []]
    assert one.tree.pos()[1] == ("backs", "VBZ")
    with pytest.raises(ValueError, match="position 4"):
        labeler.label_tokens([words], predicates=[[4]])
    with pytest.raises(ValueError, match="as many"):
        labeler.label_tokens([words], predicates=[])


def test_positions_count_tokens_of_white_space(labeler):
    [sentence] = labeler.label_tokens([iter(["Zoe", "\n", "painted", " ", "the", "fence"])])
    [frame] = sentence.frames
    assert (frame.predicate, [(it.start, it.end) for it in frame.arguments]) == (
        2,
        [(0, 1), (4, 6)],
    )


def test_a_sentence_as_a_tree_a_record_and_a_page(labeler):
    tree = Tree.fromstring("(TOP (S (NP (NNP <Zoe>)) (VP (VBD left)) (. .)))")
    [sentence] = labeler.label(tree)
    assert sentence.tree == tree
    verb = {
        "verb": "left",
        "description": "[ARG0: <Zoe>] [V: left] .",
        "tags": ["B-ARG0", "B-V", "O"],
    }
    assert sentence.to_allennlp() == {"words": ["<Zoe>", "left", "."], "verbs": [verb]}
    assert json.loads(run("label in --format allennlp", str(tree))[0]) == sentence.to_allennlp()
    page = sentence._repr_html_()
    assert "&lt;Zoe" in page and "<Zoe" not in page and "<html" not in page


def test_a_labeler_and_its_sentences_pickle(labeler):
    packed = pickle.dumps(labeler)
    assert len(packed) < 1000
    sentences = pickle.loads(packed).label_text(TEXTS[0])
    copies = pickle.loads(pickle.dumps(sentences))
    assert copies == sentences == labeler.label_text(TEXTS[0])
    assert srl.rows(copies) == srl.rows(sentences)


def test_threads_may_share_a_labeler(labeler):
    texts = [f"Zoe sold {n} goats to Omar. Li sang." for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(labeler.label_text, texts)) == list(map(labeler.label_text, texts))


@pytest.mark.parametrize(
    ("method", "value", "expected"),
    [
        ("label", 3, "a string of trees"),
        ("label", [["Zoe"]], "each tree is"),
        ("label_text", ["Zoe left."], "label_documents"),
        ("label_text", b"Zoe left.", "one string"),
        ("label_tokens", "Zoe left .", "a list of tokens"),
        ("label_tokens", [[1]], "each token is a string"),
        ("label_documents", "Zoe left.", "label_text"),
        ("label_documents", [3], "each document is a string"),
    ],
)
def test_a_type_error_says_what_was_expected(labeler, method, value, expected):
    with pytest.raises(TypeError, match=expected):
        list(getattr(labeler, method)(value))


def test_the_version_is_the_packages():
    from importlib.metadata import version

    assert srl.__version__ == version("srl-toolkit")
