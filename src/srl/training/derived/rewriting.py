"""New sentences from simple clauses. Each rewriting gives None for a clause that does not suit."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from random import Random

from srl.formats.propbank.framesets import Roleset
from srl.training.derived.clauses import (
    Clause,
    as_object,
    as_subject,
    copied,
    inflect,
    is_plural,
    written,
)
from srl.training.derived.propositions import Annotated, Proposition, Span, Word, words_of

_MOVABLE = {"ARGM-LOC": {"LOC", "GOL", "DIR"}, "ARGM-TMP": {"TMP"}, "ARGM-MNR": {"MNR"}}
_PLACES = "in at on near outside inside behind beside under beneath along around across by"
_OPENERS = {  # the words that may begin a movable phrase of a kind
    "ARGM-LOC": set(_PLACES.split()),
    "instrument": {"with"},
    "price": {"for"},
    "benefactive": {"for"},
    "source": {"from"},
    "seller": {"from"},
    "start": {"from"},
}
_CHANGES_OF_STATE = ("45.", "26.2", "26.5", "51.3.1")  # VerbNet classes with "it broke"
_HEADLINES_DROP = {"a", "an", "the"}


class Stock:
    """What rewritings borrow from other sentences."""

    def __init__(self, rolesets: Mapping[str, Roleset], seed: int) -> None:
        self.rolesets, self.random = rolesets, Random(seed)
        self.phrases = defaultdict[str, list[Span]](list)  # by kind: ARGM-TMP, instrument
        self.transitive: list[Proposition] = []

    def add(self, clauses: Iterable[Clause]) -> None:
        for clause in clauses:
            kinds = self.movable(clause.proposition)
            for span in clause.after:
                opener = span.words[0].text.lower()
                is_simple = not any(word.tag.startswith(("VB", "W")) for word in span.words)
                kind = span.role if span.role in _MOVABLE else kinds.get(span.role)
                if kind and is_simple and opener in _OPENERS.get(kind, [opener]):
                    self.phrases[kind].append(span)
            if clause.object and len(clause.verb.words) == 1:
                self.transitive.append(clause.proposition)

    def movable(self, proposition: Proposition) -> dict[str, str]:
        """The kinds of phrase that a predicate can take, by their role.

        A modifier is left out where a numbered role would claim it, as "put" does a place.
        """
        roleset = self.rolesets.get(proposition.roleset)
        if roleset is None:
            return {}
        functions = {role.function for name, role in roleset.roles.items() if name[3:].isdigit()}
        kinds = {role: role for role, rivals in _MOVABLE.items() if not rivals & functions}
        for name, role in roleset.roles.items():
            kind = role.description.lower().replace(",", " ").partition(" ")[0]
            if kind in _OPENERS and name in ("ARG2", "ARG3", "ARG4"):
                kinds[name] = kind
        return kinds

    def further_phrases(self, clause: Clause, most: int) -> list[Span]:
        """Up to `most` phrases, in roles that the clause has not filled, numbered ones first."""
        filled = {span.role for span in clause.proposition.spans}
        free = [
            (role, kind)
            for role, kind in self.movable(clause.proposition).items()
            if role not in filled and self.phrases[kind] and clause.is_flat
        ]
        self.random.shuffle(free)
        free.sort(key=lambda it: it[0] in _MOVABLE and self.chance(0.7))
        return [
            copied(self.random.choice(self.phrases[k]), role) for role, k in sorted(free[:most])
        ]

    def argument(self, role: str) -> Span:
        """Some transitive verb's subject or object."""
        spans = self.random.choice(self.transitive).spans
        return copied(next(span for span in spans if span.role == role), role)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability


def moved_modifiers(clause: Clause, stock: Stock) -> Annotated | None:
    """Mia sold the boat [in the harbour] [last May]."""
    added = stock.further_phrases(clause, stock.random.randint(1, 2))
    if not added:
        return None
    clause.inflect("VBD")
    front = []
    after = [*clause.after, *added]
    if added[-1].role in _MOVABLE and stock.chance(0.15):
        front = [*after.pop().words, Word(",", ",")]
    words = [*front, *as_subject(clause.subject), *clause.verb.words, *words_of(after)]
    return written(words, clause.frames(clause.subject, *clause.after, *added))


