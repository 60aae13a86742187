from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl.features.catalog import Catalog
from srl.features.history import History
from srl.features.system import System
from srl.features.values import join, number
from srl.models.file import Model
from srl.svm.classifier import Classifier, Temperature, log_softmax
from srl.svm.kernel import conjunction_keys, place
from srl.syntax.arrays import offsets
from srl.syntax.iob import spans_of, tags_of
from srl.syntax.strings import Strings
from srl.taggers.search import Search

TAGS = ["O", "B-X", "I-X", "B-Y", "I-Y"]
FEATURES = Catalog()


class Items:
    sentences = None

    def __init__(self, values):
        self.values = np.array(values, np.intp)


@FEATURES.add
def item(rows, sentences):
    return number(rows.values)


@FEATURES.add_with(late=True)
def before(rows, sentences):
    return join(rows.history.tag(2), rows.history.tag(1))


@FEATURES.add_with(late=True)
def opened_at(rows, sentences):
    row = rows.history.trellis.row[rows.history.opener()]
    return number(np.append(rows.values, -1)[row])


SYSTEM = System("toy", FEATURES, {}, None, null="O")


def true_codes(values, tags, first):
    rows = Items(values)
    rows.history = History.of(Strings(np.array(tags, np.intp), TAGS), first)
    return FEATURES.codes(rows, list(FEATURES.features))


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "with temperatures"])
def model(request):
    """Random weights, which favour ill-formed tags as often as any others."""
    random = np.random.default_rng(0)
    codes = true_codes(*random.integers(0, [[3], [5]], (2, 4000)), np.arange(0, 4001, 4))
    pairs = np.array([[0, 0], [0, 1], [0, 2], [1, 1]])
    keys = np.unique([conjunction_keys(a, codes[a], b, codes[b]) for a, b in pairs])
    pilots, position, size = place(keys)
    slots = np.zeros((size, 4), np.uint16)
    slots[position] = np.transpose([keys & 0xFFFF, 0 * keys + 0xFFFF, range(len(keys)), 0 * keys])
    dense = random.integers(-100, 100, (len(keys), 16)).astype(np.int8)
    names, biases = list(FEATURES.features), np.zeros(5, np.float32)
    temperatures = (Temperature(0, int(codes[0, 0]), 2), Temperature(1, int(codes[1, 0]), 3))
    table = pilots, slots, dense, 0.01, biases
    classifier = Classifier(TAGS, names, pairs, *table, temperatures=temperatures * request.param)
    return Model("toy", {"toy": classifier.to_part()})


def may_follow(last, tag):
    return tag[0] != "I" or last[2:] == tag[2:]


def enumerated(model, values):
    """Each well-formed tagging's probability, scored from the history that training uses."""
    result = {}
    for ids in product(range(len(TAGS)), repeat=len(values)):
        tags = [TAGS[i] for i in ids]
        if all(map(may_follow, ["O", *tags], tags, strict=False)):
            codes = true_codes(values, ids, np.array([0, len(values)]))
            scores = SYSTEM.classifier(model).scores(codes)
            allowed = [[may_follow(last, tag) for tag in TAGS] for last in ["O", *tags[:-1]]]
            logs = log_softmax(np.where(allowed, scores, -np.inf))
            result[tuple(tags)] = np.exp(logs[range(len(ids)), ids].sum())
    return result


def search(model, sequences, width, margin, outside=None):
    first = offsets(np.array([len(values) for values in sequences], np.intp))
    rows = Items([value for values in sequences for value in values])
    found = Search(SYSTEM, width, margin).hypotheses(rows, first, model, outside)
    tags, taggings = found.tags.tolist(), []
    for start, end, best, p in zip(*(found.first[:-1], found.first[1:], *found[3:]), strict=True):
        taggings += [{}] * bool(best)
        taggings[-1][tuple(tags[start:end])] = p
    return taggings


def sequences(longest):
    return st.lists(st.lists(st.integers(0, 2), max_size=longest), max_size=3)


@given(sequences(3))
def test_a_wide_beam_holds_every_well_formed_tagging_with_its_probability(model, given):
    expected = [enumerated(model, values) for values in given if values]
    found = search(model, given, 200, 100.0)
    assert found == [pytest.approx(taggings, abs=1e-4) for taggings in expected]
    assert [next(iter(f)) for f in found] == [max(e, key=e.get) for e in expected]


@given(sequences(30), st.integers(1, 4))
def test_a_narrow_beam_is_well_formed_and_ignores_the_other_sequences(model, given, width):
    found = search(model, given, width, 3.0)
    assert found == [search(model, [values], width, 3.0)[0] for values in given if values]
    for taggings in found:
        assert len(taggings) <= width
        assert all(all(map(may_follow, ["O", *tags], tags, strict=False)) for tags in taggings)


def test_rows_that_must_be_outside_are(model):
    (taggings,) = search(model, [[0, 1, 2] * 5], 8, 5.0, np.arange(15) % 4 == 1)
    assert {tags[1::4] for tags in taggings} == {("O",) * 4}


def test_iob_tags_keep_neighbouring_spans_of_one_kind_apart():
    tags = tags_of(np.array([0, 0, 1, -1, 2]), Strings.of("XXY"))
    assert tags.tolist() == ["B-X", "I-X", "B-X", "O", "B-Y"]
    assert [part.tolist() for part in spans_of(tags)] == [[0, 2, 4], [2, 3, 5], ["X", "X", "Y"]]
