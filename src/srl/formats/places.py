"""Where a sentence's words stand in its text."""

from collections.abc import Iterable

_FARTHEST_WORD = 300  # characters of spaces and markup before a word


def find_words(words: Iterable[str], text: str) -> list[list[int]]:
    """Each word's start and end. One that is not found has no characters."""
    places, at = [], 0
    for word in words:
        start = text.find(word, at, at + len(word) + _FARTHEST_WORD)
        places.append([at, at] if start < 0 else [start, start + len(word)])
        at = places[-1][1]
    return places
