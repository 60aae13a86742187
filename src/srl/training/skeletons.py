"""Skeletons as training data: sentences with trees and roles, whose words are masked."""

from dataclasses import replace

import numpy as np

from srl.features.lexicon import Lexicon
from srl.features.sentences import MASK
from srl.syntax.arrays import ranges
from srl.syntax.batch import Batch
from srl.syntax.frames import PREDICATE_ROLES
from srl.syntax.strings import Strings

_WORD_OF_TAG = {"TO": "to", "EX": "there", "POS": "'s", "HYPH": "-", ",": ",", ".": "."}


def unmasked(batch: Batch) -> Batch:
    """A skeleton with the words that it gives away: lemmas, particles and one-word tags."""
    trees, frames = batch.trees, batch.frames
    if frames is None or MASK not in trees.words.table:
        return batch
    known = trees.tags.map(lambda tag: _WORD_OF_TAG.get(tag, MASK))
    stems = frames.lemmas.map(lambda stem: stem.partition("_")[0])
    particles = frames.lemmas.map(lambda stem: [*stem.split("_"), MASK][1])
    own = np.flatnonzero(frames.roles.isin(PREDICATE_ROLES))
    frame = np.repeat(frames.frame[own], (frames.end - frames.start)[own])
    ids = known.ids.copy()
    ids[ranges(frames.start[own], frames.end[own])] = particles.ids[frame] + len(known.table)
    ids[frames.predicate] = stems.ids + len(known.table) + len(particles.table)
    restored = Strings(ids, known.table + particles.table + stems.table)
    words = trees.words.where(trees.words.isin({MASK}), restored).compact()
    return replace(batch, trees=replace(trees, words=words))


def sampled(batch: Batch, lexicon: Lexicon, per_roleset: int) -> Batch:
    """A batch of skeletons thinned to about so many frames of each roleset in the whole corpus."""
    frames = batch.frames
    if frames is None or MASK not in batch.trees.words.table:
        return batch
    counts = np.ones(len(lexicon.roles))
    np.maximum.at(counts, lexicon.roleset, lexicon.count)
    chance = per_roleset / counts[lexicon.numbers_of(frames.rolesets)]
    kept = np.random.default_rng(batch.first).random(len(frames)) < chance
    frames = frames.take(np.flatnonzero(kept))
    return replace(batch, frames=frames).take(np.unique(batch.trees.sentence[frames.predicate]))
