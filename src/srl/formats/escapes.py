"""The Penn Treebank's escapes, in both directions."""

import re

_CHARACTERS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "\\/": "/",
    "\\*": "*",
}
_ESCAPE = re.compile(r"-[LR][RSC]B-|\\[/*]")
_NO_BREAK_SPACES = dict.fromkeys(range(0x21), "\N{NO-BREAK SPACE}")
_ROUND_BRACKETS = {**_NO_BREAK_SPACES, ord("("): "-LRB-", ord(")"): "-RRB-"}
_SPACE = re.compile(r"[\0- ]")
_SPACE_OR_BRACKET = re.compile(r"[\0- ()]")


def unescape(token: str) -> str:
    r"""The real characters: `item-LRB-s-RRB-` gives `item(s)`, and `1\/2` gives `1/2`."""
    if "B-" not in token and "\\" not in token:
        return token
    return _ESCAPE.sub(lambda escape: _CHARACTERS[escape[0]], token)


def escape(word: str) -> str:
    """A word as one token of a tree: round brackets by name, spaces as no-break spaces."""
    return word.translate(_ROUND_BRACKETS) if _SPACE_OR_BRACKET.search(word) else word


def escape_field(word: str) -> str:
    """A word as one field of a column file, where brackets may stand as they are."""
    return word.translate(_NO_BREAK_SPACES) if _SPACE.search(word) else word
