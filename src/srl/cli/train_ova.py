"""`srl train-ova`."""

import click

from srl.cli import options, training_options
from srl.cli.progress import progress


@click.command("train-ova")
@click.argument("rows", type=options.FILE, metavar="FILE.svm")
@options.required_output
@click.option(
    "--adapt",
    metavar="MODEL",
    help="Learn a correction to this model, a path or a bundled system such as cbc or hybrid, and "
    "not a model from nothing. Its score on held-out sentences, before and after, is printed.",
)
@click.option(
    "--solver",
    type=click.Choice(("liblinear", "libsvm")),
    default="liblinear",
    show_default=True,
    help="libsvm is the paper's exact kernel machine, and far slower.",
)
@training_options.cost
@training_options.min_count
@training_options.size
@click.option(
    "--labels",
    type=click.IntRange(2, 255),
    default=255,
    metavar="N",
    help="Learn only the N most frequent labels. One in under 0.01% of the rows is never learned.",
)
@click.option(
    "--refit/--no-refit",
    default=True,
    help="After fitting probabilities on held-out sentences, train again with those too. "
    "--no-refit is a third faster.",
)
@click.option(
    "--temperature",
    "temperatures",
    type=click.Tuple([str, training_options.TEMPERATURE]),
    multiple=True,
    metavar="FEATURE=VALUE T",
    help="Divide the scores of rows with this value by T; above 1, confidence falls. Choose T by "
    "score --reliability on a development set. Repeatable.",
)
@options.jobs
def command(
    rows: str,
    output: str,
    adapt: str | None,
    solver: str,
    cost: float | None,
    min_count: int,
    size: float | None,
    labels: int,
    refit: bool,
    temperatures: tuple[tuple[str, float], ...],
    jobs: int,
) -> None:
    """Train one-versus-all SVMs, and write a whole model.

    The rows may be pruned or not. A libsvm file with no side files trains as a plain linear
    classifier.

    \b
    Examples:
      srl train-ova train.svm --adapt cbc -o my.model
      srl train-ova pruned.svm -o my.model
    """
    from srl.errors import SrlError
    from srl.files.atomic import atomic_output, refuse_overwrite
    from srl.svm.dataset import Dataset, files_of, has_side_files
    from srl.svm.plain import train_plain
    from srl.svm.training import SvmTraining, train

    if adapt is not None and (solver != "liblinear" or labels < 255 or temperatures or not refit):
        raise click.UsageError("--adapt takes no --solver, --labels, --temperature or --no-refit")
    refuse_overwrite([output], files_of(rows))
    with progress("machines") as advance, atomic_output(output, compress=False) as file:
        training = SvmTraining(
            solver, cost, min_count, size, refit, jobs, advance, labels, temperatures
        )
        if adapt is not None:
            from srl.systems import labeler_path, open_labeler
            from srl.training.adapting import run

            refuse_overwrite([output], [labeler_path(adapt)])
            model, outcome = run.adapt(rows, open_labeler(labeler_path(adapt)), training)
            model.write(file)
            click.echo(outcome, err=output == "-")
        elif rows == "-" or has_side_files(rows):
            if not len(data := Dataset.read(rows)):
                raise SrlError(
                    f"{rows}: no rows, as {data.schema.system} has nothing to choose in its corpus"
                )
            train(data, training).write(file)
        else:
            train_plain(rows, training).write(file)
