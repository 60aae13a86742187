"""srl parse"""

import click

from srl.cli import options
from srl.cli.batch_options import BatchOptions, batch_options


@click.command("parse")
@click.option(
    "--input",
    "kind",
    type=options.input_names(text_only=True),
    default="text",
    show_default=True,
    help="Running text; a sentence a line; or a sentence a line, split only at spaces.",
)
@click.option(
    "--model",
    type=click.Path(readable=False),
    metavar="FILE",
    help="A model from `srl train-parser`, in place of the bundled one.",
)
@batch_options
def command(batch: BatchOptions, kind: str, model: str | None) -> None:
    """Parse text into trees with function labels, one a line.

    \b
    Example:
      echo 'Mia sold the boat on Friday.' | srl parse
      srl parse < article.txt | srl label
    """
    from pathlib import Path

    from srl.batch.tasks import Parsing
    from srl.formats.outputs import FORMATS

    task = Parsing() if model is None else Parsing(Path(model).absolute())
    batch, reader = batch.reader(kind)
    batch.run(task, reader, FORMATS["trees"])
