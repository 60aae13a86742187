"""`srl teach`."""

import click

from srl.cli import options
from srl.cli.progress import progress


@click.command("teach")
@options.inputs
@options.required_output
@click.option(
    "--teacher",
    type=options.FILE,
    required=True,
    metavar="MODEL",
    help="A model from train-encoder.",
)
@click.option(
    "--input",
    "kind",
    type=options.input_names(),
    help="What the input is, as for label. Only its words are read.",
)
@options.lexicon
@options.encoding
def command(
    inputs: tuple[str, ...],
    output: str,
    teacher: str,
    kind: str | None,
    lexicon: str | None,
    encoding: str,
) -> None:
    """Let an encoder label sentences, for others to learn from.

    The output is a column file, for featurize or train-encoder. Beside it goes FILE.lesson, with
    the teacher's vectors and doubts, which train-encoder reads too. It takes 270 bytes a word.

    \b
    Example:
      srl teach --teacher large.model --input text news.txt -o news.conll
    """
    from srl.errors import SrlError
    from srl.files.atomic import atomic_output, refuse_overwrite
    from srl.formats.inputs import read_batches
    from srl.formats.outputs import FORMATS
    from srl.models.bundled import bundled
    from srl.models.file import Model
    from srl.roles.hybrid.training.lessons import lesson_model, lesson_path
    from srl.systems import DEFAULT
    from srl.training.teaching import teach

    if output in ("", "-"):
        raise click.UsageError("-o must name a file, as the lesson is kept beside it")
    refuse_overwrite([output, lesson_path(output)], [*inputs, teacher, lexicon or ""])
    models = Model.load(teacher), Model.load(lexicon or bundled(DEFAULT))
    batches, lessons = [], []
    with atomic_output(output) as file, progress("sentences") as advance:
        for batch, lesson in teach(read_batches(inputs, kind, encoding), *models):
            file.write(FORMATS["conll"].write(batch))
            batches.append(batch)
            lessons.append(lesson)
            advance(len(batch))
        if not batches:
            raise SrlError("the inputs hold no sentence to label")
        with atomic_output(lesson_path(output), compress=False) as side_file:
            lesson_model(batches, lessons).write(side_file)
