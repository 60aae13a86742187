"""Feeds one reader damaged inputs, and reports any crash, hang, traceback or broken batch.

    SRL_CHECKED=1 pip install .    # bounds checks on
    python tests/fuzz/fuzz.py trees 600

Each case has its own seed, so `--first CASE` with 0 seconds repeats just that one.
"""

import argparse
import faulthandler
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path
from random import Random

from targets import TARGETS

from srl.errors import SrlError

HANG_SECONDS = 120


def run_case(target, random, note, folder):
    """Whether the input was refused. A kernel that left its bounds is never a refusal."""
    try:
        target(random, note, folder)
    except SrlError as error:
        if "Out of bounds on buffer access" in str(error):
            raise
        return True
    return False


def fuzz(reader, seconds, seed, first):
    faults, refused, case, noted = Counter(), 0, first, [b""]

    def note(data):
        noted[0] = data
        return data

    def record(error):
        place = traceback.extract_tb(error.__traceback__)[-1:]
        key = type(error), *((frame.filename, frame.lineno) for frame in place)
        faults[key] += 1
        if faults[key] == 1:
            print(f"case {case}: {noted[0][:1000]!r}", file=sys.stderr)
            traceback.print_exception(error, limit=-3)

    sys.unraisablehook = lambda ignored: record(ignored.exc_value)  # from a C function
    faulthandler.enable()
    start, cpu = time.monotonic(), time.process_time()
    with tempfile.TemporaryDirectory() as folder, Path(folder, "case").open("wb", 0) as last:
        print(f"after a crash or a hang, {last.name} names the case", file=sys.stderr)
        while case == first or time.process_time() - cpu < seconds:
            last.seek(0)
            last.write(b"%d\n" % case)
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            try:
                refused += run_case(TARGETS[reader], Random(f"{seed} {case}"), note, Path(folder))
            except Exception as error:
                record(error)
            case += 1
    faulthandler.cancel_dump_traceback_later()
    print(
        f"{reader}: {case - first:,} cases in {time.monotonic() - start:.0f} s "
        f"({time.process_time() - cpu:.0f} s of CPU), {refused:,} refused, "
        f"{faults.total():,} faults"
    )
    if refused == case - first > 100:
        sys.exit("every case was refused, so nothing was tested; does the sound input read?")
    return faults.total()


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    options.add_argument("reader", choices=TARGETS)
    options.add_argument("seconds", type=float, help="of processor time")
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--first", type=int, default=0, metavar="CASE")
    sys.exit(fuzz(**vars(options.parse_args())) > 0)
