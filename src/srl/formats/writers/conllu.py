"""Writing CoNLL-U with the columns of Universal Propositions 1.0: each role on its span's head."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from srl.formats.escapes import escape_field
from srl.formats.writers.fields import fault_messages
from srl.formats.writers.style import Style
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.governors import content_governors, on_heads

_NO_WORDS = "1\t*\t_\t_\t-NONE-\t_\t0\troot\t_\t_"


def write_conllu(batch: Batch, style: Style) -> bytes:
    return style.joined(_lines(batch))


def _lines(batch: Batch) -> Iterator[str]:
    frames = on_heads(batch.frames or Frames.empty(), batch)
    rolesets = dict(
        zip(frames.predicate.tolist(), frames.rolesets.map(escape_field).tolist(), strict=True)
    )
    roles: dict[int, list[tuple[int, str]]] = {}  # by word, with their frames
    columns = frames.start, frames.frame, frames.roles.map(escape_field)
    for word, frame, role in zip(*(column.tolist() for column in columns), strict=True):
        roles.setdefault(word, []).append((frame, role))
    first_frames, faults = batch.first_frame.tolist(), fault_messages(batch).tolist()
    given = _own_lines(batch) if batch.conllu is None else batch.conllu.tolist()
    for sentence, (lines, word) in enumerate(
        zip(given, batch.trees.first_word.tolist(), strict=False)
    ):
        first, last = first_frames[sentence : sentence + 2]
        if faults[sentence]:
            yield _comment("error", faults[sentence]) + "\n"
        for line in (lines or _NO_WORDS).split("\n"):
            if line.startswith("#"):
                yield f"{line}\n"
                continue
            cells = ["_"] * (1 + last - first)
            if line.partition("\t")[0].isdecimal() and word < batch.trees.first_word[sentence + 1]:
                cells[0] = rolesets.get(word, "_")
                for frame, role in roles.get(word, ()):
                    cells[1 + frame - first] = role
                word += 1
            yield "\t".join([line, *cells]) + "\n"
        yield "\n"


def _own_lines(batch: Batch) -> Iterator[str]:
    """Per sentence, its comments and ten columns, with governors by our head rules."""
    trees, governors = batch.trees, content_governors(batch.trees)
    heads = np.where(governors < 0, 0, governors + 1 - trees.first_word[trees.sentence]).tolist()
    words, tags = (it.map(escape_field).tolist() for it in (trees.words, trees.tags))
    is_glued = np.zeros(len(words) + 1, bool)
    if batch.char_start is not None and batch.char_end is not None:
        is_glued[1:-1] = batch.char_start[1:] == batch.char_end[:-1]
    for sentence, (start, end) in enumerate(pairwise(trees.first_word.tolist())):
        text = batch.texts[sentence] if batch.texts else None
        lines = [_comment("sent_id", str(batch.first + sentence))]
        if batch.documents and batch.opens_document is not None and batch.opens_document[sentence]:
            lines.insert(0, _comment("newdoc id", batch.documents[sentence]))
        lines.append(_comment("text", text or " ".join(words[start:end]) or "*"))
        for word in range(start, end):
            misc = "SpaceAfter=No" if text and word + 1 < end and is_glued[word + 1] else "_"
            relation = "dep" if heads[word] else "root"
            lines.append(
                f"{word - start + 1}\t{words[word]}\t_\t_\t{tags[word]}\t_\t{heads[word]}\t"
                f"{relation}\t_\t{misc}"
            )
        yield "\n".join(lines if start < end else [*lines, _NO_WORDS])


def _comment(key: str, value: str) -> str:
    return f"# {key} = {' '.join(value.split())}"
