"""A teacher's labels for unannotated sentences, from its encoder alone."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from srl.features.lookups import LEXICON, Lookups
from srl.features.sentences import Sentences
from srl.models.file import Model
from srl.roles.arguments import assemble
from srl.roles.hybrid.labeler import encoder_beliefs
from srl.roles.hybrid.runtime import RoleEncoder
from srl.roles.hybrid.spans import REACH
from srl.roles.hybrid.training.lessons import Lesson
from srl.roles.lemmas import roleset_names
from srl.roles.senses import choose_senses
from srl.syntax.batch import Batch
from srl.syntax.trees import Trees


def teach(
    batches: Iterable[Batch], teacher: Model, lexicon: Model
) -> Iterator[tuple[Batch, Lesson]]:
    """The sentences with tags and frames but no trees, less those that no student would read."""
    encoder, first = RoleEncoder.of(teacher), 0
    support = Model(
        LEXICON, {name: it for name, it in lexicon.parts.items() if name == LEXICON}, lexicon.name
    )
    for whole in batches:
        lengths = whole.trees.lengths
        words = whole.trees.take(np.flatnonzero((lengths > 0) & (lengths <= REACH)))
        if not len(words):
            continue
        reading = encoder.read(words)
        tagged = Trees.flat(words.words, words.first_word, reading.tags)
        batch = Batch.of_words(tagged, whole.source, np.zeros(len(words), np.intp), first=first)
        sentences = Sentences(batch, Lookups(support), reading.vectors)
        found = np.flatnonzero(reading.predicate_odds > 0)
        predicates = choose_senses(sentences, found, support, encoder.sense_scores)
        possible = encoder.possible_arguments(predicates)
        arguments = encoder_beliefs(predicates, possible).decode()
        frames = assemble(predicates, *roleset_names(predicates, with_senses=True), arguments)
        yield replace(batch, frames=frames), Lesson.of(reading.vectors, possible)
        first += len(batch)
