"""How many test rows have feature values that training saw (Pradhan et al., Tables 21 and 22)."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from srl.errors import SrlError
from srl.evaluation.counts import Report, percent
from srl.features.folding import fold_pairs
from srl.svm.dataset import Dataset
from srl.syntax.arrays import Codes, Flags

PAPER_PAIRS = (
    ("predicate", "path"),
    ("predicate", "head_word"),
    ("verb_cluster", "path"),
    ("verb_cluster", "head_word"),
)


def coverage(train: Dataset, test: Dataset, combinations: Sequence[Sequence[str]] = ()) -> Report:
    """Per combination of features, the percent of test rows whose values occur together in some
    training row, and in some training argument.

    By default the combinations are the paper's pairs and every single feature.
    """
    if train.schema.system != test.schema.system:
        raise SrlError(
            f"the training rows are for {train.schema.system} and the test rows for "
            f"{test.schema.system}; featurize the test data with --like TRAIN.svm"
        )
    shared = [name for name in train.schema.features.names if name in test.schema.features.names]
    if unknown := {name for names in combinations for name in names} - {*shared}:
        raise SrlError(f"no feature {min(unknown)!r} in both files; they share {', '.join(shared)}")
    pairs = [pair for pair in PAPER_PAIRS if {*pair} <= {*shared}]
    trained_argument, argument = train.y != 0, test.y != 0

    def shares(values: Codes, seen: Codes) -> Report:
        covered = _among(values, seen)
        return {
            name: percent(int(covered[rows].sum()), int(rows.sum()))
            for name, rows in (("arguments", argument), ("non_arguments", ~argument))
        }

    features = {}
    for names in combinations or [*pairs, *([name] for name in shared)]:
        seen, values = (reduce(fold_pairs, rows.codes(list(names))) for rows in (train, test))
        features[",".join(names)] = {
            **shares(values, seen),
            "as_argument": shares(values, seen[trained_argument]),
        }
    rows = {"arguments": int(argument.sum()), "non_arguments": int((~argument).sum())}
    return {"rows": rows, "features": features}


def _among(values: Codes, seen: Codes) -> Flags:
    """Code 0, a feature that the row lacks or a value that `--like` left out, is never seen."""
    known = np.sort(np.append(seen, np.uint64(0)))
    return (known[np.searchsorted(known, values, side="right") - 1] == values) & (values != 0)
