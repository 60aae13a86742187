"""Arguments and options that several commands share."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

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
    except LookupError, ValueError:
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
required_frames = click.option(
    "--frames",
    type=click.Path(file_okay=False),
    required=True,
    metavar="DIR",
    help="A checkout of the PropBank frame files.",
)
lexicon = click.option(
    "--lexicon",
    type=FILE,
    metavar="MODEL",
    help="Take the lexicon from MODEL rather than from the bundled one.",
)
seed = click.option(
    "--seed", type=click.IntRange(0, 2**31), default=0, help="Seeds every random choice."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Write the report as JSON.")


class Names(click.Choice[str]):
    """A choice among a table's names. The table is imported only if the option is used or shown."""

    case_sensitive = True

    def __init__(self, names: Callable[[], Iterable[str]]) -> None:
        self.names = names

    @cached_property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        return tuple(self.names())


def system_names(labelers_only: bool) -> Names:
    def names() -> Iterable[str]:
        from srl.systems import LABELERS, SYSTEMS

        return LABELERS if labelers_only else SYSTEMS

    return Names(names)


def input_names(*more: str, text_only: bool = False) -> Names:
    def names() -> Iterable[str]:
        from srl.formats.inputs import INPUTS

        return [*(name for name, kind in INPUTS.items() if kind.is_text or not text_only), *more]

    return Names(names)


def format_names(of_label: bool) -> Names:
    def names() -> Iterable[str]:
        from srl.formats.outputs import FORMATS

        return [name for name, layout in FORMATS.items() if layout.of_label or not of_label]

    return Names(names)
