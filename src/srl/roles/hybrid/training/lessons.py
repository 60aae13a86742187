"""What a teacher saw in some sentences beyond the frames that it chose, in a file beside them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srl.errors import SrlError
from srl.models.file import Model, Part
from srl.roles.arguments import Arguments, gold_frames
from srl.syntax.arrays import Floats, offsets
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings

VECTOR_STEP = 1 / 24
PART = "lesson"


def lesson_path(sentences: str) -> str:
    return f"{sentences}.{PART}"


@dataclass(frozen=True, eq=False)
class Lesson:
    """Of one batch."""

    vectors: NDArray[np.int8]  # per word, in steps
    spans: Arguments  # all that the teacher thought possible, by frame

    @classmethod
    def of(cls, vectors: Floats, spans: Arguments) -> Lesson:
        steps = np.rint(vectors / VECTOR_STEP).clip(-127, 127).astype(np.int8)
        return cls(steps, spans.take(np.argsort(spans.frame, kind="stable")))

    def moved(self, frames: int, words: int) -> Arguments:
        frame, start, end, roles, confidence = self.spans
        return Arguments(frame + frames, start + words, end + words, roles, confidence)


def lesson_model(batches: Sequence[Batch], lessons: Sequence[Lesson]) -> Model:
    spans = Arguments.concatenate(list(map(Lesson.moved, lessons, *_firsts(batches), strict=False)))
    roles = spans.roles.compact()
    arrays: dict[str, NDArray[Any]] = {
        "vectors": np.concatenate([lesson.vectors for lesson in lessons]),
        "spans": np.stack([*spans[:3], roles.ids]).astype(np.int32),
        "beliefs": spans.confidence,
    }
    return Model(
        PART,
        {PART: Part({"roles": roles.table, "sizes": _firsts(batches)[:, -1].tolist()}, arrays)},
    )


def read_lessons(path: str, batches: Sequence[Batch]) -> Iterator[Lesson]:
    """Those of the batches in the file at `path`, if it has any."""
    if not Path(lesson_path(path)).exists():
        return
    part, firsts = Model.load(lesson_path(path)).open(PART, lambda it: it), _firsts(batches)
    if part.settings["sizes"] != firsts[:, -1].tolist():
        raise SrlError(f"{lesson_path(path)}: made for other sentences than {path}; teach again")
    frame, start, end, role = part.arrays["spans"].astype(np.intp)
    roles = Strings(role, part.settings["roles"])
    spans = Arguments(frame, start, end, roles, part.arrays["beliefs"])
    for (frames, words), (last_frame, last_word) in zip(firsts.T, firsts.T[1:], strict=False):
        own = spans.take(np.arange(*frame.searchsorted([frames, last_frame])))
        vectors = part.arrays["vectors"][words:last_word]
        yield Lesson(vectors, Lesson(vectors, own).moved(-frames, -words))


def _firsts(batches: Sequence[Batch]) -> NDArray[np.intp]:
    """Offsets of the batches' frames, and of their words."""
    sizes = np.array([(len(gold_frames(it)), len(it.trees.words)) for it in batches], np.intp)
    return np.stack(list(map(offsets, sizes.reshape(-1, 2).T)))
