"""The SVM tagger that supplies the paper's models with their tags."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from srl.features.featurizer import featurize
from srl.parser.examples import Treebank
from srl.parser.functions import paper_tags
from srl.svm.dataset import Schema
from srl.svm.model import Part
from srl.svm.training import Training, train
from srl.syntax.batch import Batch
from srl.taggers.tags import TAGS

# Word classes come from an encoder, which the paper's models do without.
FEATURES = TAGS.feature_set("full", [name for name in TAGS.sets["full"].names if "class" in name])


def train_tagger(
    treebanks: Sequence[Treebank], paper_model: int, schema: Schema
) -> dict[str, Part]:
    """The tagger's parts of a model file. It learns from each treebank's share of sentences."""

    def tagged() -> Iterator[Batch]:
        random = np.random.default_rng(0)
        for treebank in treebanks:
            for whole in treebank.batches:
                batch = whole.take(np.flatnonzero(random.random(len(whole)) < treebank.share))
                if len(batch.trees.words):
                    tags = paper_tags(batch.trees) if paper_model == 3 else batch.trees.tags
                    yield replace(batch, trees=batch.trees.with_tags(tags))

    return train(featurize(tagged(), TAGS, schema), Training(refit=False, megabytes=8)).parts
