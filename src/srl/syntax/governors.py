"""Trees as dependencies between words, and the word that heads any span."""

from dataclasses import replace

import numpy as np

from srl.syntax.arrays import Ints
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.heads import PUNCTUATION, head_words
from srl.syntax.strings import Strings
from srl.syntax.styles import one_style
from srl.syntax.trees import Trees

_LINKS = frozenset({"IN", "TO", "POS", "CC"})
_LAST_RESORT = 1 << 16  # more than any depth


def content_governors(trees: Trees) -> Ints:
    """Per word, the word that it depends on, or -1. Of "Mia and Bob", Mia is the head."""
    categories, trees = one_style(trees)
    head = head_words(_first_conjuncts(categories, trees), trees.parent, trees.start, content=True)
    nodes = np.flatnonzero(trees.parent >= 0)
    nodes = nodes[head[nodes] != head[trees.parent[nodes]]]
    result = np.full(len(trees.words), -1)
    result[head[nodes]] = head[trees.parent[nodes]]
    return result


def _first_conjuncts(categories: Strings, trees: Trees) -> Strings:
    """With the later conjuncts of a flat noun phrase as punctuation, which heads nothing."""
    leaf, tags = trees.leaf, categories.take(trees.leaf)
    phrase = trees.parent[leaf]
    is_inner = categories.take(phrase).isin({"NP", "NML"}) & (leaf > phrase + 1)
    joins = is_inner & tags.isin({"CC"}) & ~trees.words.isin({"&"})
    cuts = joins | (is_inner & tags.isin({","}) & np.isin(phrase, phrase[joins]))
    first_cut = np.full(len(categories), len(categories))
    np.minimum.at(first_cut, phrase[cuts], leaf[cuts])
    ids = categories.ids.copy()
    ids[leaf[leaf > first_cut[phrase]]] = len(categories.table)
    return Strings(ids, [*categories.table, ","])


def governors_of(batch: Batch) -> Ints:
    """A dependency file's own, in the sentences that have them all, and else our head rules'."""
    trees = batch.trees
    if batch.governors is None:
        return content_governors(trees)
    own = np.where(batch.governors > 0, batch.governors - 1 + trees.first_word[trees.sentence], -1)
    lacks_own = np.isin(trees.sentence, trees.sentence[batch.governors < 0])
    return np.where(lacks_own, content_governors(trees), own) if lacks_own.any() else own


def span_heads(batch: Batch, start: Ints, end: Ints, governors: Ints | None = None) -> Ints:
    """Per span, its highest word. By our own head rules, that is a content word if there is one."""
    if not len(start):
        return start
    tags, count = batch.trees.tags, len(batch.trees.words)
    rank = _depths(governors_of(batch) if governors is None else governors)
    if governors is not None or batch.governors is None:
        rank += _LAST_RESORT * (tags.isin(_LINKS) + 2 * tags.isin(PUNCTUATION))
    keys, order = np.append(rank * count + np.arange(count), 0), np.argsort(start, kind="stable")
    heads = np.empty_like(start)
    heads[order] = np.minimum.reduceat(keys, np.stack([start, end], 1)[order].ravel())[::2] % count
    return heads


def _depths(governors: Ints) -> Ints:
    """By doubling the steps, which also ends on a file whose governors run in a circle."""
    depth, above = np.append(governors >= 0, 0).astype(np.intp), np.append(governors, -1)
    for _ in range(13):  # 2¹³ is more than a sentence's words
        if above.max() < 0:
            break
        depth, above = depth + depth[above], above[above]
    return depth[:-1]


def on_heads(frames: Frames, batch: Batch) -> Frames:
    """The frames with each span cut down to its head, and V to the predicate."""
    if frames.on_heads:
        return frames
    head = span_heads(batch, frames.start, frames.end)
    head = np.where(frames.roles.isin({"V"}), frames.predicate[frames.frame], head)
    return replace(frames, start=head, end=head + 1, on_heads=True)
