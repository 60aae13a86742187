"""Arguments and options that several commands share."""

import os

import click

# Not `exists=True`: a missing file is bad data (exit 1), found when it is opened.
FILE = click.Path(allow_dash=True, readable=False)


def usable_cores() -> int:
    """The cores that this process may run on, which a batch system may have narrowed."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _text_encoding(ctx: click.Context, param: click.Parameter, name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise click.BadParameter(f"{name!r} is not a text encoding; try latin-1") from None
    return name


inputs = click.argument(
    "inputs",
    nargs=-1,
    type=FILE,
    metavar="[FILES]...",
    callback=lambda ctx, param, paths: paths or ("-",),
)
output = click.option(
    "-o",
    "--output",
    type=FILE,
    default="-",
    metavar="FILE",
    help="Write to FILE, whole or not at all; .gz, .bz2, .xz and .zst are compressed.",
)
required_output = click.option(
    "-o",
    "--output",
    type=click.Path(readable=False),
    required=True,
    metavar="FILE",
    help="Write to FILE, whole or not at all.",
)
encoding = click.option(
    "--encoding",
    default="utf-8",
    show_default=True,
    metavar="NAME",
    callback=_text_encoding,
    help="The inputs' encoding. Output is always UTF-8.",
)
jobs = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 1024),
    default=usable_cores,
    metavar="N",
    help="Worker processes, by default one per usable core. Any N gives the same output.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Write the report as JSON.")
