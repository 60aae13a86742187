"""Tells what an input holds from its first lines."""

import re
from collections.abc import Iterator
from itertools import chain

from srl.formats.columns.layouts import CONLL_2012, PROPBANK, PROPS, Layout, find_layout

_HEAD_BYTES = 1 << 16
_COMMENT = re.compile(rb"#(?!\S*+\s++\d++\s++\d++\s)|-DOCSTART-\s").match
_JSON = re.compile(rb'\s*+\{\s*+"[^"\n]++"\s*+:').match
_JSON_ARRAY = re.compile(rb'\s*+(?:\[\s*+)?\{\s*+"[^"\n]++"\s*+:').match
_WORDS = re.compile(rb'"words"\s*+:\s*+\[|^\{"sentence": \d++, .{60000}').search
_DEPENDENCIES = re.compile(  # a first word, with a governor or features in its seventh column
    rb"1(?:-\d++)?(?:(?:\t[^\t]++){5}\t|(?: ++\S++){5} ++)(?:\d++|_|[^\s=]++=\S++)(?:\s++\S++){3}"
).match
_OPENS_TREE = re.compile(rb"\s*+(?:\*x\*|\( ?[A-Z\d]*+\s*+\()").match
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

    It holds a `Layout`, "columns" in no known layout, "dependencies", "jsonl", "documents" in JSON,
    "libsvm", "trees" (or else plain text), or None if it is blank.
    An idle input is awaited only until a sentence has a known form.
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
    if _JSON_ARRAY(head) and not _JSON(head.lstrip().partition(b"\n")[0]):
        return "documents"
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
        kind = _line_kind(partial)  # a record's "words" may be yet to come
        return likely or (None if kind == "documents" else kind)
    return "columns" if _BRACKET_CELL(head) else None


def _line_kind(line: bytes) -> str | None:
    if _JSON(line):
        return "jsonl" if _WORDS(line) else "documents"
    return "dependencies" if _DEPENDENCIES(line) else "trees" if _TREE(line) else None


def begins_with_roles(head: bytes) -> bool:
    """Whether the first row is a role file's, and so neither a table's header nor prose."""
    line = next((it for it in head.splitlines() if it.strip() and not _COMMENT(it)), b"")
    content = _content(line + b"\n\n", whole=False)
    return (
        content == "dependencies"
        or (isinstance(content, Layout) and content != PROPS)
        or (content == PROPS and b"*" in line)
    )


def is_prose(head: bytes) -> bool:
    """Whether a file whose name says nothing begins like none of the other inputs."""
    return not (_OPENS_TREE(head) or _JSON_ARRAY(head) or begins_with_roles(head))


def _damaged_layout(rows: list[list[str]]) -> Layout | None:
    """A layout that one row is enough to show."""
    layout = find_layout(rows[:1], whole=False)
    plain = layout == PROPS and rows[0][0] == "-" and len(rows[0]) > 1
    return layout if plain or layout in (PROPBANK, CONLL_2012) else None
