"""Writing one self-contained page, with no script and nothing to fetch."""

import re

import numpy as np

from srl.formats.overlaps import untangled
from srl.formats.propbank.framesets import meanings
from srl.formats.writers.display import on_one_line, role_family
from srl.formats.writers.fields import (
    NO_PARSE,
    as_typed,
    confidences,
    document_heading,
    fault_messages,
    has_text,
    sentence_as_typed,
)
from srl.formats.writers.style import Style
from srl.formats.writers.template import Each, Field, Number, Row, Text, at, listed, render, when
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings

_LEGEND = {  # by family: its hue, and what it stands for
    "V": (0, "predicate"),
    "ARG0": (215, "agent, experiencer"),
    "ARG1": (130, "patient, theme"),
    "ARG2": (280, "recipient, instrument, attribute"),
    "ARG3": (180, "starting point"),
    "ARG4": (325, "end point"),
    "ARGM": (42, "modifier"),
}
_MODIFIERS = (
    "TMP time, LOC place, DIR direction, GOL goal, MNR manner, CAU cause, PRP purpose, "
    "EXT extent, COM companion, MOD modal, NEG negation, DIS discourse, ADV adverbial, "
    "ADJ adjectival, PRD secondary predication, REC reciprocal, LVB light verb, "
    "PRR the light verb's noun, CXN construction"
)
_HUES = "".join(f".{family} {{ --hue: {hue} }}\n" for family, (hue, _) in _LEGEND.items())
_KEYS = "\n".join(f'<mark class="{f}">{use}<b>{f}</b></mark>' for f, (_, use) in _LEGEND.items())

_SECTIONS = f"""
h2 {{ font-size: 1rem; margin: 0 }}
h2 a {{ color: var(--faint); font-weight: 400; text-decoration: none; margin-right: .4em }}
section {{ border-top: 1px solid #8885; padding: .6rem 0; content-visibility: auto;
  contain-intrinsic-size: auto 8rem }}
dl {{ display: grid; grid-template-columns: minmax(5rem, 16%) 1fr; gap: .2rem 1rem; margin: 0 }}
dt {{ font-family: ui-monospace, monospace; font-size: .9rem; line-height: 2.1 }}
dd {{ margin: 0; color: var(--faint) }}
small, dt i {{ display: block; font: .8rem/1.4 system-ui, sans-serif; color: var(--faint) }}
mark {{ background: hsl(var(--hue) 75% var(--fill)); color: CanvasText; padding: .15em .35em;
  border-radius: .3em }}
mark b, mark i {{ font-size: .72em; margin-left: .5em; color: hsl(var(--hue) 70% var(--ink)) }}
mark b {{ white-space: nowrap }}
mark b span {{ font-weight: 400 }}
h2 i {{ font-weight: 400; color: hsl(0 70% var(--ink)) }}
{_HUES}"""


def opening(title: str, style: str = "") -> str:
    """A page up to its heading, with its <header> left open."""
    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; --fill: 88%; --ink: 27%; --faint: #5c6168 }}
@media (prefers-color-scheme: dark) {{ :root {{ --fill: 20%; --ink: 78%; --faint: #a5abb3 }} }}
body {{ font: 16px/1.9 system-ui, sans-serif; max-width: 62rem; margin: 1rem auto; padding: 0 1rem;
  overflow-wrap: anywhere }}
h1 {{ font-size: 1.3rem; margin: 0 }}
header p {{ margin: .4rem 0 }}
h1.document {{ font-size: 1.15rem; margin-top: 1.2rem }}
{_SECTIONS}{style}</style>
<header>
<h1>{title}</h1>
"""


HEADER = f"""{opening("Semantic roles")}<p>{_KEYS}</p>
<small>Numbered roles usually mean the above; each roleset defines its own. The figure is the
confidence. C- continues a role and R- refers to one. Modifiers: {_MODIFIERS}.</small>
<p></p>
</header>
""".encode()
FOOTER = b"</html>\n"


def fragment(sections: bytes) -> str:
    """Sections for another's page, such as a notebook, with styles that reach only them."""
    colours = "--fill: 88%; --ink: 27%; --faint: #80858c; line-height: 1.9"
    rules = re.sub(r"(^|\n|, )(?=[a-z.][^{};:()]*\{)", r"\1.srl ", _SECTIONS)
    style = f".srl {{ {colours} }}{rules}.srl mark {{ color: black }}"
    return f'<div class="srl"><style>{style}</style>{sections.decode()}</div>'


def write_html(batch: Batch, style: Style) -> bytes:
    """A section for each sentence, which is repeated for each frame with its spans marked."""
    trees, frames = batch.trees, (batch.frames or Frames.empty()).without_auxiliaries()
    frames, words = untangled(frames, nesting=False), Text(trees.words, _escape)
    space = Text(_spaces(batch))
    spaced = Row(space, words)
    roleset_meanings, role_meanings = meanings(frames, style.framesets)
    sentence = trees.sentence[frames.predicate]
    # Unmarked words run from the previous span's end, or else from the sentence's start.
    marked = np.diff(frames.first_span) > 0
    gap, tail = np.roll(frames.end, 1), trees.first_word[sentence]
    gap[frames.first_span[:-1][marked]] = tail[marked]
    tail[marked] = frames.end[frames.first_span[1:][marked] - 1]
    span = Row(
        Each(gap, frames.start, spaced),
        at(frames.start, space),
        '<mark class="',
        Text(frames.roles, spell=role_family),
        '"><bdi>',
        as_typed(batch, frames.start, frames.end, words, _escape),
        "</bdi><b>",
        Text(frames.roles, _escape),
        " <span>",
        confidences(frames, 2),
        "</span></b>",
        _aside(role_meanings),
        "</mark>",
    )
    frame = Row(
        "<dt>",
        Text(frames.rolesets, _escape),
        _aside(roleset_meanings),
        "</dt><dd>",
        listed(frames.first_span, span),
        Each(tail, trees.first_word[sentence + 1], spaced),
        "</dd>\n",
    )
    number = Number(batch.first + np.arange(len(batch)))
    section = Row(
        document_heading(batch, '<h1 class="document"><bdi>', _escape, "</bdi></h1>\n"),
        '<section id="s',
        number,
        '"><h2><a href="#s',
        number,
        '">',
        number,
        "</a> <bdi>",
        sentence_as_typed(batch, words, _escape),
        "</bdi>",
        _aside(fault_messages(batch, NO_PARSE)),
        "</h2><dl>\n",
        listed(frames.predicate.searchsorted(trees.first_word), frame),
        "</dl></section>\n",
    )
    return render(section, len(batch), style.spill)


def _spaces(batch: Batch) -> Strings:
    """Per word, a space if one stands before it."""
    trees = batch.trees
    is_spaced = np.arange(len(trees.words)) > trees.first_word[trees.sentence]
    if batch.char_start is not None and batch.char_end is not None:
        is_apart = batch.char_start[1:] > batch.char_end[:-1]
        is_spaced[1:] &= is_apart | ~has_text(batch)[trees.sentence[1:]]
    return Strings(is_spaced.astype(np.intp), ["", " "])


def _aside(notes: Strings) -> Field:
    return when(notes.test(bool), " <i>", Text(notes, _escape), "</i>")


def _escape(text: str) -> str:
    from html import escape  # late, as its table of entities is slow to load

    return escape(on_one_line(text))
