"""Writing a word a line (conll, props, bio), and bracketed trees, which conll holds in pieces.

A sentence with no words gets one placeholder line, so that later sentences keep their places.
"""

import numpy as np

from srl.formats.escapes import escape, escape_field
from srl.formats.overlaps import untangled
from srl.formats.writers.style import Style
from srl.formats.writers.template import (
    Each,
    Field,
    Number,
    RoleCells,
    Row,
    Text,
    listed,
    render,
    when,
)
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees


def write_conll(batch: Batch, style: Style) -> bytes:
    """Document, sentence, token, word, tag, parse bit, frame file, roleset and role columns."""
    trees, frames = batch.trees, batch.frames or Frames.empty()
    documents = batch.documents or Strings(np.zeros(len(batch), np.intp), ["-"])
    numbers = batch.first + np.arange(len(batch)) if batch.numbers is None else batch.numbers
    opening, closing = phrase_brackets(trees, Row("(", Text(trees.labels, escape_bit)))
    row = Row(
        "-" if batch.documents is None else Text(documents.take(trees.sentence), escape_field),
        " ",
        Number(numbers[trees.sentence]),
        " ",
        Number(np.arange(len(trees.words)) - trees.first_word[trees.sentence]),
        " ",
        Text(trees.words, escape_field),
        " ",
        Text(trees.labels.take(trees.leaf), escape_field),
        " ",
        opening,
        "*",
        closing,
        " ",
        Text(at_predicates(batch, frames.files), escape_field),
        " ",
        Text(at_predicates(batch, frames.rolesets), escape_field),
        role_cells(batch),
        "\n",
    )
    blank = Row(Text(documents, escape_field), " ", Number(numbers), " 0 * -NONE- (TOP*) - -\n")
    return sentences(trees, row, blank, style)


def write_props(batch: Batch, style: Style) -> bytes:
    """The CoNLL-2005 layout: a lemma or `-`, then role columns with names such as A0, AM-TMP.

    The official scorer pairs lines and lemmas with the gold file's. So a given predicate keeps its
    lemma, and a sentence whose words were lost still has a line for each.
    """
    frames = batch.frames or Frames.empty()
    rolesets = at_predicates(batch, frames.rolesets if frames.given is None else frames.given)
    row = Row(Text(rolesets, escape_field, _props_lemma), role_cells(batch, short=True), "\n")
    lost = np.zeros(len(batch), np.intp) if batch.lost_words is None else batch.lost_words
    blank = Row(Each(0 * lost, lost, Row("-\n")), when(lost == 0, "-NONE-\n"))
    return sentences(batch.trees, row, blank, style)


def write_bio(batch: Batch, style: Style) -> bytes:
    """Between tabs: the word, a roleset or `-`, and a B-, I- or O tag for each predicate."""
    rolesets = at_predicates(batch, (batch.frames or Frames.empty()).rolesets)
    words, cells = Text(batch.trees.words, escape_field), role_cells(batch, bio=True)
    row = Row(words, "\t", Text(rolesets, escape_field), cells, "\n")
    return sentences(batch.trees, row, "-NONE-\t-\n", style)


def write_trees(batch: Batch, style: Style) -> bytes:
    """A tree a line."""
    trees = batch.trees
    opening, closing = phrase_brackets(trees, Row("(", Text(trees.labels, escape), " "))
    tags, words = Text(trees.labels.take(trees.leaf), escape), Text(trees.words, escape)
    tree = listed(trees.first_word, Row(opening, "(", tags, " ", words, ")", closing), " ")
    return render(Row(tree, when(trees.lengths == 0, "(())"), "\n"), len(trees))


def sentences(
    trees: Trees, row: Field, blank: Field | str, style: Style, heading: Field | str = ""
) -> bytes:
    wordless = trees.lengths == 0
    return render(
        Row(heading, listed(trees.first_word, row), when(wordless, blank), "\n"),
        len(trees),
        style.spill,
    )


def phrase_brackets(trees: Trees, phrase: Field) -> tuple[Field, Field]:
    """Per word, `phrase` for each phrase that it begins, and `)` for each that it ends."""
    after_previous = np.zeros_like(trees.leaf)
    after_previous[1:] = trees.leaf[:-1] + 1
    ending = np.bincount(trees.end, minlength=1)[1:]  # counts the word's own tag too
    return Each(after_previous, trees.leaf, phrase), Each(np.ones_like(ending), ending, Row(")"))


def at_predicates(batch: Batch, per_frame: Strings) -> Strings:
    """Per word, its frame's string, or `-`."""
    ids = np.full(len(batch.trees.words), len(per_frame.table))
    ids[(batch.frames or Frames.empty()).predicate] = per_frame.ids
    return Strings(ids, [*per_frame.table, "-"])


def role_cells(batch: Batch, bio: bool = False, short: bool = False) -> Field:
    frames = untangled(batch.frames or Frames.empty(), nesting=not bio)
    roles = Text(frames.roles, escape_bit, _short_role if short else None)
    first, sentence = batch.first_frame, batch.trees.sentence
    return RoleCells(first[sentence], first[1:][sentence], frames, roles, bio)


def _short_role(role: str) -> str:
    return role.replace("ARG", "A", 1)


def _props_lemma(roleset: str) -> str:
    lemma = roleset.rpartition(".")[0]
    return roleset if lemma in ("", "-") else lemma  # a bare "-" would say "no predicate"


def escape_bit(label: str) -> str:
    return escape(label).replace("*", "_")  # in a bracket column, * stands for the word
