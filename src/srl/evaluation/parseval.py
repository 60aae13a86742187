"""Scoring trees: Parseval, and function labels as in Musillo and Merlo, section 2.3.

The conventions are those of EVALB with COLLINS.prm, except that the gold tags alone decide what is
punctuation, so that no sentence is left out.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from srl.evaluation.counts import (
    NULL,
    Confusion,
    Counts,
    Report,
    counts_of,
    outcomes,
    percent,
    share,
)
from srl.evaluation.matching import numbered, on_one_table, pair_by_place, word_shift
from srl.syntax.arrays import Flags, Ints, offsets, owners
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings
from srl.syntax.trees import ROOT, Trees, split_label

PUNCTUATION = frozenset({",", ":", "``", "''", "."})
SHORT = 40  # words, punctuation included
FUNCTIONS = {  # Table 1
    "syntactic": frozenset({"DTV", "LGS", "PRD", "PUT", "SBJ", "VOC"}),
    "semantic": frozenset({"ADV", "BNF", "DIR", "EXT", "LOC", "MNR", "NOM", "PRP", "TMP"}),
}


@dataclass(frozen=True, eq=False)
class Brackets:
    """The phrases that count, over word positions that skip punctuation."""

    sentence: Ints
    start: Ints
    end: Ints
    labels: Strings

    @classmethod
    def of(cls, trees: Trees, shift: Ints, position: Ints) -> Brackets:
        sentence = owners(trees.first_node)
        start, end = position[trees.start + shift[sentence]], position[trees.end + shift[sentence]]
        kept = ~trees.is_leaf & (start < end) & ~trees.categories.isin({ROOT})
        return cls(sentence[kept], start[kept], end[kept], trees.labels.take(kept))

    def crossing(self, gold: Brackets, words: int) -> Flags:
        """Per bracket, whether a gold one begins inside it and ends outside, or the reverse."""
        earliest, latest = np.arange(words + 2), np.arange(words + 2)
        np.minimum.at(earliest, gold.end, gold.start)
        np.maximum.at(latest, gold.start, gold.end)
        inside = np.stack([self.start + 1, self.end], axis=1).ravel()
        return (self.end - self.start > 1) & (
            (np.minimum.reduceat(earliest, inside)[::2] < self.start)
            | (np.maximum.reduceat(latest, inside)[::2] > self.end)
        )


@dataclass
class Summary:
    """One block of EVALB's summary."""

    sentences: int = 0
    brackets: Counts = Counts()  # noqa: RUF009 (frozen)
    complete: int = 0
    crossings: int = 0
    uncrossed: int = 0
    barely_crossed: int = 0
    words: int = 0
    right_tags: int = 0

    def add(self, table: Ints, crossings: Ints, words: Ints, right_tags: Ints) -> None:
        self.sentences += len(table)
        self.brackets += counts_of(table)
        self.complete += int((table[:, 1:].sum(axis=1) == 0).sum())
        self.crossings += int(crossings.sum())
        self.uncrossed += int((crossings == 0).sum())
        self.barely_crossed += int((crossings <= 2).sum())
        self.words += int(words.sum())
        self.right_tags += int(right_tags.sum())

    def report(self) -> Report:
        return {
            "sentences": self.sentences,
            "overall": self.brackets.report(),
            "complete": share(self.complete, self.sentences),
            "tags": share(self.right_tags, self.words),
            "crossing": {
                "average": self.crossings / max(self.sentences, 1),
                "none": percent(self.uncrossed, self.sentences),
                "at_most_two": percent(self.barely_crossed, self.sentences),
            },
        }


class TreeScores:
    """Running counts over pairs of batches that hold the same sentences."""

    def __init__(self) -> None:
        self.all, self.short = Summary(), Summary()
        self.unparsed = 0
        self.words = self.right_tags = 0  # punctuation included
        self.with_functions = Counts()
        self.gold_has_functions = False
        self.functions = {kind: Confusion() for kind in FUNCTIONS}

    @property
    def overall(self) -> Counts:
        return self.all.brackets

    def add(self, gold: Batch, predicted: Batch) -> Ints:
        """Count the pair, and return its `outcomes`."""
        shift, count = word_shift(gold, predicted), len(gold)
        for batch in (gold, predicted):
            batch.require_trees("to score")
        lengths = gold.trees.lengths
        self.unparsed += int(np.count_nonzero(np.diff(shift)))
        counted = ~gold.trees.tags.isin(PUNCTUATION)
        position = offsets(counted.astype(np.intp))
        wanted = Brackets.of(gold.trees, np.zeros_like(shift), position)
        given = Brackets.of(predicted.trees, shift, position)
        table = self._add_brackets(wanted, given, count)

        word = np.arange(len(predicted.trees.words)) + shift[predicted.trees.sentence]
        gold_tags, tags = on_one_table(gold.trees.tags.take(word), predicted.trees.tags)
        right = word[gold_tags.ids == tags.ids]
        self.words += len(counted)
        self.right_tags += len(right)

        columns = (
            table,
            np.bincount(given.sentence[given.crossing(wanted, position[-1])], minlength=count),
            np.diff(position[gold.trees.first_word]),
            np.bincount(gold.trees.sentence[right[counted[right]]], minlength=count),
        )
        self.all.add(*columns)
        self.short.add(*(column[lengths <= SHORT] for column in columns))
        return table

    def _add_brackets(self, gold: Brackets, predicted: Brackets, sentences: int) -> Ints:
        split = len(gold.start)
        labels = Strings.concatenate([gold.labels, predicted.labels])
        start = np.concatenate([gold.start, predicted.start])
        span = numbered(start, np.concatenate([gold.end, predicted.end]) - start)
        place = numbered(span, labels.map(_category).compact().ids)
        functions = {
            kind: labels.map(partial(_function, among)).compact()
            for kind, among in FUNCTIONS.items()
        }
        both = numbered(*(column.ids for column in functions.values()))
        exact, partner = pair_by_place(place[:split], both[:split], place[split:], both[split:])
        correct = np.flatnonzero(partner >= 0)

        self.with_functions += Counts.of(int((exact >= 0).sum()), split, len(exact))
        for kind, column in functions.items():
            self.gold_has_functions |= not column.take(slice(split)).isin({NULL}).all()
            self.functions[kind].add(column.take(partner[correct]), column.take(split + correct))
        at = predicted.sentence
        return outcomes(sentences, at[correct], at[:0], gold.sentence, at)

    def report(self) -> Report:
        result = {
            "signature": "trees|collins.prm|punctuation:gold",
            **self.all.report(),
            "all_tags": share(self.right_tags, self.words),
            "unparsed": self.unparsed,
            "short": self.short.report(),
        }
        if self.gold_has_functions:
            result["with_functions"] = self.with_functions.report()
            result["functions"] = {
                kind: {
                    **confusion.counts().report(),
                    "labels": confusion.by_label(),
                    "confusion": confusion.matrix(),
                }
                for kind, confusion in self.functions.items()
            }
        return result


def score_trees(pairs: Iterable[tuple[Batch, Batch]]) -> TreeScores:
    """Score (gold, predicted) batches: `score_trees([(gold, parsed)]).overall.f1`."""
    scores = TreeScores()
    for gold, predicted in pairs:
        scores.add(gold, predicted)
    return scores


def _category(label: str) -> str:
    category = split_label(label)[0]
    return "ADVP" if category == "PRT" else category


def _function(among: frozenset[str], label: str) -> str:
    return next((function for function in split_label(label)[1] if function in among), NULL)
