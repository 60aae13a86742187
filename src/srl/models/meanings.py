"""What PropBank's rolesets and roles mean, as a table that needs no frame files."""

from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from srl.models.bundled import MEANINGS
from srl.models.file import Model, Part
from srl.syntax.strings import Strings

PART = "meanings"


class Meaning(NamedTuple):
    file: str  # like
    name: str  # compare
    roles: dict[str, str]  # ARG0: comparer


def meanings_part(meanings: Mapping[str, Meaning]) -> Part:
    """A line for each roleset, of tab-separated fields: its id, file and name, and its roles."""
    lines = (
        "\t".join([roleset, it.file, it.name, *chain.from_iterable(it.roles.items())])
        for roleset, it in sorted(meanings.items())
    )
    return Part({}, {"text": np.frombuffer("\n".join(lines).encode(), np.uint8)})


@cache
def _lines() -> list[bytes]:
    return Model.load(MEANINGS).open(
        PART, lambda it: it.array("text", np.uint8).tobytes().split(b"\n")
    )


@lru_cache(maxsize=1 << 14)
def bundled_meaning(roleset: str) -> Meaning | None:
    from bisect import bisect_left

    key = f"{roleset}\t".encode(errors="replace")
    for line in _lines()[(at := bisect_left(_lines(), key)) : at + 1]:
        if line.startswith(key):
            _, file, name, *roles = line.decode().split("\t")
            return Meaning(file, name, dict(zip(roles[::2], roles[1::2], strict=True)))
    return None


def frame_files(rolesets: Strings) -> Strings:
    """For a layout that names none: `like` for `liken.01`, or else by the roleset's first word."""

    def file_of(roleset: str) -> str:
        known = bundled_meaning(roleset)
        return known.file if known else roleset.partition(".")[0].partition("_")[0] or roleset

    return rolesets.map(file_of)
