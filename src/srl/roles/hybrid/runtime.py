"""Reading sentences with an exported encoder, and asking its heads about predicates."""

import numpy as np

from srl.encoder.pieces import Tokenizer, word_slots
from srl.encoder.sessions import open_session
from srl.encoder.table import PieceTable
from srl.features.lexicon import NO_ARGUMENTS, find
from srl.features.predicates import Predicates
from srl.models.file import Model, Part
from srl.roles.arguments import ENCODER, Arguments, Reading
from srl.roles.hybrid.spans import HOLD, likely_spans, marginals, windows
from srl.roles.senses import Senses
from srl.syntax.arrays import Floats, Ints, offsets, owners, padded, ranges
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees

POSSIBLE = 0.02  # the least probability of a span that is reported
_PAIRS = 1200  # of a predicate and a word, scored at a time


class RoleEncoder:
    def __init__(self, part: Part) -> None:
        self.tags, self.roles = (
            [str(it) for it in part.settings[key]] for key in ("tags", "roles")
        )
        self._table = PieceTable.from_part(part)
        self._rolesets = part.array("rolesets", np.uint64)  # their names' codes, sorted
        self._senses = part.array("senses", np.int8, 2)  # per roleset, and then for any other
        self._definitions = part.array("definitions", np.int8, 3)
        try:
            self._tokenizer = Tokenizer(part.array("tokenizer", np.uint8).tobytes())
            self._reader, self._sense_head, self._role_head = (
                open_session(part, name) for name in ("reader", "sense-head", "role-head")
            )
        except Exception as error:  # neither library has an error type of its own
            raise ValueError("its networks do not load") from error
        taken = {it.name: tuple(it.shape[1:]) for it in self._role_head.get_inputs()}
        if not (
            taken["senses"] == self._senses.shape[1:]
            and taken["roles"] == self._definitions.shape[1:]
            and self._role_head.get_outputs()[0].shape[2:] == [3, len(self.roles)]
            and self._reader.get_outputs()[1].shape[1] == len(self.tags) + 1
            and len(self._senses) == len(self._definitions) == len(self._rolesets) + 1
            and self._reader.get_inputs()[0].shape[2] == self._table.columns.shape[1]
            and self._tokenizer.size <= len(self._table.codes)
        ):
            raise ValueError("its sizes disagree")

    @classmethod
    def of(cls, model: Model) -> RoleEncoder:
        return model.open(ENCODER, cls)

    def read(self, trees: Trees) -> Reading:
        """Only the words are read. What is made of a sentence depends on that sentence alone."""
        first_word, count = trees.first_word, len(trees.words)
        vectors = np.empty((count + 1, self._reader.get_outputs()[0].shape[1]), np.float32)
        tags, odds = np.zeros(count + 1, np.intp), np.zeros(count + 1, np.float32)
        if count:
            pieces = self._tokenizer.split(trees.words, first_word)
            order = np.argsort(np.diff(pieces.first_piece), kind="stable")
            word = np.full(len(pieces.of_slot), count)  # the marks at the ends go to a spare row
            word[word_slots(first_word)] = np.arange(count)
            word, at = word[ranges(pieces.first_slot[order], pieces.first_slot[order + 1])], 0
            for ids, shapes, chosen in pieces.take(order).views():
                rows, at = word[at : at + len(chosen)], at + len(chosen)
                feed = {"pieces": self._table[ids], "shapes": shapes, "chosen": chosen}
                vectors[rows], scores = self._reader.run(None, feed)
                tags[rows], odds[rows] = scores[:, :-1].argmax(1), scores[:, -1]
        return Reading(vectors[:-1], Strings(tags[:-1], self.tags), odds[:-1])

    def sense_scores(self, senses: Senses) -> Floats:
        """Their softmax among a predicate's readings is each one's probability."""
        words, lexicon = senses.predicates.word[senses.frame], senses.sentences.lexicon
        if not len(words):
            return np.empty(0, np.float32)
        used, place = np.unique(np.append(words, senses.particle), return_inverse=True)
        feed = {
            "vectors": senses.sentences.vectors[used],
            "words": place[: len(words)],
            "particles": np.where(senses.particle < 0, -1, place[len(words) :]),
            "senses": self._senses[find(self._rolesets, lexicon.codes[0][senses.roleset])],
            "counts": lexicon.count[senses.entry].astype(np.float32),
        }
        return self._sense_head.run(None, feed)[0]

    def possible_arguments(self, predicates: Predicates) -> Arguments:
        """Every span that may be an argument, in each role that it may have. Many overlap."""
        trees, lexicon = predicates.sentences.batch.trees, predicates.sentences.lexicon
        sentence = trees.sentence[predicates.word]
        start, end = windows(predicates.word, *trees.first_word[[sentence, sentence + 1]])
        rolesets = find(self._rolesets, lexicon.codes[0][predicates.roleset])
        frames = np.flatnonzero(lexicon.roles[predicates.roleset] != NO_ARGUMENTS)
        frames = frames[np.argsort((end - start)[frames], kind="stable")]
        cuts = np.flatnonzero(np.diff(np.cumsum((end - start)[frames]) // _PAIRS)) + 1
        columns = [(*np.empty((4, 0), np.intp), np.empty(0, np.float32))]
        for some in np.split(frames, cuts) if len(frames) else ():
            found = self._spans(
                predicates.sentences.vectors,
                predicates.word[some],
                rolesets[some],
                start[some],
                end[some],
            )
            columns.append((some[found[0]], *found[1:]))
        frame, start, end, role, probability = map(np.concatenate, zip(*columns, strict=True))
        return Arguments(frame, start, end, Strings(role, self.roles), probability)

    def _spans(
        self, vectors: Floats, predicate: Ints, roleset: Ints, start: Ints, end: Ints
    ) -> tuple[Ints, Ints, Ints, Ints, Floats]:
        words, is_word = padded(start, end - start)
        used, place = np.unique(words, return_inverse=True)
        feed = {
            "vectors": vectors[used],
            "words": place.reshape(words.shape),
            "lengths": (end - start).astype(np.int32),
            "predicates": used.searchsorted(predicate),
            "senses": self._senses[roleset],
            "roles": self._definitions[roleset],
        }
        weights = self._role_head.run(None, feed)[0].swapaxes(0, 1)[is_word.T]
        first_row = offsets(end - start)
        shift = start - first_row[:-1]
        weights[predicate - shift, HOLD] = 0
        first, last, role, probability = likely_spans(marginals(weights, first_row)[0], POSSIBLE)
        frame = owners(first_row)[first]
        return frame, first + shift[frame], last + shift[frame], role, probability
