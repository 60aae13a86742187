"""Nothing is reported to anyone, and nothing is left in the home folder."""

import os
import subprocess
import sys

import pytest

RUNS = {
    "command": ["-m", "srl", "label", "--input", "text"],
    "api": ["-c", "import srl; print(srl.load().label_text(input()))"],
    "a worker, which imports only what its task needs": [
        "-c",
        "from srl.parser.runtime import Parser; Parser.load(); print('ARG0')",
    ],
}


@pytest.mark.parametrize("arguments", RUNS.values(), ids=RUNS)
def test_a_new_home_folder_stays_empty(tmp_path, arguments):
    environment = {"HOME": str(tmp_path), "TMPDIR": str(tmp_path), "PATH": os.environ["PATH"]}
    command = [sys.executable, *arguments]
    output = subprocess.check_output(command, input="Mia sold it.\n", env=environment, text=True)
    assert "ARG0" in output
    assert list(tmp_path.rglob("*")) == []
