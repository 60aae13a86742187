"""`srl label`."""

from pathlib import Path
from typing import Literal

import click

from srl.cli import options
from srl.cli.batch_options import BatchOptions, batch_options, format_options
from srl.cli.training_options import PROBABILITY


@click.command("label")
@click.option("--model", type=options.FILE, metavar="FILE", help="A model from train-ova.")
@click.option(
    "--system",
    type=options.system_names(labelers_only=True),
    help="The bundled model. The default is cbc for a sentence with a tree, and hybrid for one "
    "without. chunker1 and chunker2 label word by word, with a tree and with none.",
)
@click.option(
    "--input",
    "kind",
    type=options.input_names("libsvm"),
    help="What the input is. trees, conll, libsvm and documents (CSV, TSV or JSON lines) are told "
    "apart by content or name. text is running text, lines is a sentence a line, and tokens is a "
    "sentence a line split only at spaces.",
)
@click.option("--text-field", metavar="NAME", help="The field with a document's text, if not text.")
@click.option(
    "--id-field",
    metavar="NAME",
    help="The field with a document's id, if not id. Without one, records are numbered from 1.",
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
    text_field: str | None,
    id_field: str | None,
    predicates: Literal["all", "verbs", "given"],
    arguments: str,
    trees: str | None,
    threshold: float,
    all_nodes: bool,
    format_name: str | None,
    meanings: bool,
    frames: str | None,
) -> None:
    """Label the semantic roles in trees, columns, documents or text.

    A folder stands for its files, at any depth, and each text file there is a document. A .svm
    file from featurize carries its own predicates. A libsvm file from elsewhere gets one class
    label a line, from the plain classifier named by --model.

    \b
    Examples:
      srl label < parses.mrg
      srl label articles.csv --format csv -o events.csv
      srl label --input text --format jsonl article.txt
      srl label --model my.model --predicates given dev.conll > pred.conll
    """
    from srl.batch.sources import ColumnsWithTrees, Featurized, are_libsvm
    from srl.batch.tasks import Labelling
    from srl.formats.documents.names import FieldNames
    from srl.formats.inputs import INPUTS
    from srl.models.file import PLAIN, open_model
    from srl.roles.arguments import LabelOptions

    if text_field is not None or id_field is not None:
        if kind not in (None, "documents"):
            raise click.UsageError("--text-field and --id-field go with --input documents")
        kind = "documents"
    if kind is None and are_libsvm(batch.inputs, batch.encoding):
        kind = "libsvm"
    if trees is not None and (len(batch.inputs) > 1 or kind not in (None, "conll")):
        raise click.UsageError("--trees goes with one column file")
    if trees == "-" == batch.inputs[0]:
        raise click.UsageError("the columns and --trees cannot both be standard input")
    if arguments == "given" or kind == "libsvm":
        predicates = "given"
    if predicates == "given" and kind in INPUTS and not INPUTS[kind].has_roles:
        raise click.UsageError("given predicates and arguments come from a column file")
    path = None if model is None else Path(model).absolute()
    if path and kind in (None, "libsvm") and open_model(path).system == PLAIN:
        from srl.svm.plain import classify_files

        if batch.output_dir or batch.scheduler or format_name or frames:
            raise click.UsageError(
                "a plain classifier writes a class label a line, to -o or standard output; "
                "leave out --format, --frames, --output-dir and --scheduler"
            )
        return classify_files(open_model(path), batch.inputs, batch.output, batch.encoding)
    task = Labelling(
        path, LabelOptions(predicates, arguments == "given", all_nodes, threshold), system
    )
    layout = batch.format(format_name, frames, meanings)
    if trees is not None:
        return batch.run(task, ColumnsWithTrees(trees, kind, batch.encoding), layout)
    if kind == "libsvm":
        return batch.run(task, Featurized(str(task.path)), layout)
    fields = FieldNames("text" if text_field is None else text_field, id_field)
    batch, reader = batch.reader(kind, layout.names_files, fields)
    return batch.run(task, reader, layout)