def passive(clause: Clause, stock: Stock) -> Annotated | None:
    """The boat was sold (in May) by Mia."""
    if clause.object is None or not clause.is_flat:
        return None
    clause.inflect("VBN")
    be = Word("were" if is_plural(clause.object.words) else "was", "VBD")
    agent = Span("ARG0", [Word("by", "IN"), *as_object(clause.subject)])
    after = [*clause.after[1:], *stock.further_phrases(clause, stock.chance(0.5))]
    after.insert(stock.random.choice([0, len(after)]), agent)
    words = [*as_subject(clause.object), be, *clause.verb.words, *words_of(after)]
    return written(words, [_auxiliary(be, "be.03"), *clause.frames(clause.object, *after)])


def no_agent(clause: Clause, stock: Stock) -> Annotated | None:
    """The ice melted, from "Mia melted the ice"."""
    roleset = stock.rolesets.get(clause.proposition.roleset)
    classes = [name.partition("-")[2] for name in roleset.verbnet] if roleset else []
    if clause.object is None or not any(name.startswith(_CHANGES_OF_STATE) for name in classes):
        return None
    clause.inflect("VBD")
    after = [it for it in stock.further_phrases(clause, stock.chance(0.6)) if it.role in _MOVABLE]
    words = [*as_subject(clause.object), *clause.verb.words, *words_of(after)]
    return written(words, clause.frames(clause.object, *after))


def question(clause: Clause, stock: Stock) -> Annotated | None:
    """What did Mia sell?"""
    if clause.object is None or not clause.is_flat:
        return None
    clause.inflect("VB")
    is_person = clause.object.words[-1].tag in ("NNP", "PRP")
    asked, did = Span("ARG1", [Word("who" if is_person else "what", "WP")]), Word("did", "VBD")
    after = clause.after[1:]
    words = [*asked.words, did, *as_subject(clause.subject), *clause.verb.words, *words_of(after)]
    frames = [_auxiliary(did, "do.01"), *clause.frames(asked, clause.subject, *after)]
    return written(words, frames, "?")


def relative(clause: Clause, stock: Stock) -> Annotated | None:
    """[We saw] the boat that Mia sold in May: "in" follows the verb, and is no particle."""
    if clause.object is None or clause.object.words[0].tag != "DT" or not stock.transitive:
        return None
    after = [*clause.after[1:], *stock.further_phrases(clause, len(clause.after) == 1)]
    clause.inflect("VBD")
    that = Span("R-ARG1", [Word("that", "WDT")])
    inner = [*clause.object.words, *that.words, *as_subject(clause.subject), *clause.verb.words]
    inner += words_of(after)
    who = Span("ARG0", [Word(stock.random.choice(["I", "he", "she", "we", "they"]), "PRP")])
    outer = _borrowed_verb(stock, "VBD", who, Span("ARG1", inner))
    frames = [outer, *clause.frames(clause.object, that, clause.subject, *after)]
    return written([*who.words, outer.predicate, *inner], frames)


def insertion(clause: Clause, stock: Stock) -> Annotated | None:
    """Mia sold the boat, which [needed paint], to Bo."""
    subject, sold = clause.subject, clause.object
    if sold is None or not stock.transitive:
        return None
    after = clause.after[1:] or stock.further_phrases(clause, 1)
    host = stock.random.choice([subject, sold])
    if not after or host.words[-1].tag == "PRP":
        return None
    clause.inflect("VBD")
    which = Span("R-ARG0", [Word("who" if host is subject else "which", "WDT")])
    thing = stock.argument("ARG1")
    inner = _borrowed_verb(stock, "VBD", Span("ARG0", host.words), which, thing)
    host.words = [*host.words, Word(",", ","), *which.words, inner.predicate, *thing.words]
    words = words_of([subject, clause.verb, sold, *after])
    words.insert(words.index(host.words[-1]) + 1, Word(",", ","))
    return written(words, [inner, *clause.frames(subject, sold, *after)])


