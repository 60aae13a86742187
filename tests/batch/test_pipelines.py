import gzip
import json
import os
import pty
import resource
import select
import signal
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

SLOW = ("--jobs", "2", "--pause", "0.06")  # slow enough that workers are started


def test_the_bytes_are_the_same_for_any_number_of_jobs(bench):
    inputs = bench.write("a.mrg", blocks=3), bench.write("b.mrg", blocks=1)
    options = (*inputs, "--format", "jsonl", "--pause", "0.06", "--jobs")
    alone = bench.run(*options, "1")
    assert len(set(bench.blocks())) == 1
    assert bench.run(*options, "3") == alone
    assert len(set(bench.blocks())) == 1 + 3
    numbers = [json.loads(line)["sentence"] for line in alone[1].splitlines()]
    assert numbers == list(range(sum((bench.folder / i).read_text().count("\n") for i in inputs)))
    assert (alone[0], alone[2]) == (0, "")


def test_a_file_of_one_block_starts_no_workers(bench):
    process = bench.start(bench.write("a.mrg", trees=3000), *SLOW)
    process.communicate()
    assert bench.blocks() == [process.pid]


def test_a_waiting_run_answers_each_tree_at_once(bench):
    process = bench.start("--format", "jsonl", *SLOW)
    for n in range(4):
        process.stdin.write(bench.tree(f"w{n}"))
        process.stdin.flush()
        assert select.select([process.stdout], [], [], 30)[0]
        assert json.loads(process.stdout.readline())["words"] == [f"w{n}", "fell"]
        assert n or not psutil.Process(process.pid).children()  # no workers for one block
    assert len(set(bench.blocks())) > 1
    assert (*process.communicate(), process.returncode) == ("", "", 0)


def test_a_stalled_reader_stops_the_run_from_reading_ahead(bench):
    process = bench.start(bench.write("a.mrg", blocks=20), *SLOW)
    for _ in range(15_000):  # into the second block
        process.stdout.readline()
    bench.workers(process)
    with suppress(AssertionError):
        bench.wait_for(lambda: len(bench.blocks()) > 9, seconds=1)
    assert len(bench.blocks()) <= 9


def test_damaged_sentences_are_reported_and_the_rest_written(bench):
    trees = bench.tree("a") + "(S (NP (NN b)\n" + bench.tree("c") + "(())\n" + bench.tree("d")
    (bench.folder / "in.mrg").write_text(trees)
    code, _, errors = bench.run("in.mrg", "--format", "jsonl", "-o", "out.gz")
    records = list(
        map(json.loads, gzip.decompress((bench.folder / "out.gz").read_bytes()).splitlines())
    )
    assert [record["words"][:1] for record in records] == [["a"], [], ["c"], [], ["d"]]
    fault, count = errors.splitlines()
    assert (code, fault) == (1, f"srl: {records[1]['error']}")
    assert fault.startswith("srl: in.mrg:2: ")
    assert "in.mrg: 1 sentence unparsed" in count


def test_unparsed_sentences_are_no_error(bench):
    code, output, errors = bench.run(feed="(())\n(())\n" + bench.tree("a"))
    assert (code, output.count("\n\n")) == (0, 3)
    assert "2 sentences unparsed" in errors


def test_empty_input_in_an_empty_environment(bench):
    bare = {"PYTHONPATH": bench.environment["PYTHONPATH"]}
    assert bench.run(feed="", env=bare) == (0, "", "")
    code, output, errors = bench.run("--format", "bio", feed=bench.tree("Zoë"), env=bare)
    assert (code, output, errors) == (0, "Zoë\t-\tO\nfell\ttoy.01\tB-V\n\n", "")


def test_an_unreadable_input_leaves_no_output_file(bench):
    (bench.folder / "cut.gz").write_bytes(gzip.compress(bench.tree("a").encode() * 99)[:-9])
    for name in ("cut.gz", "missing\x1b[2J\n"):
        code, _, errors = bench.run(bench.write("a.mrg"), name, "-o", "out")
        assert (code, errors.count("\n"), "\x1b" in errors) == (1, 1, False)
        assert errors.startswith(f"srl: {name[:6]}")
        assert not list(bench.folder.glob("*out*"))


def test_no_output_overwrites_an_input(bench):
    path = bench.folder / bench.write("a.mrg")
    before = path.read_text()
    with path.open("a") as appended, path.open() as redirected:
        runs = [
            bench.run("a.mrg", "-o", "./a.mrg"),
            bench.run("a.mrg", "-o", "model"),
            bench.run("a.mrg", stdout=appended),
            bench.run("-o", "a.mrg", stdin=redirected),
        ]
    assert [(code, "would overwrite" in errors) for code, _, errors in runs] == [(1, True)] * 4
    assert path.read_text() == before


