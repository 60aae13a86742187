"""Treebanks as training examples, and examples as batches of tensors."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from srl.encoder.pieces import SHAPES, WINDOW, Tokenizer, slots, word_slots
from srl.errors import SrlError
from srl.formats.inputs import read_batches
from srl.parser.automaton import LOCAL, NEXT, SHIFT, replay
from srl.parser.derivations import derive
from srl.parser.functions import (
    UNOBSERVED,
    function_classes,
    implied_by_roles,
    paper_labels,
    paper_tags,
)
from srl.parser.pairs import pair_words, tag_word_pairs
from srl.parser.settings import Settings
from srl.syntax.arrays import Ints, offsets, owners, ranges
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees

_MODIFIERS = "ADJ ADV CAU COM DIR DIS EXT GOL LOC LVB MNR MOD NEG PRD PRP PRR TMP"
_ROLES = ["V", "R", *(f"ARG{n}" for n in range(5)), *(f"ARGM-{m}" for m in _MODIFIERS.split())]
ROLE_CLASSES = 1 + 4 * (len(_ROLES) + 1)  # outside; or a role's inside, first, last or only word


@dataclass(frozen=True)
class Treebank:
    batches: list[Batch]
    share: float = 1.0  # of its sentences, in each epoch
    foreign: bool = False  # bracketed by other conventions than the parser should follow

    @classmethod
    def read(cls, path: str, encoding: str, share: float = 1.0, foreign: bool = False) -> Treebank:
        batches = [batch.sound() for batch in read_batches([path], None, encoding)]
        if all(len(batch.treeless) == len(batch) for batch in batches):
            for batch in batches:
                batch.require_trees("to learn from")
        batches = [it.take(np.setdiff1d(np.arange(len(it)), it.treeless)) for it in batches]
        return cls(batches, share, foreign)


@dataclass(frozen=True, slots=True)
class Example:
    """One sentence. Positions count from its start."""

    ids: Ints
    shapes: Ints
    of_slot: Ints
    tags: Ints  # per slot
    moves: Ints
    functions: Ints  # per move and group, for the node that the move completes
    predicates: Ints  # slots
    roles: Ints  # per predicate and word


@dataclass(frozen=True)
class Tensors:
    """Sentences of like length. States are in order of their step, then of their sentence."""

    ids: Tensor  # [sentences, pieces]
    shapes: Tensor
    mask: Tensor | None
    of_slot: Tensor  # into the flattened pieces
    tags: Tensor
    rows: Tensor  # per state, see `Settings.input_rows`
    local: Tensor
    bounds: list[int]
    moves: Tensor
    functions: Tensor
    shifted: Tensor  # per state, the piece that it shifts
    predicates: Tensor  # per pair of a predicate and a word of its sentence, their slots
    words: Tensor
    roles: Tensor


def _labels(trees: Trees, model: int | None) -> tuple[Strings, Strings]:
    """Per node its non-terminal, and per word its tag."""
    labels = paper_labels(trees, model) if model else trees.categories
    return labels, paper_tags(trees) if model == 3 else trees.tags


def survey(treebanks: Sequence[Treebank], model: int | None, pair_count: int) -> Settings:
    """The labels of the treebanks that are not foreign, and the pairs seen `pair_count` times."""
    nonterminals, tags, pairs = set[str](), set[str](), Counter[str]()
    for batch in (batch for bank in treebanks if not bank.foreign for batch in bank.batches):
        trees = batch.trees
        labels, its_tags = _labels(trees, model)
        nonterminals.update(labels.take(~trees.is_leaf & (trees.parent >= 0)).compact().table)
        tags.update(its_tags.compact().table)
        if model:
            pairs.update(tag_word_pairs(trees.words, its_tags))
    if not nonterminals:
        raise SrlError("the training files hold no phrases; give files of bracketed trees")
    frequent = sorted(pair for pair, count in pairs.items() if count >= pair_count)
    return Settings(model, sorted(nonterminals), sorted(tags), frequent)


def examples(treebank: Treebank, settings: Settings, tokenizer: Tokenizer | None) -> list[Example]:
    """The sentences that fit the encoder's window and have only known non-terminals."""
    labelled = any(function_classes(batch.trees.labels)[:, 1].any() for batch in treebank.batches)
    return [
        example
        for batch in treebank.batches
        for example in _examples(batch, settings, tokenizer, labelled, treebank.foreign)
        if len(example.moves) and example.moves.min() >= 0 and len(example.ids) <= WINDOW
    ]


