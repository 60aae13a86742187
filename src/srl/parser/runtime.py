"""Parsing with an exported model, on onnxruntime."""

import itertools
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from srl.encoder.pieces import Pieces, Tokenizer, word_slots
from srl.encoder.sessions import open_session, run_into
from srl.models.bundled import PARSER
from srl.models.file import Model, Part, open_model
from srl.parser.automaton import LOCAL, MOVE, NEXT, PROJECT, SHIFT, Beam, sum_rows
from srl.parser.derivations import build
from srl.parser.functions import GROUPS, with_functions, without_splits
from srl.parser.pairs import pair_words
from srl.parser.settings import Settings
from srl.syntax.arrays import Flags, Floats, Ints, offsets, ranges
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees

PART = "parser"
_CHUNK = 3000  # pieces searched together
_HEADS_OF_VP = frozenset({"VB", "VBD", "VBP", "VBZ"})  # a participle may stand in a noun phrase
_FORBIDDEN = 30  # taken from the log probability of a move


class Parser:
    """Gives sentences their tags and trees. A sentence's tree depends on that sentence alone.

    The search keeps `width` hypotheses a word, within `margin` of the best log probability.
    """

    def __init__(self, model: Model, part: Part) -> None:
        self.settings, self._model = Settings(**part.settings), model
        self.width, self.margin = (20, 8.0) if self.settings.paper_model else (2, 2.5)
        self._features = part.array("features", np.float32, 2)
        self._tokenizer = None
        try:
            self._reader, self._network = (
                open_session(part, "reader"),
                open_session(part, "network"),
            )
            if not self.settings.paper_model:
                self._tokenizer = Tokenizer(part.array("tokenizer", np.uint8).tobytes())
            self._check()
        except Exception as error:  # neither library has an error type of its own
            raise ValueError("its networks do not load or do not fit its labels") from error

    def _check(self) -> None:
        """The search's kernels trust these sizes."""
        moves = self._network.get_outputs()[1].shape[1]
        if (moves, len(self._features)) != (self.settings.moves, self.settings.first_value[-1]):
            raise ValueError
        first_word = np.array([0, 1])
        if self._tokenizer is not None:
            self._search(self._tokenizer.split(Strings.of(["Go"]), first_word), np.zeros(3, bool))

    @classmethod
    def load(cls, path: str | Path | None = None) -> Parser:
        """A model made by `srl train-parser`, or else the bundled one."""
        model = open_model(PARSER if path is None else path)
        return model.open(PART, partial(cls, model))

    def parse(self, batch: Batch, verbs: Strings | None = None) -> Batch:
        """The batch with new trees over the same words. A sentence with no words gets none.

        `verbs` has, per word, the verb's tag that it is known to have, or else "".
        """
        words, first_word = batch.trees.words, batch.trees.first_word
        if not len(words):
            return replace(batch, lacks_tree=None)
        if self._tokenizer is None:
            from srl.taggers.tags import tag_words

            tags = tag_words(batch, self._model)
            pieces = pair_words(self.settings, words, tags, first_word)
        else:
            pieces = self._tokenizer.split(words, first_word)
        lengths = np.diff(pieces.first_piece)
        order = np.argsort(lengths, kind="stable")
        order = order[np.diff(first_word)[order] > 0]
        cuts = np.flatnonzero(np.diff(np.cumsum(lengths[order]) // _CHUNK)) + 1
        heads_vp = np.zeros(len(pieces.of_slot), bool)
        if verbs is not None and "VP" in self.settings.nonterminals:
            heads_vp[word_slots(first_word)] = verbs.isin(_HEADS_OF_VP)
        results = [
            self._search(
                pieces.take(chunk), heads_vp[ranges(*pieces.first_slot[[chunk, chunk + 1]])]
            )
            for chunk in np.split(order, cuts)
        ]
        tag_ids, moves, functions, counts = map(np.concatenate, zip(*results, strict=True))

        sizes = np.zeros_like(lengths)
        sizes[order] = counts
        first_move = offsets(sizes)
        back = np.argsort(ranges(first_move[order], first_move[order + 1]))
        if self._tokenizer is not None:
            at = np.argsort(ranges(first_word[order], first_word[order + 1]))
            tags = Strings(tag_ids[at].clip(0, len(self.settings.tags) - 1), self.settings.tags)
        if verbs is not None:
            tags = tags.where(verbs.test(bool), verbs)
        flat = Trees.flat(words, first_word, tags)
        trees, derivations = build(flat, moves[back], first_move, self.settings.nonterminals)
        if self._tokenizer is None:
            labels = trees.labels.map(without_splits)
        else:
            classes = np.zeros((len(trees.parent), len(GROUPS)), np.intp)
            completes = derivations.completed >= 0
            classes[derivations.completed[completes]] = functions[back[completes]]
            classes[trees.is_leaf] = 0
            labels = with_functions(trees.labels, classes)
        return replace(batch, trees=replace(trees, labels=labels), lacks_tree=None)

    def _read(self, pieces: Pieces) -> tuple[Floats, Ints]:
        """The table that `Settings.input_rows` points into, and each slot's tag."""
        at, width = self._features.shape
        table = np.empty((at + len(pieces.of_slot) * self.settings.word_inputs, width), np.float32)
        table[:at] = self._features
        words = table[at:].reshape(len(pieces.of_slot), -1)
        tags, at = np.empty(len(words), np.intp), 0
        for ids, shapes, chosen in pieces.views():
            slots, at = slice(at, at + len(chosen)), at + len(chosen)
            feed = {"ids": ids, "shapes": shapes, "chosen": chosen}
            run_into(self._reader, feed, words[slots], tags[slots])
        return table, tags

    def _search(self, pieces: Pieces, heads_vp: Flags) -> tuple[Ints, Ints, Ints, Ints]:
        """Tags, best moves, the function labels of what they complete, and moves a sentence."""
        table, tags = self._read(pieces)
        beam = Beam(pieces.first_slot, self.width, self.margin)
        history = np.zeros((len(beam.states), self._network.get_outputs()[0].shape[1]), np.float32)
        function_scores = [np.zeros((1, sum(map(len, GROUPS))), np.float32)]
        is_guided = heads_vp.any()
        outputs = [it.name for it in self._network.get_outputs()]
        while beam.first < beam.last:
            states = beam.states[beam.first : beam.last]
            rows = self.settings.input_rows(beam.states, beam.first, beam.last)
            feed = {
                "inputs": sum_rows(table, rows),
                "local": history.take(states[:, LOCAL], 0).reshape(len(states), -1),
            }
            if self.settings.paper_model:
                feed["next"] = pieces.ids[states[:, NEXT]]
            if len(history) < beam.last:
                history = np.pad(history, ((0, beam.last), (0, 0)))
            history[beam.first : beam.last], scores, *extra = self._network.run(outputs, feed)
            function_scores += extra
            if is_guided:
                at_verb = (states[:, MOVE] == SHIFT) & heads_vp[states[:, NEXT] - 1]
                project_vp = PROJECT + self.settings.nonterminals.index("VP")
                scores[at_verb] -= _FORBIDDEN * (np.arange(scores.shape[1]) != project_vp)
            beam.advance(scores)
        moves, made_in, first_move = beam.derivations()
        chosen = np.concatenate(function_scores).take(made_in, 0, mode="clip")
        bounds = itertools.pairwise(itertools.accumulate(map(len, GROUPS), initial=0))
        functions = np.stack([chosen[:, first:last].argmax(1) for first, last in bounds], 1)
        first_word = pieces.first_slot - 2 * np.arange(len(pieces.first_slot))
        return tags[word_slots(first_word)], moves, functions, np.diff(first_move)
