"""Scoring roles with the arithmetic of the CoNLL-2005 shared task."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from srl.errors import SrlError
from srl.evaluation.arguments import ScoredArguments, extents
from srl.evaluation.confidence import Confidences
from srl.evaluation.counts import NULL, Confusion, Counts, Report, outcomes, share
from srl.evaluation.matching import (
    numbered,
    on_one_table,
    pair_by_place,
    partners,
    unpaired,
    word_shift,
)
from srl.evaluation.mistakes import Mistakes, Side
from srl.syntax.arrays import Flags, Ints, owners
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.governors import on_heads
from srl.syntax.strings import Strings
from srl.syntax.styles import one_style
from srl.syntax.trees import NO_TAG

is_core = re.compile(r"(R-)?ARG[0-9A]").fullmatch
has_sense = re.compile(r".+\.(?!XX$)\w+").fullmatch


class RoleScores:
    """Running counts over pairs of batches that hold the same sentences.

    `predicates` chooses the frames that count: `all`; `verbs`, by the gold tags; or `gold`, which
    forgives invented predicates. With `align`, gold spans are first shortened until they are
    constituents of the predicted trees. `mistakes` collects the wrong frames.
    """

    def __init__(
        self, predicates: str = "all", align: bool = False, mistakes: Mistakes | None = None
    ) -> None:
        if predicates not in ("all", "verbs", "gold"):
            raise ValueError(f"predicates must be all, verbs or gold, not {predicates!r}")
        self.chosen, self.align, self.mistakes = predicates, align, mistakes
        self.by_heads = False  # since a dependency file has nothing more
        self.sentences = 0
        self.unparsed = 0
        self.perfect = 0
        self.confusion = Confusion()
        self.predicates = Counts()
        self.senses = Counts()  # over paired predicates whose gold sense is known
        self.senses_given = False
        self.confidences = Confidences()

    @property
    def overall(self) -> Counts:
        return self.confusion.counts()

    def add(self, gold: Batch, predicted: Batch) -> Ints:
        """Count the pair, and return its `outcomes`."""
        shift = word_shift(gold, predicted)
        gold_frames, frames = _frames(gold), _frames(predicted)
        if gold_frames.on_heads or frames.on_heads:
            self.by_heads = True  # spans are cut down by the other file's dependencies
            gold_frames = on_heads(gold_frames, gold if shift.any() else predicted)
            frames = on_heads(frames, predicted if shift.any() else gold)
        elif self.align:
            gold_frames = _aligned(gold_frames, gold, predicted, shift)
        gold_sentence, sentence = owners(gold.first_frame), owners(predicted.first_frame)
        word = frames.predicate + shift[sentence]
        gold_frame = partners(gold_frames.predicate, word)

        gold_scored, scored = np.ones(len(gold_frames), bool), np.ones(len(frames), bool)
        if self.chosen == "verbs":
            verb = _verbs(gold)
            gold_scored, scored = verb[gold_frames.predicate], verb[word]
        elif self.chosen == "gold":
            scored = gold_frame >= 0
        paired = np.flatnonzero(scored & (gold_frame >= 0))
        self.sentences += len(gold)
        self.unparsed += int(np.count_nonzero(np.diff(shift)))
        self.predicates += Counts.of(len(paired), int(gold_scored.sum()), int(scored.sum()))
        self._add_senses(
            gold_frames.rolesets.take(gold_frame[paired]), frames.rolesets.take(paired)
        )

        wanted, given = (
            ScoredArguments.of(gold_frames, gold_scored),
            ScoredArguments.of(frames, scored),
        )
        frame = np.concatenate([wanted.frame, gold_frame[given.frame]]) + 1  # 0 if invented
        place = numbered(frame, extents(wanted, given))
        gold_roles, roles = on_one_table(wanted.roles, given.roles)
        exact, loose = pair_by_place(
            place[: len(wanted)], gold_roles.ids, place[len(wanted) :], roles.ids
        )
        correct = exact >= 0
        self._add_confusion(gold_roles, roles, loose)
        self.confidences.add(given.confidence, correct)
        if self.mistakes is not None:
            self.mistakes.add(
                Side(gold, gold_frames, wanted, np.isin(np.arange(len(wanted)), exact)),
                Side(predicted, frames, given, correct),
                self.sentences - len(gold),
            )

        flawed = frame[
            np.append(unpaired(exact, len(wanted)), len(wanted) + np.flatnonzero(~correct))
        ]
        flaws = np.bincount(flawed, minlength=len(gold_frames) + 1)[1:]
        self.perfect += int((gold_scored & (flaws == 0)).sum())
        at = sentence[given.frame]
        return outcomes(len(gold), at[correct], at[loose != exact], gold_sentence[wanted.frame], at)

    def _add_senses(self, gold: Strings, predicted: Strings) -> None:
        gold, predicted = on_one_table(gold, predicted)
        sensed = np.array([bool(has_sense(roleset)) for roleset in gold.table], bool)
        known = sensed[gold.ids]
        correct, total = int((known & (gold.ids == predicted.ids)).sum()), int(known.sum())
        self.senses += Counts.of(correct, total, total)
        self.senses_given |= bool(sensed[predicted.ids].any())

    def _add_confusion(self, gold: Strings, predicted: Strings, partner: Ints) -> None:
        table, null = [*gold.table, NULL], len(gold.table)
        missed = gold.ids[unpaired(partner, len(gold))]
        self.confusion.add(
            Strings(np.append(np.append(gold.ids, null)[partner], missed), table),
            Strings(np.append(predicted.ids, np.full_like(missed, null)), table),
        )

    def _tasks(self, core: bool) -> Report:
        """The three tasks of Pradhan et al., section 3.1."""
        counted = is_core if core else bool
        both = self.confusion.counts(counted)
        found = sum(
            count
            for (gold, predicted), count in self.confusion.cells.items()
            if NULL not in (gold, predicted) and counted(gold)
        )
        return {
            "overall": both.report(),
            "identification": self.confusion.counts(counted, labelled=False).report(),
            "classification": share(both.correct, found),
        }

    def report(self) -> Report:
        propositions = self.predicates.correct + self.predicates.missed
        measure = "heads" if self.by_heads else "conll-2005"
        result = {
            "signature": f"roles|{measure}|predicates:{self.chosen}{'|aligned' * self.align}",
            "sentences": self.sentences,
            "unparsed": self.unparsed,
            **self._tasks(core=False),
            "core": self._tasks(core=True),
            "perfect": share(self.perfect, propositions),
        }
        if self.chosen != "gold":
            result["predicates"] = self.predicates.report()
        if self.senses_given and self.senses != Counts():
            result["senses"] = share(self.senses.correct, self.senses.correct + self.senses.missed)
        result |= {"roles": self.confusion.by_label(), "confusion": self.confusion.matrix()}
        if self.confidences.given:
            overall, confidences = self.overall, self.confidences
            result["calibration"] = {"error": confidences.error, "bins": confidences.reliability()}
            result["thresholds"] = confidences.by_threshold(overall.correct + overall.missed)
        return result | (self.mistakes.report(self.overall) if self.mistakes else {})


def score_roles(pairs: Iterable[tuple[Batch, Batch]], predicates: str = "all") -> RoleScores:
    """Score (gold, predicted) batches: `score_roles([(gold, labelled)]).overall.f1`."""
    scores = RoleScores(predicates)
    for gold, predicted in pairs:
        scores.add(gold, predicted)
    return scores


def _frames(batch: Batch) -> Frames:
    if batch.frames is None:
        raise SrlError(f"{batch.source}: has no roles to score; `srl label` adds them")
    return batch.frames


def _aligned(frames: Frames, gold: Batch, predicted: Batch, shift: Ints) -> Frames:
    predicted.require_trees("to align with")
    sentence, end = gold.trees.sentence[frames.start], frames.end.copy()
    spans = np.flatnonzero(np.diff(shift)[sentence] == 0)
    moved, predicate = shift[sentence[spans]], frames.predicate[frames.frame[spans]]
    trees = one_style(predicted.trees)[1]
    nodes = trees.largest_within(frames.start[spans] - moved, end[spans] - moved, predicate - moved)
    end[spans] = trees.end[nodes] + moved
    return replace(frames, end=end)


def _verbs(gold: Batch) -> Flags:
    tags = gold.trees.tags
    if len(tags) and tags.isin({NO_TAG}).all():
        raise SrlError(
            f"{gold.source}: has no tags to tell verbs by; "
            "give the gold roles in conll layout, or leave out --predicates verbs"
        )
    return tags.test(lambda tag: tag.startswith(("VB", "AUX")))
