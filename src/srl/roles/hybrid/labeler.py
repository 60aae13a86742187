"""The `hybrid` system's arguments: the encoder's spans and `cbc`'s candidates, decoded together."""

from __future__ import annotations

import numpy as np

from srl.features.predicates import Predicates
from srl.models.file import Model
from srl.roles.arguments import Arguments, LabelOptions
from srl.roles.classifying import Beliefs, limits_roles, span_keys
from srl.roles.constituent.labeler import CBC, classify_constituents
from srl.roles.constraints import allowed_roles
from srl.syntax.arrays import Floats, Ints

WORTH_KEEPING = 0.4


def label_hybrid(predicates: Predicates, model: Model, options: LabelOptions) -> Arguments:
    from srl.roles.hybrid.runtime import RoleEncoder  # late, as it imports onnxruntime

    by_encoder = RoleEncoder.of(model).possible_arguments(predicates)
    by_svm = classify_constituents(predicates, model)
    places, roles, encoder, svm = side_by_side(predicates, by_encoder, by_svm)
    probability = 0.5 * encoder + 0.5 * svm
    limited = limits_roles(CBC, CBC.classifier(model))
    return decoded(predicates, places, roles, probability, limited)


def side_by_side(
    predicates: Predicates, by_encoder: Arguments, by_svm: Beliefs | None
) -> tuple[Ints, list[str], Floats, Floats]:
    """The frame, start and end of every span of either, all roles, and each one's probabilities."""
    places = np.stack(by_encoder[:3])
    if by_svm is not None:
        places = np.hstack([places, np.stack(by_svm[:3])])
    keys = span_keys(places[0], places[1], places[2], predicates)
    _, first, row = np.unique(keys, return_index=True, return_inverse=True)
    known = by_svm.roles if by_svm else []
    roles = [*known, *(role for role in by_encoder.roles.table if role not in known)]
    encoder, svm = np.zeros((2, len(first), len(roles)), np.float32)
    count = len(by_encoder.frame)
    encoder[row[:count], by_encoder.roles.positions_in(roles)] = by_encoder.confidence
    if by_svm is not None:
        svm[row[count:], : len(known)] = np.where(by_svm.gains > -np.inf, by_svm.probability, 0)
    return places[:, first], roles, encoder, svm


def decoded(
    predicates: Predicates, places: Ints, roles: list[str], probability: Floats, limited: bool
) -> Arguments:
    """Each frame's best arguments; if `limited`, only in roles that its roleset allows."""
    frame, start, end = np.ascontiguousarray(places)
    gains = np.where(probability > 0, probability - np.float32(WORTH_KEEPING), -np.inf)
    if limited:
        bits = predicates.sentences.lexicon.roles[predicates.roleset[frame]]
        gains[~allowed_roles(roles)[bits]] = -np.inf
    return Beliefs(frame, start, end, roles, probability, gains).decode()
