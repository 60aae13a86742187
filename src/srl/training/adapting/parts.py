"""What an adapted model takes from the user's rows, before any correction is learned."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from srl.errors import ModelError
from srl.features.lookups import LEXICON, Lookups
from srl.models.file import Model, Part
from srl.roles.classifying import given_spans, true_roles
from srl.roles.constituent.candidates import candidates
from srl.roles.constituent.labeler import CBC
from srl.roles.predicates import PREDICATES
from srl.roles.senses import SENSES, gold_predicates
from srl.svm.classifier import FILTER, NULL, sigmoid
from srl.svm.dataset import Schema
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings
from srl.training.extending import extended
from srl.training.support import gather_support

_EXCHANGEABLE = frozenset({LEXICON, PREDICATES.name, SENSES.name})  # unlike numbered classes
_FEW = 5  # so few uses of a role may all be mistakes of annotation
_MOST_LOST = 0.15  # of any role's arguments, to the filter


def with_users_support(model: Model, rows: Schema) -> Model:
    """With the parts that `featurize --with` named. A lexicon is added to the model's own."""
    parts = dict(model.parts)
    for name, part in rows.support.items():
        if name == FILTER or name not in parts or _same(part, parts[name]):
            continue
        if _same(
            part, gather_support(rows.system, rows.features.names, rows.options, ()).get(name)
        ):
            continue
        if name not in _EXCHANGEABLE:
            raise ModelError(
                f"{model.name}: its weights need its own {name}; featurize without --with for that"
            )
        if name == LEXICON:  # both may hold the bundled one, so its counts are not added twice
            own, users = Lookups(model).lexicon, Lookups(rows.to_model()).lexicon
            part = extended(own, users, counts=np.maximum).to_part()
        parts[name] = part
    return replace(model, parts=parts)


def _same(one: Part, other: Part | None) -> bool:
    return (
        other is not None
        and (one.settings, one.arrays.keys()) == (other.settings, other.arrays.keys())
        and all(np.array_equal(array, other.arrays[key]) for key, array in one.arrays.items())
    )


def open_to_users_roles(model: Model, rows: Schema, batches: Sequence[Batch]) -> Model:
    """With neither the rolesets nor the filter ruling out what the user marks."""
    classifier, parts = CBC.classifier(model), dict(model.parts)
    if NULL not in classifier.labels:
        raise ModelError(f"{model.name}: its roles cannot be adapted, as it was pruned hard")
    options = classifier.options._replace(
        any_role=classifier.options.any_role or rows.options.any_role
    )
    parts[CBC.name] = replace(classifier, options=options).to_part()
    if FILTER in parts and (null_filter := CBC.classifier(model, FILTER)).cutoff:
        roles, odds = [], []
        for batch in batches:
            predicates = gold_predicates(batch, model)
            nodes = candidates(predicates, options.all_nodes, options.repairs)
            truth = true_roles(nodes, given_spans(predicates))
            arguments = np.flatnonzero(truth.ids)
            roles.append(truth.take(arguments))
            odds.append(
                null_filter.odds(CBC.catalog.codes(nodes.take(arguments), null_filter.features))
            )
        role, null = Strings.concatenate(roles).compact().ids, 1 - sigmoid(np.concatenate(odds))
        needed = (
            float(np.quantile(null[role == it], 1 - _MOST_LOST, method="lower"))
            for it in np.flatnonzero(np.bincount(role) > _FEW)
        )
        cutoff = null_filter.cutoff._replace(threshold=max([null_filter.cutoff.threshold, *needed]))
        parts[FILTER] = replace(null_filter, cutoff=cutoff).to_part()
    return replace(model, parts=parts)
