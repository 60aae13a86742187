"""The table of output formats. The options, `--output-dir` and the manual all read it."""

import codecs
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from srl.formats.propbank.framesets import frames_folder
from srl.formats.writers import columns, conversions, html, table
from srl.formats.writers.allennlp import write_allennlp
from srl.formats.writers.conllu import write_conllu
from srl.formats.writers.display import visible
from srl.formats.writers.jsonl import write_jsonl
from srl.formats.writers.style import Style
from srl.formats.writers.text import write_text
from srl.syntax.batch import Batch


@dataclass(frozen=True)
class Format:
    """An output is `header`, then `write(batch)` for each batch, then `footer`."""

    name: str
    suffix: str  # of its files in an output folder
    writer: Callable[[Batch, Style], bytes] = field(repr=False)
    summary: str = field(repr=False)  # for the manual
    header: bytes = field(default=b"", repr=False)
    footer: bytes = field(default=b"", repr=False)
    of_label: bool = True  # whether `srl label` offers it; `srl convert` offers them all
    explains: bool = False  # it has a place for what roles mean
    escapes: bool = False  # it never passes on a control character, wherever it goes
    needs_words: bool = True
    needs_trees: bool = False
    reads_syntax: bool = False  # `srl convert` parses for it the sentences that have no tree
    names_files: bool = False  # even a lone text file is a document, with its path as its id
    style: Style = field(default_factory=Style)
    terminal: bool = False

    def write(self, batch: Batch) -> bytes:
        if not self.terminal or self.escapes:
            return self.writer(batch, self.style)
        shown, spill = partial(_visible, codecs.getincrementaldecoder("utf-8")()), self.style.spill
        style = replace(self.style, spill=spill and (lambda data: spill(shown(data))))
        return shown(self.writer(batch, style))

    def styled(self, **changes: Any) -> Format:
        return replace(self, style=replace(self.style, **changes))

    def with_frames(self, folder: str | Path | None) -> Format:
        """This format, saying what rolesets and roles mean by the frame files in `folder`."""
        return self if folder is None else self.styled(framesets=frames_folder(folder).resolve())

    def on_terminal(self, colour: bool) -> Format:
        """This format, with no control character of the input's left raw."""
        return replace(self.styled(colour=colour), terminal=True)


def _visible(decoder: codecs.IncrementalDecoder, data: bytes) -> bytes:
    return visible(decoder.decode(data), keep_layout=True).encode()


_TABLE = (
    Format(
        "conll",
        ".conll",
        columns.write_conll,
        "A word a line, and a blank line after each sentence. The columns are document, sentence, "
        "token, word, tag, parse bit, frame file, roleset, and one of role brackets for each "
        "predicate.",
    ),
    Format(
        "props",
        ".props",
        columns.write_props,
        "The CoNLL-2005 layout: a lemma or -, then a column of role brackets for each predicate, "
        "with short names such as A0 and AM-TMP.",
        needs_words=False,
    ),
    Format(
        "jsonl",
        ".jsonl",
        write_jsonl,
        'A JSON record a sentence, with "sentence", "words" and "frames". A frame has "predicate", '
        '"lemma", "roleset", its own "spans" and its "arguments"; each of those has "role", '
        '"start", "end", "text" and "confidence". Spans count words from 0, end exclusive. A '
        'damaged sentence carries "error", and a document\'s carries "document" and "offset".',
        explains=True,
        escapes=True,
    ),
    Format(
        "bio",
        ".bio",
        columns.write_bio,
        "A word a line, with tabs between the word, a roleset or -, and a B-, I- or O tag for each "
        "predicate.",
    ),
    Format(
        "text",
        ".txt",
        write_text,
        "Each sentence and then a line for each span of each frame, coloured on a terminal.",
        explains=True,
        escapes=True,
    ),
    Format(
        "html",
        ".html",
        html.write_html,
        "One self-contained page with coloured spans, senses, confidences and a legend.",
        html.HEADER,
        html.FOOTER,
        explains=True,
        escapes=True,
    ),
    *(
        Format(
            name,
            f".{name}",
            partial(table.write_table, delimiter),
            f"A row for each event, with {between} between fixed columns: the predicate, its "
            "arguments and their heads, and whether it is negated or a question.",
            table.header(delimiter),
            explains=True,
            reads_syntax=True,
            names_files=True,
        )
        for name, delimiter, between in [("csv", ",", "commas"), ("tsv", "\t", "tabs")]
    ),
    Format(
        "conllu",
        ".conllu",
        write_conllu,
        "CoNLL-U with the columns of Universal Propositions 1.0: a roleset, and for each predicate "
        "a column with its roles on their heads. CoNLL-U input keeps its columns and comments.",
        reads_syntax=True,
    ),
    Format(
        "allennlp",
        ".jsonl",
        write_allennlp,
        'AllenNLP\'s JSON record for each sentence, with "words" and "verbs".',
        escapes=True,
        reads_syntax=True,
    ),
    Format(
        "conll2005",
        ".conll",
        conversions.write_conll_2005,
        "Word, tag, parse bit, entity, sense, lemma and role columns.",
        of_label=False,
    ),
    Format(
        "conll2012",
        ".conll",
        conversions.write_conll_2012,
        "Each document as one part, with - for word senses, speakers and coreference.",
        footer=b"#end document\n",
        of_label=False,
    ),
    Format(
        "trees",
        ".mrg",
        columns.write_trees,
        "A tree a line. A sentence that has no tree is written (()).",
        of_label=False,
        needs_trees=True,
    ),
    Format(
        "tokens",
        ".txt",
        conversions.write_tokens,
        "A sentence a line, with spaces between its words.",
        of_label=False,
    ),
    Format(
        "words",
        ".words",
        conversions.write_words,
        "A word a line, and a blank line after each sentence.",
        of_label=False,
    ),
)
FORMATS = {layout.name: layout for layout in _TABLE}
