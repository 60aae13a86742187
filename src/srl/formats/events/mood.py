"""Whether an event is denied, asked about or only possible."""

import numpy as np

from srl.formats.events.words import Words
from srl.syntax.arrays import Flags, Ints, ranges
from srl.syntax.trees import Trees

_MODALS = {
    **dict.fromkeys(["wo", "'ll", "ll"], "will"),
    **dict.fromkeys(["'d", "d"], "would"),
    **dict.fromkeys(["have", "has", "had", "having", "'ve"], "have to"),
    **dict.fromkeys(["going", "gon", "gonna"], "going to"),
    **{"ca": "can", "cannot": "can", "sha": "shall", "used": "used to", "got": "got to"},
}
_APOSTROPHES = str.maketrans("’‘´ʼ′`", "'" * 6)
_NOBODY = frozenset({"nobody", "noone", "no-one", "none", "nothing", "neither"})
_STILL_SO = frozenset({"only", "just", "merely"})  # not only
_DEGREES = frozenset(
    {"more", "less", "fewer", "later", "sooner", "doubt", "small"}
)  # no fewer than


def full_modal(word: str) -> str:
    plain = word.lower().translate(_APOSTROPHES)
    return _MODALS.get(plain, plain)


def denies(words: Words, role: str, start: int, end: int, head: int, predicate: int) -> bool:
    """Whether an argument says that its event did not happen."""
    lower = words.lower
    if role == "ARGM-NEG":
        return not _STILL_SO.intersection(lower[end - 1 : end + 1])
    if role.startswith("ARGM"):
        return end == start + 1 and lower[start] in ("neither", "nor", "nowhere")
    if role not in ("ARG0", "ARG1") and start > predicate:  # "bought it for nothing"
        return False
    start += lower[start] == "by" and start < head
    if words.tags[head].startswith(("VB", "MD", "AUX")):  # "said that nobody came"
        return False
    first, second, *_ = *lower[start : min(start + 2, end)], ""
    if first == "no" and start < head:
        return second not in _DEGREES and second.replace("-", "").isalpha()  # not "No 10"
    if first == "not":
        return second in ("one", "a", "any")
    return first in _NOBODY and second != "but"


def follows_denial(words: Words, predicate: int, first_word: int) -> bool:
    """As in "neither bought nor sold" and "without paying"."""
    before = words.lower[max(predicate - 2, first_word) : predicate]
    if before[-1:] in (["being"], ["having"], ["ever"], ["even"]):
        before.pop()
    return before[-1:] in (["neither"], ["nor"], ["without"])


def questions(trees: Trees, predicates: Ints) -> Flags:
    """Per predicate: the next stop is a question mark, and not that of a later quotation.

    With no stop at all, the order of the words decides.
    """
    count, ends = len(trees.words), trees.first_word[trees.sentence[predicates] + 1]

    def following(chosen: Flags) -> Ints:
        places = np.append(np.flatnonzero(chosen), count)
        return places[places.searchsorted(predicates)]

    stop = following(trees.words.test(lambda word: word and not word.strip(".?!")))
    asks = np.append(trees.words.test(lambda word: "?" in word), False)[stop]
    quotes = np.append(0, np.cumsum(trees.tags.isin({"``"}).astype(int) - trees.tags.isin({"''"})))
    clauses = np.flatnonzero(trees.categories.isin({"SQ", "SBARQ"}))
    is_inverted = np.isin(predicates, ranges(trees.start[clauses], trees.end[clauses]))
    return np.where(stop < ends, asks & (quotes[stop] <= quotes[predicates]), is_inverted)
