"""Showing users' text to people, as text."""

import re

# Controls, which steer a terminal; marks that reorder the rest of a line; and undecodable bytes.
_HIDDEN = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_IN_LAYOUT, _IN_WORDS = f"[{_HIDDEN}]", f"[\t\n{_HIDDEN}]"


def visible(text: str, keep_layout: bool = False) -> str:
    r"""The text with ESC as `\x1b` and so on. `keep_layout` spares tabs and line feeds."""
    if text.isprintable():
        return text
    return re.sub(_IN_LAYOUT if keep_layout else _IN_WORDS, lambda c: ascii(c[0])[1:-1], text)


def on_one_line(text: str) -> str:
    """Typed text with a space for each line break or tab, and other controls made visible."""
    return text if text.isprintable() else visible(re.sub(r"\s*[\t\n\r\f]\s*", " ", text))


def role_family(role: str) -> str:
    """What picks a role's colour: V, ARG0 to ARG4, or ARGM; ARG5 and its like go with ARG4."""
    base = re.sub("^([CR]-)+", "", role)
    if base in ("V", "ARG0", "ARG1", "ARG2", "ARG3"):
        return base
    return "ARG4" if re.match("ARG[^M]", base) else "ARGM"
