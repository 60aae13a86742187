"""Times the readers, by CPU time within one process, beside `nltk.Tree.fromstring`.

SRL_TEST_DATA=... python tests/benchmarks/readers.py
"""

import io
import lzma
import os
import time
from pathlib import Path
from random import Random

import nltk

from srl.formats.inputs import read_batches, read_blocks
from srl.formats.outputs import FORMATS


def fastest(work):
    times = []
    for _ in range(5):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def drain(items):
    for _ in items:
        pass


def time_reader(data):
    blocks = list(read_blocks(io.BytesIO(data)))
    splitting = fastest(lambda: drain(read_blocks(io.BytesIO(data))))
    both = fastest(lambda: drain(read_batches([io.BytesIO(data)])))
    return sum(map(len, blocks)), splitting, both


def main():
    corpora = Path(os.environ["SRL_TEST_DATA"], "corpora")
    trees = lzma.decompress((corpora / "ewt.train.mrg.xz").read_bytes())
    lines, random = trees.splitlines(), Random(0)
    cut = (line[: len(line) // 2] if random.random() < 0.01 else line for line in lines)
    inputs = {"trees": trees, "trees, 1% cut off": b"\n".join(cut)}
    batches = list(read_batches([corpora / "ewt.train.conll.xz"]))
    for name in ("conll", "props", "bio", "jsonl"):
        inputs[name] = b"".join(map(FORMATS[name].write, batches))

    texts = [line.decode() for line in lines]
    baseline = fastest(lambda: drain(map(nltk.Tree.fromstring, texts)))
    print(f"nltk: {baseline / len(lines) * 1e6:.1f} µs a tree")
    print(f"{'input':<20}{'split, µs':>12}{'in all, µs':>12}{'of nltk':>10}")
    for name, data in inputs.items():
        count, splitting, both = time_reader(data)
        assert count == len(lines)
        each = 1e6 / count
        print(f"{name:<20}{splitting * each:12.2f}{both * each:12.2f}{both / baseline:10.3f}")


if __name__ == "__main__":
    main()
