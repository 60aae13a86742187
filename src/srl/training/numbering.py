"""Whether a corpus numbers its roles as the lexicon does."""

from collections import Counter

from srl.features.lexicon import Lexicon
from srl.roles.constraints import allowed_roles
from srl.syntax.frames import Frames

_FEW = 10  # uses of a role that may all be slips


class RoleNumbering:
    """Counts each role's uses in rolesets that allow it, and in rolesets that do not."""

    def __init__(self) -> None:
        self.uses = Counter[tuple[str, bool]]()

    def add(self, frames: Frames, lexicon: Lexicon) -> None:
        bits = lexicon.roles[lexicon.numbers_of(frames.rolesets)[frames.frame]]
        allowed = allowed_roles(frames.roles.table)[bits, frames.roles.ids]
        self.uses.update(zip(frames.roles.tolist(), allowed.tolist(), strict=True))

    def is_its_own(self) -> bool:
        """Whether some role is mostly used where the lexicon forbids it."""
        return any(self.uses[role, False] > self.uses[role, True] + _FEW for role, _ in self.uses)
