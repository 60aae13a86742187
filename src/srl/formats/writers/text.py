"""Writing frames for a person at a terminal."""

from srl.formats.propbank.framesets import meanings
from srl.formats.writers.display import on_one_line, role_family, visible
from srl.formats.writers.fields import (
    NO_PARSE,
    as_typed,
    confidences,
    document_heading,
    fault_messages,
    sentence_as_typed,
)
from srl.formats.writers.style import Style
from srl.formats.writers.template import Field, Row, Text, listed, render, when
from srl.syntax.batch import Batch
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings

_BOLD, _FAINT, _PLAIN = "\x1b[1m", "\x1b[2m", "\x1b[0m"
_COLOURS = {"V": 31, "ARG0": 34, "ARG1": 32, "ARG2": 35, "ARG3": 36, "ARG4": 36, "ARGM": 33}


def write_text(batch: Batch, style: Style) -> bytes:
    """Each sentence, then a heading for each frame and a line for each of its spans.

    Mia sold it.
      sell.01  (commerce: seller, giving in exchange for money)
        ARG0        0.99  Mia  (Seller)
    """
    trees, frames = batch.trees, (batch.frames or Frames.empty()).without_auxiliaries()
    bold, faint, plain = (_BOLD, _FAINT, _PLAIN) if style.colour else ("", "", "")
    words = Text(trees.words, visible)
    roleset_meanings, role_meanings = meanings(frames, style.framesets)

    def aside(notes: Strings) -> Field:
        return when(notes.test(bool), f"  {faint}(", Text(notes, visible), f"){plain}")

    def role(name: str) -> str:
        return (f"\x1b[{_COLOURS[role_family(name)]}m" if style.colour else "") + visible(
            name
        ).ljust(10)

    span = Row(
        "    ",
        Text(frames.roles, spell=role),
        "  ",
        confidences(frames, 2),
        "  ",
        as_typed(batch, frames.start, frames.end, words, on_one_line),
        plain,
        aside(role_meanings),
        "\n",
    )
    heading = Row("  ", bold, Text(frames.rolesets, visible), plain, aside(roleset_meanings), "\n")
    sentence = Row(
        document_heading(batch, f"{bold}== ", visible, f"{plain}\n\n"),
        sentence_as_typed(batch, words, on_one_line),
        aside(fault_messages(batch, NO_PARSE)),
        "\n",
        listed(
            frames.predicate.searchsorted(trees.first_word),
            Row(heading, listed(frames.first_span, span)),
        ),
        "\n",
    )
    return render(sentence, len(batch), style.spill)
