"""Annotated sentences as objects, in which words can be dropped, added and moved."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from srl.roles.arguments import gold_frames
from srl.syntax.arrays import offsets
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees


@dataclass(eq=False)
class Word:
    """Spans hold the words themselves, so they follow them through any change."""

    text: str
    tag: str


@dataclass(eq=False)
class Span:
    role: str
    words: list[Word]


@dataclass(eq=False)
class Proposition:
    predicate: Word
    roleset: str
    file: str
    spans: list[Span]

    def span(self, role: str) -> Span | None:
        return next((span for span in self.spans if span.role == role), None)

    def with_spans(self, spans: Iterable[Span]) -> Proposition:
        return replace(self, spans=list(spans))


@dataclass(eq=False)
class Annotated:
    """A span reaches from the first to the last of its words that are still in the sentence."""

    words: list[Word]
    propositions: list[Proposition]

    @classmethod
    def of(cls, batch: Batch, sentence: int) -> Annotated:
        trees, frames = batch.trees, gold_frames(batch)
        first, last = trees.first_word[sentence : sentence + 2]
        words = [Word(trees.words[n], trees.tags[n]) for n in range(first, last)]
        propositions = [
            Proposition(
                words[frames.predicate[frame] - first],
                frames.rolesets[frame],
                frames.files[frame],
                [
                    Span(frames.roles[n], words[frames.start[n] - first : frames.end[n] - first])
                    for n in range(*frames.first_span[frame : frame + 2])
                ],
            )
            for frame in range(*batch.first_frame[sentence : sentence + 2])
        ]
        return cls(words, propositions)


def words_of(spans: Iterable[Span]) -> list[Word]:
    return [word for span in spans for word in span.words]


def as_batch(sentences: Sequence[Annotated], first: int) -> Batch:
    """Tagged sentences without trees. `first` is the first one's number."""
    words = [word for sentence in sentences for word in sentence.words]
    place = {word: n for n, word in enumerate(words)}
    kept = [it for sentence in sentences for it in sentence.propositions if it.predicate in place]
    kept.sort(key=lambda proposition: place[proposition.predicate])
    spans = [
        sorted(
            (min(places), max(places) + 1, span.role)
            for span in proposition.spans
            if (places := [place[word] for word in span.words if word in place])
        )
        for proposition in kept
    ]
    flat = [span for frame in spans for span in frame]
    frames = Frames(
        np.array([place[it.predicate] for it in kept], np.intp),
        Strings.of(it.roleset for it in kept),
        Strings.of(it.file for it in kept),
        offsets(np.array(list(map(len, spans)), np.intp)),
        Strings.of(role for _, _, role in flat),
        np.array([start for start, _, _ in flat], np.intp),
        np.array([end for _, end, _ in flat], np.intp),
        np.ones(len(flat), np.float32),
    )
    trees = Trees.flat(
        Strings.of(word.text for word in words),
        offsets(np.array([len(sentence.words) for sentence in sentences], np.intp)),
        Strings.of(word.tag for word in words),
    )
    lines = np.zeros(len(sentences), np.intp)
    return Batch.of_words(trees, "<derived>", lines, first=first, frames=frames)
