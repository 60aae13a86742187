"""A progress bar on a terminal, and nothing in a log."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol


class Advance(Protocol):
    def __call__(self, n: int = 1, /) -> None: ...


@contextmanager
def progress(description: str, total: int | None = None, shown: bool = True) -> Iterator[Advance]:
    """Give `advance(n=1)`, to be called as work gets done. The bar goes when the block ends."""
    if not (shown and sys.stderr is not None and sys.stderr.isatty()):
        yield lambda n=1: None
        return
    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn() if total else bars.TextColumn("{task.completed:,}"),
        bars.TimeRemainingColumn() if total else bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda n=1: bar.advance(task, n)
