"""Answering blocks in order, here or on workers, each as soon as it is ready."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain, islice
from queue import Queue
from typing import TYPE_CHECKING

from srl.batch.job import BlockOutput, Job
from srl.batch.sources import Source
from srl.errors import SrlError, describe
from srl.syntax.batch import Block

if TYPE_CHECKING:
    from concurrent.futures import Future

# Each input gives its answers and then None. Among them, an error means that the input failed.
Event = BlockOutput | SrlError | None
Request = tuple[Block, int] | SrlError | None  # a block and the number of its first sentence
Submit = Callable[[Block, int], "Future[BlockOutput | SrlError]"]
Workers = AbstractContextManager[tuple[Submit, int]]  # and how many blocks to keep in flight

ALONE_SECONDS, ALONE_SENTENCES = 0.05, 200  # less work is not worth starting processes for


def requests(inputs: Sequence[str], source: Source, restart: bool) -> Iterator[Request]:
    """The inputs' blocks, with sentences numbered through the run or, on `restart`, by input."""
    first = 0
    for path in inputs:
        first = 0 if restart else first
        try:
            for block in source(path):
                yield block, first
                first += len(block)
        except (SrlError, OSError) as error:
            yield SrlError(describe(error))
        yield None


def answer_locally(
    job: Job, requests: Iterator[Request], jobs: int, at_hand: bool
) -> Iterator[Event]:
    """Begin in this process, and go on in `jobs` workers once the input proves long.

    Input that is `at_hand` never keeps us waiting, so a look ahead can show that at once.
    """
    spent = 0.0
    if at_hand and jobs > 1:
        ahead = list(islice(requests, 3))
        sizes = [len(request[0]) for request in ahead if isinstance(request, tuple)]
        spent = ALONE_SECONDS if len(sizes) > 1 and sum(sizes) > ALONE_SENTENCES else 0.0
        requests = chain(ahead, requests)
    for request in requests:
        if not isinstance(request, tuple):
            yield request
        elif jobs > 1 and spent >= ALONE_SECONDS:
            yield from answer_on(_processes(job, jobs), chain([request], requests))
            return
        else:
            began = time.perf_counter()
            answer = job.answer(*request)
            spent += time.perf_counter() - began
            yield answer


def answer_on(workers: Workers, requests: Iterator[Request]) -> Iterator[Event]:
    """A thread reads and submits, so that waiting for input never holds back an answer."""
    with workers as (submit, window):
        pending: Queue[Callable[[], Event] | BaseException] = Queue(window)

        def feed() -> None:
            try:
                for request in requests:
                    if isinstance(request, tuple):
                        pending.put(submit(*request).result)
                    else:
                        pending.put(lambda event=request: event)  # type: ignore[misc]
                pending.put(StopIteration())
            except BaseException as error:
                pending.put(error)

        threading.Thread(target=feed, daemon=True).start()
        while not isinstance(result := pending.get(), BaseException):
            yield result()
        if not isinstance(result, StopIteration):
            raise result


@contextmanager
def _processes(job: Job, jobs: int) -> Iterator[tuple[Submit, int]]:
    from srl.workers import worker_pool

    with worker_pool(jobs) as pool:
        pool.submit(int).result()  # forks them now, before there is a thread that holds locks
        yield lambda block, first: pool.submit(job.answer, block, first), 2 * jobs
