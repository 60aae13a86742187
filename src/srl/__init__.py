"""Semantic role labeling: who did what to whom, when, where and why.

>>> import srl
>>> [sentence] = srl.load().label("(S (NP (NNP Mia)) (VP (VBD sold) (NP (PRP it))))")
>>> [(argument.role, argument.text) for argument in sentence.frames[0].arguments]
[('ARG0', 'Mia'), ('ARG1', 'it')]
"""

import os
from typing import TYPE_CHECKING, Any

from srl.errors import ModelError, SrlError
from srl.version import VERSION

if TYPE_CHECKING:
    from srl.api import Argument, Frame, Labeler, Sentence, load, rows

__all__ = ["Argument", "Frame", "Labeler", "ModelError", "Sentence", "SrlError", "load", "rows"]
__version__ = VERSION

# Both libraries report to their makers unless told otherwise before they are imported.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that `srl --help` need not import NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'srl' has no attribute {name!r}")
    import srl.api

    return getattr(srl.api, name)
