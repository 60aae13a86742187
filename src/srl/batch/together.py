"""Small batches through a model as one, since each call to it has a fixed cost."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from srl.syntax.arrays import Flags
from srl.syntax.batch import Batch
from srl.syntax.trees import Trees


def can_join(batch: Batch) -> bool:
    """Whether it tells a model nothing but its words and trees."""
    return batch.frames is None and batch.entities is None


def together(stage: Callable[[Batch], Batch], batches: Sequence[Batch]) -> list[Batch]:
    """What the stage makes of each of some batches that `can_join`."""
    trees = Trees.concatenate(*(it.trees for it in batches))
    joined = Batch(
        replace(trees, words=trees.words.compact(), labels=trees.labels.compact()),
        batches[0].source,
        np.concatenate([it.lines for it in batches]),
        lacks_tree=np.concatenate([_or_false(it.lacks_tree, len(it)) for it in batches]),
        has_parser_root=np.concatenate([_or_false(it.has_parser_root, len(it)) for it in batches]),
        is_aside=np.concatenate([_or_false(it.is_aside, len(it.trees.words)) for it in batches]),
    )
    done, bounds = stage(joined), pairwise(accumulate(map(len, batches), initial=0))
    parts = (done.take(np.arange(*own)).compact() for own in bounds)
    return [
        replace(batch, trees=part.trees, frames=part.frames, lacks_tree=part.lacks_tree)
        for batch, part in zip(batches, parts, strict=True)
    ]


def _or_false(flags: Flags | None, size: int) -> Flags:
    return np.zeros(size, bool) if flags is None else flags
