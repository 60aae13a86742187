"""What labelling gives: frozen dataclasses with the fields of the `jsonl` format."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from itertools import pairwise, repeat
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from srl.formats.events.rows import Event, events
from srl.formats.events.words import Words
from srl.formats.outputs import FORMATS
from srl.formats.writers.allennlp import allennlp_records
from srl.formats.writers.fields import fault_messages, has_text
from srl.syntax.arrays import Flags, Ints, offsets, positions
from srl.syntax.batch import Batch
from srl.syntax.frames import PREDICATE_ROLES, Frames

if TYPE_CHECKING:
    from nltk import Tree


@dataclass(frozen=True, slots=True)
class Argument:
    """`words[start:end]` in a role. From text, it is also `text[char_start:char_end]`."""

    role: str
    start: int
    end: int
    text: str
    confidence: float
    char_start: int | None = None
    char_end: int | None = None


@dataclass(frozen=True, slots=True)
class Frame:
    predicate: int  # its position among the words
    lemma: str  # take_over
    roleset: str  # take_over.12
    spans: tuple[Argument, ...]  # the predicate's own: V, and C-V for a particle apart from it
    arguments: tuple[Argument, ...]


class _FromBatch:
    """Not a field, so that `==`, `repr` and `asdict` leave it out."""

    __slots__ = ("_source",)
    _source: tuple[Batch, int]


@dataclass(frozen=True, slots=True)
class Sentence(_FromBatch):
    words: tuple[str, ...]
    frames: tuple[Frame, ...]
    text: str | None = None  # as it stood in text input
    error: str | None = None  # why it could not be read; it then has no words
    unparsed: bool = False  # it has no words because the parser gave no tree
    document: str | None = None  # from `label_documents`, its id
    offset: int | None = None  # and where `text` begins in it

    @property
    def tree(self) -> Tree | None:
        """The tree that was given or found, or None if there are no words."""
        from nltk import Tree

        trees = _batch_of(self).trees
        nodes = [Tree(label, []) for label in trees.labels.tolist()]
        for node, parent in zip(nodes[1:], trees.parent[1:].tolist(), strict=True):
            nodes[parent].append(node)
        for leaf, word in zip(trees.leaf.tolist(), self.words, strict=True):
            nodes[leaf].append(word)
        return nodes[0] if nodes else None

    def to_allennlp(self) -> dict[str, Any]:
        """The record that AllenNLP's predictor gives."""
        [(words, verbs)] = allennlp_records(_batch_of(self))
        return {"words": words, "verbs": list(verbs)}

    def _repr_html_(self) -> str:
        from srl.formats.writers.html import fragment

        return fragment(FORMATS["html"].write(replace(_batch_of(self), opens_document=None)))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickled, it takes along its own part of its batch and no more."""
        if hasattr(self, "_source"):
            return _only_sentence, (_batch_of(self).compact(),)
        return Sentence, tuple(getattr(self, field.name) for field in fields(self))


def rows(sentences: Sentence | Iterable[Sentence | Iterable[Sentence]]) -> list[Event]:
    """The rows of `--format csv` as dictionaries, for sentences or for documents of them."""
    sources = map(_source, _flattened(sentences))
    return [dict(event) for batch, number in sources for event in _events_of(batch)[number]]


_EVENTS = WeakKeyDictionary[Batch, list[list[Event]]]()


def _events_of(batch: Batch) -> list[list[Event]]:
    """By sentence. They are made once for all, since callers often ask a document at a time."""
    if batch not in _EVENTS:
        found: list[list[Event]] = [[] for _ in range(len(batch))]
        for event in events(batch):
            found[event["sentence"] - batch.first].append(event)
        _EVENTS[batch] = found
    return _EVENTS[batch]


def _flattened(items: Any, depth: int = 2) -> Iterator[Sentence]:
    if isinstance(items, Sentence):
        yield items
    elif depth and isinstance(items, Iterable) and not isinstance(items, str):
        for item in items:
            yield from _flattened(item, depth - 1)
    else:
        raise TypeError(f"rows takes the sentences that a Labeler gave; got {type(items).__name__}")


def _source(sentence: Sentence) -> tuple[Batch, int]:
    if not hasattr(sentence, "_source"):
        raise TypeError("this needs a Sentence as a Labeler gave it, since only that has a tree")
    return sentence._source


def _batch_of(sentence: Sentence) -> Batch:
    batch, number = _source(sentence)
    return replace(batch.take(np.array([number], np.intp)), first=batch.first + number)


def _only_sentence(batch: Batch) -> Sentence:
    return sentences_of(batch)[0]


def sentences_of(batch: Batch) -> list[Sentence]:
    trees, frames, count = batch.trees, batch.frames or Frames.empty(), len(batch)
    sentence, words = trees.sentence[frames.predicate], Words(batch)
    origin = trees.first_word[sentence]
    is_typed = has_text(batch)[sentence[frames.frame]]
    spans = _many(
        Argument,
        len(frames.start),
        role=frames.roles.tolist(),
        start=(frames.start - origin[frames.frame]).tolist(),
        end=(frames.end - origin[frames.frame]).tolist(),
        text=map(words.typed, frames.start.tolist(), frames.end.tolist(), strict=True),
        confidence=(np.rint(frames.confidence.clip(0, 1) * 1000).astype(float) / 1000).tolist(),
        char_start=_known(batch.char_start, frames.start, is_typed),
        char_end=_known(batch.char_end, frames.end - 1, is_typed),
    )
    is_own = frames.roles.isin(PREDICATE_ROLES)
    own, others = (
        _tuples(
            [spans[n] for n in positions(it).tolist()],
            offsets(it.astype(np.intp))[frames.first_span],
        )
        for it in (is_own, ~is_own)
    )
    found = _many(
        Frame,
        len(frames),
        predicate=(frames.predicate - origin).tolist(),
        lemma=frames.lemmas.tolist(),
        roleset=frames.rolesets.tolist(),
        spans=own,
        arguments=others,
    )
    in_documents = batch.documents is not None and batch.offsets is not None
    return _many(
        Sentence,
        count,
        words=_tuples(words.words, trees.first_word),
        frames=_tuples(found, batch.first_frame),
        text=batch.texts or repeat(None),
        error=(message or None for message in fault_messages(batch).tolist()),
        unparsed=batch.unparsed.tolist(),
        document=batch.documents.tolist() if batch.documents and in_documents else repeat(None),
        offset=repeat(None) if batch.offsets is None else batch.offsets.tolist(),
        _source=zip(repeat(batch), range(count)),
    )


def _many[Result](kind: type[Result], count: int, **columns: Iterable[Any]) -> list[Result]:
    """Filled column by column, which is five times as fast as a frozen class's constructor."""
    results = list(map(object.__new__, repeat(kind, count)))
    for name, values in columns.items():
        deque(map(getattr(kind, name).__set__, results, values, strict=False), maxlen=0)
    return results


def _tuples(items: list[Any], first: Ints) -> list[tuple[Any, ...]]:
    return [tuple(items[start:end]) for start, end in pairwise(first.tolist())]


def _known(places: Ints | None, words: Ints, is_known: Flags) -> Iterable[int | None]:
    result = np.full(len(words), None)
    if places is not None:
        result[is_known] = places[words[is_known]]
    return result.tolist()
