import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from srl.version import VERSION

TREE = "(S (NP (NNP Mia)) (VP (VBD sold) (NP (PRP it))) (. .))\n"
EXAMPLES = Path(__file__).parents[2] / "examples"


def srl(*arguments, python=(), **options):
    command = [sys.executable, *python, "-m", "srl", *arguments]
    return subprocess.run(command, text=True, capture_output=True, **options)


def imported(*arguments, **options):
    result = srl(*arguments, python=["-X", "importtime"], check=True, **options)
    return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}


def test_version():
    assert srl("--version").stdout == f"srl {VERSION}\n"


def test_a_misspelt_command_is_bad_usage_with_a_suggestion():
    result = srl("lable")
    assert (result.returncode, "Did you mean 'label'?" in result.stderr) == (2, True)


def test_help_loads_nothing_heavy():
    assert imported("--help") & {"click", "numpy", "rich"} == {"click"}


def test_labelling_one_tree_loads_nothing_that_it_does_not_need():
    heavy = {"nltk", "scipy", "rich", "onnxruntime", "liblinear", "libsvm", "multiprocessing"}
    assert imported("label", "--jobs", "4", input=TREE) & {"numpy", *heavy} == {"numpy"}


def test_labelling_needs_no_environment_and_writes_nothing(tmp_path):
    result = srl("label", "--format", "jsonl", python=["-B"], input=TREE, env={}, cwd=tmp_path)
    assert (result.returncode, result.stderr, list(tmp_path.iterdir())) == (0, "", [])
    (frame,) = json.loads(result.stdout)["frames"]
    assert [(a["role"], a["text"]) for a in frame["arguments"]] == [("ARG0", "Mia"), ("ARG1", "it")]


def run_script(command, home):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(command, env={"HOME": home, "PATH": path}, capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")


def test_the_crontab_example(tmp_path):
    (tmp_path / "srl").mkdir()
    (tmp_path / "srl/.venv").symlink_to(sys.prefix)
    (tmp_path / "parses").mkdir()
    (tmp_path / "parses/a.mrg").write_text(TREE)
    entry = (EXAMPLES / "crontab").read_text().splitlines()[-1]
    run_script(["sh", "-c", entry.split(maxsplit=5)[5]], tmp_path)
    assert json.loads((tmp_path / "roles/a.jsonl").read_text())["frames"]


@pytest.mark.skipif(not shutil.which("parallel"), reason="needs GNU parallel")
def test_the_parallel_example(tmp_path):
    for folder in ("a", "b $x", "c"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "same.mrg").write_text(TREE)
    run_script([EXAMPLES / "parallel.sh", tmp_path, tmp_path / "the roles"], tmp_path)
    assert len(list(tmp_path.glob("the roles/same*.conll"))) == 3
