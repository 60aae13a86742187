import multiprocessing
import os
import signal
import time

import pytest

from srl.errors import SrlError
from srl.workers import worker_pool


def test_results_and_exceptions_come_back():
    with worker_pool(2) as pool:
        assert list(pool.map(abs, range(0, -50, -1))) == list(range(50))
        with pytest.raises(ZeroDivisionError):
            pool.submit(divmod, 1, 0).result()
        late = pool.submit(time.sleep, 0.1)
    assert late.result(0) is None
    assert not multiprocessing.active_children()


def test_a_failure_in_the_block_kills_busy_workers():
    with pytest.raises(KeyError), worker_pool(2) as pool:
        pool.submit(time.sleep, 1000)
        raise KeyError
    assert not multiprocessing.active_children()


def test_a_worker_killed_while_it_sends_a_result_does_not_hang_the_pool():
    for delay in range(8):
        with pytest.raises(SrlError, match="a worker process died"), worker_pool(1) as pool:
            worker = pool.submit(os.getpid).result()
            results = [pool.submit(bytes, 4 << 20) for _ in range(200)]
            results[0].result()
            time.sleep(delay / 1000)
            os.kill(worker, signal.SIGKILL)
            results[-1].result(30)
