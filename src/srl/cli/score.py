"""`srl score`"""

import json
from pathlib import Path

import click

from srl.cli import options
from srl.cli.progress import progress
from srl.errors import SrlError


@click.command("score")
@click.argument("gold", type=options.FILE)
@click.argument("pred", type=options.FILE, default="-")
@click.option(
    "--predicates",
    type=click.Choice(["all", "verbs", "gold"]),
    default="all",
    show_default=True,
    help="Whose arguments count: every predicate's, those of verbs by the gold tags, or only "
    "those of GOLD's predicates, as in CoNLL-2005.",
)
@click.option(
    "--against",
    type=options.FILE,
    metavar="OTHER",
    help="Test whether PRED differs from this second system's output by more than chance.",
)
@click.option(
    "--seed", type=click.IntRange(0), default=0, metavar="N", help="The bootstrap's seed."
)
@click.option(
    "--align",
    is_flag=True,
    help="Shorten each gold span from the right until it is a constituent of PRED's tree, as "
    "Pradhan et al. do with a parser's trees. This is more lenient than CoNLL-2005.",
)
@click.option(
    "--errors",
    is_flag=True,
    help="Show each wrong frame, name its mistakes, and say what mending each kind would gain.",
)
@click.option(
    "--html",
    "page",
    type=click.Path(readable=False, dir_okay=False),
    metavar="FILE",
    help="Write the same as a page.",
)
@click.option("--confusion", is_flag=True, help="Add the confusion matrix.")
@click.option("--thresholds", is_flag=True, help="Add precision and recall by confidence.")
@click.option("--reliability", is_flag=True, help="Add how often each confidence is right.")
@options.as_json
@options.encoding
@options.output
def command(
    gold: str,
    pred: str,
    predicates: str,
    against: str | None,
    seed: int,
    align: bool,
    errors: bool,
    page: str | None,
    as_json: bool,
    encoding: str,
    output: str,
    **extras: bool,
) -> None:
    """Score predicted roles or trees against gold ones.

    Roles, in conll, props, bio or jsonl layout, are scored as in the CoNLL-2005 shared task. If
    either file holds bracketed trees, the trees are scored as EVALB does, with their function
    labels. PRED is standard input unless given. Only jsonl carries the confidences that
    --thresholds and --reliability need.

    \b
    Examples:
      srl label --predicates given dev.conll | srl score dev.conll
      srl score dev.conll pred.conll --errors | less
      srl score dev.conll new.conll --against old.conll
      srl score dev.conll pred.jsonl --thresholds
      srl score gold.mrg parsed.mrg --json
    """
    if [gold, pred, against].count("-") > 1:
        raise click.UsageError("only one of the files can be standard input")
    from srl.evaluation.files import score_files
    from srl.evaluation.mistakes import Mistakes
    from srl.evaluation.tables import score_text
    from srl.evaluation.wrong_frames import frames_page, frames_text, gains_text
    from srl.files.atomic import atomic_output, refuse_overwrite

    if page is not None and (not page or Path(page).resolve() == Path(output).resolve()):
        raise click.UsageError("--html needs a file of its own")
    refuse_overwrite(filter(None, [output, page]), [gold, pred, against])
    mistakes = Mistakes() if errors or page else None
    with progress("Scoring sentences") as advance:
        report = score_files(
            gold, pred, against, predicates, encoding, seed, advance, align, mistakes
        )
    if (extras["thresholds"] or extras["reliability"]) and "calibration" not in report:
        raise SrlError(f"{pred}: has no confidences; write it with `srl label --format jsonl`")
    text = json.dumps(report, indent=2) if as_json else score_text(report, **extras)
    if mistakes and page:
        with atomic_output(page) as stream:
            stream.writelines(map(str.encode, frames_page(mistakes.frames, report)))
    with atomic_output(output) as stream:
        if mistakes and not as_json:
            stream.writelines(map(str.encode, frames_text(mistakes.frames) if errors else ()))
            text += f"\n\n{gains_text(report)}"
        stream.write(f"{text}\n".encode())
