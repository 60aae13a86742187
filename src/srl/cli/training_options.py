"""Options of the commands that train classifiers."""

import math
from typing import Any

import click


class _Finite(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a finite number", param, ctx)
        return number


PROBABILITY = _Finite(0, 1)
TEMPERATURE = _Finite(0.01, 100)
POSITIVE = _Finite(0, min_open=True)

cost = click.option(
    "-c",
    "--cost",
    type=POSITIVE,
    metavar="C",
    help="The cost of a margin violation. The default suits the feature set; for libsvm it is 1.",
)
min_count = click.option(
    "--min-count",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Leave out values, or pairs of them, that fewer than N rows have.",
)
size = click.option(
    "--size",
    type=POSITIVE,
    metavar="MB",
    help="Keep this classifier's weights within MB megabytes by dropping the least useful.",
)


def file_output(ctx: click.Context, param: click.Parameter, path: str) -> str:
    if path in ("", "-") or path.startswith("/dev/"):
        raise click.BadParameter("a .svm file has side files, so it goes by path")
    return path


svm_output = click.option(
    "-o",
    "--output",
    type=click.Path(readable=False, dir_okay=False),
    required=True,
    metavar="FILE.svm",
    callback=file_output,
    help="Write the rows to FILE.svm, and side files beside it.",
)
