"""The `srl` command. Each subcommand is `command` in the module of its name, loaded on demand."""

import gc
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from srl.cli.messages import report
from srl.cli.signals import die_of, stopping_on_signals
from srl.errors import SrlError, UsageError, describe
from srl.version import VERSION

COMMANDS = (
    "label",
    "parse",
    "score",
    "convert",
    "featurize",
    "prune",
    "train-ova",
    "coverage",
    "lexicon",
    "cluster",
    "train-parser",
    "derive",
    "train-encoder",
    "teach",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return import_module(f"srl.cli.{cmd_name.replace('-', '_')}").command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            for name in get_close_matches(args[0], COMMANDS, 1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {name!r}?")
        return super().resolve_command(ctx, args)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _failing_in_one_line(ctx):  # --help and --version print from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _failing_in_one_line(ctx):
            return super().invoke(ctx)


@contextmanager
def _failing_in_one_line(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        die_of(signal.SIGPIPE)
    except UsageError as error:
        raise click.UsageError(str(error)) from None
    except (SrlError, OSError) as error:
        report(describe(error))
        ctx.exit(1)
    except MemoryError:
        report("out of memory; try fewer --jobs or a smaller input")
        ctx.exit(1)


@click.group("srl", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, message="srl %(version)s")
def group() -> None:
    """Semantic role labeling: who did what to whom, when, where and why.

    Inputs are file arguments, or standard input when there are none or one is `-`. Data goes
    to standard output or -o, and everything else to standard error.

    \b
    Examples:
      srl label < parses.mrg
      srl label --input text --format jsonl article.txt
    """


def main() -> None:
    # BLAS would start a thread per core as NumPy loads; our parallel work is in processes.
    for variable in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    # Once it has freed a block this large, glibc reuses each batch's memory and stops faulting
    # it in afresh (see M_MMAP_THRESHOLD in mallopt(3)). The block is never touched.
    bytes(30 << 20)
    gc.set_threshold(100_000)  # imports make many objects and hardly any garbage
    with stopping_on_signals():
        try:
            group(prog_name="srl")
        finally:
            gc.freeze()  # spares a full collection at exit
