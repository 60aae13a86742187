"""Which numbered roles a roleset allows."""

import re
from functools import lru_cache

import numpy as np

from srl.syntax.arrays import Flags


def allowed_roles(roles: list[str]) -> Flags:
    """By a roleset's bits and by role, whether the roleset allows the role."""
    return _allowed(tuple(roles))


@lru_cache(maxsize=8)
def _allowed(roles: tuple[str, ...]) -> Flags:
    numbered = [re.search("ARG([0-6])", role) for role in roles]
    bits = np.array([1 << int(match[1]) if match else 0 for match in numbered])
    return np.arange(256)[:, None] & bits == bits
