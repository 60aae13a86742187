"""A run: inputs through a model, into one output or a folder of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from srl.batch.job import Job, Reply
from srl.batch.sources import Reader, Source
from srl.batch.stream import answer_locally, answer_on, bundles
from srl.errors import SrlError, describe
from srl.files.atomic import COMPRESSED, atomic_output, refuse_overwrite
from srl.files.checksums import Checksum, checksum
from srl.version import VERSION

if TYPE_CHECKING:
    from srl.batch.folder import Destination, Receipt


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
        with self._replies(inputs, restart=False) as replies, atomic_output(output) as file:
            is_packed = output.endswith(COMPRESSED)  # a flush would change those bytes
            return not self._write(
                replies, inputs, file, lambda _: is_packed or file.flush()
            ).faults

    def to_folder(self, inputs: Sequence[str], folder: Path, force: bool = False) -> bool:
        """Write an output per input, skipping finished ones. True if nothing was damaged.

        A file that no receipt vouches for is reported and kept, unless `force` is given.
        """
        from srl.batch.folder import assign

        self.job.load()
        settings = checksum(self.job.files(), repr((VERSION, self.job, self.source)))
        recipes, clean = {}, True
        for path in inputs:
            try:
                recipes[path] = self._recipe(path, settings)
            except (SrlError, OSError) as error:
                self.report(describe(error))
                clean = False
        read = self._files(list(recipes))
        todo = {}
        for path, destination in assign(
            folder, list(recipes), self.job.format.suffix, read
        ).items():
            try:
                if receipt := destination.finished(recipes[path]):
                    clean &= self._report_finished(path, destination, receipt)
                    continue
                if not force:
                    destination.check_unedited()
                todo[path] = destination
            except (SrlError, OSError) as error:
                self.report(describe(error))
                clean = False
        if todo:
            with self._replies(list(todo), restart=True) as replies:
                for path, destination in todo.items():
                    clean &= self._deliver(replies, path, destination, recipes[path], force)
        return clean

    def _report_finished(self, path: str, destination: Destination, receipt: Receipt) -> bool:
        self._report_unparsed(path, receipt.unparsed)
        if receipt.faults:
            self.report(
                f"{destination.output}: finished earlier, with {_sentences(receipt.faults)} "
                f"damaged; the first was {receipt.first_fault}"
            )
        return not receipt.faults

    def _deliver(
        self,
        replies: Iterator[Reply],
        path: str,
        destination: Destination,
        recipe: str,
        force: bool,
    ) -> bool:
        """Write one input's output and its receipt. True if nothing was damaged."""
        from srl.batch.folder import NotOurs, Receipt

        digest = Checksum()
        try:
            with atomic_output(destination.output, into_streams=False) as file:
                tally = self._write(replies, [path], file, digest.update)
                file.flush()
                receipt = Receipt(destination.owner, recipe, digest.end(), **vars(tally))
                destination.sign(receipt, force)
        except NotOurs as error:
            self.report(str(error))
            return False
        except _InputFailed as error:
            self.report(f"{error}" if path in str(error) else f"{path}: {error}")
            for _ in iter(replies.__next__, None):  # the rest of this input
                pass
            return False
        return not tally.faults

    def _files(self, inputs: Sequence[str]) -> list[str | Path]:
        return [*self.job.files(), *(file for path in inputs for file in self.source.files(path))]

    def _recipe(self, path: str, settings: str) -> str:
        """Empty for a pipe, which can be read only once, and so is never taken as finished."""
        if Path(path).is_fifo() or Path(path).is_char_device():
            return ""
        Path(path).open("rb").close()  # refuses a folder
        is_named = isinstance(self.source, Reader) and path in self.source.named
        return checksum(self.source.files(path), settings + ascii(path) * is_named)

    def _replies(self, inputs: Sequence[str], restart: bool) -> closing[Any]:
        wanted = bundles(inputs, self.source, restart)
        replies: Any
        if self.scheduler is None:
            files = ("/dev/stdin" if file == "-" else file for file in self._files(inputs))
            at_hand = all(Path(file).is_file() or Path(file).is_dir() for file in files)
            replies = answer_locally(self.job, wanted, self.jobs, at_hand)
        else:
            from srl.batch.dask_workers import dask_workers

            replies = answer_on(dask_workers(self.job, self.scheduler), wanted)
        return closing(replies)

    def _write(
        self,
        replies: Iterator[Reply],
        inputs: Sequence[str],
        file: BinaryIO,
        wrote: Callable[[bytes], object],
    ) -> Tally:
        def put(data: bytes) -> None:
            file.write(data)
            wrote(data)

        tally, layout = Tally(), self.job.format
        put(layout.header)
        for path in inputs:
            unparsed = 0
            for answer in iter(replies.__next__, None):  # None ends an input
                if isinstance(answer, SrlError):
                    raise _InputFailed(answer)
                data = answer.data
                put(data if isinstance(data, bytes) else layout.styled(spill=put).write(data))
                for fault in answer.faults:
                    self.report(fault)
                    tally.first_fault = tally.first_fault or fault
                tally.faults += len(answer.faults)
                unparsed += answer.unparsed
                self.advance(answer.sentences)
            self._report_unparsed(path, unparsed)
            tally.unparsed += unparsed
        put(layout.footer)
        return tally

    def _report_unparsed(self, path: str, count: int) -> None:
        if count:
            name = "standard input" if path == "-" else path
            self.report(f"{name}: {_sentences(count)} unparsed, each kept as an empty record")


def _sentences(count: int) -> str:
    return f"{count} sentence{'s' * (count != 1)}"
