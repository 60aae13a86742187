"""A row for each frame that is not an auxiliary's."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from srl.formats.events.mood import denies, follows_denial, full_modal, questions
from srl.formats.events.words import Words
from srl.formats.propbank.framesets import meanings
from srl.syntax.arrays import Ints
from srl.syntax.batch import Batch
from srl.syntax.frames import PREDICATE_ROLES, Frames
from srl.syntax.governors import content_governors, span_heads
from srl.syntax.trees import Trees

_NUMBERED = {f"ARG{number}": f"arg{number}" for number in range(5)}
_HEADS = {f"arg{number}": f"arg{number}_head" for number in range(3)}
_MODIFIERS = {"TMP": "time", "LOC": "place", "MNR": "manner", "CAU": "cause", "PRP": "purpose"}
_COLUMN_OF = _NUMBERED | {f"ARGM-{tag}": name for tag, name in _MODIFIERS.items()}
_COLUMN_OF |= {"ARGM-PNC": "purpose", "ARGM-MOD": "modal"}
COLUMNS = (
    *("document", "sentence", "text", "predicate", "lemma", "roleset", "meaning", "kind"),
    *("negated", "question", "modal", "within", *_NUMBERED.values(), *_HEADS.values()),
    *(*_MODIFIERS.values(), "other", "confidence"),
)
_EMPTY = dict.fromkeys(COLUMNS, "")
_KINDS = {"NN": "noun", "JJ": "adjective"}  # by a tag's beginning

Event = dict[str, Any]  # by column: text, but for a number, two truth values and a confidence
Span = tuple[str, int, int, int, float]  # a role, start, end, head and confidence


def events(batch: Batch, framesets: Path | None = None) -> Iterator[Event]:
    """In the order of their predicates. The sentences need tags and, for good heads, trees."""
    trees, frames = batch.trees, (batch.frames or Frames.empty()).without_auxiliaries()
    words, first_word = Words(batch), trees.first_word.tolist()
    start, end = _with_antecedents(trees, frames)
    heads = span_heads(batch, start, end, content_governors(trees))
    columns = frames.roles, start, end, heads, frames.confidence
    spans = list(zip(*(column.tolist() for column in columns), strict=True))
    lemmas, first_span = [*frames.lemmas.tolist(), ""], frames.first_span.tolist()
    documents = batch.documents.tolist() if batch.documents else ["-"] * len(batch)
    per_frame = (
        frames.predicate,
        trees.sentence[frames.predicate],
        frames.rolesets,
        meanings(frames, framesets)[0],
        questions(trees, frames.predicate),
        _enclosing(frames),
    )
    for frame, (predicate, sentence, roleset, meaning, question, within) in enumerate(
        zip(*(column.tolist() for column in per_frame), strict=True)
    ):
        text = batch.texts[sentence] if batch.texts else None
        event: Event = _EMPTY | {
            "document": "" if documents[sentence] == "-" else documents[sentence],
            "sentence": batch.first + sentence,
            "text": text or words.typed(*first_word[sentence : sentence + 2]),
            "predicate": words.typed(predicate, predicate + 1),
            "lemma": lemmas[frame],
            "roleset": roleset,
            "meaning": meaning,
            "kind": _KINDS.get(words.tags[predicate][:2], "verb"),
            "negated": follows_denial(words, predicate, first_word[sentence]),
            "question": question,
            "within": lemmas[within],
            "confidence": None,
        }
        _add_arguments(event, spans[first_span[frame] : first_span[frame + 1]], words, predicate)
        yield event


def _add_arguments(event: Event, spans: list[Span], words: Words, predicate: int) -> None:
    """A continuation joins its argument. A reference counts only if its role has nothing else."""
    roles = {span[0] for span in spans}
    for name, start, end, head, confidence in spans:
        if name in PREDICATE_ROLES or (name.startswith("R-") and name[2:] in roles):
            continue
        role = name.removeprefix("R-").removeprefix("C-")
        is_denial = denies(words, role, start, end, head, predicate)
        event["negated"] |= is_denial
        if role == "ARGM-NEG" or (is_denial and role in ("ARGM-DIS", "ARGM-ADV")):
            continue
        column, text = _COLUMN_OF.get(role, "other"), words.typed(start, end)
        if column == "modal":
            text = full_modal(text)
        elif column in _HEADS and not event[column]:
            event[_HEADS[column]] = words.whole_head(head, start, end)
        if event[column]:
            text = event[column] + (" " if name.startswith("C-") else "; ") + text
        event[column] = text
        if not role.startswith("ARGM"):
            lowest = event["confidence"]
            event["confidence"] = min(round(confidence, 3), 1.0 if lowest is None else lowest)


def _with_antecedents(trees: Trees, frames: Frames) -> tuple[Ints, Ints]:
    """The spans, with each lone "which" or "who" replaced by the phrase that its clause follows."""
    start, end = frames.start.copy(), frames.end.copy()
    is_pronoun = trees.tags.isin({"WDT", "WP"}) | trees.words.isin({"that"})
    for span in np.flatnonzero(is_pronoun[start] & (end == start + 1)).tolist():
        pronoun = int(start[span])
        clause = trees.parent[trees.leaf[pronoun]]
        clause = trees.parent[clause] if trees.categories[clause] == "WHNP" else clause
        phrase = trees.parent[clause]
        is_relative = trees.categories[clause] == "SBAR" and trees.categories[phrase] == "NP"
        if is_relative and trees.start[phrase] < trees.start[clause]:
            # In preorder, a node's first child comes next.
            start[span], end[span] = trees.start[phrase + 1], trees.end[phrase + 1]
    return start, end


def _enclosing(frames: Frames) -> Ints:
    """Per frame, the one that has the shortest argument around its predicate, or -1."""
    first, last = (frames.predicate.searchsorted(it) for it in (frames.start, frames.end))
    is_part = frames.roles.isin({*PREDICATE_ROLES, "ARGM-LVB", "ARGM-MOD"})
    spans = np.flatnonzero((first < last) & ~is_part)
    result = np.full(len(frames), -1)
    for span in spans[np.argsort((frames.start - frames.end)[spans], kind="stable")].tolist():
        result[first[span] : last[span]] = frames.frame[span]
    return np.where(result == np.arange(len(frames)), -1, result)
