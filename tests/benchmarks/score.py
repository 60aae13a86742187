"""Times `srl score` beside `srl label` on the same sentences, as whole processes on one core.

Usage: python tests/benchmarks/score.py GOLD.conll [SENTENCES]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path


def srl(*arguments):
    """CPU seconds and peak megabytes."""
    command = [sys.executable, "-m", "srl", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"srl {arguments[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(source, sentences=200_000):
    text = Path(source).read_bytes().rstrip() + b"\n\n"
    copies = -(-int(sentences) // text.count(b"\n\n"))
    print(copies * text.count(b"\n\n"), "sentences")
    with tempfile.TemporaryDirectory() as folder:
        gold, trees, predicted = (Path(folder, name) for name in ("gold", "trees", "predicted"))
        with gold.open("wb") as file:
            file.writelines([text] * copies)
        srl("convert", "--format", "trees", gold, "-o", trees)
        runs = {
            "label trees": srl("label", "--jobs", 1, trees, "-o", predicted),
            "score roles": srl("score", gold, predicted),
            "score two systems": srl("score", gold, predicted, "--against", gold),
            "score trees": srl("score", trees, trees),
            "convert to props": srl("convert", "--format", "props", gold),
        }
    for name, (seconds, megabytes) in runs.items():
        ratio = seconds / runs["label trees"][0]
        print(f"{name:18}{seconds:7.2f} s{ratio:7.2f} of labelling{megabytes:6.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
