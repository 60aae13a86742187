"""From a batch to its frames: trees if need be, then predicates, senses and arguments."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from srl.errors import ModelError
from srl.features.predicates import Predicates
from srl.features.sentences import Sentences
from srl.roles.arguments import Arguments, Choices, assemble
from srl.roles.finding import find_predicates
from srl.roles.gold import gold_frames
from srl.roles.senses import SENSES, choose_senses
from srl.roles.systems import LABELERS, prepare
from srl.svm.model import Model
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings

_WORK = 200_000  # predicates are labelled in slices of about this many words of their sentences


class BatchLabeler:
    def __init__(self, model: Model, choices: Choices) -> None:
        if model.system not in LABELERS:
            raise ModelError(
                f"{model.name}: a model for {model.system}, which does not label roles"
            )
        if model.system != "cbc" and (choices.given_arguments or choices.all_nodes):
            raise ModelError(
                f"{model.name}: {model.system} tags words and has no constituents to classify; "
                "--arguments given and --all-nodes need a cbc model"
            )
        self.model, self.choices = model, choices

    @cached_property
    def _parse(self) -> Callable[[Batch], Batch]:
        from srl.parser.runtime import Parser

        return Parser.load().parse

    def __call__(self, batch: Batch) -> Batch:
        choices = self.choices
        batch = prepare(batch, self.model, lambda unparsed: self._parse(unparsed))
        s = Sentences(batch, self.model)
        if choices.predicates == "given":
            words = gold_frames(batch).predicate
        else:
            words = find_predicates(s, verbs_only=choices.predicates == "verbs")
        predicates = choose_senses(s, words)
        found = self._arguments(predicates)
        found = found.take(np.flatnonzero(found.confidence >= choices.threshold))
        return replace(batch, frames=assemble(predicates, *self._names(predicates), found))

    def _arguments(self, predicates: Predicates) -> Arguments:
        label = LABELERS[self.model.system]()
        if self.choices.given_arguments:
            return label(predicates, self.choices)
        trees = predicates.s.batch.trees
        work = np.cumsum(np.diff(trees.first_word)[trees.sentence[predicates.word]]) // _WORK
        bounds = [0, *(np.flatnonzero(np.diff(work)) + 1).tolist(), len(predicates)]
        parts = []
        for first, last in pairwise(bounds):
            part = label(predicates.take(slice(first, last)), self.choices)
            parts.append(part._replace(frame=part.frame + first))
        return Arguments.concatenate(parts)

    def _names(self, p: Predicates) -> tuple[Strings, Strings]:
        """Rolesets and frame files. The sense is XX where the lexicon or the model has none."""
        rolesets, files = p.s.lexicon.names(p.roleset)
        if SENSES.name not in self.model.parts:
            rolesets = rolesets.map(lambda name: name.rpartition(".")[0] + ".XX")
        unknown = p.roleset < 0
        words = p.word[unknown]
        guesses = Strings.of(
            map(guess_lemma, p.s.forms.take(words).tolist(), p.s.tags.take(words).tolist())
        )
        ids = np.zeros(len(p), np.intp)
        ids[unknown] = guesses.ids
        lemmas = Strings(ids, guesses.table)
        return rolesets.where(unknown, lemmas.map("{}.XX".format)), files.where(unknown, lemmas)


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
