"""CPU time and memory of the three training commands, on a tenth of EWT and on all of it.

SRL_TEST_DATA=DIR python tests/benchmarks/growth.py [FEATURES]
"""

import os
import sys
import tempfile
from pathlib import Path

from commands import Case, measure
from workloads import Workloads


def main(features="full"):
    with tempfile.TemporaryDirectory() as name:
        folder, timings = Path(name), {}
        workloads = Workloads(Path(os.environ["SRL_TEST_DATA"], "corpora"), folder, 1)
        sentences = workloads.path("train", "conll").read_bytes().split(b"\n\n")[:-1]
        os.chdir(folder)
        for step in (10, 1):
            Path("part").write_bytes(b"".join(rows + b"\n\n" for rows in sentences[::step]))
            for command in (
                f"featurize part --features {features} -o rows.svm",
                "prune rows.svm --jobs 1 -o pruned.svm",
                "train-ova pruned.svm --jobs 1 -o model",
            ):
                timing = measure(Case(command, f"srl {command}"), workloads)
                timings.setdefault(command.split()[0], []).append(timing)
            print(f"{Path('rows.svm').read_bytes().count(10):,} rows")
    print("\n| Command | CPU s, a tenth | All | Ratio | Peak MB, a tenth | All | Ratio |")
    print("|---" * 7 + "|")
    for command, (few, many) in timings.items():
        time = f"{few.cpu:.1f} | {many.cpu:.1f} | {many.cpu / few.cpu:.1f}"
        memory = (
            f"{few.megabytes:.0f} | {many.megabytes:.0f} | {many.megabytes / few.megabytes:.1f}"
        )
        print(f"| `{command}` | {time} | {memory} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
