"""Words that a hyphen breaks at a line's end: certi-|fied is certified, and well-|known stays."""

import re
from functools import cache

from srl.models.bundled import WORDS

_BREAK = re.compile(r"([-‐‑])([ \t]*+\r?[\n\f]\s*+)(?=(\w++))")
_LAST_WORD = re.compile(r"\w*\Z")
_ENDING = re.compile(
    "ab?l[ey]|a[ln]|ant|ate|e[dnrs]|ent|est|ful|i[cs]|ing|ion|ity|ive|ize|ly|ment|ness"
)
_LINKS = frozenset({"and", "or"})  # pre- and post-war


@cache
def _known_words() -> frozenset[str]:
    import lzma

    return frozenset(lzma.decompress(WORDS.read_bytes()).decode().split())


def broken_words(text: str) -> list[tuple[int, int]]:
    """What to leave out at each break: the line end, and the hyphen too unless it is the word's."""
    spans = []
    for found in _BREAK.finditer(text) if "\n" in text or "\f" in text else ():
        before = _LAST_WORD.search(text, max(found.start() - 30, 0), found.start())
        left, right = before[0] if before else "", found[3]
        if left and _is_one_word(left, right):
            spans.append(found.span())
        elif left and right not in _LINKS:
            spans.append(found.span(2))
    return spans


def _is_one_word(left: str, right: str) -> bool:
    if not (left + right).isalpha() or (right[0].isupper() and not left.isupper()):
        return False
    left, right, known = left.lower(), right.lower(), _known_words()
    if left + right in known:
        return True
    return right not in _LINKS and bool({left, right} - known or _ENDING.fullmatch(right))
