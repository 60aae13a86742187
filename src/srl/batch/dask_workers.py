"""Workers on a dask.distributed cluster. Blocks go to them and answers come back."""

import logging
import threading
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from importlib.metadata import version
from typing import Any

from srl.batch.job import Job, Reply, Request
from srl.batch.stream import Bundle, Submit
from srl.errors import SrlError, describe
from srl.files.checksums import checksum
from srl.version import VERSION

FIRST_WORKER_SECONDS = 120
_ONE_AT_A_TIME = threading.Lock()  # a worker's threads share its model


@contextmanager
def dask_workers(job: Job, address: str) -> Iterator[tuple[Submit, int]]:
    """The scheduler gives a lost worker's blocks to the others."""
    job = replace(job, checksum=_installation(job))
    client = _connect(address)
    try:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise SrlError(f"{address}: no workers; start some with `dask worker`") from None
        executor = client.get_executor(pure=False)

        def submit(bundle: Bundle) -> Future[list[Reply]]:
            return executor.submit(_answer, job, tuple(bundle))

        yield submit, max(16, 2 * sum(client.nthreads().values()))  # room for late joiners
    except SrlError:
        raise
    except (Exception, CancelledError) as error:  # dask passes on whatever a far process raised
        cause = str(error).strip().partition("\n")[0] or "the scheduler went away"
        raise SrlError(f"{address}: the cluster failed ({cause}); mend it and run again") from None
    finally:
        client.close()


def _installation(job: Job) -> str:
    """A checksum of what decides the output. onnxruntime's releases round differently."""
    return checksum(job.files(), repr((VERSION, version("onnxruntime"))))


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise SrlError(
            "--scheduler needs dask; in srl's folder, pip install '.[cluster]'"
        ) from None
    for name in ("distributed", "tornado", "asyncio"):  # its faults reach us as exceptions too
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    for name in ("distributed.client", "tornado.application"):  # dask gives these their own levels
        logging.getLogger(name).disabled = True
    warnings.filterwarnings("ignore", module="distributed")
    try:
        return Client(address, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise SrlError(
            f"{address}: no scheduler answers ({error}); start one with `dask scheduler`"
        ) from None


def _answer(job: Job, bundle: Sequence[Request]) -> list[Reply]:
    with _ONE_AT_A_TIME:
        _check_model(job)
        return job.answer(bundle)


@lru_cache(maxsize=8)
def _check_model(job: Job) -> None:
    remedy = (
        "every worker needs the same releases of srl and of onnxruntime, "
        "and the same files at the same absolute paths"
    )
    try:
        found = _installation(job)
    except OSError as error:
        raise SrlError(f"on a worker, {describe(error)}; {remedy}") from None
    if found != job.checksum:
        raise SrlError(f"a worker has another model or release; {remedy}")
