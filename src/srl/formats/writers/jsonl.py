"""Writing a JSON record for each sentence."""

import json
import re
from json.encoder import encode_basestring

import numpy as np

from srl.formats.propbank.framesets import meanings
from srl.formats.writers.fields import (
    as_typed,
    confidences,
    fault_messages,
    has_text,
    spans_where,
    stem,
)
from srl.formats.writers.style import Style
from srl.formats.writers.template import Field, Number, Row, Text, listed, render, when
from srl.syntax.batch import Batch
from srl.syntax.frames import PREDICATE_ROLES, Frames
from srl.syntax.strings import Strings

# Legal in JSON, but they steer terminals, end or reorder lines, or have no UTF-8 form.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def write_jsonl(batch: Batch, style: Style) -> bytes:
    """A line a sentence."""
    trees, frames = batch.trees, batch.frames or Frames.empty()
    words = Text(trees.words, _escape)
    roleset_meanings = role_meanings = Strings.of([])
    if style.meanings or style.framesets:
        roleset_meanings, role_meanings = meanings(frames, style.framesets)
    sentence = trees.sentence[frames.predicate]
    origin = trees.first_word[sentence]
    span_origin = origin[frames.frame]
    span = Row(
        '{"role": "',
        Text(frames.roles, _escape),
        '", "start": ',
        Number(frames.start - span_origin),
        ', "end": ',
        Number(frames.end - span_origin),
        *_span_text(batch, frames, words),
        ', "confidence": ',
        confidences(frames, 3),
        *_optional("meaning", role_meanings),
        "}",
    )
    own = frames.roles.isin(PREDICATE_ROLES)
    frame = Row(
        '{"predicate": ',
        Number(frames.predicate - origin),
        ', "lemma": "',
        Text(frames.rolesets, _escape, stem),
        '", "roleset": "',
        Text(frames.rolesets, _escape),
        '"',
        *_optional("meaning", roleset_meanings),
        ', "spans": [',
        spans_where(frames, own, span, ", "),
        '], "arguments": [',
        spans_where(frames, ~own, span, ", "),
        "]}",
    )
    faults, wordless = fault_messages(batch), trees.lengths == 0
    texts = Strings.of(text or "" for text in batch.texts or ())
    record = Row(
        '{"sentence": ',
        Number(batch.first + np.arange(len(batch))),
        _place(batch),
        when(has_text(batch), ', "text": "', Text(texts, _escape), '"') if texts else "",
        ', "words": [',
        when(~wordless, '"', listed(trees.first_word, words, '", "'), '"'),
        '], "frames": [',
        listed(batch.first_frame, frame, ", "),
        "]",
        *_optional("error", faults),
        when(batch.unparsed, ', "unparsed": true'),
        "}\n",
    )
    return render(record, len(batch), style.spill)


def _place(batch: Batch) -> Field | str:
    """Of a sentence from a document, or from CoNLL-U, which names documents but has no offsets."""
    if batch.documents is None or (batch.offsets is None and batch.conllu is None):
        return ""
    offsets = np.full(len(batch), -1) if batch.offsets is None else batch.offsets
    is_named = (offsets >= 0) | ~batch.documents.isin({"-"})
    return Row(
        when(is_named, ', "document": "', Text(batch.documents, _escape), '"'),
        when(offsets >= 0, ', "offset": ', Number(offsets)),
    )


def _span_text(batch: Batch, frames: Frames, words: Field) -> list[Field | str]:
    text: list[Field | str] = [
        ', "text": "',
        as_typed(batch, frames.start, frames.end, words, _escape),
        '"',
    ]
    if batch.char_start is None or batch.char_end is None:
        return text
    start, end = Number(batch.char_start[frames.start]), Number(batch.char_end[frames.end - 1])
    is_typed = has_text(batch)[batch.trees.sentence[frames.start]]
    return [*text, when(is_typed, ', "char_start": ', start, ', "char_end": ', end)]


def _optional(key: str, values: Strings) -> list[Field]:
    """A further key, left out where its value is empty."""
    if not any(values.table):
        return []
    return [when(values.test(bool), f', "{key}": "', Text(values, _escape), '"')]


def to_json(value: object) -> str:
    return _safe(json.dumps(value, ensure_ascii=False))


def _escape(text: str) -> str:
    return _safe(encode_basestring(text)[1:-1])


def _safe(text: str) -> str:
    return text if text.isprintable() else _UNSAFE.sub(lambda c: f"\\u{ord(c[0]):04x}", text)
