"""Spans as IOB2 tags: B-X on a span's first item, I-X on its others, and O outside."""

import numpy as np

from srl.syntax.arrays import Flags, Ints
from srl.syntax.strings import Strings

OUTSIDE = "O"


def opens(tags: Strings) -> Flags:
    return tags.test(lambda tag: tag.startswith("B-"))


def tags_of(span: Ints, kinds: Strings) -> Strings:
    """From each item's span, or -1, and each span's kind."""
    kinds = kinds.compact()
    table = [OUTSIDE, *(f"{side}-{kind}" for kind in kinds.table for side in "BI")]
    continues = np.diff(span, prepend=-1) == 0
    ids = np.where(span < 0, 0, 1 + 2 * np.append(kinds.ids, 0)[span] + continues)
    return Strings(ids, table)


def spans_of(tags: Strings) -> tuple[Ints, Ints, Strings]:
    """The starts, ends and kinds of the spans in well-formed tags."""
    start = np.flatnonzero(opens(tags))
    stops = np.append(np.flatnonzero(~tags.test(lambda tag: tag.startswith("I-"))), len(tags))
    end = stops[np.searchsorted(stops, start, "right")]
    return start, end, tags.take(start).map(lambda tag: tag[2:])
