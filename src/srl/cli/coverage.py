"""`srl coverage`"""

import json

import click

from srl.cli import options


@click.command("coverage")
@click.argument("train", type=options.FILE, metavar="TRAIN.svm")
@click.argument("test", type=options.FILE, metavar="TEST.svm")
@click.option(
    "--features",
    "combinations",
    multiple=True,
    metavar="NAME[,NAME...]",
    help="A feature, or several whose values must occur together; repeat it for more rows. "
    "By default, the pairs of Pradhan et al. and every single feature.",
)
@options.as_json
@options.output
def command(
    train: str, test: str, combinations: tuple[str, ...], as_json: bool, output: str
) -> None:
    """Show how many test rows have feature values that occur in training.

    Arguments and non-arguments are counted apart. Low coverage explains a loss of accuracy on
    a new domain. Both files come from `srl featurize`.

    \b
    Examples:
      srl coverage train.svm dev.svm
      srl coverage train.svm dev.svm --features path --features predicate,head_word
    """
    wanted = [names.replace(",", " ").split() for names in combinations]
    if [] in wanted:
        raise click.UsageError("--features needs a feature's name")
    from srl.evaluation.coverage import coverage
    from srl.evaluation.tables import coverage_text
    from srl.files.atomic import atomic_output, refuse_overwrite
    from srl.svm.dataset import Dataset, files_of

    refuse_overwrite([output], files_of(train) + files_of(test))
    report = coverage(Dataset.read(train), Dataset.read(test), wanted)
    text = json.dumps(report, indent=2) if as_json else coverage_text(report)
    with atomic_output(output) as stream:
        stream.write(f"{text}\n".encode())
