"""Pairing gold items with predicted ones, a whole batch at a time."""

import numpy as np

from srl.errors import SrlError
from srl.syntax.arrays import Ints
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings


def word_shift(gold: Batch, predicted: Batch) -> Ints:
    """Per sentence and for the end, what turns predicted word positions into gold ones.

    It grows after each sentence that the prediction left unparsed, and so without words.
    """
    for batch in (gold, predicted):
        batch.sound()
    shift = gold.trees.first_word - predicted.trees.first_word
    for sentence in np.flatnonzero(np.diff(shift) < 0).tolist():
        raise SrlError(
            f"{gold.where(sentence)}: the gold sentence is empty, unlike "
            f"{predicted.where(sentence)}; the gold file comes first"
        )
    return shift


def on_one_table(gold: Strings, predicted: Strings) -> tuple[Strings, Strings]:
    """The same two columns, where equal strings have equal ids."""
    both = Strings.concatenate([gold, predicted]).compact()
    return both.take(slice(len(gold))), both.take(slice(len(gold), None))


def partners(gold: Ints, predicted: Ints) -> Ints:
    """Per predicted key, the index of an equal gold key, or -1. No gold key is used twice.

    Gold keys [7, 5, 7] and predicted keys [7, 5, 5, 7] give [0, 1, -1, 2].
    """
    result = np.full(len(predicted), -1)
    if not len(gold):
        return result
    gold_order, order = np.argsort(gold, kind="stable"), np.argsort(predicted, kind="stable")
    gold, predicted = gold[gold_order], predicted[order]
    index = np.arange(len(predicted))
    first_copy = index.copy()
    first_copy[1:][predicted[1:] == predicted[:-1]] = 0
    at = np.searchsorted(gold, predicted) + index - np.maximum.accumulate(first_copy)
    found = (at < len(gold)) & (gold.take(at, mode="clip") == predicted)
    result[order[found]] = gold_order[at[found]]
    return result


def unpaired(partner: Ints, count: int) -> Ints:
    """The gold items, of `count`, that are nobody's partner."""
    return np.flatnonzero(np.bincount(partner + 1, minlength=count + 1)[1:] == 0)


def pair_by_place(
    gold_place: Ints, gold_label: Ints, place: Ints, label: Ints
) -> tuple[Ints, Ints]:
    """Per predicted item, its partner in place and label, and its partner in place at least."""
    labels = max(gold_label.max(initial=0), label.max(initial=0)) + 1
    exact = partners(gold_place * labels + gold_label, place * labels + label)
    gold_left, left = unpaired(exact, len(gold_place)), np.flatnonzero(exact < 0)
    loose = exact.copy()
    loose[left] = np.append(gold_left, -1)[partners(gold_place[gold_left], place[left])]
    return exact, loose


def numbered(*columns: Ints) -> Ints:
    """A small number for each distinct row of the columns, which hold no negative number."""
    key = columns[0]
    for column in columns[1:]:
        size = int(column.max(initial=0)) + 1
        if int(key.max(initial=0)) * size >= 2**40:  # leave room for labels
            key = np.unique(key, return_inverse=True)[1]
        key = key * size + column
    return key
