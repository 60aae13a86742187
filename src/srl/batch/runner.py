"""A run: inputs through a model, into one output or a folder of them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from srl.batch.job import Job
from srl.batch.sources import Source
from srl.batch.stream import Event, answer_locally, answer_on, requests
from srl.errors import SrlError, describe
from srl.files.atomic import COMPRESSED, atomic_output, refuse_overwrite
from srl.files.checksums import Checksum, checksum


@dataclass
class Tally:
    faults: int = 0
    first_fault: str = ""
    unparsed: int = 0


class _InputFailed(SrlError):
    """One input cannot be read to its end, though others may."""


@dataclass(frozen=True)
class Run:
    """Damaged sentences are reported and keep their places; the good ones are all written.

    The output's bytes do not depend on `jobs` or `scheduler`.
    """

    job: Job
    source: Source
    report: Callable[[str], None]  # takes a line for the user
    advance: Callable[[int], None]  # takes a count of sentences just written
    jobs: int = 1
    scheduler: str | None = None

    def to_file(self, inputs: Sequence[str], output: str) -> bool:
        """Write all inputs to one output, `-` for standard output. True if nothing was damaged."""
        for path in inputs:
            if path != "-":
                Path(path).stat()  # a misspelt last name should not wait for the others
        refuse_overwrite([output], self._files(inputs))
        self.job.load()
        with self._events(inputs, restart=False) as events:
            return not self._write(events, inputs, output).faults

    def to_folder(self, inputs: Sequence[str], folder: Path) -> bool:
        """Write an output per input, skipping finished ones. True if nothing was damaged."""
        from srl.batch.folder import Receipt, assign

        self.job.load()
        settings = checksum(self.job.files(), repr((self.job, self.source)))
        recipes, clean = {}, True
        for path in inputs:
            try:
                recipes[path] = self._recipe(path, settings)
            except (SrlError, OSError) as error:
                self.report(describe(error))
                clean = False
        destinations = assign(
            folder, list(recipes), self.job.format.suffix, self._files(list(recipes))
        )
        todo = []
        for path, destination in destinations.items():
            if (receipt := destination.finished(recipes[path])) is None:
                todo.append(path)
                continue
            self._report_unparsed(path, receipt.unparsed)
            if receipt.faults:
                self.report(
                    f"{destination.output}: finished earlier, with "
                    f"{_sentences(receipt.faults)} damaged; the first was {receipt.first_fault}"
                )
                clean = False
        if not todo:
            return clean
        with self._events(todo, restart=True) as events:
            for path in todo:
                destination, digest = destinations[path], Checksum()
                try:
                    tally = self._write(events, [path], str(destination.output), digest.update)
                except _InputFailed as error:
                    self.report(f"{error}" if path in str(error) else f"{path}: {error}")
                    for _ in iter(events.__next__, None):  # the rest of this input
                        pass
                    clean = False
                else:
                    destination.sign(
                        Receipt(destination.owner, recipes[path], digest.end(), **vars(tally))
                    )
                    clean = clean and not tally.faults
        return clean

    def _files(self, inputs: Sequence[str]) -> list[str | Path]:
        return [*self.job.files(), *(file for path in inputs for file in self.source.files(path))]

    def _recipe(self, path: str, settings: str) -> str:
        """Empty for a pipe, which can be read only once, and so is never taken as finished."""
        if Path(path).is_fifo() or Path(path).is_char_device():
            return ""
        Path(path).open("rb").close()  # refuses a folder
        return checksum(self.source.files(path), settings)

    def _events(self, inputs: Sequence[str], restart: bool) -> closing[Any]:
        wanted = requests(inputs, self.source, restart)
        events: Any
        if self.scheduler is None:
            files = ("/dev/stdin" if file == "-" else file for file in self._files(inputs))
            at_hand = all(Path(file).is_file() or Path(file).is_dir() for file in files)
            events = answer_locally(self.job, wanted, self.jobs, at_hand)
        else:
            from srl.batch.dask_workers import dask_workers

            events = answer_on(dask_workers(self.job, self.scheduler), wanted)
        return closing(events)

    def _write(
        self,
        events: Iterator[Event],
        inputs: Sequence[str],
        output: str,
        observe: Callable[[bytes], None] = lambda data: None,
    ) -> Tally:
        tally = Tally()
        with atomic_output(output) as file:

            def put(data: bytes) -> None:
                file.write(data)
                observe(data)

            put(self.job.format.header)
            for path in inputs:
                unparsed = 0
                for answer in iter(events.__next__, None):
                    if isinstance(answer, SrlError):
                        raise _InputFailed(answer)
                    put(answer.data)
                    if not output.endswith(COMPRESSED):  # a flush would change those bytes
                        file.flush()
                    for fault in answer.faults:
                        self.report(fault)
                        tally.first_fault = tally.first_fault or fault
                    tally.faults += len(answer.faults)
                    unparsed += answer.unparsed
                    self.advance(answer.sentences)
                self._report_unparsed(path, unparsed)
                tally.unparsed += unparsed
            put(self.job.format.footer)
        return tally

    def _report_unparsed(self, path: str, count: int) -> None:
        if count:
            name = "standard input" if path == "-" else path
            self.report(f"{name}: {_sentences(count)} unparsed, each kept as an empty record")


def _sentences(count: int) -> str:
    return f"{count} sentence{'s' * (count != 1)}"
