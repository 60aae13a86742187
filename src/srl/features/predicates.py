"""Features of a predicate, which every classifier of roles, senses and predicates shares."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from srl.features.catalog import Catalog
from srl.features.sentences import Sentences
from srl.features.values import Values, bucket, choice, join, number, string_codes
from srl.syntax.arrays import Flags, Ints

_HAVE = string_codes(["have", "has", "had", "having", "'ve", "'d"])


class Predicates:
    """Words taken as predicates, each in one roleset (-1: unknown) and perhaps with a particle."""

    def __init__(
        self,
        sentences: Sentences,
        word: Ints,
        roleset: Ints | None = None,
        particle: Ints | None = None,
    ) -> None:
        self.s, self.word, self.leaf = sentences, word, sentences.leaf[word]
        self.roleset = sentences.usual_roleset[word] if roleset is None else roleset
        self.particle = np.full(len(word), -1) if particle is None else particle
        self._values: dict[str, Values] = {}

    def __len__(self) -> int:
        return len(self.word)

    def take(self, chosen: Ints | Flags | slice) -> Predicates:
        return Predicates(self.s, self.word[chosen], self.roleset[chosen], self.particle[chosen])

    def feature(self, name: str) -> Values:
        """One of this module's features, computed once however many rows read it."""
        if name not in self._values:
            self._values[name] = PREDICATE.features[name](self)
        return self._values[name]

    def field(self, name: str) -> Values:
        return self.s.lexicon.values(name, self.roleset)

    @cached_property
    def parent(self) -> Ints:
        return self.s.parent[self.leaf]

    @cached_property
    def phrase(self) -> Ints:
        """A verb's highest VP, or another word's own phrase."""
        top = self.s.verb_phrase[self.leaf]
        return np.where(top == self.leaf, self.parent, top)

    @cached_property
    def auxiliary(self) -> Ints:
        """The word that governs the predicate within its own verb phrase."""
        governor = self.s.governor[self.leaf]
        is_inside = self.s.depth[governor] >= self.s.depth[self.phrase]
        return np.where(is_inside, self.s.start[governor], -1)

    @cached_property
    def is_passive(self) -> Flags:
        """A past participle that `have` does not govern."""
        is_perfect = np.isin(self.s.word.codes[self.auxiliary], _HAVE)
        return self.s.having("VBN")[self.leaf] & ~is_perfect

    @cached_property
    def subject(self) -> Ints:
        return self.s.noun_phrase_before[self.phrase]

    @cached_property
    def complement(self) -> Ints:
        """The first complement after the predicate."""
        return self.s.complement_after[self.leaf]

    @cached_property
    def second_complement(self) -> Ints:
        return self.s.complement_after[self.complement]


PREDICATE = Catalog[Predicates]()
feature = PREDICATE.add


@feature
def predicate(p: Predicates) -> Values:
    """The lemma, by the word alone."""
    return p.s.lemma.at(p.word)


@feature
def voice(p: Predicates) -> Values:
    return choice(("active", "passive"), p.is_passive)


@feature
def subcategorization(p: Predicates) -> Values:
    return p.s.rule.at(p.parent)


@feature
def roleset(p: Predicates) -> Values:
    return p.feature("predicate").where(p.roleset >= 0, p.field("roleset"))


@feature
def verbnet_class(p: Predicates) -> Values:
    return p.field("verbnet")


@feature
def role_signature(p: Predicates) -> Values:
    return p.field("signature")


@feature
def role_numbers(p: Predicates) -> Values:
    """A bit for each numbered role that the roleset allows."""
    return number(p.s.lexicon.roles[p.roleset])


@feature
def arg2_description(p: Predicates) -> Values:
    return p.field("arg2")


@feature
def arg0_description(p: Predicates) -> Values:
    return p.field("description")


@feature
def predicate_word(p: Predicates) -> Values:
    return p.s.word.at(p.word)


@feature
def predicate_tag(p: Predicates) -> Values:
    return p.s.tag.at(p.word)


@feature
def predicate_kind(p: Predicates) -> Values:
    """Active or passive verb, noun or adjective."""
    kinds = np.array(["VNJ".find(tag[:1]) % 4 for tag in p.s.tags.table], np.intp)
    kind = np.where(p.is_passive, 4, kinds[p.s.tags.ids[p.word]])
    return choice(("active", "noun", "adjective", "other", "passive"), kind)


