"""Template fields that the formats with a record per sentence share."""

from collections.abc import Callable
from functools import cache

import numpy as np

from srl.formats.writers.template import Each, Field, Row, Slice, Text, at, listed, when
from srl.syntax.arrays import Flags, Ints, offsets
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings

NO_PARSE = "the input has no parse for this sentence"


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
    """Per sentence, its fault, or `unparsed` if it is that, or else ""."""
    ids, faults = batch.unparsed.astype(np.intp), batch.old_faults | batch.faults
    ids[list(faults)] = 2 + np.arange(len(faults))
    return Strings(ids, ["", unparsed, *faults.values()])


def has_text(batch: Batch) -> Flags:
    """Per sentence, whether it is known as it was typed."""
    return np.array([text is not None for text in batch.texts or [None] * len(batch)], bool)


def as_typed(
    batch: Batch, start: Ints, end: Ints, words: Field, escape: Callable[[str], str]
) -> Field:
    """Per span of words, its characters as typed or, failing those, `words` with spaces."""
    if batch.texts is None or batch.char_start is None or batch.char_end is None:
        return Each(start, end, words, " ")
    sentence = batch.trees.sentence[start]
    texts, is_typed = (
        Strings(sentence, [text or "" for text in batch.texts]),
        has_text(batch)[sentence],
    )
    typed = Slice(texts, batch.char_start[start], batch.char_end[end - 1], escape)
    return Row(when(is_typed, typed), when(~is_typed, Each(start, end, words, " ")))


def sentence_as_typed(batch: Batch, words: Field, escape: Callable[[str], str]) -> Field:
    """Per sentence, its text or, failing that, `words` with spaces."""
    texts, is_typed = Strings.of(text or "" for text in batch.texts or ()), has_text(batch)
    spaced = listed(batch.trees.first_word, words, " ")
    return Row(when(is_typed, Text(texts, escape)), when(~is_typed, spaced)) if texts else spaced


def document_heading(batch: Batch, before: str, escape: Callable[[str], str], after: str) -> Field:
    """Per sentence, its document's id if it is that document's first."""
    if batch.documents is None or batch.opens_document is None:
        return Field()
    return when(batch.opens_document, before, Text(batch.documents, escape), after)


def stem(roleset: str) -> str:
    return roleset.rpartition(".")[0] or roleset
