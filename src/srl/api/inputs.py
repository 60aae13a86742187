"""What callers pass, as batches. Each item gives at least one sentence, so none can shift."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import accumulate, chain, islice, repeat, zip_longest
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from srl.errors import SrlError
from srl.formats.escapes import escape, unescape
from srl.formats.inputs import numbered, read_string
from srl.formats.records import Records
from srl.formats.trees.brackets import read_trees, tree_blocks
from srl.formats.trees.marks import FAILURE
from srl.syntax.arrays import offsets
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees

if TYPE_CHECKING:
    from nltk import Tree

_NO_TREE = "(())"
_TREES, _SENTENCES = 2000, 1000  # in a batch
_PIECE = 1 << 16  # characters of a document
_MISSING = object()


def expect(value: object, kind: Any, expected: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{expected}; got {type(value).__name__}")


def _several(values: object, expected: str) -> None:
    expect(values, () if isinstance(values, str | bytes) else Iterable, expected)


def _runs(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])


def tree_batches(trees: str | Tree | Iterable[str | Tree]) -> Iterator[Batch]:
    if isinstance(trees, str):
        return read_string(trees, "trees")
    _several(trees, "label takes a string of trees, an nltk.Tree, or several of either")
    texts = list(map(_item_text, [trees] if _is_tree(trees) else trees))
    if len(texts) > 1 and all(text.find("\n") == len(text) - 1 for text in texts[:-1]):
        return read_string("".join(texts), "trees")  # a file's lines, where a tree may take many
    if texts and not any(
        "(" in text or FAILURE.decode() in text or text.isspace() for text in texts
    ):
        raise SrlError(f"{texts[0][:40]!r} is not a bracketed tree; for plain text, use label_text")
    lines = accumulate((text.count("\n") + 1 for text in texts), initial=1)
    return numbered(map(_tree_records, _runs(zip(texts, lines, strict=False), _TREES)))


def _is_tree(item: object) -> bool:
    return "nltk" in sys.modules and isinstance(item, sys.modules["nltk"].Tree)


def _item_text(item: Any) -> str:
    if _is_tree(item):
        return _brackets(item) if len(item) else _NO_TREE
    expect(item, str | None, "each tree is a string of brackets or an nltk.Tree")
    return item or _NO_TREE


def _tree_records(items: list[tuple[str, int]]) -> Records:
    """Of texts with their first lines. Where one's fault reaches into another, they are halved."""
    texts, lines = zip(*items, strict=True)
    try:
        blocks = list(tree_blocks(["\n".join(texts).encode(errors="surrogatepass")], "<string>"))
    except SrlError:  # no brackets at all
        blocks = []
    records = Records.join(blocks, read_trees, "<string>")
    records = replace(records, lines=records.lines + lines[0] - 1)
    counts = np.diff(np.append(records.lines.searchsorted(lines), len(records)))
    if len(items) == 1:
        return records if len(records) else _tree_records([(_NO_TREE, lines[0])])
    if (counts == 1).all() and not records.faults.any():
        return records
    halves = items[: len(items) // 2], items[len(items) // 2 :]
    return Records.join(list(map(_tree_records, halves)), read_trees, "<string>")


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
            expect(node, list, "a tree's leaves are strings")
            pieces += " (", escape(str(node.label())) if node.label() else ""
            waiting += None, *reversed(node)
    return "".join(pieces).lstrip()


def document_batches(texts: Iterable[str | None] | Mapping[Any, str | None]) -> Iterator[Batch]:
    from srl.formats.documents.document import Document, document_blocks  # late; slow patterns

    def document(name: object, text: Any) -> Document:
        if not isinstance(text, str) and str(text) in ("None", "nan", "<NA>"):  # as pandas has them
            text = ""
        expect(text, str, "each document is a string")
        return Document(str(name), (text[at : at + _PIECE] for at in range(0, len(text), _PIECE)))

    _several(texts, "label_documents takes several strings; for one, use label_text")
    named = texts.items() if hasattr(texts, "items") else enumerate(texts, 1)
    return numbered(document_blocks((document(*it) for it in named), "<document>"))


def token_batches(
    sentences: Iterable[Iterable[str]], predicates: Iterable[Iterable[int]] | None
) -> Iterator[Batch]:
    _several(sentences, "label_tokens takes a list of tokens for each sentence")
    pairs: Iterable[tuple[Any, Any]] = zip(sentences, repeat(()))
    if predicates is not None:
        _several(predicates, "predicates is a list of positions for each sentence")
        pairs = zip_longest(sentences, predicates, fillvalue=_MISSING)
    checked = (_checked(number, *pair) for number, pair in enumerate(pairs, 1))
    for number, run in enumerate(_runs(checked, _SENTENCES)):
        yield _token_batch(run, number * _SENTENCES)


def _checked(number: int, tokens: Any, chosen: Any) -> tuple[list[str], list[int]]:
    if tokens is _MISSING or chosen is _MISSING:
        raise ValueError("predicates must have as many lists as there are sentences")
    _several(tokens, "label_tokens takes a list of tokens for each sentence")
    _several(chosen, "predicates is a list of positions for each sentence")
    tokens, chosen = list(tokens), list(chosen)
    for token in tokens:
        expect(token, str, "each token is a string")
    if not all(tokens):
        raise SrlError(f"<tokens>:{number}: an empty token")
    for position in chosen:
        expect(position, Integral, "a predicate is a token's position")
        if not 0 <= position < len(tokens) or tokens[position].isspace():
            raise ValueError(f"<tokens>:{number}: there is no word at position {position}")
    return tokens, sorted(set(map(int, chosen)))


def _token_batch(sentences: list[tuple[list[str], list[int]]], first: int) -> Batch:
    """Tokens of white space keep their places as asides."""
    from srl.formats.text.reader import sentence_fault  # late; slow patterns

    texts, lines = (
        [" ".join(tokens) for tokens, _ in sentences],
        first + 1 + np.arange(len(sentences)),
    )
    faults = {}
    for number, (tokens, _) in enumerate(sentences):
        if fault := sentence_fault(int(lines[number]), texts[number], tokens):
            faults[number], texts[number], sentences[number] = f"<tokens>:{fault}", "", ([], [])
    given = Strings.of(chain.from_iterable(tokens for tokens, _ in sentences))
    first_word = offsets(np.array([len(tokens) for tokens, _ in sentences], np.intp))
    trees = Trees.flat(given.map(unescape), first_word)
    ends = offsets(np.array(list(map(len, given.table)), np.intp)[given.ids] + 1)
    origin, is_space = ends[first_word[trees.sentence]], given.test(str.isspace)
    has_words = np.bincount(trees.sentence, ~is_space, len(trees)) > 0
    predicates = [
        at + it for at, (_, chosen) in zip(first_word, sentences, strict=False) for it in chosen
    ]
    return Batch.of_words(
        trees,
        "<tokens>",
        lines,
        first=first,
        frames=Frames.at(np.array(predicates, np.intp)),
        faults=faults,
        texts=texts,
        char_start=ends[:-1] - origin,
        char_end=ends[1:] - 1 - origin,
        is_aside=is_space & has_words[trees.sentence],
    )
