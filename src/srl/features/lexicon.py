"""The lexicon: which rolesets a word form can be a use of, and what is known of each."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srl.features.values import Values, string_codes
from srl.models.file import Part
from srl.svm.kernel import number_distinct
from srl.syntax.arrays import Codes, Ints
from srl.syntax.strings import Strings

TAGS = ("VB", "VBP", "VBZ", "VBG", "VBD", "VBN", "NN", "NNS", "JJ", "JJR", "JJS")
# What is known of a roleset. `signature` lists its numbered roles' functions: 0PAG 1PPT 2GOL.
FIELDS = ("roleset", "file", "stem", "verbnet", "signature", "arg2", "description")
NO_ARGUMENTS = 0x80  # in place of the bits of the allowed roles, for an auxiliary


def find(keys: Codes, codes: Codes) -> Ints:
    """Each code's position among the sorted `keys`, or -1."""
    if not len(keys):
        return np.full(len(codes), -1)
    at = keys.searchsorted(codes)
    at[keys.take(at, mode="clip") != codes] = -1
    return at


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A form, alone or joined with a particle, has entries, the most frequent first.

    The last roleset is blank, so that number -1 is an unknown one.
    """

    forms: Codes  # sorted
    first_entry: NDArray[np.int32]  # offsets by form
    roleset: NDArray[np.int32]  # per entry
    tags: NDArray[np.uint16]  # per entry, a bit for each of TAGS that the form has in this use
    count: NDArray[np.uint16]  # per entry, the uses seen as this part of speech
    roles: NDArray[np.uint8]  # per roleset, a bit for each numbered role that it allows
    codes: Codes  # by field and roleset
    text: NDArray[np.uint8]  # per roleset, a line of tab-separated FIELDS

    @cached_property
    def _first_byte(self) -> Ints:
        """Offsets into `text`, by roleset."""
        return np.flatnonzero(np.concatenate([[True], self.text == ord("\n"), [True]]))

    def _fields(self, roleset: int) -> list[str]:
        start, end = self._first_byte[roleset % len(self.roles) :][:2]
        return self.text[start : end - 1].tobytes().decode(errors="replace").split("\t")

    def entries(self, codes: Codes) -> tuple[Ints, Ints]:
        """Where each form's entries start and end."""
        form = find(self.forms, codes)
        first = self.first_entry[form].astype(np.intp)
        return first, np.where(form < 0, first, self.first_entry[form + 1])

    def values(self, field: str, rolesets: Ints) -> Values:
        column = FIELDS.index(field)
        codes = self.codes[column][rolesets]
        return Values(codes, lambda i: self._fields(rolesets[i])[column])

    @cached_property
    def _named(self) -> dict[int, list[str]]:
        return {}

    def names(self, rolesets: Ints) -> tuple[Strings, Strings]:
        """The rolesets' ids and their frame files' names."""
        ids, firsts = number_distinct(rolesets.astype(np.uint64))
        distinct = rolesets[firsts]
        known = self._named
        lines = [
            known.get(n) or known.setdefault(n, self._fields(n)[:2]) for n in distinct.tolist()
        ]
        return Strings(ids, [line[0] for line in lines]), Strings(ids, [line[1] for line in lines])

    def numbers_of(self, rolesets: Strings) -> Ints:
        """-1 for one that the lexicon lacks."""
        order = np.argsort(self.codes[0])
        return np.append(order, -1)[find(self.codes[0][order], string_codes(rolesets.table))][
            rolesets.ids
        ]

    @classmethod
    def from_part(cls, part: Part) -> Lexicon:
        self = cls(**{name: part.array(name, *shape) for name, shape in _ARRAYS.items()})
        if not (
            len(self.first_entry) == len(self.forms) + 1
            and self.first_entry[0] == 0
            and (np.diff(self.first_entry) >= 0).all()
            and self.first_entry[-1] == len(self.roleset) == len(self.tags) == len(self.count)
            and self.codes.shape == (len(FIELDS), len(self.roles))
            and len(self.roles) == len(self._first_byte) - 1
            and np.count_nonzero(self.text == ord("\t")) == len(self.roles) * (len(FIELDS) - 1)
            and (self.roleset.view(np.uint32) < len(self.roles)).all()
        ):
            raise ValueError("its sizes disagree")
        return self

    def to_part(self) -> Part:
        return Part({}, {name: getattr(self, name) for name in _ARRAYS})


_ARRAYS: dict[str, tuple[Any, int]] = {
    "forms": (np.uint64, 1),
    "first_entry": (np.int32, 1),
    "roleset": (np.int32, 1),
    "tags": (np.uint16, 1),
    "count": (np.uint16, 1),
    "roles": (np.uint8, 1),
    "codes": (np.uint64, 2),
    "text": (np.uint8, 1),
}
