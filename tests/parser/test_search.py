import functools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl.encoder.pieces import slots
from srl.parser.automaton import (
    ATTACH,
    LABEL,
    MAX_UNARY,
    NEXT,
    PROJECT,
    SHIFT,
    START,
    Beam,
    describe,
    replay,
    sum_rows,
)
from srl.parser.derivations import build, derive
from srl.syntax.arrays import offsets
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees

MOVES = PROJECT + 2


def search(lengths, score, width, margin):
    beam = Beam(slots(offsets(np.array(lengths))), width, margin)
    while beam.first < beam.last:
        beam.advance(np.ascontiguousarray(score(beam.states[beam.first : beam.last]), np.float32))
    moves, _, first_move = beam.derivations()
    return moves, first_move


def best_by_enumeration(length, table):
    """Tries every move of a plain stack of (label, first slot)."""

    @functools.cache
    def finish(stack, following, unary):
        if len(stack) == 1 and following > length:
            return 0.0, ()
        label, start = stack[-1]
        options = []
        if following <= length and label != SHIFT:
            options.append((SHIFT, (*stack, (SHIFT, following)), following + 1, 0))
        if len(stack) > 1:
            options.append((ATTACH, stack[:-1], following, 0))
            for move in range(PROJECT, MOVES) if unary < MAX_UNARY else ():
                options.append((move, (*stack[:-1], (move, start)), following, unary + 1))
        ends = [(move, *finish(*state)) for move, *state in options]
        scores = table[label, start, following]
        return max((score + float(scores[move]), (move, *rest)) for move, score, rest in ends)

    return list(finish(((ATTACH, 0),), 1, 0)[1])


@pytest.mark.parametrize("seed", range(20))
def test_a_wide_beam_finds_the_best_derivation(seed):
    length = 1 + seed % 4
    chances = np.random.default_rng(seed).dirichlet(np.ones(MOVES), (MOVES, 6, 6))
    table = np.log(chances).astype(np.float32)
    moves, _ = search([length], lambda s: table[s[:, LABEL], s[:, START], s[:, NEXT]], 1000, 1e9)
    assert moves.tolist() == best_by_enumeration(length, table)


@given(
    st.lists(st.integers(1, 30), min_size=1, max_size=5),
    st.integers(1, 4),
    st.lists(st.sampled_from([0, -50, -np.inf, np.nan]), min_size=MOVES, max_size=MOVES),
)
def test_any_scores_give_one_tree_over_exactly_the_words(lengths, width, bias):
    random = np.random.default_rng(0)
    moves, first_move = search(lengths, lambda s: bias - random.random((len(s), MOVES)), width, 3.0)
    first_word = offsets(np.array(lengths))
    flat = Trees.flat(Strings.of(["w"] * sum(lengths)), first_word)
    trees, _ = build(flat, moves, first_move, ["A", "B"])
    assert trees.start[trees.leaf].tolist() == list(range(sum(lengths)))
    assert np.flatnonzero(trees.parent < 0).tolist() == trees.first_node[:-1].tolist()
    assert np.array_equal(derive(trees, trees.labels.ids - PROJECT).moves, moves)


def test_a_state_is_described_by_its_local_nodes():
    np_, s, vp = range(
        PROJECT, PROJECT + 3
    )  # (S (NP The cook) (VP left)), before the last attaches
    moves = np.array([SHIFT, np_, SHIFT, ATTACH, s, SHIFT, vp, ATTACH, ATTACH])
    states = replay(moves, np.array([0, len(moves)]), np.array([0, 5]))
    features, words = np.hsplit(describe(states, 8, 9, np.zeros(12, np.intp), 5), [7])
    assert (words / 5).tolist() == [[3, 3, 4, 1, 3]]
    assert features.tolist() == [[vp, vp, s, SHIFT, np_, ATTACH, 1]]


def test_summed_rows():
    random = np.random.default_rng(0)
    table, rows = random.random((9, 37), np.float32), random.integers(9, size=(5, 4))
    np.testing.assert_allclose(sum_rows(table, rows), table[rows].sum(1), rtol=1e-6)
