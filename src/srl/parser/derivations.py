"""Trees as left-corner derivations, and back.

`(TOP (S (NP (NNP Mia)) (VP (VBD left))))` is: shift, project NP, project S, shift, project VP,
attach, attach.
"""

from dataclasses import dataclass

import numpy as np

from srl.encoder.pieces import slots
from srl.parser.automaton import ATTACH, BELOW, LABEL, NEXT, NODE, PROJECT, SHIFT, START, replay
from srl.syntax.arrays import Ints, grouped, offsets, owners
from srl.syntax.strings import Strings
from srl.syntax.trees import ROOT, Trees


@dataclass(frozen=True, eq=False)
class Derivations:
    """Every move but a shift completes the node on top of the stack."""

    moves: Ints
    first_move: Ints  # offsets by sentence
    completed: Ints  # per move, that node of the trees; -1 at a shift


def derive(trees: Trees, nonterminals: Ints) -> Derivations:
    """The derivations of trees whose node `n` is the non-terminal numbered `nonterminals[n]`."""
    nodes = np.flatnonzero(trees.parent >= 0)
    nodes = nodes[np.lexsort((-nodes, trees.end[nodes]))]  # postorder
    parent = trees.parent[nodes]
    projects = (parent == nodes - 1) & (trees.parent[parent] >= 0)
    at = np.cumsum(1 + trees.is_leaf[nodes]) - 1  # a word's shift comes just before
    moves = np.full(len(nodes) + len(trees.words), SHIFT)
    completed = np.full(len(moves), -1)
    moves[at], completed[at] = np.where(projects, PROJECT + nonterminals[parent], ATTACH), nodes
    lengths = trees.lengths
    return Derivations(
        moves, offsets(np.diff(trees.first_node) - (lengths > 0) + lengths), completed
    )


def build(
    flat: Trees, moves: Ints, first_move: Ints, nonterminals: list[str]
) -> tuple[Trees, Derivations]:
    """The trees that the moves make over the words and tags of `flat`."""
    states = replay(moves, first_move, slots(flat.first_word))
    at = np.flatnonzero(moves != SHIFT)
    top, sentence = states[at + 1], owners(first_move)[at]
    rooted = np.flatnonzero(np.diff(first_move))
    above = np.where(moves[at] == ATTACH, states[top[:, BELOW], NODE], at + 2)

    # Roots, then the other nodes, each known by the first state that has it on top.
    known_as = np.concatenate([first_move[rooted] + 1, top[:, NODE]])
    start = np.concatenate([flat.first_word[rooted], top[:, START] - 2 * sentence - 1])
    end = np.concatenate([flat.first_word[rooted + 1], top[:, NEXT] - 2 * sentence - 1])
    label = np.concatenate([np.full(len(rooted), ATTACH), top[:, LABEL]])
    order = np.lexsort((-known_as, label != ATTACH, start))  # preorder
    number = np.full(len(states), -1)
    number[known_as[order]] = np.arange(len(order))
    parent = number[np.concatenate([np.zeros_like(rooted), above])]

    table = ["", ROOT, *nonterminals]
    label = np.where(label == SHIFT, len(table) + flat.tags.ids[start], label)
    trees = Trees(
        flat.words,
        Strings(label[order], table + flat.tags.table),
        parent[order],
        start[order],
        end[order],
        flat.first_word,
        grouped(flat.sentence[start], len(flat)),
    )
    completed = np.full(len(moves), -1)
    completed[at] = number[top[:, NODE]]
    return trees, Derivations(moves, first_move, completed)
