"""Which numbered roles a roleset allows."""

import re

import numpy as np

from srl.syntax.arrays import Flags


def allowed_roles(roles: list[str]) -> Flags:
    """By a roleset's bits and by role, whether the roleset allows the role."""
    numbered = [re.search("ARG([0-6])", role) for role in roles]
    bits = np.array([1 << int(match[1]) if match else 0 for match in numbered])
    return np.arange(256)[:, None] & bits == bits
