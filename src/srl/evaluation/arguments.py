"""Arguments as the CoNLL-2005 scorer counts them: a span together with its C- pieces."""

from dataclasses import dataclass

import numpy as np

from srl.evaluation.matching import numbered
from srl.syntax.arrays import Flags, Floats, Ints
from srl.syntax.frames import PREDICATE_ROLES, Frames
from srl.syntax.strings import Strings


@dataclass(frozen=True, eq=False)
class ScoredArguments:
    frame: Ints
    roles: Strings
    confidence: Floats  # that of the first piece
    first_piece: Ints  # offsets by argument
    start: Ints  # per piece, from the predicate
    end: Ints

    @classmethod
    def of(cls, frames: Frames, scored: Flags) -> ScoredArguments:
        """The arguments of the `scored` frames, without V.

        A C- piece continues the last span of its role, or else stands for that role itself.
        On heads, each labelled word counts alone, as in CoNLL-2009.
        """
        spans = np.flatnonzero(scored[frames.frame] & ~frames.roles.isin(PREDICATE_ROLES))
        roles = frames.roles.map(
            lambda role: role.removeprefix("C-" * (not frames.on_heads))
        ).compact()
        group = frames.frame[spans] * len(roles.table) + roles.ids[spans]
        order = np.argsort(group, kind="stable")
        spans, group = spans[order], group[order]
        begins = ~frames.roles.take(spans).test(lambda role: role.startswith("C-"))
        begins |= frames.on_heads | (np.diff(group, prepend=-1) != 0)
        first, predicate = spans[begins], frames.predicate[frames.frame[spans]]
        return cls(
            frames.frame[first],
            roles.take(first),
            frames.confidence[first],
            np.append(np.flatnonzero(begins), len(spans)),
            frames.start[spans] - predicate,
            frames.end[spans] - predicate,
        )

    def __len__(self) -> int:
        return len(self.frame)


def extents(gold: ScoredArguments, predicted: ScoredArguments) -> Ints:
    """A number per argument of either side, equal if their pieces lie alike around a predicate."""
    start = np.concatenate([gold.start, predicted.start])
    length = np.concatenate([gold.end, predicted.end]) - start
    piece = numbered(start - start.min(initial=0), length)
    first = np.concatenate([gold.first_piece[:-1], predicted.first_piece + len(gold.start)])
    result, unused = piece[first[:-1]], piece.max(initial=0) + 1
    seen: dict[bytes, int] = {}
    for broken in np.flatnonzero(np.diff(first) > 1).tolist():  # about one in a hundred
        pieces = piece[first[broken] : first[broken + 1]].tobytes()
        result[broken] = unused + seen.setdefault(pieces, len(seen))
    return result
