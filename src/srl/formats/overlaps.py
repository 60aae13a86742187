"""Making a frame's overlapping spans fit a layout that cannot show them."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from srl.syntax.arrays import Ints, grouped
from srl.syntax.frames import PREDICATE_ROLES, Frames
from srl.syntax.strings import Strings

Piece = tuple[int, int, int, bool]  # a span, the piece's start and end, whether it continues


def untangled(frames: Frames, nesting: bool) -> Frames:
    """Frames whose spans are disjoint or, with `nesting`, at worst nested with the outer first.

    Where that is not so already, a shared word goes to the predicate or else to the shorter span,
    and the later pieces of a span that this cuts up become C- roles. Our labelers' spans never
    overlap; converted gold data's sometimes do.
    """
    frame = frames.frame
    clashing = (frame[1:] == frame[:-1]) & (frames.start[1:] < frames.end[:-1])
    if not clashing.any():
        return frames
    tangled = np.unique(frame[1:][clashing])
    pieces = np.concatenate([_pieces(frames, f, nesting) for f in tangled.tolist()], dtype=np.intp)
    kept = np.flatnonzero(~np.isin(frame, tangled))
    rows = np.column_stack([kept, frames.start[kept], frames.end[kept], np.zeros_like(kept)])
    rows = np.concatenate([rows, pieces.reshape(-1, 4)])
    whole: Ints = rows[:, 0]
    order: Ints = np.argsort(frame[whole], kind="stable")
    span, start, end, continues = rows[order].T
    roles: Strings = frames.roles.take(span)
    return replace(
        frames,
        first_span=grouped(frame[span], len(frames)),
        roles=roles.where(continues > 0, roles.map(lambda role: "C-" + role.removeprefix("C-"))),
        start=start,
        end=end,
        confidence=frames.confidence[span],
    )


def _pieces(frames: Frames, frame: int, nesting: bool) -> list[Piece]:
    spans = range(frames.first_span[frame], frames.first_span[frame + 1])
    whole = [(span, int(frames.start[span]), int(frames.end[span]), False) for span in spans]
    if nesting and not any(a[1] < b[1] < a[2] < b[2] for a in whole for b in whole):
        return sorted(whole, key=lambda piece: (piece[1], -piece[2]))
    owner: dict[int, int] = {}
    whole.sort(key=lambda piece: (frames.roles[piece[0]] in PREDICATE_ROLES, piece[1] - piece[2]))
    for span, start, end, _ in whole:
        owner.update(dict.fromkeys(range(start, end), span))
    pieces: list[Piece] = []
    for span, run in groupby(sorted(owner), owner.__getitem__):
        words = list(run)
        pieces.append((span, words[0], words[-1] + 1, any(span == seen[0] for seen in pieces)))
    return pieces
