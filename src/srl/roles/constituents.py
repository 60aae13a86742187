"""The constituent-by-constituent labeler of Pradhan et al., section 3."""

from __future__ import annotations

from typing import Any

import numpy as np

from srl.errors import ModelError
from srl.features import skeleton_roles  # noqa: F401  (adds its features to the catalog)
from srl.features.constituents import CONSTITUENT, Constituents
from srl.features.predicates import Predicates
from srl.features.sentences import Sentences
from srl.features.systems import Examples, System
from srl.roles.allowed import allowed_roles
from srl.roles.arguments import Arguments, Choices
from srl.roles.candidates import Candidates, candidates, holds, span_keys
from srl.roles.constituent_sets import SETS, WITHOUT_WORDS
from srl.roles.decoding import best_frames
from srl.roles.gold import gold_frames
from srl.roles.senses import gold_predicates
from srl.svm.classifier import FILTER, NULL, Classifier, softmax
from srl.svm.model import Model
from srl.syntax.arrays import Floats, Ints
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings

# In theory an argument adds to F1 when its probability is above half of F1. A little less is best.
WORTH_KEEPING = 0.3


def _largest_within(p: Predicates, spans: Arguments) -> Ints:
    """Per span, the node left when words are dropped from its right end (section 3.8)."""
    trees, node = p.s.trees, p.s.leaf[spans.start]
    while True:
        above = trees.parent[node]
        rises = (trees.start[above] == spans.start) & (trees.end[above] <= spans.end) & (above >= 0)
        rises &= ~holds(trees.start[above], trees.end[above], p.word[spans.frame])
        if not rises.any():
            return node
        node = np.where(rises, above, node)


def given_spans(p: Predicates) -> Arguments:
    spans = Arguments.of(gold_frames(p.s.batch))
    return spans.take(np.flatnonzero(~holds(spans.start, spans.end, p.word[spans.frame])))


def _examples(batch: Batch, model: Model, options: dict[str, Any]) -> Examples[Constituents]:
    p = gold_predicates(Sentences(batch, model))
    c, gold = (
        candidates(p, options.get("all_nodes", False), options.get("repairs", False)),
        given_spans(p),
    )
    end = p.s.trees.end[_largest_within(p, gold)] if options.get("align") else gold.end
    return Examples(c, true_roles(c, gold._replace(end=end)), c.predicate, c.start, c.end)


def true_roles(c: Candidates, gold: Arguments) -> Strings:
    """Per candidate, the role of the true argument with the same span, or NULL."""
    keys = span_keys(gold.frame, gold.start, gold.end, c.predicates)
    wanted = span_keys(c.frame, c.start, c.end, c.predicates)
    order = np.argsort(keys, kind="stable")
    at = np.append(order, -1)[np.searchsorted(keys[order], wanted)]
    ids = np.where(np.append(keys, -1)[at] == wanted, np.append(gold.roles.ids, -1)[at] + 1, 0)
    return Strings(ids, [NULL, *gold.roles.table])


CBC = System("cbc", CONSTITUENT, SETS, _examples, needs=("lexicon", "predicates", "senses"))
WORDLESS = System("wordless", CONSTITUENT, {"full": WITHOUT_WORDS}, _examples, needs=("lexicon",))


def label_constituents(p: Predicates, choices: Choices) -> Arguments:
    classifier = CBC.classifier(p.s.model)
    if choices.given_arguments:
        return _classify_given(p, classifier)
    all_nodes = classifier.options.get("all_nodes", False)
    if choices.all_nodes and not all_nodes:
        raise ModelError(
            f"{p.s.model.name}: trained on the nodes near each predicate only; for --all-nodes, "
            "train on rows from `srl featurize --all-nodes`"
        )
    c = candidates(p, all_nodes, classifier.options.get("repairs", False))
    return choose_arguments(CBC, c, unless_hard=choices.all_nodes)


def choose_arguments(system: System[Any], c: Candidates, unless_hard: bool = False) -> Arguments:
    """Filter and classify the candidates, and decode each frame."""
    p, classifier = c.predicates, system.classifier(c.predicates.s.model)
    c, passed = _filtered(system, c, unless_hard)
    scores = classifier.scores(system.catalog.codes(c, classifier.features))
    probability = softmax(scores)
    gains: Floats = probability - np.float32(WORTH_KEEPING)
    if system.null in classifier.labels:
        gains[:, 0] = -np.inf
    else:  # after hard pruning, the filter alone knows NULL
        gains, probability = probability.copy(), probability * passed[:, None]
    if "roleset" in classifier.features and not classifier.options.get("any_role"):
        allowed = allowed_roles(classifier.labels)[p.s.lexicon.roles[p.roleset[c.frame]]]
        gains[~allowed] = -np.inf
    role = best_frames(gains, classifier.labels, c.frame, c.start, c.end)
    row = np.flatnonzero(role >= 0)
    roles = Strings(role[row], classifier.labels)
    return Arguments(c.frame[row], c.start[row], c.end[row], roles, probability[row, role[row]])


def _filtered(system: System[Any], c: Candidates, unless_hard: bool) -> tuple[Candidates, Floats]:
    """The candidates that pass, by frame and start, and the filter's belief in each."""
    rows, belief = np.arange(len(c)), np.ones(len(c), np.float32)
    if FILTER in (model := c.predicates.s.model).parts:
        null_filter = system.classifier(model, FILTER)
        if null_filter.options.get("hard") or not unless_hard:
            odds = null_filter.odds(system.catalog.codes(c, null_filter.features))
            belief = (1 + np.tanh(odds / 2)) / 2
            rows = np.flatnonzero(1 - belief <= null_filter.options.get("threshold", 1))
    rows = rows[np.argsort(c.frame[rows] << 32 | c.start[rows], kind="stable")]
    return c.take(rows), belief[rows]


def _classify_given(p: Predicates, classifier: Classifier) -> Arguments:
    """The paper's classification task: each true span gets its most likely role."""
    spans = given_spans(p)
    c = Constituents(
        p, spans.frame, _largest_within(p, spans), spans.end, np.full_like(spans.end, -1)
    )
    skipped = int(classifier.labels[0] == NULL and len(classifier.labels) > 1)
    beliefs = softmax(classifier.scores(CONSTITUENT.codes(c, classifier.features))[:, skipped:])
    roles = Strings(beliefs.argmax(axis=1) + skipped, classifier.labels)
    return spans._replace(roles=roles, confidence=beliefs.max(axis=1))
