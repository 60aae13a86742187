"""Tells what an input holds from its first lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from srl.formats.columns.layouts import CONLL_2012, PROPBANK, PROPS, Layout, find_layout

_HEAD_BYTES = 1 << 16
_COMMENT = re.compile(rb"#(?!\S*+\s++\d++\s++\d++\s)|-DOCSTART-\s").match
_JSON = re.compile(rb'\s*+\{\s*+"[^"\n]++"\s*+:').match
_LIBSVM = re.compile(rb"\s*+[-+]?\d[\d.]*+(?:[ \t]++\d++:[-+.\deE]++)++\s*+(?:#|\Z)").match
_BRACKET_CELL = re.compile(rb"\([A-Z][-A-Z\d]{0,20}+\*").search
_TREE = re.compile(
    rb"\([^\s()*a-z]++ [^\s()*]++\) ?[()]"  # (NN rice))
    rb"|^\([A-Z]++ [^\s()*]++\)"
    rb"|^\s*+\( ?[A-Z\d]*+ ?\([A-Z][^\s()*]*+ [^\s()*]"  # (S (NP The
    rb"|^\((?:[A-Z\d]++ )?\(\)\)|^SENTENCE_SKIPPED_OR_UNPARSABLE"
).search


def detect(chunks: Iterator[bytes]) -> tuple[Layout | str | None, Iterator[bytes]]:
    """What the input holds, and all of its chunks.

    It holds a `Layout`, "columns" in no known layout, "jsonl", "libsvm", "trees" (or else plain
    text), or None if it is blank. An idle input is awaited only until a sentence has a known form.
    """
    seen, size = list[bytes](), 0
    for chunk in chunks:
        seen.append(chunk)
        size += len(chunk)
        if size >= _HEAD_BYTES:
            head = b"".join(seen)[:_HEAD_BYTES]
            cut = head.rfind(b"\n") + 1 or head.rfind(b" ") + 1 or _HEAD_BYTES
            return _content(head[:cut] + b"\n", whole=False) or "trees", chain(seen, chunks)
        if not chunk and (content := _content(b"".join(seen), idle=True)):
            return content, chain(seen, chunks)
    head = b"".join(seen)
    blank = all(_COMMENT(line) for line in head.splitlines() if line.strip())
    return None if blank else _content(head + b"\n\n") or "trees", iter(seen)


def _content(head: bytes, whole: bool = True, idle: bool = False) -> Layout | str | None:
    """`whole` is False if the head's last sentence is cut short."""
    *lines, partial = head.split(b"\n")
    rows: list[list[str]] = []
    likely: Layout | None = None
    for number, line in enumerate(lines, 1):
        if not line.strip():
            layout = find_layout(rows, whole or number < len(lines) - 1)
            # A short sentence with no predicate fits several layouts, so a later one may know more.
            if layout and (layout.numbered or layout.target is None or len(rows[0]) > layout.fixed):
                return layout
            likely = likely or layout or (_damaged_layout(rows) if not idle else None)
            rows = []
        elif _COMMENT(line):
            continue
        elif kind := "libsvm" if _LIBSVM(line) else _line_kind(line):
            return kind
        else:
            rows.append([field.decode(errors="replace") for field in line.split()])
    if likely or idle:
        return likely or _line_kind(partial)
    return "columns" if _BRACKET_CELL(head) else None


def _line_kind(line: bytes) -> str | None:
    return "jsonl" if _JSON(line) else "trees" if _TREE(line) else None


def _damaged_layout(rows: list[list[str]]) -> Layout | None:
    """A layout that one row is enough to show."""
    layout = find_layout(rows[:1], whole=False)
    plain = layout == PROPS and rows[0][0] == "-" and len(rows[0]) > 1
    return layout if plain or layout in (PROPBANK, CONLL_2012) else None
