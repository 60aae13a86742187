"""Tells what an input holds from its first lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from srl.formats.layouts import Layout, find_layout

_HEAD_BYTES = 1 << 16
_COMMENT = re.compile(rb"#(?:begin|end) document|-DOCSTART-\s|#(?!\S*\s+\d+\s+\d+\s)").match
_JSON = re.compile(rb'\s*\{\s*"').match
_LIBSVM = re.compile(rb"\s*[-+]?\d[\d.]*+(?:[ \t]++\d++:[-+.\deE]++)++\s*+(?:#|\Z)").match
_TREE = re.compile(
    rb"\([^\s()*a-z]++ [^\s()*]++\) ?[()]|^\([A-Z]++ [^\s()*]++\)|^\(\(\)\)|^SENTENCE_SKIPPED"
).search


def detect(chunks: Iterator[bytes]) -> tuple[Layout | str | None, Iterator[bytes]]:
    """A column layout, jsonl, libsvm, trees (or plain text) or None (blank), and all the chunks.

    No more is awaited than the first sentence that has a known form.
    """
    seen, size = list[bytes](), 0
    for chunk in chunks:
        seen.append(chunk)
        size += len(chunk)
        if not chunk or size >= _HEAD_BYTES:
            content = _content(b"".join(seen)[:_HEAD_BYTES], ended=False, full=size >= _HEAD_BYTES)
            if content or size >= _HEAD_BYTES:
                return content or "trees", chain(seen, chunks)
    head = b"".join(seen)
    content = _content(head, ended=True, full=False)
    blank = all(_COMMENT(line) for line in head.splitlines() if line.strip())
    return content or (None if blank else "trees"), iter(seen)


def _content(head: bytes, ended: bool, full: bool) -> Layout | str | None:
    if _JSON(head):
        return "jsonl"
    *lines, partial = head.split(b"\n")
    if ended:
        lines, partial = [*lines, partial, b""], b""
    elif full:
        lines = [*lines, b""] if lines else [partial.rpartition(b" ")[0], b""]
    rows: list[list[str]] = []
    for line in lines:
        if not line.strip():
            if layout := find_layout(rows):
                return layout
            rows = []
        elif _COMMENT(line):
            continue
        elif _LIBSVM(line):
            return "libsvm"
        elif _TREE(line):
            return "trees"
        else:
            rows.append([field.decode(errors="replace") for field in line.split()])
    return "trees" if _TREE(partial) else None
