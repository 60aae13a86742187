"""Base chunks: the flat phrases of a tree, each a head with the modifiers before it.

    [NP I] [VP 'm inspired] [PP by] [NP the mood] [PP of] [NP the people]

A possessor belongs to its noun's chunk. A chain of auxiliaries is one chunk, and an infinitive
after a verb is another. A tree that is already flat gives back its own chunks.
"""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from srl.features.folding import inherit
from srl.features.sentences import VERB_TAGS, Sentences
from srl.features.values import Values, choice, join, number, text
from srl.syntax.arrays import Codes, Flags, Ints, offsets
from srl.syntax.iob import tags_of
from srl.syntax.strings import Strings

_KINDS = {kind: kind for kind in ("NP", "VP", "PP", "ADVP", "ADJP", "SBAR", "PRT", "INTJ")}
_KINDS |= dict.fromkeys(("WHNP", "NML", "QP", "NAC"), "NP") | dict.fromkeys(("SQ", "SINV"), "VP")
_KINDS |= {"WHPP": "PP", "WHADVP": "ADVP", "WHADJP": "ADJP"}
_MODIFIED = ("NP", "WHNP", "NML", "QP", "NAC", "ADJP", "WHADJP", "ADVP", "WHADVP")
_FINITE = frozenset({"VBD", "VBP", "VBZ", "MD"})
_RELATIVE = frozenset({"WDT", "WP", "WP$", "WRB"})


def base_chunks(sentences: Sentences) -> tuple[Ints, Strings]:
    """Per word, its chunk or -1, and per chunk, its kind."""
    node, parent, end = (
        np.arange(len(sentences.parent)),
        sentences.parent,
        np.append(sentences.trees.end, -1),
    )
    compound = sentences.having("NML", "QP")
    head_parent = parent[np.append(sentences.leaf, -1)[sentences.head[parent]]]
    holds_head = (head_parent == parent) | compound[head_parent] & (parent[head_parent] == parent)
    modifies = sentences.having(*_MODIFIED)[parent] & (
        compound | holds_head & (end <= sentences.head[parent])
    )
    among_verbs = sentences.having("VP")[sentences.sister(node, 1)] & (
        sentences.sister(node, -1) >= 0
    )
    joins = sentences.having("VP")[parent] & (
        sentences.having("VP") | sentences.having("ADVP") & among_verbs
    )
    joins |= (sentences.sum_down(modifies) > 0) | np.append(sentences.trees.is_leaf, False)
    phrase = inherit(parent, np.where(joins & (parent >= 0), -1, node))[sentences.leaf]

    kinds = sentences.categories.take(phrase).map(lambda category: _KINDS.get(category, ""))
    is_link = (sentences.is_punctuation | sentences.having("CC"))[sentences.leaf]
    inside = kinds.test(bool) & ~(is_link & ~kinds.isin({"NP", "ADJP", "ADVP"}))
    run = np.cumsum(np.diff(np.where(inside, phrase, -1), prepend=-2) != 0)
    solid = np.flatnonzero(inside & ~is_link)  # a chunk neither starts nor ends with a link
    first = solid[np.diff(run[solid], prepend=-1) > 0]
    last = np.append(solid[np.diff(run[solid], append=len(run) + 1) > 0], -1)
    word = np.arange(len(run))
    chunk = np.searchsorted(first, word, "right") - 1
    return np.where(word <= last[chunk], chunk, -1), kinds.take(first)


class Trail:
    """Values of some of the words, such that those within any stretch fold in constant time."""

    _BASE = 0x9E3779B97F4A7C15

    def __init__(self, kept: Flags, values: Values) -> None:
        self.before, self.items = offsets(kept.astype(np.intp)), values.at(np.flatnonzero(kept))
        size = len(self.items.codes) + 1
        bases = np.array([[self._BASE], [pow(self._BASE, -1, 1 << 64)]], np.uint64)
        self._powers = np.cumprod(np.repeat(bases, size, axis=1), axis=1, dtype=np.uint64)
        self._sums: Codes = np.zeros((2, size), np.uint64)
        np.cumsum(self.items.codes * self._powers[:, :-1], axis=1, out=self._sums[:, 1:])

    def count(self, start: Ints, end: Ints) -> Ints:
        return np.maximum(self.before[end] - self.before[start], 0)

    def __call__(self, start: Ints, end: Ints, backward: Flags, most: int = 1 << 30) -> Values:
        """The values between `start` and `end` as one, read from either end: `most` at most."""
        size = np.minimum(self.count(start, end), most)
        first = np.where(backward, self.before[end] - size, self.before[start])
        last, length = first + size, self._sums.shape[1]
        sums, way = self._sums.ravel(), backward * length
        shift = self._powers.ravel()[np.where(backward, last - 1, length + first)]
        codes = (sums[way + last] - sums[way + first]) * shift + np.uint64(1)

        def spell(i: int) -> str:
            return "→".join(
                map(self.items.spell, range(first[i], last[i])[:: 1 - 2 * int(backward[i])])
            )

        return Values(codes, spell)


