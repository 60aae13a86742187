"""Times whole `srl` processes beside their baselines, and prints a Markdown table.

    SRL_TEST_DATA=DIR python tests/benchmarks/commands.py [--scale 0.1] [PATTERN ...]

Cases whose names match a PATTERN are run, with their baselines; `--list` shows the names. Inputs
are the EWT corpus, cut or repeated to size. A row is the fastest of its runs. CPU time includes
workers; memory is the peak of the largest single process. Baselines are whole processes too,
imports included, and ratios compare wall time per sentence.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from workloads import API, DOCUMENTS, KERNEL, NLTK, Workloads


class Case(NamedTuple):
    name: str
    command: str  # each {file} is made on demand, and the first is the one that is counted
    baseline: str = ""
    exit_code: int = 0
    runs: int = 0  # if not the --repeat option


class Timing(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


LABEL, READ, NUMPY = "label trees to conll", "nltk reads the trees", "import numpy"
FORMATS = "props", "jsonl", "bio", "text", "html", "csv", "conllu", "allennlp"
PAPER = "LIBSVM kernel, one of the paper's classifiers"


def one_and_many(name, command, large, baseline=""):
    """The cases of a command on one sentence, and on the `large` workload."""
    return [
        Case(f"one sentence: {name}", command.replace("SIZE", "one"), NUMPY, runs=10),
        Case(name, command.replace("SIZE", large), baseline),
    ]


def cases():
    label = "srl label --jobs 1"
    table = [
        Case(NUMPY, "python -c 'import numpy'", runs=10),
        Case("help", "srl --help", NUMPY, runs=10),
        Case(READ, f"python -c {shlex.quote(NLTK)} {{large.mrg}}"),
        *one_and_many(LABEL, label + " {SIZE.mrg}", "large", READ),
        Case("label with 2 jobs", "srl label --jobs 2 {large.mrg}", LABEL),
        Case("label to a folder", label + " {large.mrg} --output-dir {scratch}", LABEL),
        Case("label gzip input", label + " {large.mrg.gz}", LABEL),
        Case("memory: half the trees", label + " {half.mrg}", runs=1),
        Case("memory: 5 times the trees", label + " {huge.mrg}", "memory: half the trees", runs=1),
        Case("memory: 1% damaged", label + " {huge.damaged}", "memory: 5 times the trees", 1, 1),
        Case(
            PAPER, f"python -c {shlex.quote(KERNEL)} {{small.paper.svm}} {{train.kernel}}", runs=1
        ),
        Case("label given predicates", label + " --predicates given {large.conll}", PAPER),
    ]
    for name in FORMATS:
        command = f"{label} --format {name} {{SIZE.mrg}}"
        table += one_and_many(f"label trees to {name}", command, "large", LABEL)
    for name, command, large, baseline in [
        ("label columns", label + " {SIZE.conll}", "large", LABEL),
        ("label libsvm", label + " {SIZE.like.svm} --model {train.model}", "train", ""),
        ("label text", label + " --input text {SIZE.txt}", "small", ""),
        ("label lines", label + " --input lines {SIZE.txt}", "small", ""),
        ("label documents", label + " --format csv {SIZE.csv}", "small", "label lines"),
        (
            "label_documents",
            f"python -c {shlex.quote(DOCUMENTS)} {{SIZE.txt}}",
            "small",
            "label lines",
        ),
        ("label text with cbc", label + " --system cbc --input text {SIZE.txt}", "small", ""),
        ("label tokens", label + " --input tokens {SIZE.tokens}", "small", ""),
        ("label with chunker1", label + " --system chunker1 {SIZE.mrg}", "train", ""),
        ("label with chunker2", label + " --system chunker2 {SIZE.mrg}", "train", ""),
        ("Python API", f"python -c {shlex.quote(API)} {{SIZE.mrg}}", "large", LABEL),
        ("parse", "srl parse --jobs 1 {SIZE.txt}", "small", ""),
        ("score", "srl score {SIZE.conll} {SIZE.predicted}", "large", LABEL),
        ("score errors", "srl score --errors {SIZE.conll} {SIZE.predicted}", "train", ""),
        ("score trees", "srl score {SIZE.mrg} {SIZE.charniak.mrg}", "large", LABEL),
        ("convert", "srl convert --format props {SIZE.conll}", "large", LABEL),
        ("featurize", "srl featurize {SIZE.conll} --features paper -o {scratch}", "train", ""),
        ("coverage", "srl coverage {SIZE.paper.svm} {SIZE.paper.svm}", "train", ""),
    ]:
        table += one_and_many(name, command, large, baseline)
    return [
        *table,
        Case("parse with 2 jobs", "srl parse --jobs 2 {small.txt}", "parse"),
        # One sentence is too little to learn from.
        Case("prune", "srl prune {train.paper.svm} -o {scratch}", runs=1),
        Case("train-ova", "srl train-ova --jobs 1 {train.pruned.svm} -o {scratch}", runs=1),
        Case("adapt", "srl train-ova --jobs 1 --adapt cbc {small.full.svm} -o {scratch}", runs=1),
        Case("lexicon", "srl lexicon {train.conll} -o {scratch}", runs=1),
        Case("cluster", "srl cluster {train.mrg} -o {scratch}", runs=1),
        Case(
            "train-parser, an epoch of Model 1",
            "srl train-parser {small.mrg} --paper-model 1 --epochs 1 -o {scratch}",
            runs=1,
        ),
    ]


def measure(case, workloads):
    with tempfile.TemporaryDirectory(dir=workloads.folder) as scratch:
        arguments, log = (
            workloads.arguments(case.command, Path(scratch, "out")),
            Path(scratch, "log"),
        )
        with log.open("wb") as errors:
            began = time.perf_counter()
            process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != case.exit_code:
            raise RuntimeError(f"exit {process.returncode}: {log.read_text()[-300:].strip()}")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Timing(wall, usage.ru_utime + usage.ru_stime, peak)


def row(case, timings, table, workloads):
    timing, sentences = timings[case.name], workloads.sentences(case.command)
    ratio = ""
    if case.baseline in timings:
        theirs = workloads.sentences(table[case.baseline].command)
        share = sentences / theirs if sentences and theirs else 1  # compare sentence for sentence
        ratio = f"{timing.wall / timings[case.baseline].wall / share:.3g} × {case.baseline}"
    count, rate = f"{sentences:,}", f"{sentences / timing.wall:,.0f}"
    figures = f"{timing.wall:.3f}", f"{timing.cpu:.3f}", f"{timing.megabytes:.0f}"
    cells = case.name, count if sentences else "", *figures, rate if sentences > 1 else "", ratio
    return f"| {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("patterns", nargs="*", metavar="PATTERN", help="a regular expression")
    parser.add_argument("--scale", type=float, default=1, help="1 makes `large` 200,000 sentences")
    parser.add_argument(
        "--repeat", type=int, default=3, help="runs of each case of middling length"
    )
    parser.add_argument("--keep", type=Path, help="a folder that keeps the inputs for the next run")
    parser.add_argument("--list", action="store_true", help="show the cases' names")
    options = parser.parse_args()
    table = {case.name: case for case in cases()}
    chosen = [name for name in table if re.search("|".join(options.patterns), name)]
    if options.list:
        return print("\n".join(chosen))
    if not chosen or "SRL_TEST_DATA" not in os.environ:
        parser.error("name at least one case, and set SRL_TEST_DATA to the folder of corpora/")
    needed = {*chosen, *(table[name].baseline for name in chosen)}
    print(
        "| Case | Sentences | Wall, s | CPU, s | Peak, MB | Sentences/s | Time against baseline |"
    )
    print("|---|--:|--:|--:|--:|--:|---|", flush=True)
    timings, failed = {}, False
    with tempfile.TemporaryDirectory() as temporary:
        corpora = Path(os.environ["SRL_TEST_DATA"], "corpora")
        workloads = Workloads(corpora, options.keep or Path(temporary), options.scale)
        for case in (case for case in table.values() if case.name in needed):
            try:
                runs = range(case.runs or options.repeat)
                timings[case.name] = min(measure(case, workloads) for _ in runs)
                print(row(case, timings, table, workloads), flush=True)
            except (RuntimeError, subprocess.CalledProcessError) as error:
                print(f"| {case.name} | failed | | | | | |", flush=True)
                print(f"{case.name}: {error}", file=sys.stderr)
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
