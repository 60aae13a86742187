"""From any input that we read to any format that we write."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from srl.files.atomic import atomic_output, refuse_overwrite
from srl.files.streams import read_chunks
from srl.formats.columns.reader import require_words
from srl.formats.inputs import read_batches
from srl.formats.outputs import Format
from srl.formats.propbank.companions import TREE_SUFFIXES, Companions
from srl.formats.propbank.pointers import is_pointer_line, read_pointers
from srl.formats.propbank.skeletons import DocumentWords, join_words
from srl.syntax.batch import Batch


def convert(
    inputs: Sequence[str],
    output: str,
    layout: Format,
    report: Callable[[str], None],
    *,
    parse: Callable[[Batch], Batch] = lambda batch: batch,
    kind: str | None = None,
    treebank: str | None = None,
    words: str | None = None,
    encoding: str = "utf-8",
    advance: Callable[[int], None] = lambda sentences: None,
) -> bool:
    """Write the inputs' sentences, and say whether all were undamaged.

    `treebank` holds the trees of pointer files, and by default is the folder of the inputs.
    `words` holds the words of skeletons. What is damaged or left out is told to `report`.
    `parse` supplies missing trees to a format that reads syntax.
    """
    read: list[str | Path] = [*inputs]
    batches: Iterable[Batch]
    if treebank is None and kind is None and any(_has_pointers(path, encoding) for path in inputs):
        treebank = os.path.commonpath([Path(path).absolute().parent for path in inputs])
    if treebank is None:
        batches = read_batches(inputs, kind, encoding)
    else:
        tree_files = Companions(treebank, TREE_SUFFIXES)
        batches = read_pointers(inputs, tree_files, report, encoding)
        read += tree_files.paths
    if words is not None:
        known = DocumentWords(words, encoding)
        batches = join_words(batches, known, report)
        read += known.files.paths
    refuse_overwrite([output], read)

    clean, empty = True, True
    with atomic_output(output) as stream:
        stream.write(layout.header)
        for batch in filter(len, batches):
            _check_enough(batch, layout)
            for _, fault in sorted(batch.faults.items()):
                report(fault)
            if layout.reads_syntax and len(batch.treeless):
                batch = parse(batch)
            stream.write(layout.styled(spill=stream.write).write(batch))
            layout = layout.styled(after=batch.documents[-1] if batch.documents else "-")
            stream.flush()
            advance(len(batch))
            clean, empty = clean and not batch.faults, False
        if layout.header or not empty:
            stream.write(layout.footer)
    return clean


def _has_pointers(path: str, encoding: str) -> bool:
    if path == "-" or not Path(path).is_file():  # a pipe can be read only once
        return False
    head = next(read_chunks(path, encoding), b"").lstrip()
    return is_pointer_line(head.partition(b"\n")[0].decode(errors="replace"))


def _check_enough(batch: Batch, layout: Format) -> None:
    if not len(batch.trees.words):
        return
    if layout.needs_words:
        require_words(batch)
    if layout.needs_trees:
        batch.require_trees("to write")
