"""Simple clauses, cut out of longer sentences: a subject, a verb, and the arguments after it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from lemminflect import getInflection, getLemma

from srl.training.derived.propositions import Annotated, Proposition, Span, Word, words_of

_NUMBERED = re.compile(r"ARG\d")
_LEFT_OUT = {"ARGM-MOD", "ARGM-NEG", "ARGM-DIS", "ARGM-ADV"}
_NOUN_PHRASE_OPENERS = {"DT", "PRP", "PRP$", "NN", "NNS", "NNP", "NNPS", "JJ", "CD", "$"}
_SUBJECT_FORMS = {"me": "I", "him": "he", "us": "we", "them": "they"}
_OBJECT_FORMS = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_LONGEST = 9  # words of an argument


@dataclass(eq=False)
class Clause:
    proposition: Proposition
    subject: Span
    verb: Span  # with any particle that follows it directly
    after: list[Span]
    others: list[Proposition]  # the sentence's other predicates, of which some may be kept

    @property
    def object(self) -> Span | None:
        first = self.after[0] if self.after else None
        is_object = first and first.role == "ARG1" and is_noun_phrase(first.words)
        return first if is_object and self.subject.role == "ARG0" else None

    @property
    def is_flat(self) -> bool:
        """Whether no other verb could claim a modifier that is added at the end."""
        return not any(word.tag.startswith("VB") for word in words_of(self.after))

    def inflect(self, tag: str) -> None:
        inflect(self.proposition.predicate, tag)

    def frames(self, *spans: Span) -> list[Proposition]:
        """All the propositions, with these as the verb's arguments."""
        return [self.proposition.with_spans([self.verb, *spans]), *self.others]


def clauses(sentence: Annotated) -> Iterator[Clause]:
    """Those of the active verbs with one subject and only short arguments."""
    place = {word: n for n, word in enumerate(sentence.words)}
    for proposition in sentence.propositions:
        predicate, verb = proposition.predicate, proposition.span("V")
        spans = [it for it in proposition.spans if it is not verb and it.role not in _LEFT_OUT]
        before = [span for span in spans if place[span.words[0]] < place[predicate]]
        subjects = [span for span in before if _NUMBERED.fullmatch(span.role)]
        if verb is None or len(subjects) != 1 or not predicate.tag.startswith("VB"):
            continue
        after = [span for span in spans if span not in before]
        is_active = subjects[0].role == "ARG0" or predicate.tag in ("VBD", "VBZ", "VBP")
        is_whole = not any(span.role[:2] in ("C-", "R-") for span in spans)
        is_short = all(len(span.words) <= _LONGEST for span in (*subjects, *after))
        is_plain = is_noun_phrase(subjects[0].words) and proposition.file not in (
            "be",
            "have",
            "do",
        )
        if after and is_active and is_whole and is_short and is_plain and predicate.text.isalpha():
            others = [
                it.with_spans(span for span in it.spans if predicate not in span.words)
                for it in sentence.propositions
                if it is not proposition
            ]
            yield Clause(proposition, subjects[0], verb, after, others)


def is_noun_phrase(words: list[Word]) -> bool:
    has_verb = any(word.tag.startswith("VB") for word in words)
    return words[0].tag in _NOUN_PHRASE_OPENERS and words[-1].tag != "POS" and not has_verb


def is_plural(words: list[Word]) -> bool:
    phrase = next((words[:n] for n, word in enumerate(words) if n and word.tag == "IN"), words)
    is_pronoun = phrase[-1].text.lower() in ("we", "you", "they", "us", "them")
    return is_pronoun or phrase[-1].tag in ("NNS", "NNPS") or any(it.tag == "CC" for it in phrase)


def as_subject(span: Span) -> list[Word]:
    if len(span.words) == 1:
        span.words[0].text = _SUBJECT_FORMS.get(span.words[0].text.lower(), span.words[0].text)
        if span.words[0].text.lower() in ("her", "his", "its", "my", "our", "their", "your"):
            span.words[0].text, span.words[0].tag = "she", "PRP"
    return span.words


def as_object(span: Span) -> list[Word]:
    if len(span.words) == 1:
        span.words[0].text = _OBJECT_FORMS.get(span.words[0].text.lower(), span.words[0].text)
    return span.words


def inflect(verb: Word, tag: str) -> None:
    verb.text, verb.tag = _inflected(verb.text.lower(), tag), tag


@cache
def _inflected(form: str, tag: str) -> str:
    lemma = next(iter(getLemma(form, "VERB")), form)
    return next(iter(getInflection(lemma, tag)), form)


def copied(span: Span, role: str) -> Span:
    return Span(role, [replace(word) for word in span.words])


def written(words: list[Word], propositions: list[Proposition], stop: str = ".") -> Annotated:
    """A sentence, with a capital at its start alone and a mark at its end."""
    for word in words:
        if not word.tag.startswith("NNP") and word.text != "I" and word.text.istitle():
            word.text = word.text if word.tag.startswith("JJ") else word.text.lower()
    opening = next((word for word in words if word.text[0].isalnum()), words[0])
    opening.text = opening.text[0].upper() + opening.text[1:]
    return Annotated([*words, Word(stop, ".")] if stop else words, propositions)
