"""Times text to roles beside BLLIP's parse alone, as whole processes on one core.

    SRL_TEST_DATA=DIR python tests/benchmarks/text.py [BLLIP_MODEL]

The text is `ewt.train.txt`, repeated to 20,000 sentences. BLLIP_MODEL is the folder
`models/bllip_wsj_no_aux` of nltk_data, for the package `bllipparser`. BLLIP's first stage parses
every hundredth sentence with its default settings; its loading is not counted.
"""

import itertools
import lzma
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SENTENCES = 20_000
BLLIP = """
import sys, time
from bllipparser import RerankingParser
parser = RerankingParser()
parser.load_parser_model(sys.argv[1] + "/parser")
lines = open(sys.argv[2], encoding="utf-8").read().split("\\n")[:-1:100]
began = time.process_time()
for line in lines:
    parser.parse(line, rerank=False)
print(len(lines) / (time.process_time() - began))
"""


def srl(*arguments):
    """CPU seconds and peak megabytes."""
    command = [sys.executable, "-m", "srl", *map(str, arguments), "--jobs", "1"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"srl {arguments[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(bllip_model=None):
    source = Path(os.environ["SRL_TEST_DATA"], "corpora", "ewt.train.txt.xz")
    lines = lzma.decompress(source.read_bytes()).splitlines(keepends=True)
    with tempfile.TemporaryDirectory() as folder:
        one, many = Path(folder, "one.txt"), Path(folder, "many.txt")
        one.write_text("Mia sold the boat on Friday.\n")
        many.write_bytes(b"".join(itertools.islice(itertools.cycle(lines), SENTENCES)))
        seconds, peak = min(srl("label", "--input", "text", one) for _ in range(5))
        print(f"one sentence to roles: {seconds:.2f} s, {peak:.0f} MB")
        for name, command in [("trees", "parse"), ("roles", "label")]:
            seconds, peak = srl(command, "--input", "lines", many)
            print(f"text to {name}: {SENTENCES / seconds:.0f} sentences/s, {peak:.0f} MB")
        if bllip_model:
            rate = float(subprocess.check_output([sys.executable, "-c", BLLIP, bllip_model, many]))
            print(
                f"BLLIP: {rate:.1f} sentences/s; text to roles is {SENTENCES / seconds / rate:.0f}x"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
