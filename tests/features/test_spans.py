from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl.features.chunks import Trail
from srl.features.constituent.catalog import CONSTITUENT
from srl.features.constituent.entities import ENTITY_FLAGS
from srl.features.constituent.rows import whole_nodes
from srl.features.lookups import Lookups
from srl.features.predicates import Predicates
from srl.features.sentences import Sentences
from srl.features.span.catalog import SPAN
from srl.features.values import text
from srl.formats.trees.brackets import parse_trees
from srl.models.bundled import bundled
from srl.models.file import Model
from srl.roles.constituent.feature_sets import SETS
from srl.roles.word.labeler import REACH, stream
from srl.syntax.strings import Strings

TREE = (
    "(S (NP (PRP I)) (VP (VBP 'm) (VP (VBN moved) (PP (IN by) (NP (NP (DT the) (NN tune))"
    " (PP (IN of) (NP (NNP Oslo))))))))"
)


def predicate_at(word, batch):
    return Predicates(Sentences(batch, Lookups(Model.load(bundled("chunker1")))), np.array([word]))


def spelled(values):
    return [values.spell(i) if code else None for i, code in enumerate(values.codes)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("chunk", "B-NP B-VP I-VP B-PP B-NP I-NP B-PP B-NP"),
        ("word-2", "<none> <none> i 'm moved by the tune"),
        ("position", "before before - after after after after after"),
        ("path", "PRP↑NP↑S↓VP↓VP↓VBN VBP↑VP↓VP↓VBN <none> IN↑PP↑VP↓VBN"),
        ("path+1", "VBP↑VP↓VP↓VBN <none> IN↑PP↑VP↓VBN"),
        (
            "flat_path",  # as in Figure 8 of Pradhan et al.
            "PRP→NP→VP→VBN VBP→VP→VBN <none> IN→PP→VP→VBN DT→NP→PP→VP→VBN NN→NP→PP→VP→VBN "
            "IN→PP→NP→PP→VP→VBN NNP→NP→PP→NP→PP→VP→VBN",
        ),
    ],
)
def test_the_features_of_section_4(name, expected):
    rows, _ = stream(predicate_at(2, parse_trees(TREE)), outward=False)
    assert spelled(SPAN.values(rows, name))[: len(expected.split())] == expected.split()


def test_outward_sequences_leave_the_predicate_and_stop_at_their_reach():
    rows, first = stream(predicate_at(2, parse_trees(TREE)), outward=True)
    assert (rows.start.tolist(), first.tolist()) == ([1, 0, 3, 4, 5, 6, 7], [0, 2, 7])
    long = parse_trees(f"(S (VB sing) {'(NN la)' * 3 * REACH})")
    assert len(stream(predicate_at(0, long), outward=True)[0]) == REACH


@given(st.text("ab-", min_size=1, max_size=9), st.integers(1, 9))
def test_stretches_of_a_trail_have_equal_codes_just_when_they_read_the_same(letters, most):
    items = Strings.of(letters)
    cases = [(i, j, back) for j in range(len(items) + 1) for i in range(j + 1) for back in (0, 1)]
    start, end, backward = np.array(cases).T
    values = Trail(~items.isin("-"), text(items))(start, end, backward == 1, most)
    expected = ["→".join(letters[i:j].replace("-", "")[:: 1 - 2 * b][:most]) for i, j, b in cases]
    assert spelled(values) == expected
    codes = values.codes.tolist()
    assert len(set(zip(codes, expected, strict=True))) == len(set(codes)) == len(set(expected))


def test_entities_are_flags_of_the_constituents_that_hold_them():
    batch = replace(parse_trees(TREE), entities=Strings.of(["O"] * 7 + ["B-GPE"]))
    noun_phrases = np.flatnonzero(batch.trees.categories.isin({"NP"}))
    rows = whole_nodes(predicate_at(2, batch), 0 * noun_phrases, noun_phrases)
    assert spelled(CONSTITUENT.values(rows, "has_location")) == [None, "1", None, "1"]
    assert spelled(CONSTITUENT.values(rows, "has_person")) == [None] * 4
    assert spelled(CONSTITUENT.values(rows, "head_or_entity")) == [
        "i",
        "tune",
        "tune",
        "LOCATION",
    ]


def test_the_papers_filter_sees_all_but_the_seven_entities():
    paper = SETS["paper"]
    assert set(paper.names) - set(paper.filter.names) == set(ENTITY_FLAGS)
    assert len(ENTITY_FLAGS) == 7
