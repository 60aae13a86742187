"""Musillo and Merlo's left-corner parser with function labels."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from srl.parser.runtime import Parser

__all__ = ["Parser"]


def __getattr__(name: str) -> Any:
    if name != "Parser":
        raise AttributeError(name)
    from srl.parser.runtime import Parser  # late, as it imports onnxruntime

    return Parser
