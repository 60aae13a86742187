"""The left-corner pushdown automaton of Musillo and Merlo (2005, section 2.2), and its search.

`shift` pushes the next word, `project` replaces the top of the stack by a new parent of it, and
`attach` pops the top and makes it a child of the node below, its left-corner ancestor. The stack
begins and ends as the root alone. For "Mia left":

    shift       TOP Mia          project VP  TOP S VP
    project NP  TOP NP           attach      TOP S
    project S   TOP S            attach      TOP
    shift       TOP S left

A state is one row of a table. It describes the top of the stack and points to earlier states, so
hypotheses share their past. A node is represented by the last state in which it was on top. Row
0 stands for no node. Words are counted in slots: a sentence has one slot a word, and one more at
each end.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY

from srl.syntax.arrays import Floats, Ints

SHIFT, ATTACH, PROJECT = 0, 1, 2  # move PROJECT + k projects non-terminal k
MAX_UNARY = 5  # projections in a row; no tree of the training corpora has more
LENGTHS = 12  # classes of a node's length

# The columns of a state. The four from EARLIER are the structurally local nodes.
_MOVE = cython.declare(cython.int, 0)  # the move that led here
_LABEL = cython.declare(cython.int, 1)  # the move that made the top; ATTACH for the root
_START = cython.declare(cython.int, 2)  # the top's first slot
_CORNER = cython.declare(cython.int, 3)  # the last slot of its leftmost child
_NEXT = cython.declare(cython.int, 4)  # the next slot to shift
_UNARY = cython.declare(cython.int, 5)
_NODE = cython.declare(cython.int, 6)  # the first state with this top
_BEFORE = cython.declare(cython.int, 7)  # the state before this one
_EARLIER = cython.declare(cython.int, 8)  # the top's previous state or, if new, the one before
_BELOW = cython.declare(cython.int, 9)
_LEFTMOST = cython.declare(cython.int, 10)
_RECENT = cython.declare(cython.int, 11)
_COLUMNS = cython.declare(cython.int, 12)
MOVE, LABEL, START, NEXT, NODE, BELOW = _MOVE, _LABEL, _START, _NEXT, _NODE, _BELOW
LOCAL = slice(_EARLIER, _COLUMNS)

_SHIFT = cython.declare(cython.int, SHIFT)
_ATTACH = cython.declare(cython.int, ATTACH)

# What `describe` gives. The paper's own features lead each list.
WORD_INPUTS = ("last shifted", "top's first", "next", "ancestor's first", "leftmost child's last")
FEATURES = ("move", "top", "ancestor", "recent child", "sister", "second ancestor", "length")


@cython.cfunc
@cython.exceptval(check=False)
def _begin(
    states: cython.Py_ssize_t[:, ::1], new: cython.Py_ssize_t, slot: cython.Py_ssize_t
) -> cython.void:
    column: cython.int
    for column in range(_COLUMNS):
        states[new, column] = 0
    states[new, _LABEL] = _ATTACH
    states[new, _START] = states[new, _CORNER] = slot
    states[new, _NEXT] = slot + 1
    states[new, _NODE] = new


@cython.cfunc
@cython.exceptval(check=False)
def _apply(
    states: cython.Py_ssize_t[:, ::1],
    new: cython.Py_ssize_t,
    old: cython.Py_ssize_t,
    move: cython.Py_ssize_t,
) -> cython.void:
    source: cython.Py_ssize_t = states[old, _BELOW] if move == _ATTACH else old
    column: cython.int
    for column in range(_COLUMNS):
        states[new, column] = states[source, column]
    states[new, _MOVE] = move
    states[new, _BEFORE] = states[new, _RECENT] = old
    states[new, _EARLIER] = source
    states[new, _NEXT] = states[old, _NEXT]
    states[new, _UNARY] = 0
    if move == _ATTACH:
        return
    states[new, _LABEL] = move
    states[new, _NODE] = new
    if move == _SHIFT:
        states[new, _START] = states[new, _CORNER] = states[old, _NEXT]
        states[new, _NEXT] += 1
        states[new, _BELOW] = old
        states[new, _LEFTMOST] = states[new, _RECENT] = 0
    else:
        states[new, _CORNER] = states[old, _NEXT] - 1
        states[new, _UNARY] = states[old, _UNARY] + 1
        states[new, _LEFTMOST] = old


def replay(moves: Ints, first_move: Ints, first_slot: Ints) -> Ints:
    """The states of whole derivations: row `i + 1` is the state in which `moves[i]` is made."""
    result = np.zeros((len(moves) + 1, _COLUMNS), np.intp)
    states: cython.Py_ssize_t[:, ::1] = result
    move: cython.Py_ssize_t[::1] = moves
    i: cython.Py_ssize_t
    for first, last, slot in zip(first_move, first_move[1:], first_slot, strict=False):
        if first < last:
            _begin(states, first + 1, slot)
        for i in range(first + 1, last):
            _apply(states, i + 1, i, move[i - 1])
    return result


def describe(
    table: Ints,
    first: cython.Py_ssize_t,
    last: cython.Py_ssize_t,
    first_rows: Ints,
    words: cython.Py_ssize_t,
) -> Ints:
    """Per state from `first` up to `last`, a row for some FEATURES and for `words` WORD_INPUTS.

    Each input's rows count from its own of `first_rows`: one for a value, and `words` for a slot.
    """
    result = np.empty((last - first, len(first_rows)), np.intp)
    states: cython.Py_ssize_t[:, ::1] = table
    rows: cython.Py_ssize_t[:, ::1] = result
    origin: cython.Py_ssize_t[::1] = first_rows
    features: cython.Py_ssize_t = origin.shape[0] - words
    longest: cython.Py_ssize_t = LENGTHS - 1
    value = cython.declare(cython.Py_ssize_t[7])
    slot = cython.declare(cython.Py_ssize_t[5])
    state: cython.Py_ssize_t
    n: cython.Py_ssize_t
    for state in range(first, last):
        below: cython.Py_ssize_t = states[state, _BELOW]
        length: cython.Py_ssize_t = states[state, _NEXT] - states[state, _START]
        slot[0] = states[state, _NEXT] - 1
        slot[1] = states[state, _START]
        slot[2] = states[state, _NEXT]
        slot[3] = states[below if below else state, _START]
        slot[4] = states[state, _CORNER]
        value[0] = states[state, _MOVE]
        value[1] = states[state, _LABEL]
        value[2] = states[below, _LABEL]
        value[3] = states[states[state, _RECENT], _LABEL]
        value[4] = states[states[below, _RECENT], _LABEL]
        value[5] = states[states[below, _BELOW], _LABEL]
        value[6] = min(length, 4 + length // 4, longest)
        for n in range(features):
            rows[state - first, n] = origin[n] + value[n]
        for n in range(words):
            rows[state - first, features + n] = origin[features + n] + slot[n] * words
    return result


def sum_rows(table: Floats, chosen: Ints) -> Floats:
    """`table[chosen].sum(1)`, four rows at a time so that their cache misses overlap."""
    if chosen.shape[1] % 4:
        raise ValueError("the rows must come in fours")
    result = np.zeros((len(chosen), table.shape[1]), np.float32)
    rows: cython.float[:, ::1] = table
    index: cython.Py_ssize_t[:, ::1] = chosen
    sums: cython.float[:, ::1] = result
    width: cython.Py_ssize_t = rows.shape[1]
    i: cython.Py_ssize_t
    j: cython.Py_ssize_t
    k: cython.Py_ssize_t
    for i in range(index.shape[0]):
        total = cython.address(sums[i, 0])
        for j in range(0, index.shape[1], 4):
            a, b = cython.address(rows[index[i, j], 0]), cython.address(rows[index[i, j + 1], 0])
            c = cython.address(rows[index[i, j + 2], 0])
            d = cython.address(rows[index[i, j + 3], 0])
            for k in range(width):
                total[k] = total[k] + a[k] + b[k] + c[k] + d[k]
    return result


@cython.final
@cython.cclass
class _Best:
    """For each sentence, the few best moves offered so far, best first. Earlier ones win ties."""

    size: cython.Py_ssize_t[::1]
    state: cython.Py_ssize_t[:, ::1]
    move: cython.Py_ssize_t[:, ::1]
    score: cython.double[:, ::1]

    def __init__(self, sentences: int, width: int) -> None:
        self.size = np.zeros(sentences, np.intp)
        self.state = np.zeros((sentences, width), np.intp)
        self.move = np.zeros((sentences, width), np.intp)
        self.score = np.zeros((sentences, width))

    @cython.cfunc
    @cython.exceptval(check=False)
    def offer(
        self,
        sentence: cython.Py_ssize_t,
        state: cython.Py_ssize_t,
        move: cython.Py_ssize_t,
        score: cython.double,
    ) -> cython.void:
        at: cython.Py_ssize_t = self.size[sentence]
        if at < self.score.shape[1]:
            self.size[sentence] += 1
        elif score > self.score[sentence, at - 1]:
            at -= 1
        else:
            return
        while at > 0 and score > self.score[sentence, at - 1]:
            self.state[sentence, at] = self.state[sentence, at - 1]
            self.move[sentence, at] = self.move[sentence, at - 1]
            self.score[sentence, at] = self.score[sentence, at - 1]
            at -= 1
        self.state[sentence, at] = state
        self.move[sentence, at] = move
        self.score[sentence, at] = score

    @cython.cfunc
    @cython.exceptval(check=False)
    def floor(self, sentence: cython.Py_ssize_t, margin: cython.double) -> cython.double:
        """The score below which a hypothesis has no future here."""
        size: cython.Py_ssize_t = self.size[sentence]
        if size == 0:
            return -INFINITY
        if size < self.score.shape[1]:
            return self.score[sentence, 0] - margin
        return max(self.score[sentence, 0] - margin, self.score[sentence, size - 1])


@cython.final
@cython.cclass
class Beam:
    """Beam search over many sentences at once, comparing hypotheses that have read the same words.

    Until `first == last`, score the moves of states `first` up to `last` and call `advance`. A
    sentence keeps at most `width` hypotheses, within `margin` of the best log probability.
    """

    states = cython.declare(object, visibility="readonly")
    first = cython.declare(cython.Py_ssize_t, visibility="readonly")
    last = cython.declare(cython.Py_ssize_t, visibility="readonly")
    margin: cython.double
    end: cython.Py_ssize_t[::1]  # per sentence, the slot after its last word
    live: cython.Py_ssize_t[::1]  # per sentence, how many of the unscored states are its own
    reading: _Best  # the moves that led to those states
    waiting: _Best  # the moves that read the next word, or end the parse
    offered: _Best

    def __init__(self, first_slot: Ints, width: int, margin: float) -> None:
        count = len(first_slot) - 1
        self.states = np.zeros((1 + count + 4 * first_slot[count], _COLUMNS), np.intp)
        self.first, self.last, self.margin = 1, 1 + count, margin
        self.end, self.live = first_slot[1:] - 1, np.ones(count, np.intp)
        self.reading, self.waiting, self.offered = (_Best(count, width) for _ in range(3))
        for sentence in range(count):
            _begin(self.states, 1 + sentence, first_slot[sentence])

    def advance(self, log_probabilities: Floats) -> None:
        """Replace the unscored states by their best successors."""
        if len(log_probabilities) != self.last - self.first:
            raise ValueError("each unscored state needs one row of scores")
        room = self.last + self.live.shape[0] * self.reading.score.shape[1]
        if room > len(self.states):
            self.states = np.pad(self.states, ((0, room), (0, 0)))
        states: cython.Py_ssize_t[:, ::1] = self.states
        scores: cython.float[:, ::1] = log_probabilities
        max_unary: cython.Py_ssize_t = MAX_UNARY
        state: cython.Py_ssize_t = self.first
        new: cython.Py_ssize_t = self.last
        sentence: cython.Py_ssize_t
        rank: cython.Py_ssize_t
        move: cython.Py_ssize_t
        for sentence in range(self.live.shape[0]):
            if self.live[sentence] == 0:
                continue
            self.offered.size[sentence] = 0
            more: cython.bint = states[state, _NEXT] < self.end[sentence]
            for rank in range(self.live[sentence]):
                past: cython.double = self.reading.score[sentence, rank]
                row: cython.Py_ssize_t = state - self.first
                below: cython.Py_ssize_t = states[state, _BELOW]
                if more and states[state, _LABEL] != _SHIFT:
                    self.waiting.offer(sentence, state, _SHIFT, past + scores[row, _SHIFT])
                if below:
                    ends: cython.bint = not more and states[below, _BELOW] == 0
                    best: _Best = self.waiting if ends else self.offered
                    best.offer(sentence, state, _ATTACH, past + scores[row, _ATTACH])
                if below and states[state, _UNARY] < max_unary:
                    floor: cython.double = self.offered.floor(sentence, self.margin)
                    for move in range(_ATTACH + 1, scores.shape[1]):
                        if past + scores[row, move] >= floor:
                            self.offered.offer(sentence, state, move, past + scores[row, move])
                state += 1
            floor = self.waiting.floor(sentence, self.margin)
            self.live[sentence] = self._keep(states, new, sentence, self.offered, floor)
            if self.live[sentence] == 0 and more:
                self.live[sentence] = self._keep(states, new, sentence, self.waiting, floor)
                self.waiting.size[sentence] = 0
            new += self.live[sentence]
        self.first, self.last = self.last, new

    @cython.cfunc
    @cython.exceptval(check=False)
    def _keep(
        self,
        states: cython.Py_ssize_t[:, ::1],
        new: cython.Py_ssize_t,
        sentence: cython.Py_ssize_t,
        best: _Best,
        floor: cython.double,
    ) -> cython.Py_ssize_t:
        floor = max(floor, best.floor(sentence, self.margin))
        rank: cython.Py_ssize_t
        for rank in range(best.size[sentence]):
            if best.score[sentence, rank] < floor:
                return rank
            _apply(states, new + rank, best.state[sentence, rank], best.move[sentence, rank])
            self.reading.score[sentence, rank] = best.score[sentence, rank]
        return best.size[sentence]

    def derivations(self) -> tuple[Ints, Ints, Ints]:
        """The best derivations: their moves, the state each is made in, and offsets by sentence."""
        states: cython.Py_ssize_t[:, ::1] = self.states
        result = np.empty((2, self.last), np.intp)
        found: cython.Py_ssize_t[:, ::1] = result
        first_move = np.full(self.live.shape[0] + 1, self.last, np.intp)
        at: cython.Py_ssize_t = self.last
        sentence: cython.Py_ssize_t
        for sentence in range(self.live.shape[0] - 1, -1, -1):
            state: cython.Py_ssize_t = self.waiting.state[sentence, 0]
            move: cython.Py_ssize_t = _ATTACH
            while state:
                at -= 1
                found[0, at], found[1, at] = move, state
                move, state = states[state, _MOVE], states[state, _BEFORE]
            first_move[sentence] = at
        return result[0, at:], result[1, at:], first_move - at
