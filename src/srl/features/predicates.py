"""Features of a predicate, which every classifier of roles, senses and predicates shares."""

from functools import cached_property

import numpy as np

from srl.features.catalog import Catalog, Read
from srl.features.lexicon import find
from srl.features.lookups import WORD_CLASSES
from srl.features.sentences import Sentences
from srl.features.values import Values, choice, join, number, string_codes
from srl.syntax.arrays import Flags, Ints

_HAVE = np.sort(string_codes(["have", "has", "had", "having", "'ve", "'d"]))


class Predicates:
    """Words taken as predicates, each in one roleset (-1: unknown) and perhaps with a particle."""

    def __init__(self, sentences: Sentences, word: Ints) -> None:
        self.sentences, self.word, self.leaf = sentences, word, sentences.leaf[word]
        self.particle = np.full(len(word), -1)
        self._values: dict[Read[Predicates], Values] = {}

    @cached_property
    def roleset(self) -> Ints:
        return self.sentences.usual_roleset[self.word]

    def in_senses(self, roleset: Ints, particle: Ints) -> Predicates:
        """What is known of the words is kept, unless some of it came from their usual rolesets."""
        result = Predicates(self.sentences, self.word)
        if "roleset" not in vars(self):
            vars(result).update(vars(self), _values=dict(self._values))
        vars(result).update(roleset=roleset, particle=particle)
        return result

    def __len__(self) -> int:
        return len(self.word)

    def take(self, chosen: slice) -> Predicates:
        if len(words := self.word[chosen]) == len(self):
            return self
        return Predicates(self.sentences, words).in_senses(
            self.roleset[chosen], self.particle[chosen]
        )

    def feature(self, read: Read[Predicates]) -> Values:
        """One of this module's features, computed once however many rows share it."""
        if read not in self._values:
            self._values[read] = read(self, self.sentences)
        return self._values[read]

    def field(self, name: str) -> Values:
        return self.sentences.lexicon.values(name, self.roleset)

    @cached_property
    def parent(self) -> Ints:
        return self.sentences.parent[self.leaf]

    @cached_property
    def phrase(self) -> Ints:
        """A verb's highest VP, or another word's own phrase."""
        top = self.sentences.verb_phrase[self.leaf]
        return np.where(top == self.leaf, self.parent, top)

    @cached_property
    def auxiliary(self) -> Ints:
        """The word that governs the predicate within its own verb phrase."""
        governor = self.sentences.governor[self.leaf]
        is_inside = self.sentences.depth[governor] >= self.sentences.depth[self.phrase]
        return np.where(is_inside, self.sentences.start[governor], -1)

    @cached_property
    def is_passive(self) -> Flags:
        """A past participle that `have` does not govern."""
        is_perfect = find(_HAVE, self.sentences.word.codes[self.auxiliary]) >= 0
        return self.sentences.having("VBN")[self.leaf] & ~is_perfect

    @cached_property
    def subject(self) -> Ints:
        return self.sentences.noun_phrase_before[self.phrase]

    @cached_property
    def complement(self) -> Ints:
        """The first complement after the predicate."""
        return self.sentences.complement_after[self.leaf]

    @cached_property
    def second_complement(self) -> Ints:
        return self.sentences.complement_after[self.complement]


PREDICATE = Catalog[Predicates]()
feature = PREDICATE.add


@feature
def predicate(predicates: Predicates, sentences: Sentences) -> Values:
    """The lemma, by the word alone."""
    return sentences.lemma.at(predicates.word)


@feature
def voice(predicates: Predicates, sentences: Sentences) -> Values:
    return choice(("active", "passive"), predicates.is_passive)


