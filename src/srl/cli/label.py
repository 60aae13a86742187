"""`srl label`."""

from pathlib import Path

import click

from srl.cli import options
from srl.cli.batch_options import BatchOptions, batch_options, format_options
from srl.cli.training_options import PROBABILITY

TEXT_KINDS = ("text", "lines", "tokens")


@click.command("label")
@click.option("--model", type=options.FILE, metavar="FILE", help="A model from train-ova.")
@click.option(
    "--system",
    type=click.Choice(("cbc", "chunker1", "chunker2")),
    help="The bundled model: constituent by constituent (the default), word by word on a tree, "
    "or word by word with no tree.",
)
@click.option(
    "--input",
    "kind",
    type=click.Choice(("trees", "conll", "libsvm", *TEXT_KINDS)),
    help="What the input is. The first three are told apart by content. text is running text, "
    "lines is a sentence a line, and tokens is a sentence a line split only at spaces.",
)
@click.option(
    "--predicates",
    type=click.Choice(("all", "verbs", "given")),
    default="all",
    show_default=True,
    help="Find all predicates, find the verbs, or take the rows of a column file with a roleset.",
)
@click.option(
    "--arguments",
    type=click.Choice(("found", "given")),
    default="found",
    show_default=True,
    help="given only classifies a column file's own spans, of its own predicates.",
)
@click.option(
    "--trees",
    type=options.FILE,
    metavar="FILE",
    help="A parser's trees, in place of a column file's own.",
)
@click.option(
    "--threshold",
    type=PROBABILITY,
    default=0.0,
    metavar="P",
    help="Drop arguments whose confidence is below P.",
)
@click.option(
    "--all-nodes",
    is_flag=True,
    help="Classify every node with no filter, as the paper does. "
    "The model must come from featurize --all-nodes.",
)
@format_options
@batch_options
def command(
    batch: BatchOptions,
    model: str | None,
    system: str | None,
    kind: str | None,
    predicates: str,
    arguments: str,
    trees: str | None,
    threshold: float,
    all_nodes: bool,
    format_name: str | None,
    frames: str | None,
) -> None:
    """Label the semantic roles in trees, columns or text.

    A .svm file from featurize carries its own predicates. A libsvm file from elsewhere gets one
    class label a line, from the plain classifier named by --model.

    \b
    Examples:
      srl label < parses.mrg
      srl label --input text --format jsonl article.txt
      srl label --model my.model --predicates given dev.conll > pred.conll
    """
    from srl.batch.sources import Reader, Source
    from srl.roles.arguments import Choices
    from srl.roles.bundle import bundled
    from srl.roles.sources import ColumnsWithTrees, Featurized, is_libsvm
    from srl.roles.task import Labelling

    path = Path(model).absolute() if model is not None else bundled(system or "cbc")
    if kind is None and is_libsvm(batch.inputs[0], batch.encoding):
        kind = "libsvm"
    if trees is not None and (len(batch.inputs) > 1 or kind not in (None, "conll")):
        raise click.UsageError("--trees goes with one column file")
    if trees == "-" == batch.inputs[0]:
        raise click.UsageError("the columns and --trees cannot both be standard input")
    if arguments == "given" or kind == "libsvm":
        predicates = "given"
    if predicates == "given" and kind in ("trees", *TEXT_KINDS):
        raise click.UsageError("given predicates and arguments come from a column file")
    if model is not None and kind in (None, "libsvm") and _classified_plainly(path, batch):
        return
    source: Source = Reader(kind, batch.encoding)
    if trees is not None:
        source = ColumnsWithTrees(trees, kind, batch.encoding)
    elif kind == "libsvm":
        source = Featurized(str(path))
    choices = Choices(predicates, arguments == "given", all_nodes, threshold)
    task = Labelling(path, choices, system, kind in TEXT_KINDS)
    batch.run(task, source, batch.format(format_name, frames))


def _classified_plainly(path: Path, batch: BatchOptions) -> bool:
    from srl.formats.atomic import atomic_output, refuse_overwrite
    from srl.svm.model import PLAIN, Model

    model = Model.load(path)
    if model.system != PLAIN:
        return False
    from srl.svm.plain import classify_plain

    if batch.output_dir is not None or "-" in batch.inputs:
        raise click.UsageError("a plain classifier reads files by path and writes to -o")
    refuse_overwrite([batch.output], [*batch.inputs, path])
    with atomic_output(batch.output) as file:
        for name in batch.inputs:
            file.writelines(classify_plain(model, name))
    return True
