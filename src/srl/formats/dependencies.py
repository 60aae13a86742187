"""Reads CoNLL-U, with or without the role columns of Universal Propositions, and CoNLL-2009.

Both put a role on one word, the head of its argument.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from srl.formats import limits
from srl.formats.columns.reader import long_role
from srl.formats.columns.scanning import RowSplitter
from srl.formats.escapes import unescape
from srl.formats.places import find_words
from srl.formats.records import CAUSES, Fault, cut_blocks
from srl.models.meanings import frame_files
from srl.syntax.arrays import Ints, offsets
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings
from srl.syntax.trees import NO_TAG, Trees

COLUMNS = 10
_BLOCK_BYTES = 1 << 20
_BLANK = frozenset({"_", "-", ""})
_ROW = re.compile(rb"(?m)^[ \t]*+[^#\s]")
_NEW_DOCUMENT = re.compile(rb"(?m)^#\s*newdoc\b(?:\s+id\s*=[ \t]*(.*\S))?")
_TEXT = re.compile(r"(?m)^#\s*text\s*=[ \t]*(.*)")
_NOT_A_WORD = re.compile(r"\d+[-.]\d+").fullmatch  # a multiword range, or an empty node


class _Record(NamedTuple):
    line: int
    data: bytes
    fault: int
    document: str


@dataclass
class _Sentence:
    lines: list[str] = field(default_factory=list)  # comments, and rows cut to ten columns
    words: list[list[str]] = field(default_factory=list)  # rows, with any role columns
    frames: list[tuple[int, str, list[tuple[int, str]]]] = field(default_factory=list)


class _Damaged(Exception):
    """With the cause, and the line within the record."""


def dependency_blocks(chunks: Iterable[bytes], source: str) -> Iterator[DependencyBlock]:
    """Comments that stand apart go with the next sentence."""
    document, comments = "-", b""
    for found in cut_blocks(chunks, source, RowSplitter(b"(?!)"), NotImplemented, _BLOCK_BYTES):
        records = []
        for start, end, line, fault in np.stack(
            [found.start, found.end, found.lines, found.faults], 1
        ).tolist():
            data, line, comments = (
                comments + found.data[start:end],
                line - comments.count(b"\n"),
                b"",
            )
            if not (fault or _ROW.search(data)):
                comments = data[-_BLOCK_BYTES:]
                continue
            for new in _NEW_DOCUMENT.finditer(data):
                document = (new[1] or b"-").decode(errors="replace")
            records.append(_Record(line, data, fault, document))
        if records:
            yield DependencyBlock(source, records)


@dataclass(frozen=True)
class DependencyBlock:
    source: str
    records: list[_Record]

    def __len__(self) -> int:
        return len(self.records)

    def read(self) -> Batch:
        sentences, faults = [], {}
        for number, record in enumerate(self.records):
            try:
                sentences.append(_sentence(record))
            except _Damaged as damaged:
                cause, line = damaged.args
                faults[number] = f"{self.source}:{record.line + line}: {cause}"
                sentences.append(_Sentence())
        rows = [row for sentence in sentences for row in sentence.words]
        words = Strings.of(row[1] for row in rows).map(unescape)
        tags = Strings.of(NO_TAG if row[4] in ("_", "") else row[4] for row in rows)
        trees = Trees.flat(words, offsets(_integers(len(it.words) for it in sentences)), tags)
        batch = Batch.of_words(
            trees,
            self.source,
            _integers(record.line for record in self.records),
            frames=_frames(sentences, trees.first_word),
            faults=faults,
            documents=Strings.of(record.document for record in self.records),
            conllu=Strings.of("\n".join(sentence.lines) for sentence in sentences),
            governors=_integers(int(row[6]) if row[6].isdecimal() else -1 for row in rows),
        )
        return _with_texts(batch, sentences)


def _integers(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.intp)


def _sentence(record: _Record) -> _Sentence:
    if record.fault:
        raise _Damaged(CAUSES[record.fault], 0)
    try:
        lines = record.data.decode().removeprefix("\ufeff").strip("\n").split("\n")
    except UnicodeDecodeError as error:
        raise _Damaged(CAUSES[Fault.NOT_UTF8], record.data.count(b"\n", 0, error.start)) from None
    sentence = _Sentence()
    for number, line in enumerate(map(str.strip, lines)):
        if line[:1] in ("#", ""):
            sentence.lines += [lines[number].lstrip()] * bool(line)
            continue
        row = _as_conllu(line.split("\t") if "\t" in line else line.split())
        is_word = not _NOT_A_WORD(row[0])
        if is_word and (cause := _row_fault(row, sentence.words)):
            raise _Damaged(cause, number)
        sentence.lines.append("\t".join([*row, *"_" * COLUMNS][:COLUMNS]))
        sentence.words += [row] * is_word
    if any(row[6].isdecimal() and int(row[6][:9]) > len(sentence.words) for row in sentence.words):
        raise _Damaged("a word's head lies past the sentence's end; is a row missing?", 0)
    if [row[4] for row in sentence.words] == ["-NONE-"]:  # it stands for a sentence with no words
        sentence.words = []
    return replace(sentence, frames=_propositions(sentence.words))


def _as_conllu(row: list[str]) -> list[str]:
    """A row of CoNLL-2009 in the order of Universal Propositions, and any other as it is."""
    if len(row) < 13 or row[6].isdecimal() or not (row[8].isdecimal() or row[9].isdecimal()):
        return row
    lemma, tag, features, head, relation = (row[n + (row[n] == "_")] for n in range(2, 12, 2))
    roleset = row[13] if row[13:] and row[13] != "_" else f"{lemma}.XX" if row[12] == "Y" else "_"
    return [*row[:2], lemma, "_", tag, features, head, relation, "_", "_", roleset, *row[14:]]


def _row_fault(row: list[str], before: list[list[str]]) -> str | None:
    if len(row) < COLUMNS or not row[1] or (before and len(row) != len(before[0])):
        return CAUSES[Fault.RAGGED_ROWS]
    if row[0] != str(len(before) + 1):
        return CAUSES[Fault.BAD_NUMBERING]
    if len(row[1].encode()) > limits.MAX_TOKEN_BYTES:
        return limits.TOKEN_TOO_LONG
    return limits.TOO_MANY_WORDS if len(before) >= limits.MAX_WORDS else None


def _propositions(rows: list[list[str]]) -> list[tuple[int, str, list[tuple[int, str]]]]:
    """Each predicate with its roleset and its roles' words. The roles may be left to be found."""
    rolesets, *columns = list(zip(*rows, strict=True))[COLUMNS:] or [()]
    predicates = [word for word, roleset in enumerate(rolesets) if roleset not in _BLANK]
    if len(columns) != len(predicates) and not all(map(_BLANK.issuperset, columns)):
        raise _Damaged(CAUSES[Fault.ROLE_COLUMN_COUNT], 0)
    frames = []
    for predicate, column in zip(predicates, [*columns, *[()] * len(predicates)], strict=False):
        roles = [it for it in enumerate(column) if it[1] not in _BLANK and it != (predicate, "V")]
        roleset = rolesets[predicate] + ".XX" * ("." not in rolesets[predicate])
        frames.append((predicate, roleset, sorted([(predicate, "V"), *roles])))
    return frames


