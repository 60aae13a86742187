"""`srl` with one more command, `toy`: the real runner around a labeler that tests can steer.

Its model is a file that holds a roleset, which it gives to every verb. For each block it adds
its process id to the file `log` beside the model, and then sleeps for `--pause` seconds.
"""

import os
import re
import time
from dataclasses import dataclass, replace
from pathlib import Path

import click
import numpy as np

from srl import cli
from srl.batch.sources import Reader
from srl.cli.batch_options import batch_options, format_options
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings


@dataclass(frozen=True)
class Toy:
    model: Path
    pause: float

    def files(self):
        return [self.model]

    def load(self):
        roleset = self.model.read_text()

        def label(batch):
            with self.model.with_name("log").open("a") as log:
                # Small inputs come together, and each one's first word ends in a lone 0.
                firsts = batch.trees.words.test(re.compile(r"(?<![\d])0\Z|\Aa\Z").search)
                log.write(f"{os.getpid()}\n" * max(firsts.sum(), 1))
            time.sleep(self.pause)
            verbs = np.flatnonzero(batch.trees.tags.test(lambda tag: tag.startswith("VB")))
            names, roles = (Strings(np.zeros_like(verbs), [name]) for name in (roleset, "V"))
            first, sure = np.arange(len(verbs) + 1), np.ones(len(verbs), np.float32)
            frames = Frames(verbs, names, names, first, roles, verbs, verbs + 1, sure)
            return replace(batch, frames=frames)

        return label


@click.command("toy")
@click.option("--pause", default=0.0)
@format_options
@batch_options
def command(batch, pause, format_name, meanings, frames):
    task = Toy(Path("model").resolve(), pause)
    batch.run(task, Reader(None, batch.encoding), batch.format(format_name, frames, meanings))


def main():
    cli.group.get_command = lambda context, name: command
    cli.main()
