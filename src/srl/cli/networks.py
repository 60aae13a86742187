"""What the commands that train networks share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import click

from srl.errors import SrlError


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