def coordination(clause: Clause, stock: Stock) -> Annotated | None:
    """Mia may [paint], [move] and sell the boat."""
    if clause.object is None or len(clause.after) > 1 or not stock.transitive:
        return None
    tag = stock.random.choice(["VB", "VBD"])
    modal = Word(stock.random.choice(["may", "will", "can", "must", "shall"]), "MD")
    modals = [Span("ARGM-MOD", [modal])] if tag == "VB" else []
    shared = [clause.subject, *modals, clause.object]
    clause.inflect(tag)
    verbs = [_borrowed_verb(stock, tag, *shared) for _ in range(stock.random.randint(1, 6))]
    listed = [word for verb in verbs for word in (verb.predicate, Word(",", ","))]
    listed[-1:] = listed[-1:] if len(verbs) > 1 and stock.chance(0.4) else []
    listed += [Word(stock.random.choice(["and", "and", "or"]), "CC"), *clause.verb.words]
    words = [*as_subject(clause.subject), *words_of(modals), *listed, *clause.object.words]
    return written(words, [*verbs, *clause.frames(*shared)])


def split_quotation(clause: Clause, stock: Stock) -> Annotated | None:
    """The boat, [Bo said], sank in May; also with quotation marks."""
    if not stock.transitive or clause.subject.words[-1].tag == "PRP":
        return None
    speaker, said = stock.argument("ARG0"), Word("said", "VBD")
    if stock.chance(0.3):
        inflect(said, "VBP" if is_plural(speaker.words) or speaker.words[0].text == "I" else "VBZ")
    clause.inflect("VBD")
    rest = [*clause.verb.words, *words_of(clause.after)]
    quoted = [Span("ARG1", clause.subject.words), Span("C-ARG1", rest)]
    saying = Proposition(said, "say.01", "say", [*quoted, speaker, Span("V", [said])])
    has_quotes = stock.chance(0.5)

    def quote(tag: str) -> list[Word]:
        return [Word('"', tag)] if has_quotes else []

    words = [*quote("``"), *clause.subject.words, Word(",", ","), *quote("''")]
    words += [*as_subject(speaker), said, Word(",", ","), *quote("``"), *rest]
    sentence = written(words, [saying, *clause.frames(clause.subject, *clause.after)])
    sentence.words += quote("''")
    return sentence


def headline(clause: Clause, stock: Stock) -> Annotated | None:
    """Cook sells boat; Cook To Sell Boat; Boat sold in May"""
    if any(word.tag == "PRP" for word in words_of([clause.subject, *clause.after])):
        return None
    subject, after, between = clause.subject, clause.after, []
    if clause.object and stock.chance(0.15):
        subject, after = clause.object, after[1:] or stock.further_phrases(clause, 1)
        clause.inflect("VBN")
    elif stock.chance(0.15):
        between = [Word("to", "TO")]
        clause.inflect("VB")
    else:
        clause.inflect("VBP" if is_plural(subject.words) else "VBZ")
    words = [*subject.words, *between, *clause.verb.words, *words_of(after)]
    words = [it for it in words if it.text.lower() not in _HEADLINES_DROP and it.tag != "PRP$"]
    sentence = written(words, clause.frames(subject, *after), stop="")
    style = stock.random.random()
    for word in words:
        is_minor = word.tag in ("IN", "TO", "CC") and style < 0.3
        if style < 0.45 and word.text.isalpha() and not is_minor:
            word.text = word.text.upper() if style > 0.4 else word.text[0].upper() + word.text[1:]
    return sentence


def _auxiliary(word: Word, roleset: str) -> Proposition:
    return Proposition(word, roleset, roleset.partition(".")[0], [Span("V", [word])])


def _borrowed_verb(stock: Stock, tag: str, *arguments: Span) -> Proposition:
    model = stock.random.choice(stock.transitive)
    verb = Word(model.predicate.text, tag)
    inflect(verb, tag)
    return Proposition(verb, model.roleset, model.file, [Span("V", [verb]), *arguments])


# Each with its share of the clauses.
REWRITINGS: dict[Callable[[Clause, Stock], Annotated | None], float] = {
    moved_modifiers: 0.6,
    headline: 0.8,
    passive: 0.2,
    no_agent: 1.0,
    question: 0.08,
    relative: 0.2,
    insertion: 0.15,
    coordination: 0.08,
    split_quotation: 0.08,
}
