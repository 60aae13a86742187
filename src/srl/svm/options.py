"""How a classifier's rows were made, so that labelling makes them in the same way."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class RowOptions(NamedTuple):
    all_nodes: bool = False  # a row for every node, and not only for those near the predicate
    align: bool = False  # true arguments were shortened until they were constituents
    two_pass: bool = False  # a row for each span that a first pass finds, and not for each word
    flat: bool = False  # the taggers' chunks stood in for trees
    repairs: bool = False  # repaired spans are candidates too
    any_role: bool = False  # the corpus numbers roles its own way, so rolesets do not limit them

    def stored(self) -> dict[str, bool]:
        """The options that are on, as files keep them."""
        return {name: True for name, is_on in self._asdict().items() if is_on}

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> RowOptions:
        return cls(*(bool(stored.get(name)) for name in cls._fields))


class Cutoff(NamedTuple):
    """How a NULL filter prunes."""

    threshold: float  # a row is dropped if its probability of NULL is above this
    hard: bool  # the classifier after it never saw NULL, so the filter cannot be skipped
    vote: float = 0.0  # its weight, beside the classifier's, in whether a row is an argument
