"""Reads role files that have a row for each word and a blank line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from srl.errors import SrlError
from srl.formats.columns.fields import Damaged, Fields
from srl.formats.columns.layouts import CONLL_2012, Layout
from srl.formats.columns.scanning import RowSplitter, spell_trees
from srl.formats.records import PADDING, Fault, Records, cut_blocks
from srl.formats.trees.brackets import build_trees, unescaped, untagged
from srl.models.meanings import frame_files
from srl.syntax.arrays import Flags, Ints, grouped, offsets, ranges
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings
from srl.syntax.trees import NO_TAG, Trees

NO_WORD = "<no word>"  # each word of a props file; no real token has a space in it
_COMMENT = rb"#(?:begin|end) document|-DOCSTART-\s"
_EMPTY = "-NONE-"  # marks the one row that stands for a sentence with no words
_GLUED_TAG = re.compile(rb"\[WORD\](?=[A-Z])")
_SHORT_ROLE = re.compile(r"^((?:[CR]-)*)A(?=[0-9A]\b|M\b)")


def long_role(role: str) -> str:
    """`A0` gives `ARG0`, and `R-AM-TMP` gives `R-ARGM-TMP`."""
    return _SHORT_ROLE.sub(r"\1ARG", role)


def require_words(batch: Batch) -> None:
    if len(batch.trees.words) and batch.trees.words[0] == NO_WORD:
        raise SrlError(
            f"{batch.source}: a props file has no words; `srl convert --words` adds them"
        )


def column_blocks(
    chunks: Iterable[bytes], source: str, layout: Layout, size: int | None = None
) -> Iterator[Records]:
    """Blocks of sentences from chunks of UTF-8, where an empty chunk says the input is idle."""
    splitter = RowSplitter(rb"#(?!\S*\s+\d+\s+\d+\s)" if layout.numbered else _COMMENT)
    size = size or (2 << 20 if layout.numbered else 512 << 10)
    return cut_blocks(chunks, source, splitter, partial(read_columns, layout), size)


def read_columns(layout: Layout, records: Records) -> Batch:
    faults, lines = records.checked()
    fields = Fields.of(records, faults)
    ragged = fields.sentence[fields.row_width != fields.widths[fields.sentence]]
    if len(ragged) and b"[WORD]" in records.data:
        records = _unglued(records, ragged)
        fields = Fields.of(records, faults)
    while True:  # each round that fails removes one kind of fault
        try:
            batch = _read(layout, records, fields)
        except Damaged as damaged:
            faults[damaged.sentences] = damaged.fault
            lines[damaged.sentences] += damaged.rows
            fields = fields.without(damaged.sentences)
        else:
            lost = np.zeros(len(records), np.intp)
            for record in np.flatnonzero(faults).tolist():
                rows = records.data[records.start[record] : records.end[record]].splitlines()
                lost[record] = len(rows)
            return replace(batch, faults=records.messages(faults, lines), lost_words=lost)


def _unglued(records: Records, ragged: Ints) -> Records:
    """In PropBank's skeleton files, a long tag leaves no space after the masked word."""
    gaps = [
        match.end()
        for record in np.unique(ragged).tolist()
        for match in _GLUED_TAG.finditer(records.data, records.start[record], records.end[record])
    ]
    data = b" ".join(records.data[a:b] for a, b in pairwise([0, *gaps, len(records.data)]))
    start, end = (at + np.searchsorted(gaps, at) for at in (records.start, records.end))
    return replace(records, data=data, start=start, end=end)


