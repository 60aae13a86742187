import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from srl.formats.records import BLOCK_RECORDS


class Bench:
    """A working folder in which real processes run the toy labeler."""

    command = (sys.executable, "-c", "import toy; toy.main()", "toy")

    def __init__(self, folder):
        self.folder, self.started = folder, []
        paths = [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]
        self.environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))}
        (folder / "model").write_text("toy.01")

    @staticmethod
    def tree(word):
        return f"(S (NP (NN {word})) (VP (VBD fell)))\n"

    def write(self, name, blocks=0, trees=3):
        """An input of `trees` distinct trees, after so many full blocks of them."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        count = blocks * BLOCK_RECORDS + trees
        path.write_text("".join(self.tree(f"{name}{n}") for n in range(count)))
        return name

    def spawn(self, command, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        settings = {"cwd": self.folder, "env": self.environment, "start_new_session": True}
        # A shell starts its background jobs with SIGINT ignored, and their children inherit that.
        settings["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        self.started.append(subprocess.Popen(command, text=True, **pipes | settings | options))
        return self.started[-1]

    def start(self, *arguments, **options):
        return self.spawn([*self.command, *arguments], **options)

    def run(self, *arguments, feed=None, **options):
        """The exit code, standard output and standard error."""
        process = self.start(*arguments, **options)
        output, errors = process.communicate(feed, timeout=120)
        return process.returncode, output, errors

    def blocks(self):
        """For each block begun so far, the process that had it."""
        log = self.folder / "log"
        return list(map(int, log.read_text().split())) if log.exists() else []

    def outputs(self, folder, hidden=False):
        paths = (self.folder / folder).glob("*" if hidden else "[!.]*")
        return {path.name: path.read_text() for path in paths}

    def workers(self, process, count=2):
        """The run's worker processes, once each has begun a block."""
        self.wait_for(lambda: len(set(self.blocks()) - {process.pid}) >= count)
        return [psutil.Process(pid) for pid in set(self.blocks()) - {process.pid}]

    @staticmethod
    def wait_for(condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.005)

    def wait_gone(self, processes):
        def gone(process):
            try:
                return process.status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        self.wait_for(lambda: all(map(gone, processes)), seconds=10)


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path)
    yield bench
    for process in bench.started:
        with process:
            process.kill()
