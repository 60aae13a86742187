"""Reads role files that have a row for each word and a blank line after each sentence."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from srl.formats.brackets import build_trees, unescaped
from srl.formats.fields import Damaged, Fields
from srl.formats.layouts import Layout
from srl.formats.records import Fault, Records, cut_blocks
from srl.formats.scanning import spell_trees
from srl.formats.splitting import RowSplitter
from srl.syntax.arrays import Ints, grouped, offsets, ranges
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees

NO_WORD = "<no word>"  # each word of a props file; no real token has a space in it
COMMENT = rb"#(?:begin|end) document|-DOCSTART-\s"
_EMPTY = "-NONE-"  # marks the one row that stands for a sentence with no words
_SHORT_ROLE = re.compile(r"^((?:[CR]-)*)A(?=[0-9A]\b|M\b)")


def long_role(role: str) -> str:
    """`A0` gives `ARG0`, and `R-AM-TMP` gives `R-ARGM-TMP`."""
    return _SHORT_ROLE.sub(r"\1ARG", role)


def column_blocks(
    chunks: Iterable[bytes], source: str, layout: Layout, size: int | None = None
) -> Iterator[Records]:
    """Blocks of sentences from chunks of UTF-8, where an empty chunk says the input is idle."""
    splitter = RowSplitter(rb"#(?!\S*\s+\d+\s+\d+\s)" if layout.numbered else COMMENT)
    size = size or (2 << 20 if layout.numbered else 512 << 10)
    return cut_blocks(chunks, source, splitter, partial(read_columns, layout), size)


def read_columns(layout: Layout, records: Records) -> Batch:
    faults, lines = records.checked()
    while True:  # each round that fails removes one kind of fault
        try:
            batch = _read(layout, records, Fields.of(records, faults))
        except Damaged as damaged:
            faults[damaged.sentences] = damaged.fault
            if damaged.fault == Fault.NONE:
                records = replace(records, end=records.end.copy())
                records.end[damaged.sentences] = records.start[damaged.sentences]
        else:
            return replace(batch, faults=records.messages(faults, lines))


def _read(layout: Layout, records: Records, fields: Fields) -> Batch:
    widths, present = fields.widths, fields.lengths > 0
    even = np.diff(fields.first_field) == widths[fields.sentence]
    fields.require(even, Fault.RAGGED_ROWS, fields.sentence)
    fields.require(~present | (widths >= layout.fixed + layout.trailing), Fault.RAGGED_ROWS)

    alone = np.flatnonzero(fields.lengths == 1)
    marks = fields.strings(layout.tag or 0, fields.first_row[alone])
    fields.require(~marks.isin({_EMPTY}), Fault.NONE, alone)

    documents = numbers = None
    if layout.numbered:
        documents, numbers = _numbering(fields)
    trees, parsed = _trees(layout, fields)
    return Batch(
        trees,
        records.source,
        records.lines,
        parsed=parsed,
        frames=None if layout.target is None else _frames(layout, layout.target, fields),
        documents=documents,
        numbers=numbers,
        entities=None if layout.entity is None else _entities(layout, layout.entity, fields),
    )


def _integers(strings: Strings) -> Ints:
    """-1 for anything but a number."""
    table = [int(text) if text.isdecimal() and len(text) < 19 else -1 for text in strings.table]
    return np.array(table, np.intp)[strings.ids]


def _numbering(fields: Fields) -> tuple[Strings, Ints]:
    """Per sentence, its document and number; for one that has no rows, `-` and 0."""
    token = _integers(fields.strings(2))
    top = fields.first_row[fields.sentence]
    in_order = (token - token[top] == np.arange(len(token)) - top) & (token[top] >> 1 == 0)
    fields.require(in_order, Fault.BAD_NUMBERING, fields.sentence)
    present = np.flatnonzero(fields.lengths)
    names = fields.strings(0, fields.first_row[present])
    ids, numbers = np.full(len(fields.lengths), len(names.table)), np.zeros_like(fields.lengths)
    ids[present] = names.ids
    numbers[present] = _integers(fields.strings(1, fields.first_row[present]))
    fields.require(numbers >= 0, Fault.BAD_NUMBERING)
    return Strings(ids, [*names.table, "-"]), numbers


def _trees(layout: Layout, fields: Fields) -> tuple[Trees, bool]:
    if layout.word is None:
        words = Strings(np.zeros_like(fields.sentence), [NO_WORD])
    else:
        words = unescaped(fields.strings(layout.word))
    tags = None if layout.tag is None else fields.strings(layout.tag)
    if layout.parse is None or tags is None:
        return Trees.flat(words, fields.first_row, tags), False
    start, end = fields.bounds(layout.parse)
    if len(start) and np.isin(np.frombuffer(fields.data, np.uint8)[start], list(b"-_")).all():
        return Trees.flat(words, fields.first_row, tags), False
    brackets, first_byte = spell_trees(fields.data, start, end)
    edges, faults = first_byte[fields.first_row], np.zeros_like(fields.lengths)
    trees = build_trees(brackets, edges[:-1], edges[1:], faults)
    fields.require(faults != Fault.TOO_DEEP, Fault.TOO_DEEP)
    fields.require(np.diff(trees.first_word) == fields.lengths, Fault.BAD_PARSE_BITS)
    return replace(trees, words=words).with_tags(tags), True


def _frames(layout: Layout, target: int, fields: Fields) -> Frames:
    predicate = np.flatnonzero(fields.is_filled(target))
    sentence = fields.sentence[predicate]
    first = grouped(sentence, len(fields.lengths))
    columns = np.where(fields.lengths > 0, fields.widths - layout.fixed - layout.trailing, 0)
    fields.require((columns == np.diff(first)) | (columns == 0), Fault.ROLE_COLUMN_COUNT)

    # Predicates may be given with no role columns at all, to be labelled.
    annotated = np.flatnonzero(columns[sentence])
    column = layout.fixed + annotated - first[sentence[annotated]]
    read_spans = fields.iob_spans if layout.iob else fields.spans
    first_span, roles, start, end = read_spans(sentence[annotated], column)
    sizes = np.zeros_like(predicate)
    sizes[annotated] = np.diff(first_span)

    rolesets = fields.strings(target, predicate)
    if layout.lemma is not None:
        rolesets = _rolesets(layout.lemma, layout.sense, fields, predicate)
    if layout.file is None:
        files = rolesets.map(lambda roleset: re.split("[._]", roleset)[0] or roleset)
    else:
        files = fields.strings(layout.file, predicate)
    certain = np.ones(len(start), np.float32)
    return Frames(
        predicate, rolesets, files, offsets(sizes), roles.map(long_role), start, end, certain
    )


def _rolesets(lemma: int, sense: int | None, fields: Fields, predicate: Ints) -> Strings:
    lemmas = fields.strings(lemma, predicate)
    if sense is None:
        return lemmas.map(
            lambda name: name if re.search(r".\.(\d\d|LV|XX)$", name) else f"{name}.XX"
        )
    senses = fields.strings(sense, predicate).map(lambda name: "XX" if name == "-" else name)
    return Strings.of(map(".".join, zip(lemmas.tolist(), senses.tolist(), strict=True)))


def _entities(layout: Layout, column: int, fields: Fields) -> Strings:
    """Per word, its IOB2 tag. Of nested entities, the inner one shows."""
    present = np.flatnonzero(fields.lengths)
    read_spans = fields.iob_spans if layout.iob else fields.spans
    _, kinds, start, end = read_spans(present, np.full(len(present), column))
    ids = np.zeros_like(fields.sentence)
    ids[ranges(start, end)] = np.repeat(2 * kinds.ids + 2, end - start)
    ids[start] = 2 * kinds.ids + 1
    return Strings(ids, ["O", *(f"{mark}-{kind}" for kind in kinds.table for mark in "BI")])