@pytest.mark.parametrize(
    "arguments",
    ["a -o x --output-dir y", "--output-dir y", "a --output=", "--encoding hex", "--frames ."],
)
def test_bad_usage(bench, arguments):
    code, output, errors = bench.run(*arguments.split())
    assert (code, output, "Error: " in errors) == (2, "", True)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_closed_pipe_ends_the_run_quietly(bench, jobs):
    process = bench.start(bench.write("a.mrg", blocks=6), "--jobs", jobs, "--pause", "0.06")
    for _ in range(15_000):
        process.stdout.readline()
    workers = psutil.Process(process.pid).children()
    process.stdout.close()
    assert (process.wait(30), process.stderr.read()) == (-signal.SIGPIPE, "")
    bench.wait_gone(workers)


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.killpg, signal.SIGTERM)],
)
def test_a_signal_stops_the_run_and_its_workers_and_leaves_no_file(bench, send, number):
    process = bench.start("-o", "out", *SLOW)
    process.stdin.write((bench.folder / bench.write("a.mrg", blocks=4)).read_text())
    process.stdin.flush()
    workers = bench.workers(process)
    send(process.pid, number)
    assert (process.wait(30), process.stderr.read()) == (-number, "")
    bench.wait_gone(workers)
    assert not list(bench.folder.glob("*out*"))


def test_a_signal_stops_code_that_swallows_it(bench):
    stubborn = """if True:
        import time
        from srl.cli.signals import stopping_on_signals
        with stopping_on_signals():
            while True:
                try:
                    print(flush=True)
                    time.sleep(100)
                except BaseException:
                    pass"""
    process = bench.spawn([sys.executable, "-c", stubborn])
    process.stdout.readline()
    process.terminate()
    assert process.wait(30) == 128 + signal.SIGTERM


def test_workers_die_with_their_parent(bench):
    process = bench.start(bench.write("a.mrg", blocks=30), "-o", "out", *SLOW)
    workers = bench.workers(process)
    process.kill()
    bench.wait_gone(workers)
    assert not (bench.folder / "out").exists()


def test_a_dead_worker_is_one_line_and_no_file(bench):
    process = bench.start(bench.write("a.mrg", blocks=30), "-o", "out", *SLOW)
    workers = bench.workers(process)
    workers[0].kill()
    assert process.wait(30) == 1
    (line,) = process.stderr.readlines()
    assert "a worker process died" in line
    bench.wait_gone(workers)
    assert not list(bench.folder.glob("*out*"))


def test_a_write_that_fails_midway_keeps_the_old_file(bench):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    (bench.folder / "out").write_text("old")
    result = bench.run(bench.write("a.mrg", blocks=4), "-o", "out", *SLOW, preexec_fn=limit)
    assert result == (1, "", "srl: out: File too large\n")
    assert [path.read_text() for path in bench.folder.glob("*out*")] == ["old"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_under_standard_output(bench):
    with Path("/dev/full").open("w") as full:
        code, _, errors = bench.run(bench.write("a.mrg"), stdout=full)
    assert (code, errors) == (1, "srl: standard output: No space left on device\n")


def on_terminal(bench, stream, *arguments, **variables):
    screen, terminal = pty.openpty()
    environment = {**bench.environment, "TERM": "xterm", "NO_COLOR": "", **variables}
    process = bench.start(*arguments, env=environment, **{stream: terminal})
    os.close(terminal)
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as reader, suppress(OSError):
        while chunk := reader.read(4096):
            shown += chunk
    assert process.wait(30) == 0
    return shown.decode()


def test_a_terminal_gets_coloured_text_and_no_control_characters_of_the_input(bench):
    (bench.folder / "a.mrg").write_text(bench.tree("a\x9b2J"))
    assert "\x1b[31mV" in on_terminal(bench, "stdout", "a.mrg")
    plain = on_terminal(bench, "stdout", "a.mrg", NO_COLOR="1")
    assert plain.startswith("a\\x9b2J fell") and "\x1b" not in plain
    assert on_terminal(bench, "stdout", "a.mrg", "--format", "bio").startswith("a\\x9b2J\t-")


def test_progress_shows_on_a_terminal_but_not_in_a_pipeline(bench):
    assert "sentences" in on_terminal(bench, "stderr", bench.write("a.mrg"), "-o", "out")
    assert on_terminal(bench, "stderr", "a.mrg") == ""


def test_a_failure_while_the_input_is_idle_is_still_one_line(bench):
    process = bench.start("-o", "out", "--jobs", "2", "--pause", "0.5")
    for count in (1, 2):
        process.stdin.write(bench.tree("a"))
        process.stdin.flush()
        bench.wait_for(lambda count=count: len(bench.blocks()) == count)
    bench.workers(process, 1)[0].kill()
    assert (process.wait(30), len(process.stderr.readlines())) == (1, 1)
