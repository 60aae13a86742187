"""Words as the encoder reads them: word pieces, each with the shape that lower case loses."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from unicodedata import normalize

import numpy as np
import tokenizers

from srl.errors import SrlError
from srl.syntax.arrays import Ints, offsets, owners, ranges
from srl.syntax.strings import Strings

WINDOW = 256  # the most pieces that the encoder reads at once
SHAPES = 12
_HEAD, _TAIL = 3, 2  # the pieces kept of a long word, such as a URL
_VIEW = 384  # pieces encoded at a time: their vectors stay in the processor's cache
_LONGEST = 60  # characters of a word that are read
_PLAIN = str.maketrans("‘’‚´`ʼ′“”„«»‐‑", "'" * 7 + '"' * 5 + "--")
_SPELLINGS = {"''": '"', "—": "--", "–": "-"}
_ATTACHED = re.compile(r"[.,;:!?)\]%]+|-|'(s|d|m|re|ve|ll)?|n't", re.IGNORECASE)
_ROBERTA_MARKS = {"CLS": "<s>", "SEP": "</s>", "UNK": "<unk>", "MASK": "<mask>"}


def slots(first_word: Ints) -> Ints:
    """Offsets by sentence when each has a slot before and after its words."""
    return first_word + 2 * np.arange(len(first_word))


def word_slots(first_word: Ints) -> Ints:
    """Per word, its slot."""
    return np.arange(first_word[-1]) + 2 * owners(first_word) + 1


@dataclass(frozen=True, eq=False)
class Pieces:
    """Each sentence's pieces, between the encoder's opening and closing marks."""

    ids: Ints
    shapes: Ints  # per piece: the word's case, and whether the piece begins the word
    first_piece: Ints  # offsets by sentence
    of_slot: Ints  # per slot, its first piece
    first_slot: Ints  # offsets by sentence

    def take(self, sentences: Ints) -> Pieces:
        start, end = self.first_piece[sentences], self.first_piece[sentences + 1]
        slot_from, slot_to = self.first_slot[sentences], self.first_slot[sentences + 1]
        chosen, first_piece = ranges(start, end), offsets(end - start)
        shift = np.repeat(first_piece[:-1] - start, slot_to - slot_from)
        of_slot = self.of_slot[ranges(slot_from, slot_to)] + shift
        return Pieces(
            self.ids[chosen],
            self.shapes[chosen],
            first_piece,
            of_slot,
            offsets(slot_to - slot_from),
        )

    def views(self) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Ids and shapes as [rows, pieces], and the places in them of the next slots.

        Only sentences of equal length share a view, so no padding can sway a result. A sentence
        past the window is read in overlapping parts.
        """
        first = 0
        for length, alike in itertools.groupby(np.diff(self.first_piece).tolist()):
            last, rows = first + len(list(alike)), max(1, _VIEW // length)
            for sentence in range(first, last, rows):
                start, end = self.first_piece[[sentence, min(sentence + rows, last)]]
                for shown, kept in _parts(start, end, length):
                    chosen = self.of_slot[slice(*np.searchsorted(self.of_slot, kept))]
                    yield self.ids[shown], self.shapes[shown], chosen - (shown[0, 1] - 1)
            first = last


def _parts(start: int, end: int, length: int) -> Iterator[tuple[Ints, tuple[int, int]]]:
    """The pieces to show the encoder, and the range of them whose vectors are kept."""
    if length <= WINDOW:
        yield np.arange(start, end).reshape(-1, length), (start, end)
        return
    for kept in range(start, end, WINDOW // 4):
        first = min(max(kept - WINDOW // 8, start), end - WINDOW // 2)
        shown = np.arange(first, first + WINDOW // 2)
        shown[0], shown[-1] = start, end - 1
        yield shown[None], (kept, min(kept + WINDOW // 4, end))


def _plain(word: str) -> str:
    if len(word) > _LONGEST:
        word = word[: _LONGEST // 2] + word[-_LONGEST // 2 :]
    if word.isalnum() and word.isascii():
        return word
    word = normalize("NFKC", word.translate(_PLAIN))
    return _SPELLINGS.get(word, word)


def _case(word: str) -> int:
    if word.islower():
        return 1
    if word.isupper():
        return 2 if len(word) > 1 else 3
    if word[:1].isupper():
        return 3
    return 4 if word.lower() != word else 5


def _spaced(word: str) -> str:
    """A word as it stands in running text, for a tokenizer whose pieces keep spaces and case."""
    if len(word) > 3 and word.isupper():
        word = word.lower()  # in capitals it would fall into many pieces
    return word if _ATTACHED.fullmatch(word) else f" {word}"


class Tokenizer:
    """An encoder's way to cut words into pieces, from the bytes of its tokenizer.json."""

    def __init__(self, json: bytes) -> None:
        self.json = json
        self._compiled = tokenizers.Tokenizer.from_str(json.decode()).compile()
        self.size, self._unknown = self._compiled.get_vocab_size(), self.mark("UNK")
        self._keeps_spaces = self.encode(" a") != self.encode("a")
        self._split = lru_cache(maxsize=1 << 15)(self._split_word)

    def known_pieces(self) -> list[str]:
        return list(self._compiled.get_vocab())

    def mark(self, name: str) -> int:
        """The id of a special piece, by its name in BERT."""
        for spelling in (f"[{name}]", _ROBERTA_MARKS[name]):
            if (found := self._compiled.token_to_id(spelling)) is not None:
                return found
        raise SrlError(f"the encoder's tokenizer has no [{name}]; choose a BERT-style encoder")

    def encode(self, text: str) -> list[int]:
        """Without any mark: "[SEP]" in a user's text is text."""
        return self._compiled.encode(
            text,
            add_special_tokens=False,
            encode_special_tokens=True,
            padding=None,
            truncation=None,
        ).ids

    def split(self, words: Strings, first_word: Ints) -> Pieces:
        """The pieces of a batch of sentences. Every word has at least one."""
        words = words.compact()
        marks = [([self.mark(name)], 0) for name in ("CLS", "SEP")]
        ids, cases = zip(*marks, *map(self._split, words.table), strict=True)
        counts = np.fromiter(map(len, ids), np.intp, len(ids))
        flat, first = np.fromiter(itertools.chain.from_iterable(ids), np.intp), offsets(counts)
        shapes = np.repeat(cases, counts) * 2
        shapes[first[:-1]] += 1

        first_slot = slots(first_word)
        entry = np.ones(first_slot[-1], np.intp)
        entry[first_slot[:-1]], entry[word_slots(first_word)] = 0, words.ids + 2
        chosen, of_slot = ranges(first[entry], first[entry + 1]), offsets(counts[entry])
        return Pieces(flat[chosen], shapes[chosen], of_slot[first_slot], of_slot[:-1], first_slot)

    def _split_word(self, word: str) -> tuple[list[int], int]:
        """Its pieces and its case."""
        ids = self.encode(_spaced(_plain(word)) if self._keeps_spaces else _plain(word))
        del ids[_HEAD:-_TAIL]
        return ids or [self._unknown], _case(word)
