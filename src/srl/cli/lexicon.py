"""`srl lexicon`."""

import click

from srl.cli import options


@click.command("lexicon")
@options.inputs
@options.required_output
@click.option(
    "--frames",
    type=click.Path(file_okay=False),
    metavar="DIR",
    help="A checkout of the PropBank frame files, for aliases, roles and VerbNet classes.",
)
@click.option(
    "--encoder",
    metavar="NAME|DIR",
    help="Add word classes from this pretrained encoder's embeddings. Needs the train extra.",
)
@click.option("--alone", is_flag=True, help="Leave out the bundled lexicon.")
@click.option(
    "--meanings",
    is_flag=True,
    help="Write only the frame files' names and role descriptions, as the bundled meanings.model.",
)
@options.encoding
def command(
    inputs: tuple[str, ...],
    output: str,
    frames: str | None,
    encoder: str | None,
    alone: bool,
    meanings: bool,
    encoding: str,
) -> None:
    """Add lemmas and rolesets to the lexicon, for featurize --with.

    \b
    Example:
      srl lexicon train.conll --frames propbank-frames -o lexicon.model
    """
    from srl.features.lookups import Lookups
    from srl.files.atomic import atomic_output, refuse_overwrite
    from srl.formats.inputs import read_batches
    from srl.formats.propbank.framesets import read_rolesets
    from srl.models.bundled import bundled
    from srl.models.file import open_model
    from srl.systems import DEFAULT
    from srl.training.lexicon import lexicon_model, meanings_model

    if meanings and not frames:
        raise click.UsageError("--meanings needs --frames")
    refuse_overwrite([output], inputs)
    with atomic_output(output, compress=False) as file:
        rolesets = read_rolesets(frames) if frames else ()
        if meanings:
            return meanings_model(rolesets).write(file)
        base = None if alone else Lookups(open_model(bundled(DEFAULT))).lexicon
        batches = read_batches(inputs, None, encoding)
        return lexicon_model(rolesets, batches, encoder, base).write(file)
