"""`srl derive`."""

import click

from srl.cli import options


@click.command("derive", context_settings={"show_default": True})
@options.inputs
@options.output
@options.required_frames
@click.option(
    "--share",
    type=click.FloatRange(0, 1, min_open=True),
    default=1.0,
    help="Make only this share of the usual number.",
)
@options.seed
@options.encoding
def command(
    inputs: tuple[str, ...], output: str, frames: str, share: float, seed: int, encoding: str
) -> None:
    """Derive further training sentences from annotated ones.

    They are headlines, passives, questions, split quotations, long coordinations, clauses with
    modifiers from other sentences, and sentences with emoji or with names in other scripts. Their
    roles follow from those of the input. Needs the train extra.

    \b
    Example:
      srl derive train.conll --frames propbank-frames -o derived.conll
    """
    from srl.files.atomic import atomic_output, refuse_overwrite
    from srl.formats.outputs import FORMATS
    from srl.formats.propbank.framesets import read_rolesets
    from srl.training.derived.deriving import derive
    from srl.training.tagged import read_tagged

    refuse_overwrite([output], inputs)
    with atomic_output(output) as file:
        batches = [batch for path in inputs for batch in read_tagged(path, encoding)]
        for batch in derive(batches, read_rolesets(frames), share, seed):
            file.write(FORMATS["conll"].write(batch))
