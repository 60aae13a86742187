from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from srl.errors import SrlError
from srl.evaluation.counts import Counts
from srl.evaluation.matching import numbered, partners
from srl.evaluation.roles import score_roles
from srl.syntax.arrays import offsets
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees

TAGS = ["NN", "VBD", "NN", "VBG", "JJ"]
ROLES = ["ARG0", "ARG1", "C-ARG0", "C-ARG1", "R-ARG1", "C-R-ARG1", "ARGM-TMP", "V", "C-V"]


def batch(*sentences, tags=TAGS):
    """Five-word sentences, each {predicate: (roleset, [(start, end, role[, confidence])])}."""
    predicates, rolesets, sizes, spans = [], [], [], []
    for number, frames in enumerate(sentences):
        at = 5 * number
        for predicate, (roleset, arguments) in sorted(frames.items()):
            predicates.append(at + predicate)
            rolesets.append(roleset)
            sizes.append(len(arguments))
            spans += [(at + start, at + end, *rest, 1) for start, end, *rest in sorted(arguments)]
    start, end, roles, confidence = ([span[i] for span in spans] for i in range(4))
    frames = Frames(
        np.array(predicates, np.intp),
        Strings.of(rolesets),
        Strings.of(rolesets),
        offsets(np.array(sizes, np.intp)),
        Strings.of(roles),
        np.array(start, np.intp),
        np.array(end, np.intp),
        np.array(confidence, np.float32),
    )
    count = len(sentences)
    words = Strings.of("abcde" * count)
    trees = Trees.flat(words, np.arange(count + 1) * 5, Strings.of(tags * count))
    return Batch(trees, "test", np.arange(count), frames=frames)


def report(gold, predicted, predicates="all"):
    return score_roles([(batch(gold), batch(predicted))], predicates).report()


def triple(scores):
    return scores["correct"], scores["excess"], scores["missed"]


def slow_arguments(spans):
    arguments, last = [], {}
    for start, end, role in sorted(spans):
        base = role.removeprefix("C-")
        if base == role or base not in last:
            last[base] = []
            arguments.append((base, last[base]))
        last[base].append((start, end))
    return Counter((role, tuple(pieces)) for role, pieces in arguments if role != "V")


def slow_scores(sentences, predicates):
    right, gold_roles, roles, found, perfect = Counter(), Counter(), Counter(), 0, 0
    for gold, predicted in sentences:
        for word in gold if predicates == "gold" else {*gold, *predicted}:
            if predicates == "verbs" and not TAGS[word].startswith("VB"):
                continue
            wanted = slow_arguments(gold.get(word, ("", []))[1])
            got = slow_arguments(predicted.get(word, ("", []))[1])
            for total, arguments in (right, wanted & got), (gold_roles, wanted), (roles, got):
                total.update(role for role, _ in arguments.elements())
            places = [Counter(pieces for _, pieces in side.elements()) for side in (wanted, got)]
            found += (places[0] & places[1]).total()
            perfect += word in gold and wanted == got
    by_role = {
        r: (right[r], roles[r] - right[r], gold_roles[r] - right[r]) for r in gold_roles | roles
    }
    return by_role, found, perfect


span = st.tuples(st.integers(0, 3), st.integers(1, 2), st.sampled_from(ROLES)).map(
    lambda drawn: (drawn[0], drawn[0] + drawn[1], drawn[2])
)


@st.composite
def sentence_pairs(draw):
    gold, predicted = {}, {}
    for word in draw(st.sets(st.integers(0, 4), max_size=3)):
        common = draw(st.lists(span, max_size=4))
        for side in gold, predicted:
            if draw(st.integers(0, 5)):
                side[word] = ("go.01", common + draw(st.lists(span, max_size=2)))
    return gold, predicted


@settings(max_examples=200)
@given(st.lists(sentence_pairs(), max_size=4), st.sampled_from(["all", "verbs", "gold"]))
def test_equals_a_slow_scorer_on_random_frames(sentences, predicates):
    halves = sentences[:1], sentences[1:]
    pairs = [[batch(*(pair[side] for pair in half)) for side in (0, 1)] for half in halves]
    scores = score_roles(pairs, predicates).report()
    by_role = {role: triple(counts) for role, counts in scores["roles"].items()}
    fast = by_role, scores["identification"]["correct"], scores["perfect"]["correct"]
    assert fast == slow_scores(sentences, predicates)


