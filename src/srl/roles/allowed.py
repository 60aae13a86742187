"""Which numbered roles a roleset allows, and whether a corpus keeps to that."""

import re
from collections import Counter

import numpy as np

from srl.features.lexicon import Lexicon
from srl.syntax.arrays import Flags
from srl.syntax.frames import Frames

_FEW = 10  # uses of a role that may all be slips


def allowed_roles(roles: list[str]) -> Flags:
    """By a roleset's bits and by role, whether the roleset allows the role."""
    numbered = [re.search("ARG([0-6])", role) for role in roles]
    bits = np.array([1 << int(match[1]) if match else 0 for match in numbered])
    return np.arange(256)[:, None] & bits == bits


class Obedience:
    """Counts each role's uses in rolesets that allow it, and in rolesets that do not."""

    def __init__(self) -> None:
        self.uses = Counter[tuple[str, bool]]()

    def add(self, frames: Frames, lexicon: Lexicon) -> None:
        bits = lexicon.roles[lexicon.numbers_of(frames.rolesets)[frames.frame]]
        allowed = allowed_roles(frames.roles.table)[bits, frames.roles.ids]
        self.uses.update(zip(frames.roles.tolist(), allowed.tolist(), strict=True))

    def has_own_numbering(self) -> bool:
        """Whether some role is mostly used where the lexicon forbids it."""
        return any(self.uses[role, False] > self.uses[role, True] + _FEW for role, _ in self.uses)