@feature
def subcategorization(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.rule.at(predicates.parent)


@PREDICATE.add_with(shows_roleset=True)
def roleset(predicates: Predicates, sentences: Sentences) -> Values:
    return predicates.feature(predicate).where(predicates.roleset >= 0, predicates.field("roleset"))


@feature
def verbnet_class(predicates: Predicates, sentences: Sentences) -> Values:
    return predicates.field("verbnet")


@feature
def role_signature(predicates: Predicates, sentences: Sentences) -> Values:
    return predicates.field("signature")


@feature
def role_numbers(predicates: Predicates, sentences: Sentences) -> Values:
    """A bit for each numbered role that the roleset allows."""
    return number(sentences.lexicon.roles[predicates.roleset])


@feature
def arg2_description(predicates: Predicates, sentences: Sentences) -> Values:
    return predicates.field("arg2")


@feature
def arg0_description(predicates: Predicates, sentences: Sentences) -> Values:
    return predicates.field("description")


@feature
def predicate_word(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.word.at(predicates.word)


@feature
def predicate_tag(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.tag.at(predicates.word)


@feature
def predicate_kind(predicates: Predicates, sentences: Sentences) -> Values:
    """Active or passive verb, noun or adjective."""
    kinds = np.array(["VNJ".find(tag[:1]) % 4 for tag in sentences.tags.table], np.intp)
    kind = np.where(predicates.is_passive, 4, kinds[sentences.tags.ids[predicates.word]])
    return choice(("active", "noun", "adjective", "other", "passive"), kind)


@PREDICATE.add_with(needs=WORD_CLASSES)
def predicate_class(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.word_classes[0].at(predicates.word)


@feature
def auxiliary(predicates: Predicates, sentences: Sentences) -> Values:
    return join(sentences.lemma.at(predicates.auxiliary), predicates.feature(predicate_tag))


@feature
def governing_verb(predicates: Predicates, sentences: Sentences) -> Values:
    """The verb above the predicate's phrase: `want` in "want to go", `take` in "take a walk"."""
    return sentences.lemma.at(sentences.start[sentences.governor[predicates.phrase]])


@feature
def clause(predicates: Predicates, sentences: Sentences) -> Values:
    """The phrase, the two nodes above it, and whether it has a subject."""
    above = sentences.parent[predicates.phrase]
    nodes = (predicates.phrase, above, sentences.parent[above])
    return join(*map(sentences.category.at, nodes), number(predicates.subject >= 0))


@feature
def complements(predicates: Predicates, sentences: Sentences) -> Values:
    return join(sentences.complements.at(predicates.parent), predicates.feature(voice))


@feature
def is_head(predicates: Predicates, sentences: Sentences) -> Values:
    return join(
        sentences.category.at(predicates.parent),
        number(sentences.head[predicates.parent] == predicates.word),
    )


@feature
def word_before(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.word.at(sentences.beside(predicates.word, -1))


@feature
def word_after(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.word.at(sentences.beside(predicates.word, 1))


@feature
def second_word_before(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.word.at(sentences.beside(predicates.word, -2))


@feature
def second_word_after(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.word.at(sentences.beside(predicates.word, 2))


@feature
def tag_before(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.tag.at(sentences.beside(predicates.word, -1))


@feature
def tag_after(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.tag.at(sentences.beside(predicates.word, 1))


@feature
def subject_word(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.word.at(sentences.head[predicates.subject])


@PREDICATE.add_with(needs=WORD_CLASSES)
def subject_class(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.word_classes[0].at(sentences.head[predicates.subject])


@feature
def complement_type(predicates: Predicates, sentences: Sentences) -> Values:
    return join(
        sentences.category.at(predicates.complement),
        sentences.tag.at(sentences.head[predicates.complement]),
    )


@feature
def complement_head(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.lemma.at(sentences.head[predicates.complement])


@feature
def complement_content(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.lemma.at(sentences.content_head[predicates.complement])


@PREDICATE.add_with(needs=WORD_CLASSES)
def complement_class(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.word_classes[0].at(sentences.content_head[predicates.complement])


@feature
def complement_uses(predicates: Predicates, sentences: Sentences) -> Values:
    """How often the complement's head is a predicate itself, as a light verb's is."""
    return sentences.uses.at(sentences.head[predicates.complement])


@feature
def second_complement_head(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.lemma.at(sentences.head[predicates.second_complement])


@feature
def phrase_start(predicates: Predicates, sentences: Sentences) -> Values:
    """The first word of the predicate's phrase, such as a noun's determiner."""
    return sentences.word.at(sentences.start[predicates.parent])


@feature
def phrase_sister(predicates: Predicates, sentences: Sentences) -> Values:
    """The head of what follows the predicate's phrase, such as a noun's preposition."""
    return sentences.word.at(sentences.head[sentences.sister(predicates.parent, 1)])


@feature
def outer_rule(predicates: Predicates, sentences: Sentences) -> Values:
    return sentences.complements.at(sentences.parent[predicates.parent])


@feature
def uses(predicates: Predicates, sentences: Sentences) -> Values:
    """How often the corpora have the word's usual roleset as this part of speech."""
    return sentences.uses.at(predicates.word)
