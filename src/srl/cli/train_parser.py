"""srl train-parser"""

from typing import Any

import click

from srl.cli import networks, options
from srl.cli.messages import report
from srl.cli.progress import progress

_ENCODER = "sentence-transformers/all-MiniLM-L12-v2"


@click.command("train-parser", context_settings={"show_default": True})
@options.inputs
@options.required_output
@click.option(
    "--also",
    type=networks.SAMPLED,
    multiple=True,
    metavar="FILE SHARE",
    help="A further treebank, of which each epoch takes SHARE, such as 0.5.",
)
@click.option(
    "--foreign",
    type=networks.SAMPLED,
    multiple=True,
    metavar="FILE SHARE",
    help="The same, for a treebank whose own conventions the parser should not copy.",
)
@click.option(
    "--encoder",
    metavar="NAME",
    help=f"A BERT-style encoder, by its hub name or folder. The default is {_ENCODER}.",
)
@networks.layers(6)
@networks.keep
@networks.rate(2e-4)
@click.option(
    "--paper-model",
    type=click.IntRange(1, 3),
    help="Train Musillo and Merlo's generative Model 1, 2 or 3, which has no encoder.",
)
@networks.epochs(10)
@click.option(
    "--role-weight",
    type=click.FloatRange(0, 100),
    default=0.5,
    help="The weight of the role-span loss, which the encoder learns from column files.",
)
@options.seed
@networks.threads
@options.encoding
def command(
    inputs: tuple[str, ...],
    output: str,
    also: tuple[tuple[str, float], ...],
    foreign: tuple[tuple[str, float], ...],
    threads: int,
    encoding: str,
    encoder: str | None,
    paper_model: int | None,
    layers: int,
    role_weight: float,
    **schedule: Any,
) -> None:
    """Train a parser on trees or column files.

    Needs the train extra (in srl's folder, pip install '.[train]'). The run is saved every few
    minutes, as FILE.checkpoint, and the same command resumes from there.

    \b
    Example:
      srl train-parser train.conll --also news.mrg 0.5 -o my.parser
      srl parse --model my.parser < article.txt
    """
    if paper_model and (encoder or foreign):
        raise click.UsageError("--paper-model takes neither --encoder nor --foreign")
    read = [*inputs, *(path for path, _ in also + foreign)]
    with networks.network_output(output, read, threads) as (file, checkpoint):
        from srl.encoder.fitting import Schedule
        from srl.parser.training.examples import Treebank
        from srl.parser.training.run import Recipe
        from srl.training.parser import train_parser

        treebanks = [
            *(Treebank.read(path, encoding) for path in inputs),
            *(Treebank.read(path, encoding, share) for path, share in also),
            *(Treebank.read(path, encoding, share, foreign=True) for path, share in foreign),
        ]
        encoder = None if paper_model else encoder or _ENCODER
        recipe = Recipe(encoder, paper_model, layers, role_weight)
        parser = train_parser(treebanks, recipe, Schedule(**schedule), checkpoint, report, progress)
        parser.write(file)
