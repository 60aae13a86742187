"""Every released feature still has the codes that its release gave it. Never regenerate them.

The trees and roles of `sentences.conll` are model-labelled.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from xxhash import xxh3_64_hexdigest

from srl.formats.inputs import read_batches
from srl.models.file import Model
from srl.svm.options import RowOptions
from srl.syntax.strings import Strings
from srl.systems import SYSTEMS
from srl.training.skeletons import unmasked

KINDS = ["O", "B-PER", "O", "B-ORG", "B-GPE", "O", "B-PERCENT", "B-MONEY", "O", "B-TIME", "B-DATE"]
PINNED = [
    pytest.param(path.parent, rows, digests, id=f"{path.parent.name} {rows}")
    for path in sorted(Path(__file__).parent.glob("version*/features.json"))
    for rows, digests in json.loads(path.read_text()).items()
]


@pytest.mark.parametrize(("folder", "rows", "digests"), PINNED)
def test_a_feature_keeps_its_codes(folder, rows, digests):
    [batch] = map(unmasked, read_batches([folder / "sentences.conll"]))
    entities = Strings(np.arange(len(batch.trees.words)) % len(KINDS), KINDS)
    name, *options = rows.split()
    system, support = SYSTEMS[name].system, Model.load(folder / "support.model")
    batch, options = replace(batch, entities=entities), RowOptions.of(dict.fromkeys(options, True))
    codes = system.catalog.codes(system.examples(batch, support, options).rows, list(digests))
    found = [xxh3_64_hexdigest(column.tobytes())[:8] for column in codes]
    assert dict(zip(digests, found, strict=True)) == digests
