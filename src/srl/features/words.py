"""Features of a word in its sentence, for the taggers of parts of speech, chunks and entities."""

import re
import string
from collections.abc import Callable
from functools import lru_cache, partial
from operator import itemgetter

import numpy as np

from srl.features.catalog import Catalog, Feature
from srl.features.history import History
from srl.features.lookups import LEXICON, WORD_CLASSES
from srl.features.sentences import Sentences
from srl.features.values import Values, join, number, text
from srl.syntax.arrays import Ints, ranges

WINDOW = (-2, -1, 0, 1, 2)

_CLASSES = str.maketrans(string.ascii_letters + string.digits, "x" * 26 + "X" * 26 + "9" * 10)
_CUES = {
    word: cue
    for cue, words in {
        "be": "be am is are was were been being 'm 're get got",
        "have": "have has had having 've",
        "bare": "do does did will would can could may might must shall should 'll let please",
        "to": "to",
        "clause": "that which who if when because but",
    }.items()
    for word in words.split()
}
_RUN = re.compile(r"(.)\1\1+")


class Words:
    """Every word of the sentences."""

    history: History

    def __init__(self, sentences: Sentences) -> None:
        self.sentences, self.word = sentences, np.arange(len(sentences.tags))
        self._columns: dict[str, Values] = {}

    def column(self, name: str) -> Values:
        """One of `COLUMNS`, by word, with `NONE` at -1."""
        if name not in self._columns:
            self._columns[name] = COLUMNS[name](self.sentences)
        return self._columns[name]

    def beside(self, offset: int) -> Ints:
        return self.sentences.beside(self.word, offset) if offset else self.word


@lru_cache(maxsize=1 << 15)
def shape(word: str) -> str:
    """McDonald's gives XxXxx'x, and 1984 gives 99."""
    return _RUN.sub(r"\1\1", word.translate(_CLASSES))[:8]


def _piece(part: slice, sentences: Sentences) -> Values:
    return text(sentences.forms.map(itemgetter(part))).padded()


def _readings(sentences: Sentences) -> Values:
    """The open-class tags that the lexicon has for the word, and those in frequent use."""
    first, last = sentences.entries
    form, entry = np.repeat(np.arange(len(first)), last - first), ranges(first, last)
    bits, tags = np.zeros(len(first), np.intp), sentences.lexicon.tags[entry].astype(np.intp)
    np.bitwise_or.at(bits, form, tags | (tags << 16) * (sentences.lexicon.count[entry] >= 10))
    return number(bits[sentences.forms.ids]).padded()


COLUMNS: dict[str, Callable[[Sentences], Values]] = {
    "word": lambda sentences: sentences.word,
    "tag": lambda sentences: sentences.tag,
    "shape": lambda sentences: text(sentences.trees.words.map(shape)).padded(),
    "class": lambda sentences: sentences.word_classes[0],
    "subclass": lambda sentences: sentences.word_classes[-1],
    "readings": _readings,
    **{f"prefix{n}": partial(_piece, slice(n)) for n in (1, 3)},
    **{f"suffix{n}": partial(_piece, slice(-n, None)) for n in (1, 2, 3, 4)},
}
_PARTS = {"class": WORD_CLASSES, "subclass": WORD_CLASSES, "readings": LEXICON}


def windowed(name: str, offset: int) -> str:
    """A feature's name at a place in the window: word-1, word, word+1."""
    return f"{name}{offset:+}" if offset else name


def _at(name: str, offset: int, words: Words, sentences: Sentences) -> Values:
    return words.column(name).at(words.beside(offset))


WORD = Catalog[Words](
    {
        windowed(name, offset): Feature(partial(_at, name, offset), _PARTS.get(name))
        for name in COLUMNS
        for offset in WINDOW
    }
)


@WORD.add
def capitals(words: Words, sentences: Sentences) -> Values:
    """The share of the sentence's words with a capital, in quarters, and if this is its first."""
    trees = sentences.batch.trees
    counts = np.bincount(trees.sentence, trees.words.test(lambda word: word[:1].isupper()))
    share = 4 * counts[trees.sentence] // trees.lengths[trees.sentence]
    return join(number(share.astype(np.intp)), number(words.beside(-1) < 0))


@WORD.add
def cue_before(words: Words, sentences: Sentences) -> Values:
    """The nearest of the six words before that says which form of a verb may follow."""
    cues = sentences.forms.map(lambda form: _CUES.get(form, ""))
    last = np.append(np.maximum.accumulate(np.where(cues.test(bool), words.word, -1)), -1)[
        words.beside(-1)
    ]
    first = sentences.trees.first_word[sentences.batch.trees.sentence]
    return text(cues).padded().at(np.where(last >= np.maximum(first, words.word - 6), last, -1))


@WORD.add
def tags_before(words: Words, sentences: Sentences) -> Values:
    return join(_at("tag", -2, words, sentences), _at("tag", -1, words, sentences))


@WORD.add
def tags_after(words: Words, sentences: Sentences) -> Values:
    return join(_at("tag", 1, words, sentences), _at("tag", 2, words, sentences))


@WORD.add_with(late=True)
def label_before(words: Words, sentences: Sentences) -> Values:
    return words.history.tag(1)


@WORD.add_with(late=True)
def labels_before(words: Words, sentences: Sentences) -> Values:
    return join(words.history.tag(2), words.history.tag(1))
