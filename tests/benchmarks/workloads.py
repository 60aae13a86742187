"""The inputs and baseline programs of `commands.py`.

A workload is named SIZE.KIND, as in `large.mrg`. Files are streamed, because a child's peak
memory is counted from the size of the process that started it.
"""

import csv
import gzip
import io
import lzma
import random
import re
import shlex
import shutil
import subprocess
import sys
from itertools import islice
from pathlib import Path

SIZES = {
    "small": 2_000,
    "many": 5_000,
    "train": 12_524,
    "half": 100_000,
    "large": 200_000,
    "huge": 1_000_000,
}

NLTK = """
import sys, nltk
for line in open(sys.argv[1], encoding="utf-8"):
    nltk.Tree.fromstring(line)
"""
API = """
import itertools, sys, srl
labeler, trees = srl.load(), open(sys.argv[1], encoding="utf-8")
while some := list(itertools.islice(trees, 2000)):
    list(labeler.label(some))
"""
SMALL_CALLS = """
import sys, srl
labeler = srl.load(system="cbc")
label = labeler.label if sys.argv[1].endswith(".mrg") else labeler.label_text
for line in open(sys.argv[1], encoding="utf-8"):
    label(line)
"""
DOCUMENTS = """
import sys, srl
for sentences in srl.load().label_documents(open(sys.argv[1], encoding="utf-8")):
    list(srl.rows(sentences))
"""
# The paper's method runs a classifier like this one, the NULL filter, for every role as well.
KERNEL = """
import sys
from libsvm.svmutil import svm_load_model, svm_predict, svm_read_problem
svm_predict(*svm_read_problem(sys.argv[1], return_scipy=True), svm_load_model(sys.argv[2]), "-q")
"""
TRAIN_KERNEL = """
import sys, numpy
from libsvm.svmutil import svm_read_problem, svm_save_model, svm_train
labels, rows = svm_read_problem(sys.argv[1], return_scipy=True)
labels, rows = labels[:40_000].astype(int), rows[:40_000]
null = numpy.where(labels == numpy.bincount(labels - labels.min()).argmax() + labels.min(), 1, -1)
svm_save_model(sys.argv[2], svm_train(null, rows, "-t 1 -d 2 -g 1 -r 1 -q"))
"""
DERIVED = {  # by kind, the command that writes it to {scratch}
    "tokens": "srl convert --format tokens {SIZE.mrg} -o {scratch}",
    "predicted": "srl label --predicates given {SIZE.conll} -o {scratch}",
    "paper.svm": "srl featurize --features paper {SIZE.conll} -o {scratch}",
    "full.svm": "srl featurize {SIZE.conll} -o {scratch}",
    "like.svm": "srl featurize --like {train.paper.svm} {SIZE.conll} -o {scratch}",
    "pruned.svm": "srl prune {SIZE.paper.svm} -o {scratch}",
    "model": "srl train-ova {SIZE.pruned.svm} -o {scratch}",
    "kernel": f"python -c {shlex.quote(TRAIN_KERNEL)} {{SIZE.paper.svm}} {{scratch}}",
}
PLACEHOLDER = re.compile(r"\{(\w+)\.([\w.]+)\}")


def csv_row(line):
    csv.writer(row := io.StringIO()).writerow([line.decode().strip()])
    return row.getvalue().encode()


class Workloads:
    def __init__(self, corpora, folder, scale, python=sys.executable):
        self.corpora, self.folder, self.python = corpora, folder, str(python)
        self.sizes = {"one": 1} | {name: max(2, round(n * scale)) for name, n in SIZES.items()}
        folder.mkdir(parents=True, exist_ok=True)

    def sentences(self, command):
        """The size of the command's first workload, or 0 if it has none."""
        first = PLACEHOLDER.search(command)
        return self.sizes[first[1]] if first else 0

    def arguments(self, command, scratch):
        """The command's words, with the path of each workload, which is made if it is not there."""
        program, *words = shlex.split(command)
        srl = shutil.which("srl", path=Path(self.python).parent) or "srl"
        words = [word.replace("{scratch}", str(scratch)) for word in words]
        words = [PLACEHOLDER.sub(lambda name: str(self.path(*name.groups())), w) for w in words]
        folders = [word for word in words if word.endswith(".files")]
        words = [word for word in words if word not in folders]
        words += [str(file) for folder in folders for file in Path(folder).iterdir()]
        return [srl if program == "srl" else self.python, *words]

    def path(self, size, kind):
        path = self.folder / f"{self.sizes[size]}.{kind}"
        if path.exists():
            return path
        if kind in DERIVED:
            subprocess.run(self.arguments(DERIVED[kind].replace("SIZE", size), path), check=True)
            return path
        records = islice(self.records(kind.removesuffix(".files")), self.sizes[size])
        if kind.endswith(".files"):  # a folder, with a file for each sentence
            path.mkdir()
            for n, record in enumerate(records):
                (path / f"{n}.{kind.removesuffix('.files')}").write_bytes(record)
            return path
        partial = path.with_name("partial")
        with gzip.open(partial, "wb", 1) if kind.endswith(".gz") else partial.open("wb") as file:
            file.writelines([b"text\n"] * (kind == "csv"))
            file.writelines(records)
        return partial.replace(path)

    def records(self, kind):
        """The corpus's sentences, over and over."""
        if kind == "damaged":  # one tree in a hundred is cut off
            chance = random.Random(0)
            for tree in self.records("mrg"):
                yield tree[: tree.rindex(b" ")] + b"\n" if chance.random() < 0.01 else tree
        if kind == "csv":  # a document for each sentence
            yield from map(csv_row, self.records("txt"))
        corpus = "raw.news.txt" if kind == "news" else f"ewt.train.{kind.removesuffix('.gz')}"
        while True:
            with lzma.open(self.corpora / f"{corpus}.xz") as file:
                record = b""
                for line in file:
                    record += line
                    if kind != "conll" or line == b"\n":
                        yield record
                        record = b""
