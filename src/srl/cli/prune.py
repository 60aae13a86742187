"""`srl prune`."""

import click

from srl.cli import options, training_options
from srl.cli.progress import progress


@click.command("prune")
@click.argument("rows", type=options.FILE, metavar="FILE.svm")
@training_options.svm_output
@click.option(
    "--strategy",
    type=click.Choice(("soft", "hard", "none")),
    default="soft",
    show_default=True,
    help="soft drops the rows that the filter is sure are NULL. hard drops every NULL, and "
    "leaves that decision to the filter.",
)
@click.option(
    "--threshold",
    type=training_options.PROBABILITY,
    metavar="P",
    help="For soft: drop a row whose probability of NULL is above P. The default is 0.95, raised "
    "if that would lose over 0.3% of the held-out true arguments.",
)
@click.option(
    "--vote",
    type=training_options.PROBABILITY,
    metavar="W",
    help="For soft: decide whether a row is an argument apart from which role it has, and give "
    "the filter this weight in that. The bundled model has 0.5; the default is 0, one decision.",
)
@click.option(
    "--like",
    type=options.FILE,
    metavar="PRUNED.svm|MODEL",
    help="Apply this file's filter instead of training one, to measure it on other rows.",
)
@training_options.cost
@training_options.min_count
@training_options.size
@options.jobs
def command(
    rows: str,
    output: str,
    strategy: str,
    threshold: float | None,
    vote: float | None,
    like: str | None,
    cost: float | None,
    min_count: int,
    size: float | None,
    jobs: int,
) -> None:
    """Train the NULL filter, and thin the rows with it.

    The share of rows and of true arguments removed goes to standard output.

    \b
    Examples:
      srl prune train.svm -o pruned.svm
      srl prune dev.svm --like pruned.svm -o dev.pruned.svm
    """
    from srl.files.atomic import refuse_overwrite
    from srl.svm.dataset import Dataset, files_of
    from srl.svm.pruning import prune
    from srl.svm.training import SvmTraining
    from srl.training.schemas import filter_of

    refuse_overwrite(files_of(output), [*files_of(rows), *files_of(like or "")])
    data = Dataset.read(rows)
    trained = None if like is None else filter_of(like, data.schema)
    with progress("machines") as advance:
        training = SvmTraining("liblinear", cost, min_count, size, jobs=jobs, advance=advance)
        pruned, removed = prune(data, strategy, threshold, training, trained, vote)
        pruned.write(output)
    click.echo(removed)
