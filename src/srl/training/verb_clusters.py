"""Verb clusters from verb-object pairs, by the co-occurrence model of Hofmann and Puzicha (1998).

    P(verb, object) = Σ_class P(class) P(verb | class) P(object | class)

It is fitted by tempered EM, and a word goes to the class that explains most of its pairs.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from srl.errors import SrlError
from srl.features.lookups import VERB_CLUSTERS, Lookups
from srl.features.predicates import Predicates
from srl.features.sentences import VERB_TAGS, Sentences
from srl.features.word_classes import WordClasses
from srl.models.file import Model
from srl.syntax.arrays import Ints
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings

ROUNDS = 100
TEMPER = 0.7  # the E step's exponent; below 1, it keeps rare pairs from deciding the classes


def verb_objects(batch: Batch, model: Model) -> Iterator[tuple[str, str]]:
    """Lemmas: an active verb with the noun after it, and a passive one with its subject."""
    batch.sound()
    batch.require_trees("to find objects in")
    sentences = Sentences(batch, Lookups(model))
    predicates = Predicates(sentences, np.flatnonzero(sentences.tags.isin(VERB_TAGS)))
    phrase = np.where(predicates.is_passive, predicates.subject, predicates.complement)
    noun = sentences.content_head[phrase]
    kept = (
        sentences.having("NP")[phrase]
        & sentences.having("NN", "NNS")[sentences.leaf[noun]]
        & ~sentences.is_masked[noun]
    )
    for verb, thing in zip(predicates.word[kept].tolist(), noun[kept].tolist(), strict=True):
        yield sentences.lemma.spell(verb), sentences.lemma.spell(thing)


def fit(counts: csr_matrix, classes: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """From counts by verb and object, the expected counts by verb and class, and by object."""
    random, pairs = np.random.default_rng(0), counts.tocoo()
    verbs, objects = (random.uniform(1, 2, (size, classes)) for size in counts.shape)
    for _ in range(ROUNDS):
        left, right = verbs**TEMPER, (objects / objects.sum(axis=0)) ** TEMPER
        totals = np.einsum("ij,ij->i", left[pairs.row], right[pairs.col])
        shares = csr_matrix((pairs.data / totals, (pairs.row, pairs.col)), counts.shape)
        verbs, objects = left * (shares @ right) + 1e-12, right * (shares.T @ left) + 1e-12
    return verbs, objects


def cluster_model(batches: Iterable[Batch], support: Model, classes: int) -> Model:
    """A model with one part, which gives each lemma its class as a verb and as an object."""
    pairs = Counter(pair for batch in batches for pair in verb_objects(batch, support))
    if not pairs:
        raise SrlError("no verb in these trees has a noun for its object; give more trees")
    verbs, objects = (Strings.of(words) for words in zip(*pairs, strict=True))
    counts = csr_matrix((np.log2(1 + np.array(list(pairs.values()))), (verbs.ids, objects.ids)))
    lemmas = sorted({*verbs.table, *objects.table})
    grains: list[Ints] = []
    for words, expected in zip((verbs, objects), fit(counts, classes), strict=True):
        best = dict(zip(words.table, expected.argmax(axis=1).tolist(), strict=True))
        grains.append(np.array([best.get(lemma, -1) for lemma in lemmas]))
    return Model(VERB_CLUSTERS, {VERB_CLUSTERS: WordClasses.of(lemmas, grains).to_part()})
