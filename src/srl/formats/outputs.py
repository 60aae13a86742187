"""The output formats, by name."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from srl.formats import write_html
from srl.formats.display import visible
from srl.formats.framesets import frames_folder
from srl.formats.write_columns import write_bio, write_conll, write_props, write_trees
from srl.formats.write_jsonl import write_jsonl
from srl.formats.write_text import write_text
from srl.syntax.batch import Batch


@dataclass(frozen=True)
class Format:
    """An output is `header`, then `write(batch)` for each batch, then `footer`."""

    name: str
    suffix: str
    writer: Callable[..., bytes] = field(repr=False)
    header: bytes = field(default=b"", repr=False)
    footer: bytes = field(default=b"", repr=False)
    explains: bool = False  # whether it has a place for what roles mean
    framesets: Path | None = None
    terminal: bool = False
    colour: bool = False

    def write(self, batch: Batch) -> bytes:
        writer = partial(self.writer, framesets=self.framesets) if self.explains else self.writer
        if self.name == "text":  # shows control characters as escapes wherever it goes
            return writer(batch, colour=self.colour)
        if self.terminal and not self.explains:
            return visible(writer(batch).decode(), keep_layout=True).encode()
        return writer(batch)

    def with_frames(self, folder: str | Path | None) -> "Format":
        """This format, saying what rolesets and roles mean by the frame files in `folder`."""
        return self if folder is None else replace(self, framesets=frames_folder(folder).resolve())

    def on_terminal(self, colour: bool) -> "Format":
        """This format, with no control character of the input's left raw."""
        return replace(self, terminal=True, colour=colour)


FORMATS = {
    layout.name: layout
    for layout in (
        Format("conll", ".conll", write_conll),
        Format("props", ".props", write_props),
        Format("jsonl", ".jsonl", write_jsonl, explains=True),
        Format("bio", ".bio", write_bio),
        Format("text", ".txt", write_text, explains=True),
        Format(
            "html",
            ".html",
            write_html.write_html,
            write_html.HEADER,
            write_html.FOOTER,
            explains=True,
        ),
        Format("trees", ".mrg", write_trees),
    )
}
