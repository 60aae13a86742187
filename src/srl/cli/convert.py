"""`srl convert`"""

import click

from srl.cli import options
from srl.cli.batch_options import fitted
from srl.cli.messages import report
from srl.cli.progress import progress


@click.command("convert")
@options.inputs
@click.option(
    "--format",
    "format_name",
    type=options.format_names(of_label=False),
    default="conll",
    show_default=True,
    help="The output's format. tokens is a sentence a line, and words is a word a line.",
)
@click.option(
    "--input",
    "kind",
    type=options.input_names(),
    help="What the inputs hold. Only plain text needs to be named.",
)
@click.option(
    "--treebank",
    type=click.Path(readable=False),
    metavar="DIR",
    help="Read the inputs as PropBank pointer files, whose tree files lie anywhere under DIR. "
    "Pointer files that lie beside their trees need no option.",
)
@click.option(
    "--words",
    type=click.Path(readable=False),
    metavar="PATH",
    help="Fill skeletons or props with the words of a CoNLL-U or tree file, or of a folder "
    "with such a file for each document.",
)
@options.encoding
@options.output
def command(
    inputs: tuple[str, ...],
    format_name: str,
    kind: str | None,
    treebank: str | None,
    words: str | None,
    encoding: str,
    output: str,
) -> None:
    """Convert roles, trees or words from one layout to another.

    Reads bracketed trees, propbank-release, CoNLL-2005, 2009 and 2012 columns, CoNLL-U, bio,
    jsonl and PropBank pointer files. A proposition that does not fit its tree, or a skeleton's
    sentence that does not fit its words, is left out and reported; that is no error.

    \b
    Examples:
      srl convert prop.txt --treebank treebank/combined -o wsj.conll
      srl convert *.gold_skel --words UD_English-EWT -o ewt.conll
      srl convert --format props dev.conll
      srl convert --format tokens parses.mrg
    """
    if kind is not None and treebank is not None:
        raise click.UsageError("--treebank reads pointer files, so leave out --input")
    from srl.formats.conversion import convert
    from srl.formats.outputs import FORMATS
    from srl.syntax.batch import Batch

    def parse(batch: Batch) -> Batch:
        from srl.pipeline import with_missing_trees  # late, as few formats need it

        return with_missing_trees(batch)

    layout = fitted(FORMATS[format_name], output)
    with progress("sentences", shown=output != "-") as advance:
        clean = convert(
            inputs,
            output,
            layout,
            report,
            parse=parse,
            kind=kind,
            treebank=treebank,
            words=words,
            encoding=encoding,
            advance=advance,
        )
    if not clean:
        click.get_current_context().exit(1)
