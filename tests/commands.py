"""Running the real command in the current folder."""

import json
import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from srl.cli import group


def run(line, text=None, code=0, name="in"):
    """The output and standard error, with any text in the file `name`."""
    if text is not None:
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    Path("out").unlink(missing_ok=True)
    result = CliRunner().invoke(group, [*line.split(), "-o", "out"], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return Path("out").read_bytes().decode() if Path("out").exists() else "", result.stderr


def records(line, text=None, code=0, name="in"):
    lines = run(f"{line} --format jsonl", text, code, name)[0].split("\n")
    return list(map(json.loads, lines[:-1]))


def roles(record):
    frames = (frame for frame in record["frames"] if frame["arguments"])
    return {it["lemma"]: {a["role"]: a["text"] for a in it["arguments"]} for it in frames}


def srl(line, code=0):
    """Standard output and standard error together."""
    result = CliRunner().invoke(group, line.split(), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def scores(gold, options):
    """The report of `srl score` on what `srl label` makes of a gold file."""
    srl(f"label {gold} {options} -o predicted")
    return json.loads(run(f"score {gold} predicted --json")[0])


def script(name, *arguments, **variables):
    """One of the scripts in examples/, with this `srl`."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    variables = os.environ | {"PATH": path, "PYTHON": sys.executable, **variables}
    variables["OMP_NUM_THREADS"] = "1"  # LIBSVM's threads spin while other tests hold the cores
    command = [Path(__file__).parent.parent / "examples" / name, *arguments]
    return subprocess.run(command, env=variables, capture_output=True, encoding="utf-8")
