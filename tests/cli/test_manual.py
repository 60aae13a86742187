import os
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from srl.cli import COMMANDS, group

MAN = Path(__file__).parents[2] / "man"


def test_the_pages_match_the_help():
    fresh = runpy.run_path(str(MAN / "generate.py"))["pages"]()
    stored = {page.name: page.read_text() for page in MAN.glob("*.1")}
    assert stored == fresh, "run: python man/generate.py"


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_explains_its_options_and_gives_examples_that_parse(name):
    command = group.get_command(click.Context(group), name)
    assert [p.name for p in command.params if isinstance(p, click.Option) and not p.help] == []
    examples = command.help.partition("Example")[2].replace("\\\n", " ").splitlines()
    steps = [step for line in examples for step in line.split("|") if f"srl {name} " in step]
    assert steps
    for step in steps:
        words = shlex.split(step.partition(f"srl {name} ")[2], comments=True)
        command.make_parser(click.Context(command)).parse_args(words)  # raises on unknown options
    assert ".SH EXAMPLES" in (MAN / f"srl-{name}.1").read_text()


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("srl tr", {"train-encoder", "train-ova", "train-parser"}),
        ("srl label --format j", {"jsonl"}),
    ],
)
def test_completion(line, offered):
    request = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    environment = {**os.environ, **request, "_SRL_COMPLETE": "bash_complete"}
    output = subprocess.check_output([sys.executable, "-m", "srl"], env=environment, text=True)
    assert {answer.partition(",")[2] for answer in output.split()} == offered
