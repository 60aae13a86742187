"""Writing a row for each event, as CSV or TSV."""

import re
from functools import lru_cache
from typing import Any

from srl.formats.events.rows import COLUMNS, events
from srl.formats.writers.style import Style
from srl.syntax.batch import Batch

# A spreadsheet runs a cell that begins like this, unless it is a plain number.
_FORMULA = re.compile(r"(?!-\d+(?:\.\d+)?\Z)\s*[-=+@＝＋－＠]").match
_CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029]")
_BREAKS = re.compile(r"\r\n|[\t\n\r]")
_NEEDS_QUOTES = re.compile(r'[,;"\t\n\r]').search  # spreadsheets may split at any of these


def header(delimiter: str) -> bytes:
    return f"{delimiter.join(COLUMNS)}\n".encode()


def write_table(delimiter: str, batch: Batch, style: Style) -> bytes:
    """In TSV, a row is always one line and a tab always ends a cell."""

    @lru_cache(maxsize=256, typed=True)  # a sentence's text recurs in each of its rows
    def cell(value: Any) -> str:
        if not isinstance(value, str):
            return "" if value is None else str(value).lower()
        if not value.isprintable():
            value = _CONTROLS.sub(" ", _BREAKS.sub(" ", value) if delimiter == "\t" else value)
        if _FORMULA(value):
            value = f"'{value}"
        return '"' + value.replace('"', '""') + '"' if _NEEDS_QUOTES(value) else value

    rows = (map(cell, event.values()) for event in events(batch, style.framesets))
    return style.joined(f"{delimiter.join(row)}\n" for row in rows)
