import numpy as np
import pytest

from srl.errors import SrlError
from srl.formats.inputs import read_batches, read_string
from srl.formats.outputs import FORMATS
from srl.formats.trees.brackets import parse_trees
from srl.models.bundled import bundled
from srl.models.file import Model
from srl.svm.options import RowOptions
from srl.svm.training import SvmTraining, train
from srl.syntax.iob import spans_of
from srl.systems import SYSTEMS
from srl.taggers.chunks import chunked, true_chunks
from srl.taggers.entities import match_patterns, tag_entities
from srl.taggers.tags import tag_words
from srl.training.corpus import Corpus
from srl.training.schemas import new_schema

NOTHING = Model("none", {})


def spelled(batch, tags):
    words = batch.trees.words.tolist()
    spans = zip(*(part.tolist() for part in spans_of(tags)), strict=True)
    return " ".join(f"[{kind} {' '.join(words[start:end])}]" for start, end, kind in spans)


def tokens(text):
    (batch,) = read_string(text, "tokens")
    return batch


def learn(system, path):
    schema = new_schema(system, SYSTEMS[system].system.sets["full"], RowOptions(), [])
    return train(Corpus([str(path)]).featurize(schema), SvmTraining(cost=1))


@pytest.fixture(scope="module")
def chunker2():
    return Model.load(bundled("chunker2"))


@pytest.mark.parametrize(
    ("tree", "chunks"),
    [
        (
            "(S (NP (PRP I)) (VP (VBP 'm) (VP (VBN moved) (PP (IN by) (NP (NP (DT the) (NN tune))"
            " (PP (IN of) (NP (NNS bells))))))) (. .))",
            "[NP I] [VP 'm moved] [PP by] [NP the tune] [PP of] [NP bells]",
        ),
        (
            "(NP (NP (NNP Mia) (POS 's)) (ADJP (RB very) (JJ old)) (, ,) (JJ red) (NN boat) (. .))",
            "[NP Mia 's very old , red boat]",
        ),
        (
            "(VP (MD may) (ADVP (RB well)) (VP (VB want) (S (VP (TO to) (VP (VB go)"
            " (ADVP (RB now)))))))",
            "[VP may well want] [VP to go] [ADVP now]",
        ),
        (
            "(VP (VBD gave) (NP (PRP him)) (NP (QP (IN about) (CD ten)) (NNS pears)))",
            "[VP gave] [NP him] [NP about ten pears]",
        ),
        ("(VP (VB cut) (CC and) (VB run))", "[VP cut] [VP run]"),
        ("(SBAR (IN if) (S (NP (WP who)) (VP (VBZ asks))))", "[SBAR if] [NP who] [VP asks]"),
        ("(FRAG (. !))", ""),
    ],
)
def test_chunks_come_from_trees(tree, chunks):
    batch = parse_trees(tree)
    assert spelled(batch, true_chunks(batch, NOTHING)) == chunks


def test_a_chunked_tree_reads_back_as_written(chunker2):
    batch = chunked(tokens("Mia sold the old boat .\n!\nThe dog barked at Omar\n"), chunker2)
    written = FORMATS["trees"].write(batch).decode()
    assert written.startswith(
        "(TOP (NP (NNP Mia)) (VP (VBD sold)) (NP (DT the) (JJ old) (NN boat))"
    )
    again = parse_trees(written).trees
    for name in ("parent", "start", "end", "first_node"):
        assert getattr(batch.trees, name).tolist() == getattr(again, name).tolist()


def test_the_tagger_learns_tags_as_written_and_ignores_those_of_its_input(tmp_path):
    trees = "(S (NN-SBJ fish) (VB swim)) (S (PRP we) (VB fish)) (S (PRP we) (VB eat) (NN fish))\n"
    (tmp_path / "trees").write_text(trees * 20)
    model = learn("tags", tmp_path / "trees")
    batch = parse_trees("(S (VB fish) (NN swim)) (()) (S (NN we) (NN fish))")
    assert tag_words(batch, model).tolist() == ["NN-SBJ", "VB", "PRP", "VB"]


@pytest.mark.parametrize(
    ("system", "text", "message"),
    [
        ("entities", "(S (NN rain))", "no entity column"),
        ("chunks", "rain NN O\nfell VBD O\n", "no tree"),
    ],
)
def test_training_data_without_the_answers_is_refused(tmp_path, system, text, message):
    (tmp_path / "data").write_text(text)
    with pytest.raises(SrlError, match=message):
        learn(system, tmp_path / "data")


@pytest.mark.parametrize(
    ("text", "entities"),
    [
        ("It rose 4.5 % to $ 3 million", "[PERCENT 4.5 %] [MONEY $ 3 million]"),
        ("twenty five dollars or ten percent", "[MONEY twenty five dollars] [PERCENT ten percent]"),
        ("at 9:30 a.m. EST , noon or 5 PM", "[TIME 9:30 a.m. EST] [TIME noon] [TIME 5 PM]"),
        ("We paid 5\n% of 7 boats in $", ""),
    ],
)
def test_patterns_find_amounts_and_times_within_a_sentence(text, entities):
    batch = tokens(text)
    assert spelled(batch, match_patterns(batch.trees)) == entities


def test_the_bundled_tagger_finds_names_and_dates():
    batch = parse_trees(
        "(S (NNP Susan) (NNP Miller) (VBD paid) ($ $) (CD 5) (IN in) (NNP Chicago) (IN on)"
        " (NNP Monday) (. .))"
    )
    found = spelled(batch, tag_entities(batch, Model.load(bundled("entities"))))
    assert found == "[PERSON Susan Miller] [MONEY $ 5] [LOCATION Chicago] [DATE Monday]"


def test_the_bundled_tags_and_chunks_are_accurate_from_words_alone(corpora, chunker2):
    right, matched, spans = [], 0, 0
    for gold in read_batches([corpora / "ewt.dev.conll.xz"]):
        found = chunked(gold, chunker2)
        right += map(str.__eq__, gold.trees.tags.tolist(), found.trees.tags.tolist(), strict=True)
        true, guessed = (
            set(zip(*(part.tolist() for part in spans_of(true_chunks(b, NOTHING))), strict=True))
            for b in (gold, found)
        )
        matched, spans = matched + len(true & guessed), spans + len(true) + len(guessed)
    print(f"tags {np.mean(right):.2%}, chunks F1 {2 * matched / spans:.2%}")
    assert np.mean(right) >= 0.945
    assert 2 * matched / spans >= 0.90
