"""Verbs that our parser took for something else, as it often does in a headline."""

import numpy as np

from srl.features.lexicon import TAGS
from srl.features.sentences import VERB_TAGS, Sentences
from srl.roles.arguments import Reading
from srl.syntax.arrays import Ints
from srl.syntax.strings import Strings

_LIKELIEST_FIRST = ("VBZ", "VBD", "VBP", "VBG", "VBN", "VB")


def missed_verbs(sentences: Sentences, given: Ints | None, reading: Reading | None) -> Strings:
    """Per word, the verb's tag that it should have had, or else "". `given` are the predicates."""
    verbs = _by_lexicon(sentences, np.empty(0, np.intp) if given is None else given)
    if reading is None:
        return verbs
    is_predicate = reading.predicate_odds > 0
    if given is not None:
        is_predicate = np.isin(np.arange(len(verbs)), given)
    is_missed = reading.tags.isin(VERB_TAGS) & ~sentences.tags.isin(VERB_TAGS | {"MD"})
    return verbs.where(is_predicate & is_missed, reading.tags)


def _by_lexicon(sentences: Sentences, predicates: Ints) -> Strings:
    """Those that are no predicates as they were tagged."""
    if not len(predicates):
        return Strings(np.zeros(len(sentences.tags), np.intp), [""])
    is_verb = sentences.tags.isin(VERB_TAGS | {"MD"})
    is_unfit = sentences.usual_entry[predicates] < 0
    ids = np.zeros(len(is_verb), np.intp)
    words = predicates[~is_verb[predicates] & is_unfit]
    for word, bits in zip(words, sentences.possible_tags(words).tolist(), strict=True):
        fitting = (n for n, tag in enumerate(_LIKELIEST_FIRST, 1) if bits >> TAGS.index(tag) & 1)
        ids[word] = next(fitting, 0)
    return Strings(ids, ["", *_LIKELIEST_FIRST])