def _read(layout: Layout, records: Records, fields: Fields) -> Batch:
    fields.require_rows(fields.row_width >= layout.fixed + layout.trailing, Fault.RAGGED_ROWS)
    fields.require_rows(fields.row_width == fields.widths[fields.sentence], Fault.RAGGED_ROWS)
    documents, numbers = _numbering(fields) if layout.numbered else (None, None)
    alone = np.flatnonzero(fields.lengths == 1)
    marks = fields.strings(layout.tag or 0, fields.first_row[alone])
    fields = fields.without(alone[marks.isin({_EMPTY})])
    trees = _trees(layout, fields)
    return Batch(
        trees,
        records.source,
        records.lines,
        lacks_tree=_lacks_tree(trees),
        frames=None if layout.target is None else _frames(layout, layout.target, fields),
        documents=documents,
        numbers=None if layout == CONLL_2012 else numbers,  # it numbers a document's parts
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
    origin = token[top] == 1  # tokens count from 0, or from 1
    fields.require_rows(token == np.arange(len(token)) - top + origin, Fault.BAD_NUMBERING)
    present = np.flatnonzero(fields.lengths)
    names = fields.strings(0, fields.first_row[present])
    ids, numbers = np.full(len(fields.lengths), len(names.table)), np.zeros_like(fields.lengths)
    ids[present] = names.ids
    numbers[present] = _integers(fields.strings(1, fields.first_row[present]))
    fields.require(numbers >= 0, Fault.BAD_NUMBERING)
    return Strings(ids, [*names.table, "-"]), numbers


def _trees(layout: Layout, fields: Fields) -> Trees:
    """A sentence with no parse column, or with a blank one, is flat."""
    if layout.word is None:
        words = Strings(np.zeros_like(fields.sentence), [NO_WORD])
    else:
        words = unescaped(fields.strings(layout.word))
    tags = None if layout.tag is None else fields.strings(layout.tag)
    if layout.parse is None or tags is None:
        return Trees.flat(words, fields.first_row, tags)
    start, end = fields.bounds(layout.parse)
    first_byte = np.frombuffer(fields.data, np.uint8)[start]
    is_bit = (end > start + 1) | ((first_byte != ord("-")) & (first_byte != ord("_")))
    is_blank = np.bincount(fields.sentence, is_bit, len(fields.lengths)) == 0
    if not (is_blank & (fields.lengths > 0)).any():
        return replace(_parses(fields, layout.parse, tags), words=words).with_tags(tags)
    rest = fields.without(np.flatnonzero(is_blank))
    parses = _parses(rest, layout.parse, tags.take(~is_blank[fields.sentence]))
    both = Trees.concatenate(parses, Trees.flat(words, fields.first_row))
    trees = both.take(np.arange(len(is_blank)) + len(is_blank) * is_blank)
    return replace(trees, words=words).with_tags(tags)


def _parses(fields: Fields, column: int, tags: Strings) -> Trees:
    """The trees that a parse column spells, over dummy words and tags."""
    brackets, first_byte = spell_trees(fields.data, *fields.bounds(column))
    edges, faults = first_byte[fields.first_row], np.zeros_like(fields.lengths)
    trees = build_trees(brackets, edges[:-1], edges[1:], faults)
    unclosed = np.flatnonzero(faults == Fault.CUT_OFF)
    if len(ended := unclosed[tags.take(fields.first_row[unclosed + 1] - 1).isin({"."})]):
        brackets, edges = _closed(brackets, edges, ended)
        faults[ended] = Fault.NONE
        trees = build_trees(brackets, edges[:-1], edges[1:], faults)
    for limit in (Fault.TOO_DEEP, Fault.TOO_MANY_NODES):
        fields.require(faults != limit, limit)
    fields.require(trees.lengths == fields.lengths, Fault.BAD_PARSE_BITS)
    return trees


def _lacks_tree(trees: Trees) -> Flags:
    """Per sentence, whether it has dummy tags, or is only a row of words or of chunks."""

    def count(nodes: Flags) -> Ints:
        return np.diff(np.searchsorted(np.flatnonzero(nodes), trees.first_node))

    is_top = (trees.parent >= 0) & (trees.parent[trees.parent] < 0)
    shows_structure = ~trees.is_leaf & (trees.parent >= 0)
    shows_structure &= ~is_top | trees.categories.isin({"S", "SQ", "SINV", "SBARQ", "SBAR", "FRAG"})
    is_unknown = count(is_top & trees.categories.isin({NO_TAG, "-"})) > 0
    return untagged(trees) | ((count(shows_structure) == 0) & ((count(is_top) > 1) | is_unknown))


def _closed(brackets: bytes, edges: Ints, sentences: Ints) -> tuple[bytes, Ints]:
    """PropBank's own files lose closing brackets along with some traces; put them back."""
    trees = [brackets[start:end] for start, end in pairwise(edges.tolist())]
    for sentence in sentences.tolist():
        if (tree := trees[sentence]).endswith(b"(x x)))"):  # its full stop ends a clause and root
            trees[sentence] += b")" * (tree.count(b"(") - tree.count(b")"))
    return b"".join(trees) + PADDING, offsets(np.array([len(tree) for tree in trees]))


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
    files = frame_files(rolesets) if layout.file is None else fields.strings(layout.file, predicate)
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
    pairs = zip(lemmas.tolist(), senses.tolist(), strict=True)
    return Strings.of(sense if "." in sense else f"{lemma}.{sense}" for lemma, sense in pairs)


def _entities(layout: Layout, column: int, fields: Fields) -> Strings:
    """Per word, its IOB2 tag. Of nested entities, the inner one shows."""
    present = np.flatnonzero(fields.lengths)
    read_spans = fields.iob_spans if layout.iob else fields.spans
    _, kinds, start, end = read_spans(present, np.full(len(present), column))
    ids = np.zeros_like(fields.sentence)
    ids[ranges(start, end)] = np.repeat(2 * kinds.ids + 2, end - start)
    ids[start] = 2 * kinds.ids + 1
    return Strings(ids, ["O", *(f"{mark}-{kind}" for kind in kinds.table for mark in "BI")])
