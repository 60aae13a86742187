"""From gold batches to a dataset: numbering the features' values and the labels."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srl.features.sentences import MASK
from srl.features.system import Examples, System
from srl.features.values import Values, chain, text
from srl.formats.outputs import FORMATS
from srl.models.file import Model
from srl.svm.dataset import PLACE, Dataset, Schema, Vocabulary
from srl.svm.kernel import number_distinct
from srl.syntax.arrays import Ints, offsets
from srl.syntax.batch import Batch
from srl.syntax.trees import Trees


class _Numbering:
    """One feature's values, numbered from 1 as they appear, with their spellings."""

    def __init__(self) -> None:
        self.numbers: dict[int, int] = {0: 0}
        self.spellings = [""]

    def add(self, values: Values) -> NDArray[np.intc]:
        local, firsts = number_distinct(np.ascontiguousarray(values.codes))
        codes = values.codes[firsts].tolist()
        found = np.array([self.numbers.get(code, -1) for code in codes], np.intc)
        for new in np.flatnonzero(found < 0).tolist():
            found[new] = self.numbers[codes[new]] = len(self.numbers)
            self.spellings.append(values.spell(firsts[new]))
        return found[local]


def featurize(
    batches: Iterable[tuple[Batch, Model]], system: System[Any], schema: Schema, min_count: int = 1
) -> Dataset:
    """Rows for every batch, made with the supporting parts that come with it.

    A `schema` with a vocabulary fixes the indices, and other values are left out. Otherwise
    each value in `min_count` rows gets one.
    """
    names = schema.features.names
    numberings = [_Numbering() for _ in names]
    labels = {label: i for i, label in enumerate(schema.labels)}
    y, places = [np.empty(0, np.intp)], [np.empty(0, PLACE)]
    blocks, sentences, entities, done = [], [], [], 0
    for batch, support in batches:
        examples = system.examples(batch, support, schema.options)
        read = (system.catalog.values(examples.rows, name) for name in names)
        columns = zip(numberings, read, strict=True)
        blocks.append(np.stack([numbering.add(values) for numbering, values in columns]))
        found = examples.labels.compact()
        known = [labels.setdefault(label, len(labels)) for label in found.table]
        y.append(np.array(known, np.intp)[found.ids])
        places.append(_places(batch, examples, done))
        sentences.append(FORMATS["conll"].write(replace(batch, first=done)))
        if batch.entities is not None:
            entities.append(_entity_lines(batch, done))
        done += len(batch)

    indices = np.empty((sum(map(len, y)), len(names)), np.intc)
    codes, lines = [], list[str]()
    for feature, (name, numbering) in enumerate(zip(names, numberings, strict=True)):
        column = np.concatenate([np.empty(0, np.intc), *(block[feature] for block in blocks)])
        if len(schema.vocabulary.first):
            kept = schema.vocabulary.codes[slice(*schema.vocabulary.first[feature : feature + 2])]
        else:
            counts = np.bincount(column, minlength=len(numbering.numbers))
            kept = np.array(list(numbering.numbers), np.uint64)[1:][counts[1:] >= min_count]
        seen = np.array([numbering.numbers.get(code, 0) for code in kept.tolist()], np.intp)
        index = np.zeros(len(numbering.numbers), np.intc)
        index[seen] = len(lines) + 1 + np.arange(len(seen))
        index[0] = 0
        indices[:, feature] = index[column]
        first = len(lines) + 1
        lines += [f"{i}\t{name}\t{numbering.spellings[n]}\n" for i, n in enumerate(seen, first)]
        codes.append(kept)

    ordered = schema.labels + sorted(set(labels) - set(schema.labels))
    renumbered = np.array([ordered.index(label) for label in labels])
    vocabulary = Vocabulary(np.concatenate(codes), offsets(np.array([len(c) for c in codes])))
    texts = {".features": "".join(lines).encode(), ".sentences": b"".join(sentences)}
    return Dataset(
        replace(schema, labels=ordered, vocabulary=vocabulary),
        renumbered[np.concatenate(y)],
        indices,
        np.concatenate(places),
        texts | {".entities": "".join(entities).encode()},
    )


def sentence_groups(trees: Trees) -> NDArray[np.intc]:
    """Per sentence, a positive number that its copies share."""
    return (chain(text(trees.words), trees.first_word).codes >> np.uint64(34)).astype(np.intc) + 1


def _places(batch: Batch, examples: Examples[Any], first: int) -> NDArray[Any]:
    trees = batch.trees
    sentence: Ints = trees.sentence[examples.predicate]
    places = np.empty(len(sentence), PLACE)
    places["sentence"] = first + sentence
    for field in ("predicate", "start", "end"):
        places[field] = getattr(examples, field) - trees.first_word[sentence]
    group = sentence_groups(trees)
    group[trees.sentence[trees.words.isin({MASK})]] = 0  # skeletons are unlike any real input
    places["group"] = group[sentence]
    return places


def _entity_lines(batch: Batch, first: int) -> str:
    """A line for each sentence: its number, then each word's entity tag."""
    assert batch.entities is not None
    tags, bounds = batch.entities.tolist(), batch.trees.first_word.tolist()
    return "".join(
        "\t".join([str(first + i), *tags[bounds[i] : bounds[i + 1]]]) + "\n"
        for i in range(len(batch))
    )
