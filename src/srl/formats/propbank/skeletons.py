"""Puts the words back into role files that were published without them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from srl.errors import SrlError
from srl.formats.inputs import read_batches
from srl.formats.propbank.companions import TREE_SUFFIXES, Companions, document_name
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings

WordLists = list[list[str]]


class DocumentWords:
    """The words of documents, from CoNLL-U or tree files: one file, or a folder of them."""

    def __init__(self, place: str, encoding: str = "utf-8") -> None:
        self.place = place
        self.files = Companions(place, (".conllu", *TREE_SUFFIXES))
        self._used = False
        self._read = lru_cache(maxsize=1)(lambda path: _read_words(path, encoding))

    def of(self, document: str | None) -> WordLists | None:
        """A document's sentences. A lone file that names no documents is taken to be it."""
        if not Path(self.place).is_dir():
            sentences, named = self._read(Path(self.place))
            if named and document:
                return named.get(document_name(document))
            if self._used:
                raise SrlError(
                    f"{self.place}: names no documents, so it can fill only one; "
                    "give a folder with a file for each document"
                )
            self._used = True
            return sentences
        if document is None:
            raise SrlError(f"{self.place}: the roles name no documents, so give one file of words")
        path = self.files.find(document)
        return None if path is None else self._read(path)[0]


def join_words(
    batches: Iterable[Batch], words: DocumentWords, report: Callable[[str], None]
) -> Iterator[Batch]:
    """The sentences with their words. One whose words are missing, or are more or fewer than its
    rows, is left out and told to `report`."""
    current, sentences, index, total, joined = None, None, -1, 0, 0
    for batch in batches:
        kept, found = [], list[str]()
        for sentence, length in enumerate(batch.trees.lengths.tolist()):
            if not length:
                kept.append(sentence)
                index += 1
                continue
            document = None if batch.documents is None else batch.documents[sentence]
            if (batch.source, document) != current:
                index = index if current is None else -1
                current, sentences = (batch.source, document), words.of(document)
                if sentences is None:
                    report(f"{batch.where(sentence)}: dropped {document}: not in {words.place}")
            # Column 2 numbers sentences and may skip some, or else numbers parts of many sentences.
            index = max(index + 1, 0 if batch.numbers is None else int(batch.numbers[sentence]))
            total += 1
            if sentences is None:
                continue
            tokens = sentences[index] if index < len(sentences) else []
            if len(tokens) == length:
                kept.append(sentence)
                found += tokens
                joined += 1
            else:
                report(
                    f"{batch.where(sentence)}: dropped sentence {index}: it has {length} rows, "
                    f"but {len(tokens)} words in {words.place}: {' '.join(tokens)[:60]}"
                )
        batch = batch.take(np.array(kept, np.intp))
        yield replace(batch, trees=replace(batch.trees, words=Strings.of(found)))
    if total and not joined:
        raise SrlError(f"{words.place}: has the words of none of the {total:,} sentences")
    if joined < total:
        report(f"joined {joined:,} of {total:,} sentences, dropped {total - joined:,}")


def _read_words(path: Path, encoding: str) -> tuple[WordLists, dict[str, WordLists]]:
    """All of a file's sentences, and those of each document that a CoNLL-U file names."""
    sentences: WordLists = []
    named: dict[str, WordLists] = {}
    for batch in read_batches([path], encoding=encoding):
        words, first = batch.sound().trees.words.tolist(), batch.trees.first_word.tolist()
        found = [words[start:end] for start, end in pairwise(first)]
        sentences += found
        names = batch.documents.tolist() if batch.documents and batch.conllu else []
        for name, sentence in zip(names, found, strict=False):
            named.setdefault(name, []).append(sentence)
    named.pop("-", None)
    # Universal Dependencies puts the genre first: reviews-096340.
    keys = {name: (document_name(name), name.split("-", 1)[-1]) for name in named}
    return sentences, {key: named[name] for name in named for key in keys[name]}
