"""Training a parser and, for the paper's models, the SVM tagger that supplies their tags."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from srl.encoder.fitting import Progress, Schedule
from srl.models.file import Model, Part
from srl.parser.functions import paper_tags
from srl.parser.training.examples import Treebank
from srl.parser.training.run import ParserTraining, Recipe
from srl.svm.options import RowOptions
from srl.svm.training import SvmTraining, train
from srl.syntax.batch import Batch
from srl.taggers.tags import TAGS
from srl.training.featurizer import featurize
from srl.training.schemas import new_schema

# Word classes come from an encoder, which the paper's models do without.
FEATURES = TAGS.feature_set("full", [name for name in TAGS.sets["full"].names if "class" in name])


def train_parser(
    treebanks: Sequence[Treebank],
    recipe: Recipe,
    schedule: Schedule,
    checkpoint: Path,
    report: Callable[[str], None],
    progress: Progress,
) -> Model:
    training = ParserTraining(treebanks, recipe, schedule)
    training.run(checkpoint, report, progress)
    return training.exported(_tagger(treebanks, recipe.paper_model) if recipe.paper_model else {})


def _tagger(treebanks: Sequence[Treebank], paper_model: int) -> dict[str, Part]:
    """The tagger's parts of a model file. It learns from each treebank's share of sentences."""

    def tagged() -> Iterator[Batch]:
        random = np.random.default_rng(0)
        for treebank in treebanks:
            for whole in treebank.batches:
                batch = whole.take(np.flatnonzero(random.random(len(whole)) < treebank.share))
                if len(batch.trees.words):
                    tags = paper_tags(batch.trees) if paper_model == 3 else batch.trees.tags
                    yield replace(batch, trees=batch.trees.with_tags(tags))

    schema = new_schema(TAGS.name, FEATURES, RowOptions(), [])
    support = Model(TAGS.name, schema.support)
    rows = featurize(((batch, support) for batch in tagged()), TAGS, schema)
    return train(rows, SvmTraining(refit=False, megabytes=8)).parts
