import json
import socket
import subprocess
import sys

import pytest

pytest.importorskip("distributed", reason="needs the cluster extra")


def dask(bench, *arguments):
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    command = [sys.executable, "-m", "dask", *arguments, *local, "--scheduler-file", "dask.json"]
    return bench.spawn(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def test_a_run_survives_a_worker_but_not_the_scheduler(bench):
    scheduler = dask(bench, "scheduler", "--port", "0")
    single = "--no-nanny", "--nthreads", "1", "--local-directory", "scratch"
    workers = [dask(bench, "worker", *single) for _ in range(2)]
    card = bench.folder / "dask.json"
    bench.wait_for(lambda: card.exists() and card.read_text().endswith("}"))
    remote = "--scheduler", json.loads(card.read_text())["address"]
    inputs = [bench.write(f"{n}.mrg", blocks=3) for n in range(6)]

    run = bench.start(*inputs, *remote, "--pause", "0.15", "--output-dir", "far")
    assert {process.pid for process in bench.workers(run)} == {worker.pid for worker in workers}
    workers[0].kill()
    assert run.poll() is None
    assert (*run.communicate(timeout=120), run.returncode) == ("", "", 0)
    assert bench.run(*inputs, "--output-dir", "near") == (0, "", "")
    assert len(bench.outputs("far")) == 6
    assert bench.outputs("far") == bench.outputs("near")

    (bench.folder / "model").write_text("toy.02")  # the worker still holds the old one
    code, output, errors = bench.run(*remote, "--pause", "0.15", feed=bench.tree("a"))
    assert (code, "toy.02" in output, errors) == (0, True, "")

    before = len(bench.blocks())
    run = bench.start(*inputs, *remote, "--pause", "0.15", "-o", "lost")
    bench.wait_for(lambda: len(bench.blocks()) > before)
    scheduler.kill()
    _, errors = run.communicate(timeout=120)
    assert (run.returncode, errors.count("\n"), remote[1] in errors) == (1, 1, True), errors
    assert not list(bench.folder.glob("*lost*"))


def test_an_address_with_no_scheduler_is_one_line(bench):
    bench.environment["DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"] = "1s"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        code, output, errors = bench.run(bench.write("a.mrg"), "--scheduler", address)
    assert (code, output, errors.count("\n")) == (1, "", 1)
    assert f"{address}: no scheduler answers" in errors
