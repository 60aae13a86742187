"""Where the sentences of a paragraph begin. sentencex proposes, and a few rules mend its habits."""

import re
from itertools import accumulate, pairwise

from sentencex import get_sentence_boundaries

from srl.formats.text.layout import MARKER, STARTERS, line_starts
from srl.formats.text.tokens import BAD_BYTE, ENDINGS

_BLOCK_END = re.compile(r"\u2029\s*+(?=\S)")  # what markup makes of an HTML block's tag
_CLOSERS = "\"'”’»)]"
_MAY_END = re.compile(r"[.!?…。！？؟।]\W*?(?:\s\W*?)?\w")
# sentencex never splits within quotes or brackets, and treebanks do, so it is not shown them.
_HIDDEN = re.compile(r"""["“”«»()\[\]`‘]|(?<!\w)['’]|['’](?!\w)|[!?](?=[!?])""")
_PIECE = re.compile(r"[^\s\0-\x20]+")
_SMALL_STARTERS = "|".join(sorted({"i", *map(str.lower, STARTERS)} - {"a", "in", "it", "my", "so"}))
# A full stop with no space after it, but not those of Ph.D, ASP.NET, example.org, 3.5 or ...
_RUN_ON = re.compile(
    rf"""[.!?](?:(?<=[^\W_]{{2}}.)|(?<=[%!?{re.escape(_CLOSERS)}].)|(?<=\b\d.))(?<!Ph\.)["'”’)]?
        (?=["“(]?(?!(?i:{"|".join(ENDINGS.split())})\b)[A-Z](?!\.)
          |(?<=[a-z]{{3}}.)\d|(?<=[!?])[a-z]|(?<=\w\.)(?:{_SMALL_STARTERS})\b(?![./]))""",
    re.VERBOSE,
)
_ADDRESS = re.compile(r"://|www\.|\w@\w|\w\.\w+\.\w|=")
_NEXT_NUMBER = re.compile(r"(?:[:,;]|\band|\bor)\s+\d{1,2}\.\s+\Z")  # in a list within a sentence
_BEFORE_NUMBER = re.compile(r"(?i:vols?|nos?|figs?|pp?|ch|sec|art|ext|approx|ca?)\.")
_BEFORE_STARTER = frozenset({"etc.", "Inc.", "Ltd.", "Corp.", "Co.", "Jr.", "Sr."})


def sentence_starts(paragraph: str) -> list[int]:
    """Where each sentence begins, the first at 0."""
    blocks = (found.end() for found in _BLOCK_END.finditer(paragraph))
    bounds = [0, *sorted({*line_starts(paragraph), *blocks}), len(paragraph)]
    return [start + at for start, end in pairwise(bounds) for at in _starts(paragraph[start:end])]


def _starts(text: str) -> list[int]:
    if not _MAY_END.search(text):
        return [0]
    # Runs of spaces are closed up, so that a wrapped or indented line reads like a plain one.
    shown, run_ons = _HIDDEN.sub(" ", BAD_BYTE.sub("x", text)), _run_ons(text)
    pieces = [
        piece
        for start, end in pairwise([0, *run_ons, len(text)])
        for piece in _PIECE.finditer(shown, start, end)
    ]
    words = [piece[0] for piece in pieces]
    starts = [0]
    for n in sorted(_proposed(words)):
        after, before = pieces[n - 1].end(), pieces[n].start()
        gap = re.search(r"\s", text[after:before])
        start = (
            after + gap.end() if gap else next((at for at in run_ons if after <= at <= before), 0)
        )
        marker = MARKER.match(text, starts[-1])
        goes_on = (
            (text[after] in _CLOSERS and words[n][0].islower())  # "Why?" he asked.
            or words[n][0] in ",;&"
            or (marker and marker.end() >= after)
            or _NEXT_NUMBER.search(text, max(start - 20, starts[-1]), start)
            or (words[n][0].isdigit() and _BEFORE_NUMBER.fullmatch(words[n - 1]))
        )
        if start and not goes_on:
            starts.append(start)
    return starts


def _proposed(words: list[str]) -> set[int]:
    """The words, after the first, that may begin a sentence."""
    line = " ".join(words)
    number = dict(
        zip(
            accumulate((len(word) + 1 for word in words), initial=0),
            range(len(words)),
            strict=False,
        )
    )
    found = {
        number.get(sentence["start_index"] + sentence["text"].startswith(" "), 0)
        for sentence in get_sentence_boundaries("en", line)
    }
    if not _BEFORE_STARTER.isdisjoint(words):
        for n, (word, following) in enumerate(pairwise(words), 1):
            is_pronoun = word == "etc." and following.partition("'")[0] == "I"
            if word in _BEFORE_STARTER and (following in STARTERS or is_pronoun):
                found.add(n)
    return found - {0}


def _run_ons(text: str) -> list[int]:
    """Where a space is missing after a sentence."""
    found = []
    for stop in _RUN_ON.finditer(text):
        before = text[max(stop.start() - 200, 0) : stop.start()].rsplit(None, 1)
        after = text[stop.end() : stop.end() + 200].split(None, 1)[0]
        is_capitalised = after[:1].isupper() and after[1:2].islower() and "/" not in after
        whole = "".join([*before[-1:], stop[0], after])
        if not _ADDRESS.search(whole) or (
            is_capitalised and re.search(r"\.(com|org|net)\Z", before[-1])
        ):
            found.append(stop.end())
    return found
