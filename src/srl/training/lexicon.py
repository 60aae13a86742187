"""Learning the lexicon from the frame files' aliases and from annotated corpora."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from lemminflect import getAllInflections, getAllInflectionsOOV

from srl.features.folding import fold_pairs
from srl.features.lexicon import FIELDS, NO_ARGUMENTS, TAGS, Lexicon
from srl.features.sentences import MASK, normal_form
from srl.features.values import NONE, string_codes
from srl.formats.propbank.framesets import Roleset
from srl.models.file import Model
from srl.models.meanings import meanings_part
from srl.roles.arguments import gold_frames
from srl.syntax.arrays import offsets
from srl.syntax.batch import Batch
from srl.syntax.frames import PREDICATE_ROLES
from srl.training.extending import extended
from srl.training.spelling import british_spelling
from srl.training.word_classes import encoder_classes

_UNIVERSAL = {"V": "VERB", "N": "NOUN", "J": "ADJ"}  # by a tag's first letter
_ANY_ROLE = 0x7F
Form = tuple[str, str]  # a word, and its particle or ""


@dataclass
class _Entry:
    tags: int = 0
    count: int = 0


Entries = dict[Form, dict[tuple[str, str], _Entry]]  # by form, then roleset and first letter of tag


class _Usage:
    """What the corpora show."""

    def __init__(self, batches: Iterable[Batch], known: Container[str]) -> None:
        self.known = known  # the rolesets of a lexicon that is being extended
        self.forms = Counter[tuple[Form, str, str]]()  # with tag and roleset; not in skeletons
        self.uses = Counter[tuple[str, str]]()  # roleset, first letter of the tag
        self.roles = Counter[tuple[str, str]]()  # roleset, role
        self.files: dict[str, str] = {}
        self.words: set[str] = set()
        for batch in batches:
            batch.sound()
            self.words.update(map(normal_form, batch.trees.words.table))
            frames = gold_frames(batch)
            rolesets = frames.rolesets.tolist()
            tags = batch.trees.tags.take(frames.predicate).tolist()
            words = batch.trees.words.take(frames.predicate).tolist()
            self.files.update(zip(rolesets, frames.files.tolist(), strict=True))
            self.uses.update(zip(rolesets, (tag[:1] for tag in tags), strict=True))
            owners = frames.rolesets.take(frames.frame).tolist()
            self.roles.update(zip(owners, frames.roles.tolist(), strict=True))
            for word, tag, roleset in zip(words, tags, rolesets, strict=True):
                if word != MASK and tag in TAGS:
                    particle = _split(_stem(roleset))[1] if tag[0] == "V" else ""
                    self.forms[(normal_form(word), particle), tag, roleset] += 1
        self.arguments = Counter[str]()
        for (roleset, role), count in self.roles.items():
            self.arguments[roleset] += count * (role not in PREDICATE_ROLES)

    def allowed(self, roleset: str, frame: Roleset | None) -> int:
        """A bit for each numbered role that is in the frame file or in real use."""
        uses = self.roles[roleset, "V"]
        if uses >= 100 and self.arguments[roleset] < 0.1 * uses:
            return NO_ARGUMENTS
        if frame is None and roleset not in self.known:
            return _ANY_ROLE
        listed = frame.roles if frame else ()
        return sum(
            1 << n
            for n in range(7)
            if f"ARG{n}" in listed or self.roles[roleset, f"ARG{n}"] > 0.01 * uses
        )


def _stem(roleset: str) -> str:
    return roleset.rpartition(".")[0] or roleset


def _split(alias: str) -> Form:
    word, *rest = alias.lower().split("_")
    return word, rest[0] if rest else ""


def _inflections(alias: str, kind: str) -> Iterator[tuple[Form, str]]:
    word, particle = _split(alias)
    if not word or (particle and kind != "V"):
        return
    upos = _UNIVERSAL[kind]
    forms = getAllInflections(word, upos) or getAllInflectionsOOV(word, upos)
    base = {"V": "VB", "N": "NN", "J": "JJ"}[kind]
    for tag, spellings in [*forms.items(), (base, [word])]:
        for spelling in spellings if tag in TAGS else ():
            yield (spelling, particle), tag
            if tag == "VB":
                yield (spelling, particle), "VBP"


def lexicon_model(
    rolesets: Iterable[Roleset],
    corpora: Iterable[Batch],
    encoder: str | None,
    base: Lexicon | None = None,
) -> Model:
    """The lexicon, added to any `base`. Given an encoder, also classes of the words read."""
    known = set(base.names(np.arange(len(base.roles)))[0].table if base else ())
    frames, usage = {roleset.id: roleset for roleset in rolesets}, _Usage(corpora, known)
    entries = _entries(frames, usage)
    lexicon = _lexicon(entries, frames, usage)
    parts = {"lexicon": (extended(base, lexicon, frames) if base else lexicon).to_part()}
    if encoder is not None:
        words = usage.words | {word for word, _ in entries}
        parts["word-classes"] = encoder_classes(encoder, sorted(words)).to_part()
    return Model("lexicon", parts)


def _entries(frames: dict[str, Roleset], usage: _Usage) -> Entries:
    aliases = {
        (alias.word, alias.pos.upper(), roleset.id)
        for roleset in frames.values()
        for alias in roleset.aliases
        if alias.pos in ("v", "n", "j")
    }
    listed = {(kind, roleset) for _, kind, roleset in aliases}
    aliases |= {
        (_stem(roleset), kind, roleset)
        for (roleset, kind), count in usage.uses.items()
        if kind in _UNIVERSAL
        and (kind, roleset) not in listed
        and (kind == "V" and count > 2 if roleset in frames or roleset in usage.known else True)
    }
    spelled = {(alias, kind) for alias, kind, _ in aliases}
    aliases |= {
        (british, kind, roleset)
        for alias, kind, roleset in aliases
        if (british := british_spelling(alias), kind) not in spelled
    }
    entries: Entries = defaultdict(lambda: defaultdict(_Entry))
    for alias, kind, roleset in aliases:
        for form, tag in _inflections(alias, kind):
            entry = entries[form][roleset, kind]
            entry.tags |= 1 << TAGS.index(tag)
            entry.count = usage.uses[roleset, kind]
    for (form, tag, roleset), count in usage.forms.items():
        entry = entries[form][roleset, tag[0]]
        entry.tags |= 1 << TAGS.index(tag)
        entry.count = max(entry.count, count)
    return entries


def _lexicon(entries: Entries, frames: dict[str, Roleset], usage: _Usage) -> Lexicon:
    names = sorted({*frames, *usage.files})
    number = {name: i for i, name in enumerate(names)}
    forms = sorted(entries)
    words, particles = (string_codes([form[i] for form in forms]) for i in (0, 1))
    codes = np.where([bool(form[1]) for form in forms], fold_pairs(words, particles), words)
    order = np.argsort(codes)
    rows = [
        sorted((-e.count, number[roleset], e.tags) for (roleset, _), e in entries[forms[i]].items())
        for i in order
    ]
    table = np.array([entry for row in rows for entry in row], np.intp).reshape(-1, 3)
    lines = [_fields(name, frames.get(name), usage.files.get(name, "")) for name in names]
    lines.append((NONE,) * len(FIELDS))
    return Lexicon(
        codes[order],
        offsets(np.array([len(row) for row in rows], np.intp)).astype(np.int32),
        table[:, 1].astype(np.int32),
        table[:, 2].astype(np.uint16),
        np.minimum(-table[:, 0], 0xFFFF).astype(np.uint16),
        np.array([*(usage.allowed(n, frames.get(n)) for n in names), _ANY_ROLE], np.uint8),
        np.stack([string_codes(column) for column in zip(*lines, strict=True)]),
        np.frombuffer("\n".join(map("\t".join, lines)).encode(), np.uint8),
    )


def _fields(name: str, frame: Roleset | None, file: str) -> tuple[str, ...]:
    """A roleset's FIELDS."""
    if frame is None or name.endswith(".LV"):
        sense = "LV" if name.endswith(".LV") else NONE
        return name, frame.file if frame else file, _stem(name), sense, sense, NONE, NONE
    numbered = {role[3:]: it for role, it in sorted(frame.roles.items()) if role[3:].isdigit()}

    def describe(n: str) -> str:
        if n not in numbered:
            return NONE
        return numbered[n].description.lower().replace(",", " ").partition(" ")[0]

    return (
        name,
        frame.file,
        _stem(name),
        ".".join(frame.verbnet[0].split("-")[1:2]) if frame.verbnet else NONE,
        " ".join(n + role.function for n, role in numbered.items()),
        describe("2"),
        describe("0"),
    )


def meanings_model(rolesets: Iterable[Roleset]) -> Model:
    meanings = {roleset.id: roleset.meaning for roleset in rolesets}
    return Model("meanings", {"meanings": meanings_part(meanings)})