def _frames(sentences: list[_Sentence], first_word: Ints) -> Frames:
    frames = [frame for sentence in sentences for frame in sentence.frames]
    origin = np.repeat(first_word[:-1], _integers(len(sentence.frames) for sentence in sentences))
    sizes = _integers(len(roles) for _, _, roles in frames)
    heads = list(chain.from_iterable(roles for _, _, roles in frames))
    start = _integers(word for word, _ in heads) + np.repeat(origin, sizes)
    rolesets = Strings.of(roleset for _, roleset, _ in frames)
    return Frames(
        _integers(predicate for predicate, _, _ in frames) + origin,
        rolesets,
        frame_files(rolesets),
        offsets(sizes),
        Strings.of(role for _, role in heads).map(long_role),
        start,
        start + 1,
        np.ones(len(start), np.float32),
        on_heads=True,
    )


def _with_texts(batch: Batch, sentences: list[_Sentence]) -> Batch:
    """With each sentence's `# text`, if all of its words are found in that."""
    texts, places = list[str | None](), list[list[int]]()
    for sentence in sentences:
        text = _TEXT.search("\n".join(sentence.lines))
        found = find_words((row[1] for row in sentence.words), text[1] if text else "")
        texts.append(text[1] if text and all(start < end for start, end in found) else None)
        places += found
    start, end = np.array(places, np.intp).reshape(-1, 2).T.copy()
    return replace(batch, texts=texts, char_start=start, char_end=end)
