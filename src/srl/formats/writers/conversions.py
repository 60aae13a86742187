"""The formats that only `srl convert` writes: bare words, and the shared tasks' full layouts."""

from itertools import pairwise

import numpy as np

from srl.formats.escapes import escape, escape_field
from srl.formats.writers.columns import (
    at_predicates,
    escape_bit,
    phrase_brackets,
    role_cells,
    sentences,
)
from srl.formats.writers.style import Style
from srl.formats.writers.template import Field, Number, Row, Text, at, listed, render, when
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings


def write_tokens(batch: Batch, style: Style) -> bytes:
    """A sentence a line, with spaces between its words."""
    words = Text(batch.trees.words, escape_field)
    return render(Row(listed(batch.trees.first_word, words, " "), "\n"), len(batch))


def write_words(batch: Batch, style: Style) -> bytes:
    """A word a line, and a blank line after each sentence."""
    return sentences(
        batch.trees, Row(Text(batch.trees.words, escape_field), "\n"), "-NONE-\n", style
    )


def write_conll_2005(batch: Batch, style: Style) -> bytes:
    """Word, tag, parse bit, entity, sense, lemma and role columns."""
    lemma, sense = _lemma_and_sense(batch)
    entity, roles = _entity_cells(batch, alone="*)"), role_cells(batch, short=True)
    row = Row(_word_tag_and_parse(batch), " ", entity, " ", sense, " ", lemma, roles, "\n")
    return sentences(batch.trees, row, "* -NONE- (TOP*) * - -\n", style)


def write_conll_2012(batch: Batch, style: Style) -> bytes:
    """Each document as one part, with no word senses, speakers or coreference."""
    trees, documents = batch.trees, batch.documents or Strings(np.zeros(len(batch), np.intp), ["-"])
    names, name = [style.after, *documents.tolist()], Text(documents, escape_field)
    begins = np.array([before != own for before, own in pairwise(names)], bool)
    ends = begins & np.array([before is not None for before in names[:-1]], bool)
    heading = Row(
        when(ends, "#end document\n"), when(begins, "#begin document (", name, "); part 000\n")
    )
    lemma, sense = _lemma_and_sense(batch)
    token = Number(np.arange(len(trees.words)) - trees.first_word[trees.sentence])
    fixed = Row(
        at(trees.sentence, name),
        " 0 ",
        token,
        " ",
        _word_tag_and_parse(batch),
        " ",
        lemma,
        " ",
        sense,
    )
    row = Row(fixed, " - - ", _entity_cells(batch, alone=")"), role_cells(batch), " -\n")
    return sentences(trees, row, Row(name, " 0 0 * -NONE- (TOP*) - - - - * -\n"), style, heading)


def _word_tag_and_parse(batch: Batch) -> Field:
    trees = batch.trees
    opening, closing = phrase_brackets(trees, Row("(", Text(trees.labels, escape_bit)))
    tags = Text(trees.labels.take(trees.leaf), escape)
    return Row(Text(trees.words, escape), " ", tags, " ", opening, "*", closing)


def _lemma_and_sense(batch: Batch) -> tuple[Field, Field]:
    frames = batch.frames or Frames.empty()
    senses = frames.rolesets.map(lambda name: name.rpartition(".")[2] if "." in name else "XX")
    return (
        Text(at_predicates(batch, frames.lemmas), escape_field),
        Text(at_predicates(batch, senses), escape_field),
    )


def _entity_cells(batch: Batch, alone: str) -> Field | str:
    """IOB2 tags as brackets. The tasks differ in what closes an entity of one word."""
    if (tags := batch.entities) is None:
        return "*"
    goes_on = np.roll(tags.test(lambda tag: tag.startswith("I-")), -1)

    def cells(begins: str, inside: str) -> Strings:
        return tags.map(
            lambda tag: {"B": f"({escape_bit(tag[2:])}{begins}", "I": inside}.get(tag[0], "*")
        )

    return Text(cells(alone, "*)").where(goes_on, cells("*", "*")))
