"""Template fields that the formats with a record per sentence share."""

from functools import cache

import numpy as np

from srl.formats.writers.template import Each, Field, Text, at, listed
from srl.syntax.arrays import Flags, offsets
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings

NO_PARSE = "the input has no parse for this sentence"


def span_words(frames: Frames, words: Field) -> Field:
    """Per span, its words with spaces between."""
    return Each(frames.start, frames.end, words, " ")


def spans_where(frames: Frames, chosen: Flags, span: Field, separator: str = "") -> Field:
    """Per frame, `span` for each of its chosen spans."""
    first = offsets(chosen.astype(np.intp))[frames.first_span]
    return listed(first, at(np.flatnonzero(chosen), span), separator)


def confidences(frames: Frames, places: int) -> Field:
    """Per span, its confidence rounded to so many decimal places."""
    steps = np.rint(np.nan_to_num(frames.confidence).clip(0, 1) * 10**places)
    return Text(Strings(steps.astype(np.intp), _decimals(places)))


@cache
def _decimals(places: int) -> list[str]:
    return [f"{step / 10**places:.{places}f}" for step in range(10**places + 1)]


def fault_messages(batch: Batch, unparsed: str = "") -> Strings:
    """Per sentence, its fault, or `unparsed` if it has neither fault nor words, or else ""."""
    ids = (np.diff(batch.trees.first_word) == 0).astype(np.intp)
    ids[list(batch.faults)] = 2 + np.arange(len(batch.faults))
    return Strings(ids, ["", unparsed, *batch.faults.values()])


def stem(roleset: str) -> str:
    return roleset.rpartition(".")[0] or roleset
