"""Worker processes that never outlive the work or their parent.

The standard `ProcessPoolExecutor` hangs for ever if a worker is killed while it sends a large
result, because its workers share one pipe. Here each has its own, which ends with it.
"""

import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Any

from srl.errors import SrlError

_DIED = "a worker process died, perhaps for want of memory; run again, or with fewer --jobs"


@contextmanager
def worker_pool(jobs: int) -> Iterator[Executor]:
    """Forked workers, which share the arrays and models loaded before the first `submit`.

    The block waits for their work, or kills them if it raises. They exit by themselves if this
    process is killed. The result of a worker that dies is an `SrlError`.
    """
    pool = _Pool(jobs)
    try:
        yield pool
        pool.dismiss()
        for clerk in pool.clerks:
            clerk.join()
    finally:
        pool.dismiss()
        for worker in pool.workers:
            worker.kill()
        for worker in pool.workers:
            worker.join()


class _Pool(Executor):
    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self.calls: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self.workers: list[BaseProcess] = []
        self.clerks: list[threading.Thread] = []  # one a worker, to hand it calls

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        if not self.workers:
            self._start()
        future: Future[Any] = Future()
        self.calls.put((future, partial(fn, *args, **kwargs)))
        return future

    def dismiss(self) -> None:
        for _ in self.clerks:
            self.calls.put(None)

    def _start(self) -> None:
        context = multiprocessing.get_context("fork")
        for _ in range(self.jobs):
            ours, theirs = context.Pipe()
            with theirs:
                worker = context.Process(target=_work, args=[theirs], daemon=True)
                worker.start()
            self.workers.append(worker)
            self.clerks.append(threading.Thread(target=self._serve, args=[ours], daemon=True))
        for clerk in self.clerks:  # after the last fork, which must not copy a held lock
            clerk.start()

    def _serve(self, worker: Connection) -> None:
        with worker:
            for future, call in iter(self.calls.get, None):
                if future.set_running_or_notify_cancel():
                    try:
                        future.set_result(_ask(worker, call))
                    except BaseException as error:
                        future.set_exception(error)


def _ask(worker: Connection, call: Callable[[], Any]) -> Any:
    try:
        worker.send_bytes(pickle.dumps(call, pickle.HIGHEST_PROTOCOL))
        succeeded, result = worker.recv()
    except EOFError, OSError:
        raise SrlError(_DIED) from None
    if not succeeded:
        raise result
    return result


def _work(parent: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            call = parent.recv_bytes()
            try:
                reply = pickle.dumps((True, pickle.loads(call)()), pickle.HIGHEST_PROTOCOL)
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                reply = pickle.dumps((False, error))
            parent.send_bytes(reply)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
