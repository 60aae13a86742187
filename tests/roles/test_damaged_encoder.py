"""A hybrid model whose arrays do not fit each other."""

import pytest

from srl.errors import ModelError
from srl.models.bundled import bundled
from srl.models.file import Model, Part
from srl.roles.arguments import ENCODER
from srl.roles.hybrid.runtime import RoleEncoder


@pytest.mark.parametrize("name", ["codes", "scales", "columns", "senses", "definitions"])
def test_an_array_that_is_cut_short_is_refused(name):
    part = Model.load(bundled("hybrid")).parts[ENCODER]
    cut = Part(part.settings, part.arrays | {name: part.arrays[name][:-1]})
    with pytest.raises(ModelError, match="sizes disagree"):
        RoleEncoder.of(Model("hybrid", {ENCODER: cut}))