def _examples(
    batch: Batch, settings: Settings, tokenizer: Tokenizer | None, labelled: bool, foreign: bool
) -> Iterator[Example]:
    trees = batch.trees
    labels, tags = _labels(trees, settings.paper_model)
    if tokenizer is None:
        pieces = pair_words(settings, trees.words, tags, trees.first_word)
    else:
        pieces = tokenizer.split(trees.words, trees.first_word)
    shapes = pieces.shapes + SHAPES * (foreign and tokenizer is not None)
    derivations = derive(trees, labels.positions_in(settings.nonterminals, UNOBSERVED))

    classes = function_classes(trees.labels)
    if not labelled:
        classes[:], classes[:, 0] = UNOBSERVED, implied_by_roles(batch)
    if foreign:
        classes[:, 2] = UNOBSERVED  # treebanks differ most in these
    classes[trees.is_leaf] = UNOBSERVED
    functions = np.where(
        derivations.moves[:, None] == SHIFT, UNOBSERVED, classes[derivations.completed]
    )

    first_slot = slots(trees.first_word)
    slot_tags = np.full(first_slot[-1], UNOBSERVED)
    slot_tags[word_slots(trees.first_word)] = tags.positions_in(settings.tags, UNOBSERVED)
    for n, (predicates, roles) in enumerate(_role_targets(batch)):
        its_pieces, its_slots = slice(*pieces.first_piece[n : n + 2]), slice(*first_slot[n : n + 2])
        its_moves = slice(*derivations.first_move[n : n + 2])
        yield Example(
            pieces.ids[its_pieces],
            shapes[its_pieces],
            pieces.of_slot[its_slots] - its_pieces.start,
            slot_tags[its_slots],
            derivations.moves[its_moves],
            functions[its_moves],
            predicates,
            roles,
        )


def _role_targets(batch: Batch) -> Iterator[tuple[Ints, Ints]]:
    """Per sentence, its predicates' slots and each word's place in their arguments."""
    frames, first_word = batch.frames, batch.trees.first_word
    if frames is None:
        yield from [(np.empty(0, np.intp),) * 2] * len(batch)
        return
    names = frames.roles.map(lambda role: "R" if role[:2] == "R-" else role.removeprefix("C-"))
    classes = 1 + 4 * names.positions_in(_ROLES, len(_ROLES))
    sentence = batch.trees.sentence[frames.predicate]
    first_pair = offsets(np.diff(first_word)[sentence])
    shift = (first_pair[:-1] - first_word[sentence])[frames.frame]
    start, end = frames.start + shift, frames.end + shift
    targets = np.zeros(first_pair[-1], np.intp)
    targets[ranges(start, end)] = np.repeat(classes, end - start)
    targets[start] += 1
    targets[end - 1] += 2
    for n in range(len(batch)):
        first, last = batch.first_frame[n : n + 2]
        slots = frames.predicate[first:last] - first_word[n] + 1
        yield slots, targets[first_pair[first] : first_pair[last]]


def collate(group: Sequence[Example], settings: Settings) -> Tensors:
    def joined(name: str) -> tuple[Ints, Ints]:
        parts = [getattr(example, name) for example in group]
        return np.concatenate(parts), offsets(np.array([len(part) for part in parts]))

    flat_ids, first_piece = joined("ids")
    mask = np.arange(np.diff(first_piece).max()) < np.diff(first_piece)[:, None]
    ids, shapes = np.zeros((2, *mask.shape), np.intp)
    ids[mask], shapes[mask] = flat_ids, joined("shapes")[0]
    of_slot, first_slot = joined("of_slot")
    of_slot += owners(first_slot) * mask.shape[1]

    moves, first_move = joined("moves")
    states = replay(moves, first_move, first_slot)
    step = np.arange(len(moves)) - first_move[owners(first_move)]
    order = np.argsort(step, kind="stable")
    row = np.zeros(len(states), np.intp)
    row[order + 1] = np.arange(len(order)) + 1
    next_piece: Ints = of_slot[states[1:, NEXT]]
    shifted = np.where(moves == SHIFT, ids.ravel()[next_piece], UNOBSERVED)

    predicates, first_predicate = joined("predicates")
    sentence = owners(first_predicate)
    start, end = first_slot[sentence] + 1, first_slot[sentence + 1] - 1
    tensor = torch.from_numpy
    return Tensors(
        tensor(ids),
        tensor(shapes),
        None if mask.all() else tensor(mask),
        tensor(of_slot),
        tensor(joined("tags")[0]),
        tensor(settings.input_rows(states, 1, len(states))[order]),
        tensor(row[states[order + 1, LOCAL]]),
        offsets(np.bincount(step)).tolist(),
        tensor(moves[order]),
        tensor(joined("functions")[0][order]),
        tensor(shifted[order]),
        tensor(np.repeat(predicates + start - 1, end - start)),
        tensor(ranges(start, end)),
        tensor(joined("roles")[0]),
    )
