"""The Python API: load a model, label trees, text or tokens, and get dataclasses back."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import msgspec
import numpy as np

from srl.errors import SrlError
from srl.formats.escapes import escape
from srl.formats.inputs import read_string
from srl.formats.limits import MAX_WORDS, TOO_MANY_WORDS
from srl.formats.outputs import FORMATS
from srl.roles.arguments import Choices
from srl.roles.bundle import bundled
from srl.roles.task import Labelling
from srl.syntax.arrays import offsets
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees

if TYPE_CHECKING:
    from nltk import Tree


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


class Labeler:
    """A loaded model. Many sentences in one call are much faster than one in each."""

    def __init__(self, task: Labelling) -> None:
        self._label = task.load()
        self._decoder = msgspec.json.Decoder(Sentence)

    def label(self, trees: str | Tree | Iterable[str | Tree]) -> list[Sentence]:
        """A sentence for each tree: bracket strings of any number of trees, or `nltk.Tree`s."""
        items = [trees] if isinstance(trees, str) or hasattr(trees, "label") else trees
        text = "\n".join(item if isinstance(item, str) else _brackets(item) for item in items)
        return self._run(read_string(text, "trees"))

    def label_text(self, text: str, lines: bool = False) -> list[Sentence]:
        """Running text or, with `lines`, a sentence a line."""
        return self._run(read_string(text, "lines" if lines else "text"))

    def label_tokens(self, sentences: Iterable[Sequence[str]]) -> list[Sentence]:
        """Sentences already split into treebank tokens."""
        return self._run(_token_batches(iter(sentences)))

    def _run(self, batches: Iterable[Batch]) -> list[Sentence]:
        records = (FORMATS["jsonl"].write(self._label(batch)) for batch in batches)
        return [sentence for lines in records for sentence in self._decoder.decode_lines(lines)]


def load(
    model: str | Path | None = None,
    *,
    system: Literal["cbc", "chunker1", "chunker2"] | None = None,
    predicates: Literal["all", "verbs"] = "all",
    threshold: float = 0.0,
) -> Labeler:
    """The model at a path, or else the bundled one for `system`, by default `cbc`.

    Arguments whose confidence is below `threshold` are dropped.
    """
    if predicates not in ("all", "verbs") or not 0 <= threshold <= 1:
        raise ValueError("predicates is 'all' or 'verbs', and threshold lies between 0 and 1")
    path = bundled(system or "cbc") if model is None else Path(model)
    return Labeler(Labelling(path, Choices(predicates, threshold=threshold), system))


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


def _token_batches(sentences: Iterator[Sequence[str]]) -> Iterator[Batch]:
    done = 0
    while some := list(islice(sentences, 1000)):
        for number, words in enumerate(some, done + 1):
            if isinstance(words, str):
                raise TypeError("label_tokens takes a list of tokens for each sentence")
            if len(words) > MAX_WORDS or not all(words):
                cause = TOO_MANY_WORDS if all(words) else "an empty token"
                raise SrlError(f"<tokens>:{number}: {cause}")
        first_word = offsets(np.array([len(words) for words in some]))
        trees = Trees.flat(Strings.of(word for words in some for word in words), first_word)
        yield Batch(trees, "<tokens>", done + 1 + np.arange(len(some)), done, parsed=False)
        done += len(some)
