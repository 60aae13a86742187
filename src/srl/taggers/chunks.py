"""The base-phrase chunker, and the flat trees that hold its answers."""

from dataclasses import replace

import numpy as np

from srl.features.chunks import base_chunks
from srl.features.lookups import Lookups
from srl.features.sentences import Sentences
from srl.models.file import Model
from srl.svm.feature_set import FeatureSet
from srl.syntax.arrays import ranges
from srl.syntax.batch import Batch
from srl.syntax.iob import OUTSIDE, spans_of, tags_of
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees
from srl.taggers.tagger import label_words, tagging_system
from srl.taggers.tags import tag_words

_FULL = FeatureSet.chosen(
    {
        "tag": "tag-1 tag+1 tags_before tags_after word-1 word+1 label_before class-1 class+1",
        "word": "tag-1 tag+1 tags_after word-1 word+1 label_before",
        "label_before": "tags_after word-1 tag-1 class readings suffix3 shape",
        "tag-1": "tag+1 class",
        **dict.fromkeys(("word-2", "word+2", "subclass", "labels_before", "readings+1"), ""),
    },
    cost=0.01,
)


def true_chunks(batch: Batch, model: Model) -> Strings:
    """Per word, the IOB2 tag of its chunk in the batch's trees."""
    batch.require_trees("to take chunks from")
    return tags_of(*base_chunks(Sentences(batch, Lookups(model))))


def _tagged(batch: Batch, model: Model) -> Batch:
    trees = Trees.flat(batch.trees.words, batch.trees.first_word, tag_words(batch, model))
    return replace(batch, trees=trees)


def _gold(batch: Batch, model: Model) -> tuple[Batch, Strings]:
    return _tagged(batch, model), true_chunks(batch, model)


CHUNKS = tagging_system("chunks", _FULL, _gold, OUTSIDE, needs=("tags",))


def chunked(batch: Batch, model: Model) -> Batch:
    """The batch with trees made from its words alone: (TOP (NP (PRP I)) (VP (VBD left)) (. .))."""
    tagged = _tagged(batch, model)
    trees = _with_phrases(tagged.trees, label_words(CHUNKS, tagged, model))
    return replace(batch, trees=trees, lacks_tree=None)


def _with_phrases(flat: Trees, tags: Strings) -> Trees:
    start, end, kinds = spans_of(tags)
    before = flat.leaf[start]  # each phrase's node goes before its first word's
    parent = flat.parent + np.searchsorted(before, flat.parent)
    roots, inside = parent[before], ranges(start, end)
    parent[flat.leaf[inside]] = np.repeat(before + np.arange(len(before)), end - start)
    labels = np.insert(flat.labels.ids, before, kinds.ids + len(flat.labels.table))
    return replace(
        flat,
        labels=Strings(labels, flat.labels.table + kinds.table),
        parent=np.insert(parent, before, roots),
        start=np.insert(flat.start, before, start),
        end=np.insert(flat.end, before, end),
        first_node=flat.first_node + np.searchsorted(before, flat.first_node),
    )
