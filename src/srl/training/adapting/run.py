"""`train-ova --adapt`: one stage of a model corrected, if held-out sentences gain by that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from srl.errors import ModelError, SrlError
from srl.evaluation.roles import score_roles
from srl.formats.inputs import read_batches
from srl.models.file import Model
from srl.pipeline import Pipeline
from srl.roles.arguments import LabelOptions
from srl.roles.constituent.labeler import CBC
from srl.svm.classifier import Opinion
from srl.svm.correcting import FOLDS, Correcting
from srl.svm.dataset import read_schema
from srl.svm.feature_set import FeatureSet
from srl.svm.training import SvmTraining
from srl.syntax.arrays import Ints
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings
from srl.systems import SYSTEMS
from srl.training.adapting.parts import open_to_users_roles, with_users_support
from srl.training.adapting.stages import STAGES
from srl.training.featurizer import sentence_groups


@dataclass(frozen=True)
class Outcome:
    measure: str
    sentences: int
    before: float
    after: float
    is_corrected: bool

    def __str__(self) -> str:
        return (
            f"held-out {self.measure} on {self.sentences:,} sentence{'s' * (self.sentences != 1)}: "
            f"{self.before:.2f} before, {self.after:.2f} after"
            + ("" if self.is_corrected else "; learned weights added nothing, so they are left out")
        )


class _StageRows:
    """A model's rows at one stage, for gold batches."""

    def __init__(self, system: str, model: Model, batches: Sequence[Batch]) -> None:
        self.stage, self.batches = STAGES[system], batches
        self.classifier = SYSTEMS[system].system.classifier(model)
        pipeline = Pipeline(model, LabelOptions())
        self.by_batch = [self.stage.rows(pipeline, batch) for batch in batches]
        labels, probability, codes = zip(*(it.opinion for it in self.by_batch), strict=True)
        own = Opinion(labels[0], np.vstack(probability), np.hstack(codes))
        self.opinion = self.classifier.corrected(own)
        self.truth = Strings.concatenate(it.truth for it in self.by_batch)

    def score(self, opinion: Opinion) -> float:
        cuts = np.cumsum([len(it.word) for it in self.by_batch])[:-1]
        parts = (opinion._replace(probability=it) for it in np.split(opinion.probability, cuts))
        labelled = (it.decide(part) for it, part in zip(self.by_batch, parts, strict=True))
        return self.stage.score(score_roles(zip(self.batches, labelled, strict=True)))

    def folds(self) -> Ints:
        """Per row. A fold is a run of sentences with their copies, so few documents are split."""
        groups = [
            sentence_groups(batch.trees)[batch.trees.sentence[rows.word]]
            for batch, rows in zip(self.batches, self.by_batch, strict=True)
        ]
        _, first, group = np.unique(np.hstack(groups), return_index=True, return_inverse=True)
        rank = first.argsort().argsort()  # of each group, by its first row
        return (rank * FOLDS // max(len(first), 1))[group]


def adapt(path: str, model: Model, training: SvmTraining) -> tuple[Model, Outcome]:
    """To the sentences of a `.svm` file, with the model's own features in place of the rows'."""
    rows = read_schema(path)
    system = rows.system
    if system not in STAGES:
        raise SrlError(f"{path}: has rows for {system}; --adapt takes {', '.join(STAGES)}")
    if system not in model.parts:
        raise ModelError(f"{model.name}: has no {system} part to adapt to {path}")
    batches = list(read_batches([path + ".sentences"], "conll"))
    if not any(batch.frames for batch in batches):
        raise SrlError(f"{path}: its sentences have no predicates to learn from")
    old = _StageRows(system, model, batches)
    before, new = old.score(old.opinion), with_users_support(model, rows)
    if system == CBC.name:
        new = open_to_users_roles(new, rows, batches)
    stage_rows = _StageRows(system, new, batches)
    classifier, after = stage_rows.classifier, stage_rows.score(stage_rows.opinion)
    features = FeatureSet.numbered(classifier.features, classifier.pairs.tolist())
    correcting = Correcting(
        stage_rows.opinion, stage_rows.truth, stage_rows.folds(), features, training
    ).narrowed()
    trial = correcting.best_trial()
    corrected = stage_rows.score(trial.opinion)
    if corrected > after:
        corrections = (*classifier.corrections, correcting.correction(trial.cost))
        part = replace(classifier, corrections=corrections).to_part()
        new = replace(new, parts=new.parts | {system: part})
    count = sum(map(len, batches))
    return new, Outcome(
        stage_rows.stage.measure, count, before, max(after, corrected), corrected > after
    )
