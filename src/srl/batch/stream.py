"""Answering blocks in order, here or on workers, each as soon as it is ready."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from queue import Queue
from typing import TYPE_CHECKING, Any

from srl.batch.job import Job, Reply, Request
from srl.batch.sources import Source
from srl.errors import SrlError, describe

if TYPE_CHECKING:
    from concurrent.futures import Future

Bundle = list[Request]  # answered in one go
Submit = Callable[[Bundle], "Future[list[Reply]]"]
Workers = AbstractContextManager[tuple[Submit, int]]  # and how many bundles to keep in flight

ALONE_SECONDS, ALONE_SENTENCES = 0.05, 200  # less work is not worth starting processes for
_SMALL_FILE, _BUNDLE_BYTES, _BUNDLE_SENTENCES = 1 << 14, 1 << 16, 400


def bundles(inputs: Sequence[str], source: Source, restart: bool) -> Iterator[Bundle]:
    """The inputs' blocks, with sentences numbered through the run or, on `restart`, by input.

    Those of small files share a bundle. Any other is sent on as soon as it is cut.
    """
    held, size, sentences, first = Bundle(), 0, 0, 0
    for path in inputs:
        first, own_size = 0 if restart else first, _size_if_small(path)
        if held and (own_size is None or size > _BUNDLE_BYTES):
            yield held
            held, size, sentences = [], 0, 0
        size += own_size or 1
        for request in _requests(path, source, first):
            held.append(request)
            first, sentences = first + _sentences([request]), sentences + _sentences([request])
            if own_size is None or sentences >= _BUNDLE_SENTENCES:
                yield held
                held, size, sentences = [], 0, 0
    if held:
        yield held


def _requests(path: str, source: Source, first: int) -> Iterator[Request]:
    try:
        for block in source(path):
            yield block, first
            first += len(block)
    except (SrlError, OSError) as error:
        yield SrlError(describe(error))
    yield None


def _size_if_small(path: str) -> int | None:
    """None too for a pipe, which may keep us waiting."""
    with suppress(OSError):
        if (
            path != "-"
            and Path(path).is_file()
            and (size := Path(path).stat().st_size) < _SMALL_FILE
        ):
            return size
    return None


def _sentences(bundle: Bundle) -> int:
    return sum(len(request[0]) for request in bundle if isinstance(request, tuple))


def answer_locally(
    job: Job, bundles: Iterator[Bundle], jobs: int, at_hand: bool
) -> Iterator[Reply]:
    """Begin in this process, and go on in `jobs` workers once the input proves long.

    Input that is `at_hand` never keeps us waiting, so a look ahead can show that at once.
    """
    spent = 0.0
    if at_hand and jobs > 1:
        ahead = list(islice(bundles, 3))
        sizes = list(filter(None, map(_sentences, ahead)))
        spent = ALONE_SECONDS if len(sizes) > 1 and sum(sizes) > ALONE_SENTENCES else 0.0
        bundles = chain(ahead, bundles)
    for bundle in bundles:
        if jobs > 1 and spent >= ALONE_SECONDS and _sentences(bundle):
            yield from answer_on(_processes(job, jobs), chain([bundle], bundles))
            return
        began = time.perf_counter()
        replies = job.answer(bundle)
        spent += time.perf_counter() - began
        yield from replies


def answer_on(workers: Workers, bundles: Iterator[Bundle]) -> Iterator[Reply]:
    """A thread reads and submits, so that waiting for input never holds back an answer."""
    with workers as (submit, window):
        pending: Queue[Callable[[], list[Any]] | BaseException] = Queue(window)

        def feed() -> None:
            try:
                for bundle in bundles:
                    # With no block in it, a bundle is its own reply.
                    pending.put(submit(bundle).result if _sentences(bundle) else bundle.copy)
                pending.put(StopIteration())
            except BaseException as error:
                pending.put(error)

        threading.Thread(target=feed, daemon=True).start()
        while not isinstance(result := pending.get(), BaseException):
            yield from result()
        if not isinstance(result, StopIteration):
            raise result


@contextmanager
def _processes(job: Job, jobs: int) -> Iterator[tuple[Submit, int]]:
    from srl.workers import worker_pool

    with worker_pool(jobs) as pool:
        pool.submit(int).result()  # forks them now, before there is a thread that holds locks
        yield lambda bundle: pool.submit(job.answer, bundle), 2 * jobs
