"""A batch of frames: predicates with their labelled spans."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from srl.syntax.arrays import Floats, Ints, offsets, owners, ranges
from srl.syntax.strings import Strings

PREDICATE_ROLES = frozenset({"V", "C-V"})
AUXILIARIES = frozenset({"be.03", "become.03", "do.01", "get.24", "have.01"})


@dataclass(frozen=True, eq=False)
class Frames:
    """Frames in order of their predicates, and each frame's spans in order of their starts.

    Positions are those of the batch's `Trees`. The predicate's own spans are among the spans,
    as `V` and `C-V`. Roles have their long names: ARG0, ARGM-TMP, R-ARG1, C-ARG1.
    """

    predicate: Ints  # per frame, a word
    rolesets: Strings  # per frame: take_over.12, or lemma.XX when the sense is unknown
    files: Strings  # per frame, the frame file's name: take
    first_span: Ints  # offsets by frame
    roles: Strings  # per span
    start: Ints
    end: Ints
    confidence: Floats  # per span; 1 when the source gives none
    given: Strings | None = None  # per frame, the roleset with which the input gave the predicate
    on_heads: bool = False  # each span is only its argument's head, as a dependency file has it

    @classmethod
    def empty(cls) -> Frames:
        return cls.at(np.empty(0, np.intp))

    @classmethod
    def at(cls, predicates: Ints) -> Frames:
        """Predicates of which nothing more is known."""
        none, names = predicates[:0], Strings(0 * predicates, ["-"][: len(predicates)])
        first, roles = offsets(0 * predicates), Strings(none, [])
        return cls(predicates, names, names, first, roles, none, none, np.empty(0, np.float32))

    @classmethod
    def concatenate(cls, one: Frames, other: Frames, shift: int) -> Frames:
        """The other's words follow `shift` words of the one's."""
        given = [it.rolesets if it.given is None else it.given for it in (one, other)]
        return cls(
            np.append(one.predicate, other.predicate + shift),
            Strings.concatenate([one.rolesets, other.rolesets]),
            Strings.concatenate([one.files, other.files]),
            np.append(one.first_span, other.first_span[1:] + len(one.start)),
            Strings.concatenate([one.roles, other.roles]),
            np.append(one.start, other.start + shift),
            np.append(one.end, other.end + shift),
            np.append(one.confidence, other.confidence),
            Strings.concatenate(given),
        )

    def __len__(self) -> int:
        return len(self.predicate)

    @cached_property
    def frame(self) -> Ints:
        """Per span, its frame."""
        return owners(self.first_span)

    @cached_property
    def lemmas(self) -> Strings:
        """Per frame, the roleset's stem: take_over."""
        return self.rolesets.map(lambda roleset: roleset.rpartition(".")[0] or roleset)

    def without_auxiliaries(self) -> Frames:
        arguments = np.bincount(self.frame, ~self.roles.isin(PREDICATE_ROLES), len(self))
        return self.take(np.flatnonzero(~self.rolesets.isin(AUXILIARIES) | (arguments > 0)))

    def take(self, frames: Ints, shift: Ints | None = None) -> Frames:
        """The chosen frames, each moved by its `shift` in words."""
        shift = np.zeros_like(frames) if shift is None else shift
        span_from, span_to = self.first_span[frames], self.first_span[frames + 1]
        spans, moved = ranges(span_from, span_to), np.repeat(shift, span_to - span_from)
        return Frames(
            self.predicate[frames] + shift,
            self.rolesets.take(frames),
            self.files.take(frames),
            offsets(span_to - span_from),
            self.roles.take(spans),
            self.start[spans] + moved,
            self.end[spans] + moved,
            self.confidence[spans],
            None if self.given is None else self.given.take(frames),
            self.on_heads,
        )