class Chunks:
    """A batch's chunks as features read them. A word outside any chunk is a chunk of its own here.

    Arrays and values are by word, with position -1 for "none", as in `Sentences`.
    """

    def __init__(self, sentences: Sentences) -> None:
        self.sentences = sentences
        chunk, kinds = base_chunks(sentences)
        self.iob = text(tags_of(chunk, kinds)).padded()
        self.is_first = (chunk < 0) | (np.diff(chunk, prepend=-1) != 0)
        bounds, unit = (
            np.append(np.flatnonzero(self.is_first), len(chunk)),
            np.cumsum(self.is_first),
        )
        self.start, self.end = np.append(bounds[unit - 1], -1), np.append(bounds[unit], 0)
        self.is_outside = chunk < 0
        own = Strings(np.append(kinds.ids, 0)[chunk], kinds.table or [""])
        self.kinds = own.where(self.is_outside, sentences.tags)

    @cached_property
    def kind(self) -> Values:
        return text(self.kinds).padded()

    @cached_property
    def head(self) -> Ints:
        """The chunk's last verb, or else its last word."""
        last, word = self.end[:-1] - 1, np.arange(len(self.is_first))
        verb = np.maximum.accumulate(np.where(self.sentences.tags.isin(VERB_TAGS), word, -1))[last]
        return np.append(
            np.where(self.kinds.isin({"VP"}) & (verb >= self.start[:-1]), verb, last), -1
        )

    def beside(self, words: Ints, step: Ints | int) -> Ints:
        """A word of the next chunk on the right (step 1) or the left (-1), in the sentence."""
        return np.where(np.greater(step, 0), self._after[words], self._before[words])

    @cached_property
    def _after(self) -> Ints:
        return np.append(self.sentences.beside(self.end[:-1] - 1, 1), -1)

    @cached_property
    def _before(self) -> Ints:
        return np.append(self.sentences.beside(self.start[:-1], -1), -1)

    @cached_property
    def neighbours(self) -> Ints:
        """At twice a word's position, the word before it, and then the word after."""
        word = np.arange(len(self.is_first))
        return np.column_stack(
            [self.sentences.beside(word, -1), self.sentences.beside(word, 1)]
        ).ravel()

    @cached_property
    def _form(self) -> Ints:
        """What the chunk's first word makes of it, by position in `_FORMS`."""
        forms = [_FORM_OF_TAG.get(tag, 0) for tag in self.sentences.tags.table]
        return np.array(forms, np.intp)[self.sentences.tags.ids[self.start[:-1]]]

    @cached_property
    def sort(self) -> Values:
        """The kind, with a verb chunk's form, and pronouns and relatives set apart: VP|finite."""
        return join(text(self.kinds), choice(_FORMS, self._form)).padded()

    @cached_property
    def mark(self) -> Values:
        """The sort or, where one word decides what the chunk does, that word: PP|by."""
        is_marker = self.kinds.isin({"PP", "SBAR", "CC", ":", ".", "PRT"})
        is_marker |= self._form == _FORMS.index("relative")
        marked = join(self.kind, self.sentences.word.at(self.start))
        return self.sort.where(np.append(is_marker, False), marked)

    @cached_property
    def kind_trail(self) -> Trail:
        return Trail(self.is_first & ~self.is_outside, self.kind)

    @cached_property
    def sort_trail(self) -> Trail:
        return Trail(self.is_first, self.sort)

    @cached_property
    def clause_trail(self) -> Trail:
        """Verb chunks, and what opens or closes a clause."""
        bounds = self.kinds.isin({"VP", "SBAR", "CC", ",", ":", "-LRB-", "-RRB-", "``", "''"})
        return Trail(self.is_first & (bounds | (self._form == _FORMS.index("relative"))), self.sort)

    @cached_property
    def _counts(self) -> NDArray[np.int32]:
        """By word, how many of each kind of word come before it."""
        tags = self.sentences.tags
        opens = self.kinds.isin({"SBAR"}) & self.is_first | tags.isin(_RELATIVE)
        counted = (tags.isin(_FINITE), opens, tags.isin({",", ":"}), tags.isin({"CC"}))
        return np.stack(list(map(offsets, counted)), 1, dtype=np.int32)

    def census(self, start: Ints, end: Ints) -> Values:
        """A digit each, up to 2, for finite verbs, clause openers, commas and conjunctions."""
        digits = (self._counts.take(end, 0) - self._counts.take(start, 0)).clip(0, 2).T
        return number(10000 + 1000 * digits[0] + 100 * digits[1] + 10 * digits[2] + digits[3])

    @cached_property
    def content(self) -> Ints:
        """The head of the first chunk from here on that is no preposition, opener or mark."""
        word = np.arange(len(self.is_first))
        solid = ~self.is_outside & ~self.kinds.isin({"PP", "SBAR"})
        found = np.minimum.accumulate(np.where(solid, word, len(word))[::-1])[::-1]
        sentence = np.append(self.sentences.batch.trees.sentence, -1)
        is_near: Flags = sentence[found] == sentence[:-1]
        return np.append(np.where(is_near, self.head[found], -1), -1)

    @cached_property
    def verb_before(self) -> Ints:
        """The head of the nearest verb chunk before this chunk, within the sentence."""
        word = np.arange(len(self.is_first))
        last = np.append(np.maximum.accumulate(np.where(self.kinds.isin({"VP"}), word, -1)), -1)
        found, sentence = last[self._before], np.append(self.sentences.batch.trees.sentence, -1)
        return np.where(sentence[found] == sentence, self.head[found], -1)


_FORMS = ("", "finite", "to", "bare", "ing", "participle", "pronoun", "relative")
_FORM_OF_TAG = dict.fromkeys(_FINITE, 1) | dict.fromkeys(_RELATIVE, 7)
_FORM_OF_TAG |= {"TO": 2, "VB": 3, "VBG": 4, "VBN": 5, "PRP": 6, "EX": 6}

chunks_of = lru_cache(maxsize=1)(Chunks)  # a batch's predicates are labelled in several slices
