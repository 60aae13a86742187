"""The `hybrid` system's arguments: the encoder's spans and `cbc`'s candidates, decoded together."""

import numpy as np

from srl.features.predicates import Predicates
from srl.features.values import string_codes
from srl.models.file import Model
from srl.roles.arguments import Arguments, LabelOptions
from srl.roles.classifying import Beliefs, span_keys
from srl.roles.constituent.labeler import CBC, classify_constituents
from srl.svm.classifier import NULL, Opinion, sigmoid
from srl.syntax.arrays import Floats, Ints

WORTH_KEEPING = 0.35
_BOUNDS = (0.001, 0.9999)  # no opinion counts as surer than these
_NEGLIGIBLE = 0.02
# By style of tree, a logistic regression fitted on the development sets. Its weights are for a
# constant, the encoder's log odds, the SVMs', and a span that the SVMs did not classify.
_WEIGHTS = {
    "unknown": (0.44, 0.2, 0.7, 1.07),
    "older": (-0.04, 0.44, 0.34, 1.46),  # as Charniak's parser writes, or under a parser's root
    "newer": (0.4, 0.2, 0.64, 0.63),  # as recent treebanks have
    "functions": (-0.07, 0.34, 0.38, 1.49),  # as our parser writes
}


def label_hybrid(predicates: Predicates, model: Model, options: LabelOptions) -> Arguments:
    return joint_beliefs(predicates, model).corrected(CBC.classifier(model)).decode()


def joint_beliefs(predicates: Predicates, model: Model) -> Beliefs:
    from srl.roles.hybrid.runtime import RoleEncoder  # late, as it imports onnxruntime

    by_encoder = RoleEncoder.of(model).possible_arguments(predicates)
    by_svm, encoder = side_by_side(by_encoder, classify_constituents(predicates, model))
    kind = kinds_of_tree(predicates)[by_svm.frame]
    return believing(by_svm, combined(encoder, by_svm.opinion.probability, kind))


def kinds_of_tree(predicates: Predicates) -> Ints:
    """Per predicate, the row of `_WEIGHTS` for its tree's style."""
    batch, style = predicates.sentences.batch, predicates.sentences.style.codes
    kind = (style[:, None] == string_codes(list(_WEIGHTS))).argmax(1)
    if batch.has_parser_root is not None:
        kind[batch.has_parser_root] = list(_WEIGHTS).index("older")
    return kind[batch.trees.sentence[predicates.word]]


def combined(encoder: Floats, svm: Floats, kind: Ints) -> Floats:
    """One probability for each span and role, from two. NULL's is left at 0."""
    is_possible = (encoder > 0) | (svm > _NEGLIGIBLE)
    is_possible[:, 0] = False
    row, role = np.nonzero(is_possible)
    both = np.stack([encoder[row, role], svm[row, role]]).clip(*_BOUNDS)
    evidence = np.vstack([np.ones(len(row)), np.log(both / (1 - both)), ~svm.any(1)[row]])
    weights = np.array(list(_WEIGHTS.values()))[kind[row]].T
    belief = sigmoid((evidence * weights).sum(0).astype(np.float32))
    result = np.zeros_like(svm)
    result[row, role] = belief / np.bincount(row, belief).clip(1)[row]
    return result


def encoder_beliefs(predicates: Predicates, by_encoder: Arguments) -> Beliefs:
    """Without any SVM."""
    none = np.empty(0, np.intp)
    opinion = Opinion([NULL], np.empty((0, 1), np.float32), np.empty((0, 0), np.uint64))
    return believing(
        *side_by_side(by_encoder, Beliefs(predicates, none, none, none, opinion, True))
    )


def side_by_side(by_encoder: Arguments, by_svm: Beliefs) -> tuple[Beliefs, Floats]:
    """The SVMs' beliefs and the encoder's probabilities, for every span and role of either."""
    places = np.hstack([by_encoder[:3], (by_svm.frame, by_svm.start, by_svm.end)])
    keys = span_keys(places[0], places[1], places[2], by_svm.predicates)
    _, first, row = np.unique(keys, return_index=True, return_inverse=True)
    encoder_row, svm_row = np.split(row, [len(by_encoder.frame)])
    known, probability, known_codes = by_svm.opinion
    roles = [*known, *(role for role in by_encoder.roles.table if role not in known)]
    encoder, svm = np.zeros((2, len(first), len(roles)), np.float32)
    encoder[encoder_row, by_encoder.roles.positions_in(roles)] = by_encoder.confidence
    svm[svm_row, : len(known)] = probability
    codes = np.zeros((len(known_codes), len(first)), np.uint64)
    codes[:, svm_row] = known_codes
    frame, start, end = np.ascontiguousarray(places[:, first])
    opinion = Opinion(roles, svm, codes)
    return by_svm._replace(frame=frame, start=start, end=end, opinion=opinion), encoder


def believing(beliefs: Beliefs, probability: Floats) -> Beliefs:
    """With other probabilities for the roles, and what they leave for NULL."""
    probability[:, 0] = np.maximum(1 - np.einsum("ij->i", probability[:, 1:]), 1e-6)
    opinion = beliefs.opinion._replace(probability=probability)
    return beliefs._replace(opinion=opinion, worth_keeping=WORTH_KEEPING)
