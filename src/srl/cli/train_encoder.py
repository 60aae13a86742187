"""`srl train-encoder`."""

from typing import Any

import click

from srl.cli import networks, options
from srl.cli.messages import report
from srl.cli.progress import progress

_ENCODER = "FacebookAI/roberta-base"


@click.command("train-encoder", context_settings={"show_default": True})
@options.inputs
@options.required_output
@options.required_frames
@click.option(
    "--also",
    type=networks.SAMPLED,
    multiple=True,
    metavar="FILE SHARE",
    help="A further corpus, of which each epoch takes SHARE, such as 0.5.",
)
@click.option(
    "--partial",
    type=networks.SAMPLED,
    multiple=True,
    metavar="FILE SHARE",
    help="The same, for one that marks only some of its predicates and modifiers.",
)
@options.lexicon
@click.option(
    "--encoder",
    metavar="NAME",
    help=f"A BERT-style encoder, by its hub name or folder. The default is the teacher's, or else "
    f"{_ENCODER}.",
)
@click.option(
    "--teacher",
    type=options.FILE,
    metavar="MODEL",
    help="Start from the weights of this model, which was trained with --as-teacher.",
)
@click.option(
    "--as-teacher",
    is_flag=True,
    help="Keep the unrounded weights in the model too, which makes it five times as large.",
)
@networks.layers(12)
@click.option(
    "--frozen",
    type=click.IntRange(0),
    default=0,
    help="Leave this many of the lowest layers as they are.",
)
@networks.keep
@click.option(
    "--head",
    type=click.Tuple([click.IntRange(8, 4096)] * 2 + [click.IntRange(1, 8)]),
    default=(128, 96, 1),
    metavar="INPUTS UNITS LAYERS",
    help="The size of the BiLSTM that runs once a predicate.",
)
@click.option(
    "--masking", type=click.FloatRange(0, 0.5), default=0.03, help="The share of pieces to hide."
)
@click.option(
    "--dropout", type=click.FloatRange(0, 0.5), default=0.1, help="The share of units to silence."
)
@networks.rate(7e-5)
@networks.epochs(8)
@options.seed
@networks.threads
@options.encoding
def command(
    inputs: tuple[str, ...],
    output: str,
    frames: str,
    also: tuple[tuple[str, float], ...],
    partial: tuple[tuple[str, float], ...],
    lexicon: str | None,
    encoder: str | None,
    teacher: str | None,
    as_teacher: bool,
    layers: int,
    frozen: int,
    head: tuple[int, int, int],
    masking: float,
    dropout: float,
    threads: int,
    encoding: str,
    **schedule: Any,
) -> None:
    """Train the encoder of a hybrid model on column files.

    A file from srl teach is learned with its lesson. The model labels together with the bundled
    cbc. Needs the train extra (in srl's folder, pip install '.[train]'). The run is saved every few
    minutes, as FILE.checkpoint, and the same command resumes from there.

    \b
    Example:
      srl train-encoder train.conll --frames propbank-frames -o my.model
      srl label --model my.model --input text article.txt
    """
    if frozen and min(schedule["keep"]) < 1:
        raise click.UsageError("--keep thins every layer, so none can be --frozen")
    read = [*inputs, *(path for path, _ in also + partial), *filter(None, [lexicon, teacher])]
    with networks.network_output(output, read, threads) as (file, checkpoint):
        from srl.features.lookups import Lookups
        from srl.formats.propbank.framesets import read_rolesets
        from srl.models.bundled import bundled
        from srl.models.file import Model
        from srl.roles.hybrid.training.network import HeadSize
        from srl.roles.hybrid.training.run import EncoderTraining, Recipe, Teacher, schedule_of
        from srl.systems import DEFAULT
        from srl.training.tagged import read_corpus

        start = Teacher.load(teacher) if teacher else None
        encoder = encoder or (start.recipe.encoder if start else _ENCODER)
        corpora = [
            *(read_corpus(path, encoding) for path in inputs),
            *(read_corpus(path, encoding, share) for path, share in also),
            *(read_corpus(path, encoding, share, is_partial=True) for path, share in partial),
        ]
        training = EncoderTraining(
            corpora,
            list(read_rolesets(frames)),
            Lookups(Model.load(lexicon or bundled(DEFAULT))),
            Recipe(encoder, layers, frozen, HeadSize(*head), masking, dropout),
            schedule_of(start is not None, **schedule),
            start,
        )
        training.run(checkpoint, report, progress)
        training.exported(as_teacher).write(file)
