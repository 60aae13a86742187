"""Each experiment script, on a small sample."""

import lzma
import re

import pytest
from commands import script


@pytest.fixture(scope="module")
def sample(corpora, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a sample")
    for name, step in [("ewt.train", 80), ("ewt.dev", 30), ("masc.dev", 10)]:
        for path in [corpora / f"{name}.conll.xz", *corpora.glob(f"{name}.charniak.mrg.xz")]:
            end = "\n\n" if ".conll" in path.name else "\n"
            sentences = lzma.decompress(path.read_bytes()).decode().split(end)[:-1]
            text = "".join(sentence + end for sentence in sentences[::step])
            (folder / path.stem).write_text(text, encoding="utf-8")
    return folder


@pytest.mark.parametrize(
    ("name", "more", "rows", "text"),
    [
        ("cbc.sh", ["ewt.train.charniak.mrg", "ewt.dev.charniak.mrg"], 4, "Threshold"),
        ("chunker1.sh", [], 2, "two passes"),
        ("chunker2.sh", [], 2, "two passes"),
        ("chunker_ablation.sh", [], 2, "without flat_path"),
        ("ablation.sh", [], 12, "all but predicate,verb_cluster"),
        ("new_features.sh", [], 9, "with-entities"),
        ("pruning.sh", [], 3, "In TEST, its filter removed"),
        ("learning_curve.sh", [], 6, "identification F1"),
        ("new_domain.sh", ["masc.dev.conll"], 10, "verb_cluster"),
        ("other_classifiers.sh", [], 3, "decision tree"),
        ("adapting.sh", [], 2, "From nothing"),
    ],
)
def test_a_script_prints_its_table(sample, name, more, rows, text):
    files = [sample / name for name in ("ewt.train.conll", "ewt.dev.conll", *more)]
    done = script(name, *files, WORK=str(sample / "work"), TRAINING="--no-refit")
    assert (done.returncode, done.stderr) == (0, "")
    figures = re.findall(r"^\S.*   (\d+\.\d)$", done.stdout, re.MULTILINE)
    assert len(figures) == rows
    assert max(map(float, figures)) > 15
    assert text in done.stdout


def test_a_script_stops_at_a_failure_and_leaves_nothing(tmp_path):
    done = script("pruning.sh", "absent.conll", "absent.conll", TMPDIR=str(tmp_path))
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert list(tmp_path.iterdir()) == []
