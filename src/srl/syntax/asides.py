"""Tokens that keep their places but are no part of the sentence: bullets, numbers and spaces.

The models are shown "Call Bob ." for the list item "2) Call Bob", since an item often does without
its full stop. Their answer is then moved back onto the tokens that were given.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from srl.syntax.arrays import Ints, grouped
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees

_FINAL_MARKS = ".!?…:;,"


def around_asides(stage: Callable[[Batch], Batch], batch: Batch) -> Batch:
    """Run a stage that makes trees or frames on the sentences without their asides.

    A sentence that has asides has other words too, and no tree.
    """
    if batch.is_aside is None or not batch.is_aside.any():
        return stage(batch)
    trees = batch.trees
    kept = np.flatnonzero(~batch.is_aside)
    first_kept = np.searchsorted(kept, trees.first_word)
    items = np.unique(trees.sentence[batch.is_aside & trees.words.test(str.strip)])
    last_words = trees.words.take(kept[first_kept[items + 1] - 1])
    stops = first_kept[items[~last_words.test(lambda word: word[-1] in _FINAL_MARKS)] + 1]
    # Per shown word, the first and last given word up to which it reaches. A stop holds none.
    first, last = (
        np.insert(kept, stops, kept[stops - 1] + 1),
        np.insert(kept, stops, kept[stops - 1]),
    )
    ids = np.insert(trees.words.ids[kept], stops, len(trees.words.table))
    first_word = first_kept + np.searchsorted(stops, first_kept, "right")
    flat = Trees.flat(Strings(ids, [*trees.words.table, "."]), first_word)
    shown_at = np.searchsorted(last, np.arange(len(trees.words)))
    frames = batch.frames and _moved(batch.frames, shown_at, shown_at)
    done = stage(Batch.of_words(flat, batch.source, batch.lines, frames=frames))
    return replace(
        batch,
        trees=_with_asides(done.trees, trees, np.flatnonzero(batch.is_aside), first, last),
        frames=done.frames and _moved(done.frames, first, last),
        lacks_tree=done.lacks_tree,
    )


def _moved(frames: Frames, first: Ints, last: Ints) -> Frames:
    start, end = first[frames.start], last[frames.end - 1] + 1
    held = np.flatnonzero(start < end)
    return replace(
        frames,
        predicate=first[frames.predicate],
        first_span=np.searchsorted(held, frames.first_span),
        roles=frames.roles.take(held),
        start=start[held],
        end=end[held],
        confidence=frames.confidence[held],
    )


def _with_asides(shown: Trees, given: Trees, asides: Ints, first: Ints, last: Ints) -> Trees:
    """Each aside becomes a leaf of the lowest node that holds the words on both its sides."""
    start, end = first[shown.start], last[shown.end - 1] + 1
    roots, sentence = np.flatnonzero(shown.parent < 0), given.sentence[asides]
    has_words = given.lengths > 0
    start[roots], end[roots] = given.first_word[:-1][has_words], given.first_word[1:][has_words]
    # In preorder, the node after a word's leaf is the highest that begins with the next word.
    before = np.searchsorted(last, asides, "right") - 1
    following = np.minimum(shown.leaf[before] + 1, len(start) - 1)
    is_inner = (before >= shown.first_word[sentence]) & (following < shown.first_node[sentence + 1])
    is_inner &= (following > shown.leaf[before]) & (start[following] < end[following])
    above = np.where(is_inner, shown.parent[following], shown.first_node[sentence])
    tags = Strings(given.words.take(asides).test(str.strip).astype(np.intp), ["NFP", "LS"])

    labels, parent = Strings.concatenate([shown.labels, tags]), np.append(shown.parent, above)
    start, end = np.append(start, asides), np.append(end, asides + 1)
    order = np.flatnonzero(start < end)
    order = order[np.argsort(start[order], kind="stable")]
    number = np.full(len(start) + 1, -1)
    number[order] = np.arange(len(order))
    first_node = grouped(given.sentence[start[order]], len(given))
    return Trees(
        given.words,
        labels.take(order),
        number[parent[order]],
        start[order],
        end[order],
        given.first_word,
        first_node,
    )
