"""Annotated sentences with parts of speech, from our parser where the file has none."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from srl.formats.inputs import read_batches
from srl.parser.runtime import Parser
from srl.pipeline import refuse_skeletons
from srl.roles.arguments import gold_frames, require_spans
from srl.roles.hybrid.training.examples import Corpus
from srl.roles.hybrid.training.lessons import read_lessons
from srl.syntax.batch import Batch
from srl.syntax.trees import NO_TAG


def read_tagged(path: str, encoding: str) -> Iterator[Batch]:
    """A sentence that lacked a tree counts as lacking one still."""
    for batch in read_batches([path], "conll", encoding):
        gold_frames(batch.sound())
        refuse_skeletons(batch)
        require_spans(batch)
        trees = batch.trees
        untagged = np.unique(trees.sentence[trees.tags.isin({NO_TAG, "-", "_"})])
        if len(untagged):
            parsed = batch.updated((untagged, Parser.load().parse(batch.take(untagged))))
            batch = replace(parsed, lacks_tree=batch.lacks_tree)
        yield batch


def read_corpus(path: str, encoding: str, share: float = 1.0, is_partial: bool = False) -> Corpus:
    """For an encoder to learn from, with any lesson that lies beside it."""
    batches = list(read_tagged(path, encoding))
    return Corpus(batches, share, is_partial, list(read_lessons(path, batches)))
