"""A loaded model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, groupby
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from srl.api.inputs import document_batches, expect, token_batches, tree_batches
from srl.api.results import Sentence, sentences_of
from srl.batch.tasks import Labelling
from srl.formats.inputs import read_string
from srl.roles.arguments import LabelOptions
from srl.syntax.batch import Batch
from srl.systems import LABELERS

if TYPE_CHECKING:
    from nltk import Tree


class Labeler:
    """Many sentences in one call are much faster than one in each.

    Threads may share one. It pickles as its options and its model's path.
    """

    def __init__(self, task: Labelling) -> None:
        self._task, self._label = task, task.load()
        self._label_given = replace(task, options=task.options._replace(predicates="given")).load()

    def __reduce__(self) -> tuple[Any, ...]:
        return Labeler, (self._task,)

    def label(self, trees: str | Tree | Iterable[str | Tree]) -> list[Sentence]:
        """A sentence for each tree: bracket strings of any number of trees, or `nltk.Tree`s."""
        return self._run(tree_batches(trees))

    def label_text(self, text: str, lines: bool = False) -> list[Sentence]:
        """Running text or, with `lines`, a sentence a line."""
        expect(text, str, "label_text takes one string; for many, use label_documents")
        return self._run(read_string(text, "lines" if lines else "text"))

    def label_tokens(
        self,
        sentences: Iterable[Iterable[str]],
        predicates: Iterable[Iterable[int]] | None = None,
    ) -> list[Sentence]:
        """Sentences already split into tokens and, if given, the positions of their predicates."""
        label = self._label if predicates is None else self._label_given
        batches = map(label, token_batches(sentences, predicates))
        return [sentence for batch in batches for sentence in sentences_of(batch)]

    def label_documents(
        self, texts: Iterable[str | None] | Mapping[Any, str | None]
    ) -> Iterator[list[Sentence]]:
        """Each text's sentences, as soon as they are labelled. Short texts are labelled together.

        A document's id is its key in a mapping, or else its number from 1.
        """
        return self._by_document(document_batches(texts))

    def _by_document(self, batches: Iterable[Batch]) -> Iterator[list[Sentence]]:
        def numbered() -> Iterator[tuple[int, Sentence]]:
            number = 0
            for batch in map(self._label, batches):
                assert batch.opens_document is not None
                for opens, sentence in zip(batch.opens_document, sentences_of(batch), strict=True):
                    number += bool(opens)
                    yield number, sentence

        for _, found in groupby(numbered(), itemgetter(0)):
            yield [sentence for _, sentence in found if sentence.words or sentence.error]

    def _run(self, batches: Iterable[Batch]) -> list[Sentence]:
        return list(chain.from_iterable(map(sentences_of, map(self._label, batches))))


def load(
    model: str | PathLike[str] | None = None,
    *,
    system: str | None = None,
    predicates: Literal["all", "verbs"] = "all",
    threshold: float = 0.0,
) -> Labeler:
    """The model at a path, or else the bundled one for `system`.

    With neither, trees are labelled by `cbc` and words by `hybrid`. Arguments whose confidence is
    below `threshold` are dropped.
    """
    expect(model, str | PathLike | None, "model is a path")
    if predicates not in ("all", "verbs") or not 0 <= threshold <= 1:
        raise ValueError("predicates is 'all' or 'verbs', and threshold lies between 0 and 1")
    if system not in (None, *LABELERS):
        raise ValueError(f"system is one of {', '.join(LABELERS)}")
    path = None if model is None else Path(model).absolute()
    return Labeler(Labelling(path, LabelOptions(predicates, threshold=threshold), system))
