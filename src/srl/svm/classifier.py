"""A trained one-versus-all classifier over features and their pairs."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srl.models.file import Part
from srl.svm import kernel
from srl.svm.options import Cutoff, RowOptions
from srl.syntax.arrays import Codes, Flags, Floats, Ints, positions

NULL = "NULL"
_SIGNS = np.array([1, -1], np.float32)
FILTER = "filter"  # the name of the part that holds the NULL filter


def log_softmax(logits: Floats) -> Floats:
    """Log-probabilities by row and class."""
    shifted = logits - logits.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def softmax(logits: Floats) -> Floats:
    powers = logits - logits[np.arange(len(logits)), logits.argmax(1), None]
    np.exp(powers, out=powers)
    powers /= np.einsum("ij->i", powers)[:, None]  # on short rows, sum and max are much slower
    return powers


def sigmoid(odds: Floats) -> Floats:
    """Probabilities from log odds."""
    return (1 + np.tanh(odds / 2)) / 2


def two_labels(odds: Floats) -> Floats:
    """Probabilities by row and label, from the log odds against the first."""
    return 1 / (1 + np.exp(odds.clip(-80, 80)[:, None] * _SIGNS))


class Temperature(NamedTuple):
    """Divides the scores of rows with one value of a feature. Above 1, it lowers confidence."""

    feature: int
    code: int
    divisor: float


class Opinion(NamedTuple):
    """What is believed of some rows."""

    labels: list[str]
    probability: Floats  # by row and label
    codes: Codes  # by feature and row


@dataclass(frozen=True, eq=False)
class Correction:
    """What adapting learned: how a user's labels follow from ours, and weights on top of that."""

    before: list[str]
    translation: Floats  # by label before, the probability of each of `shift`'s labels
    shift: Classifier

    def __call__(self, opinion: Opinion) -> Opinion:
        known = dict(zip(self.before, self.translation, strict=True))
        rows = [known.get(label, self.translation[0]) for label in opinion.labels]
        logits = np.log(opinion.probability @ np.stack(rows)) + self.shift.scores(opinion.codes)
        return Opinion(self.shift.labels, softmax(logits), opinion.codes)

    @classmethod
    def from_part(cls, part: Part) -> Correction:
        before, shift = [str(it) for it in part.settings["before"]], Classifier.from_part(part)
        translation = part.array("translation", np.float32, 2)
        if translation.shape != (len(before), len(shift.labels)) or not (translation > 0).all():
            raise ValueError("its sizes disagree")
        return cls(before, translation, shift)

    def to_part(self) -> Part:
        part = self.shift.to_part()
        return Part(
            part.settings | {"before": self.before}, part.arrays | {"translation": self.translation}
        )


@dataclass(frozen=True, eq=False)
class Classifier:
    """Scores are calibrated: their softmax is each label's probability.

    With two labels there is one machine, and the first label scores 0.
    """

    labels: list[str]
    features: list[str]
    pairs: Ints  # the conjunctions used, as feature numbers; (i, i) is feature i alone
    pilots: NDArray[np.uint16]
    slots: NDArray[np.uint16]
    dense: NDArray[np.int8]
    scale: float
    biases: Floats  # per machine
    options: RowOptions = field(default_factory=RowOptions)
    temperatures: tuple[Temperature, ...] = ()
    cutoff: Cutoff | None = None  # of a NULL filter
    corrections: tuple[Correction, ...] = ()  # they apply last, after any filter's or encoder's say

    def scores(self, codes: Codes) -> Floats:
        """Logits by row and label, from the codes of `features` by feature and row."""
        sums = self._sums(codes)
        return np.hstack([np.zeros_like(sums), sums]) if len(self.labels) == 2 else sums

    def _sums(self, codes: Codes) -> Floats:
        if len(codes) != len(self.features):
            raise ValueError("one row of codes is needed for each feature")
        table = self.pilots, self.slots, self.dense
        sums = kernel.sum_weights(codes, self.pairs, *table, self.scale, self.biases)
        return self.tempered(sums, codes)

    def tempered(self, scores: Floats, codes: Codes) -> Floats:
        """Divided in place."""
        for feature, code, divisor in self.temperatures:
            scores[positions(codes[feature] == code)] /= divisor
        return scores

    def odds(self, codes: Codes) -> Floats:
        """Per row, the log-odds against the first of two labels."""
        if len(self.labels) < 2:
            return np.full(codes.shape[1], -np.inf if NULL in self.labels else np.inf, np.float32)
        return self._sums(codes)[:, -1]

    def corrected(self, opinion: Opinion) -> Opinion:
        for correction in self.corrections:
            opinion = correction(opinion)
        return opinion

    def passes(self, odds: Floats) -> Flags:
        """For a NULL filter: per row, whether its log odds of being an argument let it through."""
        return 1 - sigmoid(odds) <= (self.cutoff.threshold if self.cutoff else 1)

    def split(self, late: Flags) -> tuple[Classifier, Classifier]:
        """Two whose scores add up to this one's, untempered. The first reads no `late` feature."""
        waits = late[self.pairs].any(axis=1)
        early = replace(self, pairs=self.pairs[~waits], temperatures=())
        return early, replace(early, pairs=self.pairs[waits], biases=0 * self.biases)

    @classmethod
    def from_part(cls, part: Part) -> Classifier:
        settings, options = part.settings, part.settings["options"]
        self = cls(
            [str(label) for label in settings["labels"]],
            [str(name) for name in settings["features"]],
            np.array(part.array("pairs", np.uint16, 2), np.intp),
            part.array("pilots", np.uint16),
            part.array("slots", np.uint16, 2),
            part.array("dense", np.int8, 2),
            float(settings["scale"]),
            part.array("biases", np.float32),
            RowOptions.of(options),
            tuple(
                Temperature(int(f), int(c), float(d))
                for f, c, d in settings.get("temperatures", ())
            ),
            Cutoff(
                float(options["threshold"]), bool(options["hard"]), float(options.get("vote", 0))
            )
            if "hard" in options
            else None,
            tuple(map(Correction.from_part, part.inner("corrections"))),
        )
        machines = 1 if len(self.labels) == 2 else len(self.labels)
        if not (
            0 < len(self.biases) == machines <= kernel.MAX_CLASSES
            and self.pairs.shape[1] == 2
            and (self.pairs < len(self.features)).all()
            and len(self.pilots) * len(self.slots) > 0
            and self.slots.shape[1] == (2 if machines == 1 else 4)
            and self.dense.shape[1] == machines + -machines % kernel.LANES
            and all(
                0 <= f < len(self.features) and 0.01 <= d <= 100 for f, _, d in self.temperatures
            )
            and np.isfinite([self.scale, *self.biases]).all()
        ):
            raise ValueError("its sizes disagree")
        return self

    def to_part(self) -> Part:
        return Part(
            {key: getattr(self, key) for key in ("labels", "features", "scale", "temperatures")}
            | {"options": self.cutoff._asdict() if self.cutoff else self.options.stored()},
            {key: getattr(self, key) for key in ("pilots", "slots", "dense", "biases")}
            | {"pairs": self.pairs.astype(np.uint16)},
        ).holding("corrections", [correction.to_part() for correction in self.corrections])
