"""The stages of labelling, in order: words, trees if missing, predicates, senses, arguments.

A `hybrid` model's encoder reads the words first, and each later stage consults that `Reading`.
No stage sees the asides, which are tokens such as a list's bullets.
`featurize` takes gold sentences through the same stages, so that a classifier learns from rows
like those that it will meet.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from srl.errors import ModelError, SrlError
from srl.features.lookups import Lookups
from srl.features.predicates import Predicates
from srl.features.sentences import MASK, Sentences
from srl.formats.columns.reader import require_words
from srl.models.file import Model
from srl.roles.arguments import ENCODER, Arguments, LabelOptions, Reading, assemble, gold_frames
from srl.roles.lemmas import roleset_names
from srl.roles.predicates import find_predicates
from srl.roles.senses import SENSES, choose_senses
from srl.roles.verbs import missed_verbs
from srl.syntax.arrays import Ints, positions
from srl.syntax.asides import around_asides
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings
from srl.systems import LABELERS, SYSTEMS
from srl.taggers.chunks import CHUNKS, chunked
from srl.taggers.entities import ENTITIES, tag_entities

_SLICE = 200_000  # predicates are labelled in slices of about this many words of their sentences


class Pipeline:
    def __init__(self, model: Model, options: LabelOptions) -> None:
        if model.system not in LABELERS:
            raise ModelError(
                f"{model.name}: a model for {model.system}, which does not label roles"
            )
        needs_constituents = options.given_arguments or options.all_nodes
        if needs_constituents and not SYSTEMS[model.system].has_constituents:
            raise ModelError(
                f"{model.name}: {model.system} finds its own spans and has no constituents to "
                "classify; --arguments given and --all-nodes need a cbc model"
            )
        self.model, self.options, self.encoder = model, options, None
        if ENCODER in model.parts:
            from srl.roles.hybrid.runtime import RoleEncoder  # late, as it imports onnxruntime

            self.encoder = RoleEncoder.of(model)
        self.sense_scores = self.encoder.sense_scores if self.encoder else None

    def __call__(self, batch: Batch) -> Batch:
        refuse_skeletons(batch)
        require_words(batch)
        return around_asides(self._label, batch)

    def _label(self, batch: Batch) -> Batch:
        sentences, reading = self.read(batch)
        words = self._predicates(sentences, reading)
        predicates = self.senses(sentences, words)
        return self.framed(predicates, self._arguments(predicates))

    def read(self, batch: Batch) -> tuple[Sentences, Reading | None]:
        reading = self.encoder.read(batch.trees) if self.encoder else None
        return self._syntax(batch, reading), reading

    def senses(self, sentences: Sentences, words: Ints) -> Predicates:
        return choose_senses(sentences, words, self.model, self.sense_scores)

    def framed(self, predicates: Predicates, arguments: Arguments) -> Batch:
        batch = predicates.sentences.batch
        names = roleset_names(predicates, with_senses=SENSES.name in self.model.parts)
        frames = assemble(predicates, *names, arguments)
        if self.options.predicates == "given":
            frames = replace(frames, given=gold_frames(batch).rolesets)
        return replace(batch, frames=frames)

    def _syntax(self, batch: Batch, reading: Reading | None) -> Sentences:
        """With trees. Where our parser misses a known verb, it is told so and parses again."""
        lookups, vectors = Lookups(self.model), reading.vectors if reading else None
        sentences = Sentences(with_syntax(batch, self.model), lookups, vectors)
        if not len(batch.treeless) or CHUNKS.name in self.model.parts:
            return sentences
        given = gold_frames(batch).predicate if self.options.predicates == "given" else None
        verbs = missed_verbs(sentences, given, reading)
        missed = batch.trees.sentence[verbs.test(bool)]
        if not (len(missed) and len(again := np.intersect1d(missed, batch.treeless))):
            return sentences
        return Sentences(_parsed(sentences.batch, again, verbs), lookups, vectors)

    def _predicates(self, sentences: Sentences, reading: Reading | None) -> Ints:
        if self.options.predicates == "given":
            return gold_frames(sentences.batch).predicate
        odds = reading.predicate_odds if reading else None
        return find_predicates(sentences, self.model, self.options.predicates == "verbs", odds)

    def _arguments(self, predicates: Predicates) -> Arguments:
        parts = []
        for chosen in [slice(0, None)] if self.options.given_arguments else _slices(predicates):
            part = LABELERS[self.model.system](predicates.take(chosen), self.model, self.options)
            parts.append(part._replace(frame=part.frame + chosen.start))
        found = Arguments.concatenate(parts)
        return found.take(positions(found.confidence >= self.options.threshold))


def with_syntax(batch: Batch, model: Model) -> Batch:
    """The batch with the trees, and any entities, that the model's features read.

    A model with a chunker among its parts makes flat trees from the words alone.
    """
    require_words(batch)
    if not SYSTEMS[model.system].system.reads_syntax:
        return batch
    if CHUNKS.name in model.parts:
        batch = chunked(batch, model)
    elif len(batch.treeless):
        batch = _parsed(batch, batch.treeless)
    if ENTITIES.name in model.parts and batch.entities is None:
        batch = replace(batch, entities=tag_entities(batch, model))
    return batch


def with_missing_trees(batch: Batch) -> Batch:
    """With the frames that it has."""
    return around_asides(lambda it: _parsed(it, it.treeless), batch)


def _parsed(batch: Batch, sentences: Ints, verbs: Strings | None = None) -> Batch:
    from srl.parser.runtime import Parser  # late, as it imports onnxruntime

    if len(sentences) == len(batch):
        return Parser.load().parse(batch, verbs)
    if verbs is not None:
        verbs = verbs.take(np.isin(batch.trees.sentence, sentences))
    return batch.updated((sentences, Parser.load().parse(batch.take(sentences), verbs)))


def refuse_skeletons(batch: Batch) -> None:
    trees = batch.trees
    if batch.frames and MASK in trees.words.table:
        has_words = np.bincount(trees.sentence, ~trees.words.isin({MASK})) > 0
        for sentence in np.setdiff1d(trees.sentence[batch.frames.predicate], positions(has_words)):
            raise SrlError(
                f"{batch.where(int(sentence))}: a skeleton, with {MASK} for every word; "
                "`srl convert --words` puts the words back"
            )


def _slices(predicates: Predicates) -> Iterable[slice]:
    """Runs of predicates, short enough for their candidates to fit in memory."""
    trees = predicates.sentences.batch.trees
    if len(predicates) * len(trees.words) < _SLICE:
        return [slice(0, None)]
    size = np.cumsum(trees.lengths[trees.sentence[predicates.word]]) // _SLICE
    bounds = [0, *(positions(np.diff(size)) + 1).tolist(), len(predicates)]
    return map(slice, bounds, bounds[1:], strict=False)
