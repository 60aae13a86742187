"""A hybrid model whose arrays do not fit each other."""

import numpy as np
import pytest

from srl.errors import ModelError
from srl.models.bundled import bundled
from srl.models.file import Model, Part
from srl.roles.arguments import ENCODER
from srl.roles.hybrid.runtime import RoleEncoder


@pytest.mark.parametrize("name", ["codes", "scales", "columns", "senses", "definitions"])
@pytest.mark.parametrize("kept", [np.s_[:-1], np.s_[..., :-1]], ids=["first axis", "last axis"])
def test_an_array_that_is_cut_short_is_refused(name, kept):
    part = Model.load(bundled("hybrid")).parts[ENCODER]
    cut = Part(part.settings, part.arrays | {name: part.arrays[name][kept]})
    with pytest.raises(ModelError, match="sizes disagree"):
        RoleEncoder.of(Model("hybrid", {ENCODER: cut}))
