"""Stopping promptly and cleanly on Ctrl-C, SIGTERM and SIGHUP."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

GRACE_SECONDS = 1.0


class _Stopped(BaseException):
    """Unwinds the command, so that it removes its partial files and ends its workers."""


def die_of(number: int) -> NoReturn:
    """End as the signal would by default, which is how a shell learns to stop its script."""
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # a container's first process outlives default signals


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Unwind on a signal, or exit outright if compiled code keeps Python from doing so."""
    stops = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    numbers = [n for n in stops if signal.getsignal(n) != signal.SIG_IGN]  # respect nohup
    arrivals, wakeup = os.pipe()

    def handle(handler: object) -> None:
        for number in numbers:
            signal.signal(number, handler)  # type: ignore[arg-type]

    def restore_defaults() -> None:
        signal.set_wakeup_fd(-1)
        handle(signal.SIG_DFL)

    def unwind(number: int, _: object) -> None:
        handle(lambda *_: None)  # a second Ctrl-C must not cut the cleaning short
        raise _Stopped(number)

    def enforce() -> None:
        while (number := os.read(arrivals, 1)[0]) not in numbers:
            pass
        time.sleep(GRACE_SECONDS)
        os._exit(128 + number)

    os.set_blocking(wakeup, False)
    os.register_at_fork(after_in_child=restore_defaults)
    threading.Thread(target=enforce, daemon=True).start()
    try:
        try:
            signal.set_wakeup_fd(wakeup)
            handle(unwind)
            yield
        finally:
            restore_defaults()
    except _Stopped as stopped:
        die_of(stopped.args[0])
