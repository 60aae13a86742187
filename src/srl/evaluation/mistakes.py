"""Naming each mistake in roles, and what mending each kind would gain.

The kinds follow He, Lee, Lewis and Zettlemoyer (2017), but each is mended alone.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from srl.evaluation.arguments import ScoredArguments
from srl.evaluation.counts import Counts, Report, percent
from srl.formats.columns.reader import NO_WORD
from srl.syntax.arrays import Flags, Ints
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.styles import one_style

KINDS = {
    "role": "the right words in another role",
    "boundary": "the right role, on words that only overlap",
    "missed": "an argument left out",
    "excess": "an argument that is none",
    "predicate": "an argument of a predicate that was missed or invented",
}
Span = tuple[int, int]


class JudgedArgument(NamedTuple):
    role: str
    pieces: tuple[Span, ...]  # words count within the sentence
    is_right: bool

    def overlaps(self, other: JudgedArgument) -> bool:
        return any(a < d and c < b for a, b in self.pieces for c, d in other.pieces)

    def text(self, words: list[str]) -> str:
        return " ... ".join(" ".join(words[start:end]) for start, end in self.pieces)

    def report(self, words: list[str]) -> Report:
        start, end = self.pieces[0][0], self.pieces[-1][1]
        result = {"role": self.role, "start": start, "end": end, "text": self.text(words)}
        return result | ({"pieces": list(map(list, self.pieces))} if self.pieces[1:] else {})


class Mistake(NamedTuple):
    kind: str
    gold: JudgedArgument | None
    predicted: JudgedArgument | None


@dataclass(frozen=True)
class WrongFrame:
    sentence: int
    where: str  # in the gold file
    words: list[str]
    predicate: int
    roleset: str
    gold: list[JudgedArgument] | None  # None if the word is no predicate there
    predicted: list[JudgedArgument] | None

    def mistakes(self) -> Iterator[Mistake]:
        missed, excess = (
            [it for it in side or () if not it.is_right] for side in (self.gold, self.predicted)
        )
        has_predicate = self.gold is not None and self.predicted is not None
        for kind in ("role", "boundary"):
            for gold in list(missed):
                for other in excess:
                    same_role = gold.role == other.role and gold.overlaps(other)
                    if gold.pieces == other.pieces if kind == "role" else same_role:
                        yield Mistake(kind, gold, other)
                        missed.remove(gold)
                        excess.remove(other)
                        break
        yield from (Mistake("missed" if has_predicate else "predicate", it, None) for it in missed)
        yield from (Mistake("excess" if has_predicate else "predicate", None, it) for it in excess)


class Side(NamedTuple):
    """One file's part of a pair of batches."""

    batch: Batch
    frames: Frames
    arguments: ScoredArguments
    is_right: Flags  # per argument

    def by_predicate(self) -> dict[tuple[int, int], tuple[str, list[JudgedArgument]]]:
        """Each frame's roleset and arguments, by its sentence and its place there."""
        trees, scored = self.batch.trees, self.arguments
        sentence = trees.sentence[self.frames.predicate]
        place = self.frames.predicate - trees.first_word[sentence]
        moved = np.repeat(place[scored.frame], np.diff(scored.first_piece))
        pieces = list(
            zip((scored.start + moved).tolist(), (scored.end + moved).tolist(), strict=True)
        )
        own, first = defaultdict(list), scored.first_piece.tolist()
        for n, (frame, role) in enumerate(
            zip(scored.frame.tolist(), scored.roles.tolist(), strict=True)
        ):
            own[frame].append(
                JudgedArgument(role, tuple(pieces[first[n] : first[n + 1]]), bool(self.is_right[n]))
            )
        keys = zip(sentence.tolist(), place.tolist(), strict=True)
        return {key: (self.frames.rolesets[n], own[n]) for n, key in enumerate(keys)}

    def words(self, sentence: int) -> list[str]:
        trees = self.batch.trees
        return trees.words.take(slice(*trees.first_word[sentence : sentence + 2])).tolist()


@dataclass
class Mistakes:
    frames: list[WrongFrame] = field(default_factory=list)
    # Of the missed arguments in sentences with a tree, by whose tree and whether it has them
    constituents: Counter[tuple[str, bool]] = field(default_factory=Counter)

    def add(self, gold: Side, predicted: Side, first: int) -> None:
        wanted, given = gold.by_predicate(), predicted.by_predicate()
        trees = {"predicted": _constituents(predicted.batch), "gold": _constituents(gold.batch)}
        for key in sorted(wanted.keys() | given.keys()):
            sides = [it[key][1] if key in it else None for it in (wanted, given)]
            if all(it.is_right for side in sides for it in side or ()):
                continue
            sentence, predicate = key
            words = gold.words(sentence)
            if words[0] == NO_WORD:  # a props file has none
                words = [it.replace(NO_WORD, "_") for it in predicted.words(sentence) or words]
            where, roleset = gold.batch.where(sentence), (wanted.get(key) or given[key])[0]
            self.frames.append(
                WrongFrame(first + sentence, where, words, predicate, roleset, *sides)
            )
            whose = next((name for name, spans in trees.items() if sentence in spans), None)
            if whose and not gold.frames.on_heads:
                missed = (it.pieces for it in sides[0] or () if not it.is_right)
                self.constituents.update(
                    (whose, trees[whose][sentence].issuperset(it)) for it in missed
                )

    def report(self, overall: Counts) -> Report:
        errors, mended = [], dict.fromkeys(KINDS, overall)
        for frame in self.frames:
            for kind, gold, predicted in frame.mistakes():
                found, dropped = int(gold is not None), int(predicted is not None)
                mended[kind] += Counts(found, -dropped, -found)
                errors.append(
                    {
                        "sentence": frame.sentence,
                        "predicate": frame.predicate,
                        "kind": kind,
                        "gold": gold and gold.report(frame.words),
                        "predicted": predicted and predicted.report(frame.words),
                    }
                )
        counts = Counter(error["kind"] for error in errors)
        kinds = {
            kind: {"count": counts[kind], "f1": it.f1, "gain": it.f1 - overall.f1}
            for kind, it in mended.items()
        }
        result: Report = {"errors": errors, "error_kinds": kinds}
        if total := self.constituents.total():
            outside = sum(count for (_, is_node), count in self.constituents.items() if not is_node)
            trees = " and ".join(sorted({whose for whose, _ in self.constituents}))
            result["not_constituents"] = {
                "count": outside,
                "missed": total,
                "percent": percent(outside, total),
                "trees": trees,
            }
        return result


def _constituents(batch: Batch) -> dict[int, set[Span]]:
    """By sentence that has a tree, the spans of its nodes, with punctuation in either style."""
    result: dict[int, set[Span]] = defaultdict(set)
    for trees in (batch.trees, one_style(batch.trees)[1]):
        sentence: Ints = trees.sentence[trees.start]
        base = trees.first_word[sentence]
        for at, start, end in np.stack(
            [sentence, trees.start - base, trees.end - base], 1
        ).tolist():
            result[at].add((start, end))
    return {at: result[at] for at in result.keys() - set(batch.treeless.tolist())}
