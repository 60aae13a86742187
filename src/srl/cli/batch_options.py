"""The options that `label` and `parse` share, and the run that they describe."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from srl.cli import options
from srl.cli.messages import report
from srl.cli.progress import progress

if TYPE_CHECKING:
    from srl.batch.job import Task
    from srl.batch.sources import Source
    from srl.formats.documents.names import FieldNames
    from srl.formats.outputs import Format


class BatchOptions(NamedTuple):
    inputs: tuple[str, ...]
    output: str
    output_dir: str | None
    force: bool
    jobs: int
    scheduler: str | None
    encoding: str

    @property
    def to_terminal(self) -> bool:
        return self.output_dir is None and is_terminal(self.output)

    def format(self, name: str | None, frames: str | None, meanings: bool) -> Format:
        """The format that `format_options` chose, by default text on a terminal and else conll."""
        from srl.formats.outputs import FORMATS

        layout = FORMATS[name or ("text" if self.to_terminal else "conll")]
        if (frames is not None or meanings) and not layout.explains:
            others = ", ".join(it.name for it in FORMATS.values() if it.explains)
            option = "--meanings" if meanings else "--frames"
            raise click.UsageError(f"{layout.name} has no place for {option}; use one of {others}")
        return layout.with_frames(frames).styled(meanings=meanings)

    def reader(
        self, kind: str | None, names_files: bool = False, fields: FieldNames | None = None
    ) -> tuple[BatchOptions, Source]:
        """These options with each folder's files as inputs, and their reader."""
        from srl.batch.sources import Reader, with_folders_opened
        from srl.formats.inputs import INPUTS

        outputs = [self.output_dir or ("/dev/stdout" if self.output == "-" else self.output)]
        inputs, named = with_folders_opened(self.inputs, outputs)
        if (
            named
            and self.output_dir
            and os.path.realpath(self.output_dir) in map(os.path.realpath, self.inputs)
        ):
            raise click.UsageError("--output-dir is the folder to be read; name another")
        share_output = len(inputs) > 1 and not self.output_dir
        if kind and INPUTS[kind].is_text and (names_files or share_output):
            named |= {path for path in inputs if path != "-" and Path(path).is_file()}
        return self._replace(inputs=tuple(inputs)), Reader(kind, self.encoding, fields, named)

    def run(self, task: Task, source: Source, layout: Format) -> None:
        """Do the run, and exit 1 after it if any sentence or input was damaged."""
        from srl.batch.job import Job
        from srl.batch.runner import Run

        job = Job(task, layout if self.output_dir else fitted(layout, self.output))
        # In a pipeline, the terminal belongs to the next command.
        alone = bool(self.output_dir) or self.output != "-" or stat.S_ISREG(os.fstat(1).st_mode)
        with progress("sentences", shown=alone and not self.to_terminal) as advance:
            run = Run(job, source, report, advance, self.jobs, self.scheduler)
            if self.output_dir is None:
                clean = run.to_file(self.inputs, self.output)
            else:
                clean = run.to_folder(self.inputs, Path(self.output_dir), self.force)
        if not clean:
            click.get_current_context().exit(1)


def is_terminal(output: str) -> bool:
    descriptor = {"-": 1, "/dev/stdout": 1, "/dev/fd/1": 1, "/dev/stderr": 2}.get(output)
    return output.startswith(("/dev/tty", "/dev/pts/")) or os.isatty(descriptor or -1)


def fitted(layout: Format, output: str) -> Format:
    """The format as it should be written to `output`, which may be a terminal."""
    if not is_terminal(output):
        return layout
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return layout.on_terminal(colour)


def batch_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add FILES, -o, and the options of a large job, all passed as `batch`."""

    @options.inputs
    @options.encoding
    @options.output
    @click.option(
        "--output-dir",
        type=click.Path(file_okay=False, readable=False),
        metavar="DIR",
        help="Write one output per input into DIR. A rerun skips those that are finished.",
    )
    @click.option(
        "--force",
        is_flag=True,
        help="With --output-dir, replace files that srl did not write, or that were changed since.",
    )
    @options.jobs
    @click.option(
        "--scheduler",
        metavar="ADDRESS",
        help="Do the work on the dask.distributed cluster at ADDRESS, such as tcp://head:8786.",
    )
    @wraps(command)
    def gather(**given: Any) -> None:
        batch = BatchOptions(*map(given.pop, BatchOptions._fields))
        if "" in (batch.output, batch.output_dir, batch.scheduler):  # a shell's unset variable
            raise click.UsageError("-o, --output-dir and --scheduler cannot be empty")
        if batch.output_dir is not None and batch.output != "-":
            raise click.UsageError("give -o or --output-dir, not both")
        if batch.output_dir is not None and "-" in batch.inputs:
            raise click.UsageError("--output-dir names outputs after input files; give FILES")
        command(batch=batch, **given)

    return gather


def format_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --format, --meanings and --frames, the first passed as `format_name`."""
    command = click.option(
        "--frames",
        type=click.Path(file_okay=False),
        metavar="DIR",
        help="Take the meanings from a checkout of the PropBank frame files, not the bundled ones.",
    )(command)
    command = click.option(
        "--meanings",
        is_flag=True,
        help="Say what rolesets and roles mean in jsonl too, as text, html and the table do.",
    )(command)
    return click.option(
        "--format",
        "format_name",
        type=options.format_names(of_label=True),
        help="The output's format. The default is conll, or text on a terminal.",
    )(command)
