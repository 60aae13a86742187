"""What a person reads in text that was pasted from mail, Markdown, a web page or a PDF.

"> The mayor _sold_ it.[4]" reads as "The mayor sold it." Characters are left out, or in HTML
read as one, and each one that stays knows its place in the text as it was typed.
"""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from srl.formats.text.hyphenation import broken_words
from srl.syntax.arrays import Ints


class PlainText(NamedTuple):
    text: str
    origin: Ints | None = None  # per character and for the end, its typed place; None if the same

    def without(self, spans: Sequence[tuple[int, int]]) -> PlainText:
        """Less these spans, which are in order."""
        if not spans:
            return self
        origin = np.arange(len(self.text) + 1) if self.origin is None else self.origin
        edges = [0, *chain.from_iterable(spans), len(origin)]
        kept = list(map(slice, edges[::2], edges[1::2], strict=True))
        return PlainText(
            "".join(self.text[it] for it in kept), np.concatenate([origin[it] for it in kept])
        )

    def typed_at(self, position: int) -> int:
        return position if self.origin is None else int(self.origin[position])


QUOTE_MARKS = r"""(?:>+(?:[ \t]+|(?=[^\W\d]|["'(\r\n]|\Z)))+"""  # of mail; not the > of ">50 boats"
INVISIBLE = "\xad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_PICTURE = "\u2190-\u2bff\ufe0f\U0001f000-\U0001faff"
_TAGS = "a|abbr|b|cite|code|del|em|font|i|ins|mark|s|small|span|strong|sub|sup|u"
_NOTE = (
    r"\[(?:\^\w+|\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z]|(?:note|nb) \d+|[a-z]+ needed|edit|wh[a-z]+\?)\]"
)
_ADDRESS = r"(?:[^\s()]|\([^\s()]*+\))++"
_EMPHASIS = (
    r"(?<![\w*@/=~\\])(\*{1,3}+|_{1,3}+|~~)(?=[*_]{0,3}+[^\s*_~])"
    r"(?:(?!\s[*_]{1,3}\s)[\s\S]){1,1000}?"
    r"(?<![\s\\])(?<![*_]{4})(\1)(?![^\W_]|[*/]|_\w)"
)

# Each pattern's groups are what is left out. It is tried only on text with one of its signs.
_MARKUP = [
    ("\r", r"(\r+)\n"),
    ("\x1b", r"(\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\a\x1b]{0,2000}+(?:\a|\x1b\\)|\([A-Z]))"),
    (f"{INVISIBLE}\u200d", rf"(\xad\r?\n[ \t]*|[{INVISIBLE}]+|(?<![{_PICTURE}])\u200d+)"),
    (">", rf"(?m)^[ \t]*({QUOTE_MARKS})"),
    ("<", rf"(?i)(</?(?:{_TAGS})(?:\s++[\w-]++=[^<>]{{1,2000}}+)?>)"),
    (r"\[", r"(\[\[(?:[^\[\]|]{1,200}+\|)?)[^\[\]|]{1,200}+(\]\])"),
    (r"\[", rf'(!?\[)[^\[\]]{{0,500}}+(\]\((?=[^\s)]*[./#]){_ADDRESS}(?: "[^"]{{0,200}}")?\))'),
    (r"\[", rf"(?:(?<=\S)|(?<=[.,;!?]) )((?:{_NOTE})+)"),
    ("¹²³⁰⁴-⁹", r"(?:(?<=[.,;:!?”)])|(?<=[a-z]{4}))([¹²³⁰⁴-⁹]+)"),
    ("`", r"(?<![\w`])(`)[^`\s](?:[^`\n]{0,200}[^`\s])?(`)(?![\w`])"),
    ("*_~", _EMPHASIS),
    ("*_~", _EMPHASIS),  # one within another
]
_BLOCKS = "blockquote|br|div|h[1-6]|hr|li|ol|p|ul"
_HTML = re.compile(
    r"(?i)&(?:[a-z]{2,8}|#\d{2,6}|#x[\da-f]{2,5});|(?:<br ?/?> ?){2,}+"
    rf"|</?(?:{_BLOCKS})(?:\s++[\w-]++=[^<>]{{1,2000}}+)?\s?/?>"
)
_ANY_SIGN = re.compile(f"[{''.join(dict.fromkeys(signs for signs, _ in _MARKUP))}]")


def read(typed: str) -> PlainText:
    reading = PlainText(typed)
    for signs, pattern in _MARKUP if _ANY_SIGN.search(typed) else ():
        if re.search(f"[{signs}]", reading.text):
            reading = reading.without(
                [s for it in re.finditer(pattern, reading.text) for s in it.regs[1:]]
            )
    if "&" in typed or "<" in typed:
        reading = _without_html(reading)
    return reading.without(broken_words(reading.text))


def _without_html(reading: PlainText) -> PlainText:
    """An entity or a block's tag becomes one character, at the place of its first."""
    spans = [it.span() for it in _HTML.finditer(reading.text) if len(_meant(it[0])) == 1]
    characters = list(reading.text) if spans else []
    for start, end in spans:
        characters[start] = _meant(reading.text[start:end])
    text = "".join(characters) or reading.text
    return reading._replace(text=text).without([(start + 1, end) for start, end in spans])


def _meant(markup: str) -> str:
    from html import unescape  # late, as its table of entities is slow to load

    is_line_break = markup.lower().startswith("<br") and markup.count("<") == 1
    return unescape(markup) if markup[0] == "&" else "\n" if is_line_break else "\u2029"


def past_entity(typed: str, end: int) -> int:
    """Where a token ends whose last character begins just before `end`."""
    found = _HTML.match(typed, end - 1)
    return found.end() if found and len(_meant(found[0])) == 1 else end
