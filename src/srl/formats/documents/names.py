"""The fields of a collection that hold its texts and their ids."""

from typing import NamedTuple


class FieldNames(NamedTuple):
    text: str = "text"
    id: str | None = None  # by default "id", which may then be absent