@given(st.lists(st.integers(0, 5)), st.lists(st.integers(0, 5)))
def test_partners_are_the_common_multiset(gold, predicted):
    partner = partners(np.array(gold, np.intp), np.array(predicted, np.intp)).tolist()
    pairs = {at: key for at, key in zip(partner, predicted, strict=True) if at >= 0}
    assert all(gold[at] == key for at, key in pairs.items())
    assert len(pairs) == sum(at >= 0 for at in partner)
    assert Counter(pairs.values()) == Counter(gold) & Counter(predicted)


def test_numbering_rows_does_not_overflow():
    huge = np.array([0, 2**32, 2**32])
    assert len(set(numbered(huge, np.array([0, 0, 2**32 - 1])).tolist())) == 3


def test_pieces_are_right_or_wrong_together():
    gold = {1: ("say.01", [(0, 1, "ARG1"), (2, 5, "C-ARG1")])}
    cut_short = {1: ("say.01", [(0, 1, "ARG1"), (2, 4, "C-ARG1")])}
    assert triple(report(gold, gold)["overall"]) == (1, 0, 0)
    assert triple(report(gold, cut_short)["overall"]) == (0, 1, 1)


def test_a_piece_with_nothing_to_continue_is_the_plain_role():
    scores = report({1: ("go.01", [(0, 1, "ARG0")])}, {1: ("go.01", [(0, 1, "C-ARG0")])})
    assert triple(scores["overall"]) == (1, 0, 0)


@pytest.mark.parametrize(("predicates", "excess"), [("all", 2), ("verbs", 1), ("gold", 0)])
def test_invented_predicates(predicates, excess):
    frame = ("go.01", [(0, 1, "ARG0")])
    scores = report({1: frame}, {1: frame, 2: frame, 3: frame}, predicates)
    assert triple(scores["overall"]) == (1, excess, 0)


def test_the_three_tasks():
    gold = {1: ("go.01", [(0, 1, "ARG0"), (2, 3, "ARG1"), (3, 4, "ARGM-TMP"), (4, 5, "ARG2")])}
    predicted = {1: ("go.01", [(0, 1, "ARG0"), (2, 3, "ARG2"), (3, 4, "ARG1")])}
    scores = report(gold, predicted)
    assert triple(scores["overall"]) == (1, 2, 3)
    assert triple(scores["identification"]) == (3, 0, 1)
    assert scores["classification"]["accuracy"] == pytest.approx(100 / 3)
    assert triple(scores["core"]["overall"]) == (1, 2, 2)
    assert triple(scores["core"]["identification"]) == (2, 1, 1)
    assert scores["core"]["classification"]["accuracy"] == 50


def test_predicates_and_senses():
    gold = {0: ("a.01", []), 1: ("b.02", []), 2: ("c.XX", []), 3: ("d.01", [])}
    predicted = {0: ("a.01", []), 1: ("b_up.02", []), 2: ("c.01", []), 4: ("e.01", [])}
    scores = report(gold, predicted)
    assert triple(scores["predicates"]) == (3, 1, 1)
    assert scores["senses"] == {"correct": 1, "total": 2, "accuracy": 50}
    assert "senses" not in report(gold, {0: ("a.XX", [])})


def test_calibration_and_thresholds():
    gold = {1: ("go.01", [(0, 1, "ARG0"), (2, 3, "ARG1")])}
    spans = [(0, 1, "ARG0", 0.9), (2, 3, "ARG1", 0.62), (3, 4, "ARG2", 0.68), (4, 5, "ARG3", 0.2)]
    scores = report(gold, {1: ("go.01", spans)})
    assert scores["calibration"]["error"] == pytest.approx((0.1 + 2 * 0.15 + 0.2) / 4)
    assert [row["arguments"] for row in scores["calibration"]["bins"]] == [1, 2, 1]
    rows = {row["threshold"]: triple(row) for row in scores["thresholds"]}
    assert [rows[t] for t in (0, 0.25, 0.65, 0.9, 0.95)] == [
        (2, 2, 0),
        (2, 1, 0),
        (1, 1, 1),
        (1, 0, 1),
        (0, 0, 2),
    ]
    assert "calibration" not in report(gold, gold)


def test_verbs_need_gold_tags():
    untagged = batch({}, tags=["XX"] * 5)
    with pytest.raises(SrlError, match="no tags"):
        score_roles([(untagged, untagged)], "verbs")


def test_nothing_scores_zero():
    assert score_roles([]).overall == Counts()
    assert Counts().f1 == 0
