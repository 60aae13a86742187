"""Times this `srl` against another release, in turns, and prints a Markdown table.

    SRL_TEST_DATA=DIR python tests/benchmarks/release.py OTHER/bin/python [PATTERN ...]

A row has each side's least CPU time for the whole process, and the median ratio of the turns, which
holds when the machine's speed drifts. Text is paragraphs of news.
"""

import os
import re
import shlex
import sys
import tempfile
from pathlib import Path
from statistics import median

from commands import Case, measure
from workloads import SMALL_CALLS, Workloads

LABEL, CALLS = "srl label --jobs 1", f"python -c {shlex.quote(SMALL_CALLS)}"
CASES = [
    Case("trees", LABEL + " {half.mrg}", runs=3),
    Case("text, by default", LABEL + " --input text {small.news}", runs=3),
    Case("text with cbc", LABEL + " --system cbc --input text {small.news}", runs=7),
    Case("text with chunker2", LABEL + " --system chunker2 --input text {many.news}", runs=3),
    Case("a call for each tree", CALLS + " {small.mrg}", runs=7),
    Case("a call for each sentence of text", CALLS + " {small.txt}", runs=3),
    Case("tiny files to a folder", LABEL + " --output-dir {scratch} {many.mrg.files}", runs=1),
    Case("one tree", LABEL + " {one.mrg}", runs=40),
    Case("one sentence of text", LABEL + " --input text {one.txt}", runs=20),
]


def main(other, *patterns):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # 0.1.0 leaves it on
    corpora = Path(os.environ["SRL_TEST_DATA"], "corpora")
    print("| Case | CPU, s | The other's | Times as fast | Peak, MB | The other's |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        sides = [Workloads(corpora, Path(folder), 1, python) for python in (sys.executable, other)]
        for case in (case for case in CASES if re.search("|".join(patterns), case.name)):
            turns = [[measure(case, side) for side in sides] for _ in range(case.runs)]
            ours, theirs = (min(runs, key=lambda it: it.cpu) for runs in zip(*turns, strict=True))
            ratio = median(theirs.cpu / ours.cpu for ours, theirs in turns)
            print(
                f"| {case.name} | {ours.cpu:.3f} | {theirs.cpu:.3f} | {ratio:.2f} "
                f"| {ours.megabytes:.0f} | {theirs.megabytes:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
