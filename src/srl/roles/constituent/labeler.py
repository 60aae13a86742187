"""The `cbc` system: its rows for training, and its way from predicates to arguments."""

import numpy as np

from srl.errors import ModelError
from srl.features.constituent.catalog import CONSTITUENT
from srl.features.constituent.rows import Constituents
from srl.features.predicates import Predicates
from srl.features.system import Examples, System
from srl.models.file import Model
from srl.roles.arguments import Arguments, LabelOptions
from srl.roles.classifying import Beliefs, classify, given_spans, true_roles
from srl.roles.constituent.candidates import candidates
from srl.roles.constituent.feature_sets import SETS, WITHOUT_WORDS
from srl.roles.senses import gold_predicates
from srl.svm.classifier import NULL, Classifier, Opinion, softmax
from srl.svm.options import RowOptions
from srl.syntax.arrays import Ints
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings


def _nodes_within(predicates: Predicates, spans: Arguments) -> Ints:
    word = predicates.word[spans.frame]
    return predicates.sentences.trees.largest_within(spans.start, spans.end, word)


def _examples(batch: Batch, model: Model, options: RowOptions) -> Examples[Constituents]:
    predicates = gold_predicates(batch, model)
    rows, gold = candidates(predicates, options.all_nodes, options.repairs), given_spans(predicates)
    if options.align:
        gold = gold._replace(end=predicates.sentences.trees.end[_nodes_within(predicates, gold)])
    return Examples(rows, true_roles(rows, gold), rows.predicate, rows.start, rows.end)


CBC = System(
    "cbc",
    CONSTITUENT,
    SETS,
    _examples,
    needs=("lexicon", "predicates", "senses"),
    switches=("all_nodes", "align"),
)
WORDLESS = System("wordless", CONSTITUENT, {"full": WITHOUT_WORDS}, _examples, needs=("lexicon",))


def label_constituents(predicates: Predicates, model: Model, options: LabelOptions) -> Arguments:
    if options.given_arguments:
        return _classify_given(predicates, CBC.classifier(model))
    beliefs = classify_constituents(predicates, model, options.all_nodes)
    return beliefs.corrected(CBC.classifier(model)).decode()


def classify_constituents(predicates: Predicates, model: Model, all_nodes: bool = False) -> Beliefs:
    classifier = CBC.classifier(model)
    if all_nodes and not classifier.options.all_nodes:
        raise ModelError(
            f"{model.name}: trained on the nodes near each predicate only; for --all-nodes, "
            "train on rows from `srl featurize --all-nodes`"
        )
    rows = candidates(predicates, classifier.options.all_nodes, classifier.options.repairs)
    return classify(CBC, rows, model, skip_soft_filter=all_nodes)


def _classify_given(predicates: Predicates, classifier: Classifier) -> Arguments:
    """The paper's classification task: each true span gets its most likely role."""
    spans = given_spans(predicates)
    rows = Constituents(
        predicates,
        spans.frame,
        _nodes_within(predicates, spans),
        spans.end,
        np.full_like(spans.end, -1),
    )
    skipped = int(classifier.labels[0] == NULL and len(classifier.labels) > 1)
    codes = CONSTITUENT.codes(rows, classifier.features)
    opinion = Opinion(classifier.labels, softmax(classifier.scores(codes)), codes)
    labels, probability, _ = classifier.corrected(opinion)
    beliefs = softmax(np.log(probability[:, skipped:] + np.float32(1e-30)))
    roles = Strings(beliefs.argmax(axis=1) + skipped, labels)
    return spans._replace(roles=roles, confidence=beliefs.max(axis=1))
