"""The manual's commands run, and its links lead somewhere."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from shlex import quote

import pytest
from toy_corpus import toy_corpus

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("src/srl/models/*.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def run(script, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_readmes_commands(tmp_path):
    """The two that install the project are run by `.ci/run`."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    scripts = [block for block in blocks("README.md", "sh") if "pip install" not in block]
    assert "ARG0" in run("\n".join(scripts), tmp_path)


def test_the_readme_shows_real_output():
    table = re.search(r"(?m)(^\|.*\n)+", (ROOT / "README.md").read_text("utf-8"))[0]
    columns, _, *shown = ([it.strip() for it in row.split("|")[1:-1]] for row in table.splitlines())
    printed = run("srl label examples/articles.csv --format csv", ROOT).splitlines()
    rows = [[row[column] for column in columns] for row in csv.DictReader(printed)]
    assert [row for row in rows if row in shown] == shown


def test_the_tutorial(tmp_path):
    (tmp_path / "train.conll").write_text(toy_corpus(100).replace("send.01", "send.02", 9))
    (tmp_path / "dev.conll").write_text(toy_corpus(20, seed=1))
    assert "Overall" in run("\n".join(blocks("docs/training.md", "sh")), tmp_path)


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/allennlp.md", "docs/events.md"])
def test_python_examples_print_what_their_comments_say(page, tmp_path):
    code = "\n".join(blocks(page, "python"))
    if "import spacy" in code:
        pytest.importorskip("spacy")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    commands = [*blocks(page, "sh") * (page != "README.md"), f"{sys.executable} -c {quote(code)}"]
    printed = run("\n".join(commands), tmp_path)
    assert printed.splitlines() == re.findall("^# (.*)", code, re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
