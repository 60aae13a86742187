"""`srl featurize`."""

import click

from srl.cli import options, training_options
from srl.cli.progress import progress


@click.command("featurize")
@options.inputs
@training_options.svm_output
@click.option(
    "--system",
    type=options.system_names(labelers_only=False),
    help="The classifier.  [default: cbc]",
)
@click.option(
    "--features",
    metavar="SET|NAME,...",
    help="baseline, paper or full (the default), or a list of sets and features, of which every "
    "pair is then used.",
)
@click.option("--without", multiple=True, metavar="NAME", help="Leave a feature out. Repeatable.")
@click.option(
    "--like",
    type=options.FILE,
    metavar="FILE.svm|MODEL",
    help="Use the same system, features, indices and supporting parts as this.",
)
@click.option(
    "--trees",
    type=options.FILE,
    multiple=True,
    metavar="FILE",
    help="A parser's trees in place of a column file's own. The first --trees goes with the "
    "first input, and so on; further inputs keep their trees.",
)
@click.option(
    "--with",
    "models",
    type=options.FILE,
    multiple=True,
    metavar="MODEL",
    help="Take supporting parts from MODEL rather than from the bundled models. Repeatable.",
)
@click.option(
    "--held-out",
    type=options.FILE,
    multiple=True,
    metavar="MODEL",
    help="Make an input's rows with the parts of MODEL, which never saw it, so that their "
    "mistakes are as in new text. The first --held-out goes with the first input, and so on.",
)
@click.option("--all-nodes", is_flag=True, help="cbc: a row for every node, as in the paper.")
@click.option(
    "--align",
    is_flag=True,
    help="cbc: shorten a true argument from the right until it is a constituent.",
)
@click.option(
    "--two-pass",
    is_flag=True,
    help="chunkers: a row for each span that the boundaries1 or boundaries2 part finds, to name "
    "it in a second pass. The features are then the set spans by default.",
)
@click.option(
    "--flat",
    is_flag=True,
    help="predicates, senses: read the taggers' chunks in place of trees, as chunker2 does.",
)
@click.option(
    "--per-roleset",
    type=click.IntRange(1),
    metavar="N",
    help="Of skeletons, whose words are masked, keep about N frames of each roleset.",
)
@training_options.min_count
@options.encoding
def command(
    inputs: tuple[str, ...],
    output: str,
    system: str | None,
    features: str | None,
    without: tuple[str, ...],
    like: str | None,
    trees: tuple[str, ...],
    models: tuple[str, ...],
    held_out: tuple[str, ...],
    per_roleset: int | None,
    min_count: int,
    encoding: str,
    **switches: bool,
) -> None:
    """Turn annotated sentences into libsvm rows.

    \b
    Examples:
      srl featurize train.conll -o train.svm
      srl featurize dev.conll --like train.svm -o dev.svm
      srl featurize train.conll train.conll --trees parses.mrg -o both.svm
    """
    from srl.files.atomic import refuse_overwrite
    from srl.svm.dataset import files_of
    from srl.svm.options import RowOptions
    from srl.training.corpus import Corpus
    from srl.training.schemas import SchemaRequest

    if max(len(trees), len(held_out)) > len(inputs):
        raise click.UsageError("there are more --trees or --held-out than inputs")
    refuse_overwrite(files_of(output), [*inputs, *trees, *models, *held_out, *files_of(like or "")])
    request = SchemaRequest(system, features, without, RowOptions(**switches), models)
    schema = request.schema() if like is None else request.schema_like(like)
    with progress("sentences") as advance:
        corpus = Corpus(inputs, trees, encoding, per_roleset, advance, held_out)
        corpus.featurize(schema, min_count).write(output)
