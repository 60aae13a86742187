"""Writing the JSON of AllenNLP's role labeler: each verb with a description and IOB2 tags."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from srl.formats.overlaps import untangled
from srl.formats.writers.jsonl import to_json
from srl.formats.writers.style import Style
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames


def write_allennlp(batch: Batch, style: Style) -> bytes:
    def pieces() -> Iterator[str]:
        for words, verbs in allennlp_records(batch):
            yield f'{{"words": {to_json(words)}, "verbs": ['
            yield from (", " * bool(number) + to_json(verb) for number, verb in enumerate(verbs))
            yield "]}\n"

    return style.joined(pieces())


def allennlp_records(batch: Batch) -> Iterator[tuple[list[str], Iterator[dict[str, Any]]]]:
    """Each sentence's words and verbs."""
    trees, frames = batch.trees, untangled(batch.frames or Frames.empty(), nesting=False)
    is_verb = trees.tags.test(lambda tag: tag.startswith(("VB", "AUX", "MD")))
    frames = frames.take(np.flatnonzero(is_verb[frames.predicate]))
    origin = trees.first_word[trees.sentence[frames.predicate]]
    bounds = (frames.start - origin[frames.frame], frames.end - origin[frames.frame])
    spans = list(zip(frames.roles.tolist(), *(it.tolist() for it in bounds), strict=True))
    own = (spans[first:last] for first, last in pairwise(frames.first_span.tolist()))
    verbs = list(zip((frames.predicate - origin).tolist(), own, strict=True))
    all_words, first_frame = trees.words.tolist(), frames.predicate.searchsorted(trees.first_word)
    for sentence, (start, end) in enumerate(pairwise(trees.first_word.tolist())):
        words = all_words[start:end]
        yield words, _verbs(words, verbs[first_frame[sentence] : first_frame[sentence + 1]])


def _verbs(
    words: list[str], verbs: list[tuple[int, list[tuple[str, int, int]]]]
) -> Iterator[dict[str, Any]]:
    for predicate, spans in verbs:
        tags, shown = ["O"] * len(words), words.copy()
        for role, start, end in spans:
            tags[start:end] = [f"B-{role}", *[f"I-{role}"] * (end - start - 1)]
            shown[start] = f"[{role}: {shown[start]}"
            shown[end - 1] += "]"
        yield {"verb": words[predicate], "description": " ".join(shown), "tags": tags}
