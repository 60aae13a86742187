"""The names of predicates' rolesets, and lemmas for the words that the lexicon lacks."""

import re

import numpy as np

from srl.features.predicates import Predicates
from srl.syntax.strings import Strings

_PLURAL = [("ies$", "y"), ("(?<=ss|sh|ch|.x)es$", ""), ("(?<!s)s$", "")]
_TENSE = [
    ("ied$", "y"),
    (r"([bdgmnprt])\1(ed|ing)$", r"\1"),
    ("([cuvz]|[^aeo]at|[^aeiou][aiou][^aeiouwxy]|[bdgkpt]l|[^s]s)(ed|ing)$", r"\1e"),
    ("(ed|ing)$", ""),
]
_ENDINGS = {"VBZ": _PLURAL, "NNS": _PLURAL, "VBD": _TENSE, "VBN": _TENSE, "VBG": _TENSE}


def guess_lemma(word: str, tag: str) -> str:
    """By English spelling, for a word that the lexicon lacks: googled gives google."""
    for ending, replacement in _ENDINGS.get(tag, ()) if len(word) > 3 else ():
        lemma, changes = re.subn(ending, replacement, word)
        if changes:
            return lemma
    return word


def roleset_names(predicates: Predicates, with_senses: bool) -> tuple[Strings, Strings]:
    """Rolesets and frame files. The sense is XX where the lexicon has none, or none was chosen."""
    sentences = predicates.sentences
    rolesets, files = sentences.lexicon.names(predicates.roleset)
    if not with_senses:
        rolesets = rolesets.map(lambda name: name.rpartition(".")[0] + ".XX")
    unknown = predicates.roleset < 0
    if not len(words := predicates.word[unknown]):
        return rolesets, files
    guesses = Strings.of(
        map(
            guess_lemma,
            sentences.forms.take(words).tolist(),
            sentences.tags.take(words).tolist(),
            strict=True,
        )
    )
    ids = np.zeros(len(predicates), np.intp)
    ids[unknown] = guesses.ids
    lemmas = Strings(ids, guesses.table)
    return rolesets.where(unknown, lemmas.map("{}.XX".format)), files.where(unknown, lemmas)
