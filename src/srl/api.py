"""The Python API: load a model, label trees, text or tokens, and get dataclasses back."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import msgspec

from srl.batch.tasks import Labelling
from srl.errors import SrlError
from srl.formats.escapes import escape, escape_field
from srl.formats.inputs import read_string
from srl.formats.outputs import FORMATS
from srl.formats.text.markup import Reading
from srl.formats.text.reader import TextBlock
from srl.formats.text.sentences import RawSentence
from srl.formats.trees.marks import FAILURE
from srl.roles.arguments import LabelOptions
from srl.syntax.batch import Batch
from srl.systems import LABELERS

if TYPE_CHECKING:
    from nltk import Tree

_NO_TREE = "(())"


@dataclass(frozen=True, slots=True)
class Argument:
    """`words[start:end]` in a role. From text, it is also `text[char_start:char_end]`."""

    role: str
    start: int
    end: int
    text: str
    confidence: float
    char_start: int | None = None
    char_end: int | None = None


@dataclass(frozen=True, slots=True)
class Frame:
    predicate: int  # its position among the words
    lemma: str  # take_over
    roleset: str  # take_over.12
    spans: tuple[Argument, ...]  # the predicate's own: V, and C-V for a particle apart from it
    arguments: tuple[Argument, ...]


@dataclass(frozen=True, slots=True)
class Sentence:
    words: tuple[str, ...]
    frames: tuple[Frame, ...]
    text: str | None = None  # as it stood in text input
    error: str | None = None  # why it could not be read; it then has no words
    unparsed: bool = False  # it has no words because the parser gave no tree


class Labeler:
    """A loaded model. Many sentences in one call are much faster than one in each."""

    def __init__(self, task: Labelling) -> None:
        self._label = task.load()
        self._decoder = msgspec.json.Decoder(Sentence)

    def label(self, trees: str | Tree | Iterable[str | Tree]) -> list[Sentence]:
        """A sentence for each tree: bracket strings of any number of trees, or `nltk.Tree`s."""
        if not isinstance(trees, str):
            trees = "\n".join(map(_item_text, [trees] if hasattr(trees, "label") else trees))
        return self._run(read_string(trees, "trees"))

    def label_text(self, text: str, lines: bool = False) -> list[Sentence]:
        """Running text or, with `lines`, a sentence a line."""
        return self._run(read_string(text, "lines" if lines else "text"))

    def label_tokens(self, sentences: Iterable[Sequence[str]]) -> list[Sentence]:
        """Sentences already split into treebank tokens."""
        return self._run(_token_batches(sentences))

    def _run(self, batches: Iterable[Batch]) -> list[Sentence]:
        records = (FORMATS["jsonl"].write(self._label(batch)) for batch in batches)
        return [sentence for lines in records for sentence in self._decoder.decode_lines(lines)]


def load(
    model: str | Path | None = None,
    *,
    system: str | None = None,
    predicates: Literal["all", "verbs"] = "all",
    threshold: float = 0.0,
) -> Labeler:
    """The model at a path, or else the bundled one for `system`, by default `cbc`.

    Arguments whose confidence is below `threshold` are dropped.
    """
    if predicates not in ("all", "verbs") or not 0 <= threshold <= 1:
        raise ValueError("predicates is 'all' or 'verbs', and threshold lies between 0 and 1")
    if system not in (None, *LABELERS):
        raise ValueError(f"system is one of {', '.join(LABELERS)}")
    path = None if model is None else Path(model)
    return Labeler(Labelling(path, LabelOptions(predicates, threshold=threshold), system))


def _item_text(item: str | Tree) -> str:
    """No item may vanish, or results would shift. A file's lines, which end as such, may."""
    if not isinstance(item, str):
        return _brackets(item) if len(item) else _NO_TREE
    if "(" in item or ")" in item or item.endswith("\n") or item == FAILURE.decode():
        return item
    if item.strip():
        raise SrlError(f"{item[:40]!r} is not a bracketed tree; for plain text, use label_text")
    return _NO_TREE


def _brackets(tree: Tree) -> str:
    """Unlike NLTK's own printing, this escapes brackets and spaces in words."""
    pieces: list[str] = []
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if node is None:
            pieces.append(")")
        elif isinstance(node, str):
            pieces += " ", escape(node)
        else:
            pieces += " (", escape(str(node.label())) if node.label() else ""
            waiting += None, *reversed(node)
    return "".join(pieces).lstrip()


def _token_batches(sentences: Iterable[Sequence[str]]) -> Iterator[Batch]:
    numbered = enumerate(sentences, 1)
    while some := list(islice(numbered, 1000)):
        for number, words in some:
            if isinstance(words, str):
                raise TypeError("label_tokens takes a list of tokens for each sentence")
            if not all(words):
                raise SrlError(f"<tokens>:{number}: an empty token")
        texts = [(n, " ".join(map(escape_field, words))) for n, words in some]
        yield TextBlock(
            "<tokens>", [RawSentence(n, 0, t, Reading(t)) for n, t in texts], True
        ).read()
