"""The `hybrid` system's arguments: the encoder's spans and `cbc`'s candidates, decoded together."""

import numpy as np

from srl.features.predicates import Predicates
from srl.models.file import Model
from srl.roles.arguments import Arguments, LabelOptions
from srl.roles.classifying import Beliefs, span_keys
from srl.roles.constituent.labeler import CBC, classify_constituents
from srl.svm.classifier import NULL, Opinion
from srl.syntax.arrays import Floats

WORTH_KEEPING = 0.4


def label_hybrid(predicates: Predicates, model: Model, options: LabelOptions) -> Arguments:
    return joint_beliefs(predicates, model).corrected(CBC.classifier(model)).decode()


def joint_beliefs(predicates: Predicates, model: Model) -> Beliefs:
    from srl.roles.hybrid.runtime import RoleEncoder  # late, as it imports onnxruntime

    by_encoder = RoleEncoder.of(model).possible_arguments(predicates)
    by_svm, encoder = side_by_side(by_encoder, classify_constituents(predicates, model))
    return believing(by_svm, 0.5 * encoder + 0.5 * by_svm.opinion.probability)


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
