"""The part-of-speech tagger. It learns whatever tags its training files have."""

from dataclasses import replace

from srl.errors import SrlError
from srl.models.file import Model
from srl.svm.feature_set import FeatureSet
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings
from srl.syntax.trees import NO_TAG, Trees
from srl.taggers.tagger import label_words, tagging_system

_FULL = FeatureSet.chosen(
    {
        "word": "word-1 word+1 shape label_before readings+1",
        "label_before": "readings suffix2 shape word+1 class",
        "shape": "capitals shape-1 shape+1 suffix2 class",
        "readings": "word-1 word+1 readings+1 labels_before",
        "cue_before": "readings label_before",
        "shape+1": "word label_before",
        "suffix2+1": "word",
        **dict.fromkeys(("shape+2", "subclass-1", "subclass+1"), ""),
        **dict.fromkeys(("word-2", "word+2", "class-1", "class+1", "subclass", "suffix3+1"), ""),
        **dict.fromkeys(("prefix1", "prefix3", "suffix1", "suffix3", "suffix4", "readings+2"), ""),
    },
    cost=0.025,
)


def untagged(batch: Batch) -> Batch:
    """The batch with its words alone."""
    return replace(batch, trees=Trees.flat(batch.trees.words, batch.trees.first_word))


def _gold(batch: Batch, model: Model) -> tuple[Batch, Strings]:
    tags = batch.trees.labels.take(batch.trees.leaf).compact()
    if tags.table == [NO_TAG]:
        raise SrlError(f"{batch.source}: the words have no tags to learn from")
    return untagged(batch), tags


TAGS = tagging_system("tags", _FULL, _gold, null="NN")


def tag_words(batch: Batch, model: Model) -> Strings:
    """Per word, its tag by the model's `tags` part. The batch's own tags and trees are ignored."""
    return label_words(TAGS, untagged(batch), model)
