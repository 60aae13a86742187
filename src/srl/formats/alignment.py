"""Pairs the sentences of two inputs that should hold the same words."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from srl.errors import SrlError
from srl.formats.columns.reader import NO_WORD
from srl.formats.escapes import escape_field, unescape
from srl.syntax.arrays import Ints, ranges
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees

_SHOWN_WORDS = 12


def aligned(left: Iterable[Batch], right: Iterable[Batch]) -> Iterator[tuple[Batch, Batch]]:
    """Pairs of batches with the same sentences, or an `SrlError` at the first that differs.

    A sentence with no words, which is a fault or a parser's failure, pairs with any sentence.
    The words of a props file, `NO_WORD`, are counted but not compared.
    """
    sides = filter(len, left), filter(len, right)
    one, other, done = next(sides[0], None), next(sides[1], None), 0
    while one is not None and other is not None:
        count = min(len(one), len(other))
        pair = _part(one, 0, count), _part(other, 0, count)
        _compare(*pair, done)
        yield pair
        done += count
        one = _part(one, count, len(one)) if count < len(one) else next(sides[0], None)
        other = _part(other, count, len(other)) if count < len(other) else next(sides[1], None)
    if extra := one or other:
        ended = "the other input is empty"
        if done:
            ended = f"{pair[extra is one].source} ends after {done} sentence{'s' * (done > 1)}"
        raise SrlError(
            f"{extra.where(0)}: sentence {done} is {_show(extra, 0, 0)} here, but {ended}"
        )


def with_trees(batches: Iterable[Batch], parses: Iterable[Batch]) -> Iterator[Batch]:
    """The batches with a parser's trees in place of their own.

    Where the parser failed, the sentence keeps its words and lacks a tree.
    """
    for batch, parsed in aligned(batches, parses):
        trees, own = parsed.trees, batch.trees
        differs = trees.lengths != own.lengths
        if differs.any():
            both = Trees.concatenate(trees, Trees.flat(own.words, own.first_word))
            trees = both.take(np.arange(len(own)) + len(own) * differs)
        faults = parsed.faults | batch.faults
        yield replace(
            batch,
            trees=trees,
            lacks_tree=differs & (own.lengths > 0),
            has_parser_root=parsed.has_parser_root,
            faults=faults,
        )


def _part(batch: Batch, start: int, end: int) -> Batch:
    if end - start == len(batch):
        return batch
    return replace(batch.take(np.arange(start, end)), first=batch.first + start)


def _compare(one: Batch, other: Batch, done: int) -> None:
    lengths = [batch.trees.lengths for batch in (one, other)]
    uneven = np.flatnonzero((lengths[0] != lengths[1]) & (lengths[0] > 0) & (lengths[1] > 0))
    shared = np.minimum(*lengths)
    if len(uneven):
        shared[uneven[0] + 1 :] = 0
    starts = [batch.trees.first_word[:-1] for batch in (one, other)]
    words = [ranges(start, start + shared) for start in starts]
    different = _differences(one.trees.words.take(words[0]), other.trees.words.take(words[1]))
    if len(different):
        first = int(words[0][different[0]])
        sentence = int(one.trees.sentence[first])
        word = first - int(starts[0][sentence])
    elif len(uneven):
        sentence, word = int(uneven[0]), int(shared[uneven[0]])
    else:
        return
    raise SrlError(
        f"{other.where(sentence)}: sentence {done + sentence} is {_show(other, sentence, word)} "
        f"here, but {_show(one, sentence, word)} at {one.where(sentence)}"
    )


def _differences(one: Strings, other: Strings) -> Ints:
    if NO_WORD in one.table[:1] + other.table[:1]:
        return np.empty(0, np.intp)
    unequal = np.array(one.table, object)[one.ids] != np.array(other.table, object)[other.ids]
    suspects = np.flatnonzero(unequal).tolist()
    return np.array([i for i in suspects if _plain(one[i]) != _plain(other[i])], np.intp)


def _plain(word: str) -> str:
    """The word as it would read back from a column file."""
    return unescape(escape_field(word))


def _show(batch: Batch, sentence: int, word: int) -> str:
    """A sentence's length, and its words around the one at fault."""
    start, end = batch.trees.first_word[sentence : sentence + 2].tolist()
    words = batch.trees.words.take(slice(start, end)).tolist()
    count = f"{len(words)} word{'s' * (len(words) != 1)}"
    if not words or words[0] == NO_WORD:
        return count
    skipped = max(0, min(word - _SHOWN_WORDS // 2, len(words) - _SHOWN_WORDS))
    shown = " ".join(word[:40] for word in words[skipped : skipped + _SHOWN_WORDS])
    before, after = "... " * (skipped > 0), " ..." * (skipped + _SHOWN_WORDS < len(words))
    return f'"{before}{shown}{after}" ({count})'
