"""`srl cluster`."""

import click

from srl.cli import options


@click.command("cluster")
@options.inputs
@options.required_output
@click.option(
    "--classes",
    type=click.IntRange(1, 1024),
    default=64,
    show_default=True,
    metavar="N",
    help="How many classes to fit.",
)
@click.option(
    "--with",
    "models",
    type=options.FILE,
    multiple=True,
    metavar="MODEL",
    help="Take lemmas from MODEL's lexicon rather than from the bundled one.",
)
@options.encoding
def command(
    inputs: tuple[str, ...], output: str, classes: int, models: tuple[str, ...], encoding: str
) -> None:
    """Cluster verbs by their objects in trees, for featurize --with.

    The classes are the values of the features verb_cluster and head_cluster.

    \b
    Example:
      srl cluster train.conll parses.mrg -o clusters.model
    """
    from srl.files.atomic import atomic_output, refuse_overwrite
    from srl.formats.inputs import read_batches
    from srl.models.file import Model
    from srl.svm.options import RowOptions
    from srl.training.support import gather_support
    from srl.training.verb_clusters import cluster_model

    refuse_overwrite([output], [*inputs, *models])
    support = Model("clusters", gather_support("predicates", (), RowOptions(), models))
    with atomic_output(output, compress=False) as file:
        cluster_model(read_batches(inputs, None, encoding), support, classes).write(file)
