"""What a parser is, apart from its weights."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from srl.parser.automaton import FEATURES, LENGTHS, PROJECT, WORD_INPUTS, describe
from srl.syntax.arrays import Ints

_LABEL = re.compile(r"[^\0- ]+")


@dataclass(frozen=True)
class Settings:
    """`paper_model` is 1, 2 or 3 for the generative parsers, and None for one with an encoder."""

    paper_model: int | None
    nonterminals: list[str]
    tags: list[str]
    pairs: list[str] = field(default_factory=list)  # "tag word", the paper's frequent pairs

    def __post_init__(self) -> None:
        labels = [*self.nonterminals, *self.tags]
        if self.paper_model not in (None, 1, 2, 3) or not all(map(_LABEL.fullmatch, labels)):
            raise ValueError("it has malformed labels")
        if not (self.nonterminals and self.tags):
            raise ValueError("it has no labels")

    @property
    def moves(self) -> int:
        return PROJECT + len(self.nonterminals)

    @property
    def word_inputs(self) -> int:
        """How many of WORD_INPUTS are used. A generative model must not see the next word."""
        return 2 if self.paper_model else len(WORD_INPUTS)

    @cached_property
    def first_value(self) -> Ints:
        """Offsets, in one table, of the values of those FEATURES that are used."""
        return np.arange((2 if self.paper_model else len(FEATURES)) + 1) * max(self.moves, LENGTHS)

    def input_rows(self, states: Ints, first: int, last: int) -> Ints:
        """The rows to sum for some of the states, in a table of features and then of words."""
        return describe(states, first, last, self._first_rows, self.word_inputs)

    @cached_property
    def _first_rows(self) -> Ints:
        return np.append(self.first_value[:-1], self.first_value[-1] + np.arange(self.word_inputs))
