"""What every labeler of arguments takes and gives, and how that becomes frames."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from srl.errors import SrlError
from srl.features.predicates import Predicates
from srl.models.file import Model
from srl.syntax.arrays import Floats, Ints, grouped, positions
from srl.syntax.batch import Batch
from srl.syntax.frames import PREDICATE_ROLES, Frames
from srl.syntax.strings import Strings

ENCODER = "encoder"  # the part of a model that scores spans, senses and predicates from words


class LabelOptions(NamedTuple):
    """How to label."""

    predicates: Literal["all", "verbs", "given"] = "all"
    given_arguments: bool = False  # classify the input's own spans
    all_nodes: bool = False  # classify every node of the tree, unfiltered
    threshold: float = 0.0  # drop arguments of lower confidence


class Reading(NamedTuple):
    """What an encoder makes of each word of a batch."""

    vectors: Floats  # for its heads, which find them in `Sentences`
    tags: Strings
    predicate_odds: Floats


class Arguments(NamedTuple):
    frame: Ints
    start: Ints
    end: Ints
    roles: Strings
    confidence: Floats

    def take(self, rows: Ints) -> Arguments:
        return Arguments(
            self.frame[rows],
            self.start[rows],
            self.end[rows],
            self.roles.take(rows),
            self.confidence[rows],
        )

    @classmethod
    def none(cls) -> Arguments:
        return cls.of(Frames.empty())

    @classmethod
    def of(cls, frames: Frames) -> Arguments:
        """The frames' spans, less the predicates' own."""
        spans = cls(frames.frame, frames.start, frames.end, frames.roles, frames.confidence)
        return spans.take(positions(~frames.roles.isin(PREDICATE_ROLES)))

    @classmethod
    def concatenate(cls, parts: list[Arguments]) -> Arguments:
        if len(parts) == 1:
            return parts[0]
        frame, start, end, roles, confidence = zip(*parts, strict=True)
        join = np.concatenate
        return cls(
            join(frame), join(start), join(end), Strings.concatenate(roles), join(confidence)
        )


ArgumentLabeler = Callable[[Predicates, Model, LabelOptions], Arguments]


def start_keys(frame: Ints, start: Ints) -> Ints:
    """Ascending by frame, then by start. A batch has far fewer than 2³¹ frames or words."""
    return frame << 32 | start


def assemble(predicates: Predicates, rolesets: Strings, files: Strings, found: Arguments) -> Frames:
    """Frames with the predicates' own spans: V, and C-V for a particle that stands apart."""
    word, particle = predicates.word, predicates.particle.copy()
    inside = particle[found.frame]
    particle[found.frame[(found.start <= inside) & (inside < found.end)]] = -1
    apart = positions(particle > word + 1)
    own = Arguments(
        np.concatenate([np.arange(len(word)), apart]),
        np.concatenate([word, particle[apart]]),
        np.concatenate([word + 1 + (particle == word + 1), particle[apart] + 1]),
        Strings(np.repeat([0, 1], [len(word), len(apart)]), ["V", "C-V"]),
        np.ones(len(word) + len(apart), np.float32),
    )
    spans = Arguments.concatenate([own, found])
    spans = spans.take(np.argsort(start_keys(spans.frame, spans.start)))
    first = grouped(spans.frame, len(word))
    return Frames(
        word, rolesets, files, first, spans.roles, spans.start, spans.end, spans.confidence
    )


def gold_frames(batch: Batch) -> Frames:
    if batch.frames is None:
        raise SrlError(f"{batch.source}: no predicates are marked here; this needs role columns")
    return batch.frames


def require_spans(batch: Batch) -> None:
    if batch.frames and batch.frames.on_heads:
        raise SrlError(f"{batch.source}: marks only the heads of arguments; this needs their spans")
