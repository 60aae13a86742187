"""What the commands that train networks share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import click

from srl.errors import SrlError

_SHARE = click.FloatRange(0, 1, min_open=True)
SAMPLED = click.Tuple([click.Path(readable=False), _SHARE])

keep = click.option(
    "--keep",
    type=click.Tuple([_SHARE, _SHARE]),
    default=(1, 1),
    metavar="HEADS UNITS",
    help="For speed, thin the encoder to these shares of its attention heads and of its "
    "feed-forward units.",
)
threads = click.option(
    "--threads",
    type=click.IntRange(1, 1024),
    default=1,
    help="Threads to train with. Their number changes rounding, and so the weights.",
)


def layers(default: int) -> Any:
    explanation = "Keep this many of the encoder's layers, from the lowest."
    return click.option("--layers", type=click.IntRange(1), default=default, help=explanation)


def rate(default: float) -> Any:
    explanation = "The encoder's highest learning rate."
    return click.option("--rate", type=click.FloatRange(0, 0.01), default=default, help=explanation)


def epochs(default: int) -> Any:
    explanation = "Passes over FILES."
    return click.option("--epochs", type=click.IntRange(1), default=default, help=explanation)


def require_torch(threads: int) -> None:
    from importlib.util import find_spec

    for package in ("torch", "onnxscript", "safetensors"):
        if find_spec(package) is None:
            raise SrlError(f"training needs {package}; in srl's folder, pip install '.[train]'")
    import torch

    torch.set_num_threads(threads)


@contextmanager
def network_output(
    output: str, inputs: Sequence[str], threads: int
) -> Iterator[tuple[BinaryIO, Path]]:
    """The file to write, and the path of its checkpoint, which is removed when all went well."""
    from srl.files.atomic import atomic_output, refuse_overwrite

    if output in ("", "-"):
        raise click.UsageError("-o must name a file, as the checkpoint is kept beside it")
    checkpoint = Path(f"{output}.checkpoint")
    refuse_overwrite([output, checkpoint], inputs)
    require_torch(threads)
    with atomic_output(output, compress=False) as file:
        yield file, checkpoint
    checkpoint.unlink()
