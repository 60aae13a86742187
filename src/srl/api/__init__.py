"""The Python API: load a model, label trees, text, documents or tokens, and get dataclasses."""

from srl.api.labeler import Labeler, load
from srl.api.results import Argument, Frame, Sentence, rows

__all__ = ["Argument", "Frame", "Labeler", "Sentence", "load", "rows"]
