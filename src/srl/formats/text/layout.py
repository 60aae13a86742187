"""Line ends that end a sentence with no full stop: those of headings and of the items of lists.

Wrapping fills each line as far as it can. So a line was broken on purpose if the next word would
have fitted easily.
"""

import re

_BULLETS = "•◦▪▫‣⁃●○■□►▸➤✓✔"
_NUMBER = r"\(?(?:\d{1,3}(?:\.\d+)*|[a-z]|[ivx]{2,4})[.)]"
MARKER = re.compile(
    rf"[ \t]*+([{_BULLETS}]|(?:#{{1,6}}|[-*+–·](?: \[[ xX]\])?|{_NUMBER})(?=\s+\S))"
)
STARTERS = frozenset(  # words that have a capital only where a sentence begins
    [
        "A",
        "An",
        "The",
        "This",
        "That",
        "These",
        "Those",
        "There",
        "It",
        "He",
        "She",
        "We",
        "You",
        "They",
        "My",
        "Our",
        "Your",
        "His",
        "Her",
        "Their",
        "If",
        "When",
        "But",
        "And",
        "So",
        "Please",
        "What",
        "How",
        "Why",
        "In",
        "On",
        "For",
    ]
)
_UNFINISHED = re.compile(
    r"(?:[,;&/(\[“-]|\b(?:a|an|the|and|or|but|nor|of|to|in|on|at|by|for|from|with|as|than|that|if|"
    r"when|because|into|about|my|our|your|his|their|its|is|are|was|were|be|has|have|had|said))\Z"
)
_FINISHED = re.compile(r"""[.!?…]["'”’)\]]*\Z""")
_RULE = re.compile(r"[ \t]*([-=*_~])(?: ?\1){2,}")
_OPENS = re.compile(r"""\s*["'“‘(]*(\w\S*)""")
_LINE = re.compile(r"[^\n\f]*[\n\f]\s*?(?=[^\S\n\f]*\S)|[^\n\f]+")
_SHORT = 0.8  # of the width
_UNWRAPPED = 200  # characters; nobody wraps lines at more


def line_starts(paragraph: str) -> list[int]:
    """Where lines begin that must also begin a sentence. The first line is not among them."""
    if "\n" not in paragraph.strip():
        return []
    found = [it for it in _LINE.finditer(paragraph) if it[0].strip()]
    lines = [it[0].rstrip() for it in found]
    markers = [item[1] if (item := MARKER.match(line)) else "" for line in lines]
    is_list = sum(map(bool, markers)) > 1
    is_bare_list = len(lines) > 2 and all(
        line[0].isupper() and not _FINISHED.search(line[-4:]) for line in lines[:-1]
    )
    starts, is_first = [], True
    for n, width in enumerate(_widths(lines)[:-1]):
        line, following, marker = lines[n], lines[n + 1], markers[n + 1]
        is_short = len(line) + 1 + len(following.split(None, 1)[0]) <= _SHORT * width
        is_short |= len(line) > _UNWRAPPED
        is_finished = bool(_FINISHED.search(line[-4:]))
        if markers[n].startswith("#") or _RULE.fullmatch(line) or _RULE.fullmatch(following):
            ends = True
        elif marker:
            ends = (
                is_list or is_short or is_finished or line[-1] == ":" or marker[0] in f"#{_BULLETS}"
            )
        else:
            opening = _OPENS.match(following)
            word = opening[1] if opening else ""
            ends = word[:1].isupper() and not is_finished and not _UNFINISHED.search(line[-12:])
            ends = ends and (is_short or is_bare_list or (is_first and word in STARTERS))
        if ends:
            starts.append(found[n + 1].start())
        is_first = ends or is_finished
    return starts


def _widths(lines: list[str]) -> list[int]:
    """Per line, the longest in its run, which a finished line ends. One long word sets no width."""
    widths: list[int] = []
    widest = 0
    for n, line in enumerate(lines, 1):
        widest = max(widest, len(line) * (" " in line.strip()))
        if n == len(lines) or _FINISHED.search(line[-4:]):
            widths += [widest] * (n - len(widths))
            widest = 0
    return widths