@PREDICATE.needing("word-classes")
def predicate_class(p: Predicates) -> Values:
    return p.s.word_classes[0].at(p.word)


@feature
def auxiliary(p: Predicates) -> Values:
    return join(p.s.lemma.at(p.auxiliary), p.feature("predicate_tag"))


@feature
def governing_verb(p: Predicates) -> Values:
    """The verb above the predicate's phrase: `want` in "want to go", `take` in "take a walk"."""
    return p.s.lemma.at(p.s.start[p.s.governor[p.phrase]])


@feature
def clause(p: Predicates) -> Values:
    """The phrase, the two nodes above it, and whether it has a subject."""
    above = p.s.parent[p.phrase]
    nodes = (p.phrase, above, p.s.parent[above])
    return join(*map(p.s.category.at, nodes), number(p.subject >= 0))


@feature
def complements(p: Predicates) -> Values:
    return join(p.s.complements.at(p.parent), p.feature("voice"))


@feature
def is_head(p: Predicates) -> Values:
    return join(p.s.category.at(p.parent), number(p.s.head[p.parent] == p.word))


@feature
def word_before(p: Predicates) -> Values:
    return p.s.word.at(p.s.beside(p.word, -1))


@feature
def word_after(p: Predicates) -> Values:
    return p.s.word.at(p.s.beside(p.word, 1))


@feature
def second_word_before(p: Predicates) -> Values:
    return p.s.word.at(p.s.beside(p.word, -2))


@feature
def second_word_after(p: Predicates) -> Values:
    return p.s.word.at(p.s.beside(p.word, 2))


@feature
def tag_before(p: Predicates) -> Values:
    return p.s.tag.at(p.s.beside(p.word, -1))


@feature
def tag_after(p: Predicates) -> Values:
    return p.s.tag.at(p.s.beside(p.word, 1))


@feature
def subject_word(p: Predicates) -> Values:
    return p.s.word.at(p.s.head[p.subject])


@PREDICATE.needing("word-classes")
def subject_class(p: Predicates) -> Values:
    return p.s.word_classes[0].at(p.s.head[p.subject])


@feature
def complement_type(p: Predicates) -> Values:
    return join(p.s.category.at(p.complement), p.s.tag.at(p.s.head[p.complement]))


@feature
def complement_head(p: Predicates) -> Values:
    return p.s.lemma.at(p.s.head[p.complement])


@feature
def complement_content(p: Predicates) -> Values:
    return p.s.lemma.at(p.s.content_head[p.complement])


@PREDICATE.needing("word-classes")
def complement_class(p: Predicates) -> Values:
    return p.s.word_classes[0].at(p.s.content_head[p.complement])


@feature
def complement_uses(p: Predicates) -> Values:
    """How often the complement's head is a predicate itself, as a light verb's is."""
    return word_uses(p.s, p.s.head[p.complement])


@feature
def second_complement_head(p: Predicates) -> Values:
    return p.s.lemma.at(p.s.head[p.second_complement])


@feature
def phrase_start(p: Predicates) -> Values:
    """The first word of the predicate's phrase, such as a noun's determiner."""
    return p.s.word.at(p.s.start[p.parent])


@feature
def phrase_sister(p: Predicates) -> Values:
    """The head of what follows the predicate's phrase, such as a noun's preposition."""
    return p.s.word.at(p.s.head[p.s.sister(p.parent, 1)])


@feature
def outer_rule(p: Predicates) -> Values:
    return p.s.complements.at(p.s.parent[p.parent])


@feature
def uses(p: Predicates) -> Values:
    """How often the corpora have the word's usual roleset as this part of speech."""
    return word_uses(p.s, p.word)


def word_uses(s: Sentences, words: Ints) -> Values:
    entry = s.usual_entry[words]
    count = np.full(len(entry), -1)
    count[entry >= 0] = s.lexicon.count[entry[entry >= 0]]
    return join(s.tag.at(words), bucket(count, (-1, 0, 2, 4, 8, 16, 32, 64, 128, 256)))
