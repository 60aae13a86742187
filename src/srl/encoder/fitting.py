"""Fitting a network to examples: batches, the learning rate, thinning and checkpoints."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
import xxhash
from numpy.typing import NDArray
from torch import Tensor, nn

from srl.encoder.layers import Encoder
from srl.encoder.thinning import Thinning
from srl.errors import SrlError
from srl.files.atomic import atomic_output
from srl.syntax.arrays import Ints

_WARM_UP = 0.25  # epochs in which the rate rises
_COOL_DOWN = 0.65  # the share of the run in which it falls to zero
_CUT_EVERY = 40  # batches
_SAVE_EVERY = 240  # seconds
_HEAD_RATE = 2e-3  # for all that is not pretrained


@dataclass(frozen=True)
class Schedule:
    epochs: int = 10
    rate: float = 2e-4  # the encoder's highest
    batch_pieces: int = 600
    keep: tuple[float, float] = (1, 1)  # the shares left of its heads and feed-forward units
    thinning: tuple[float, float] = (0.1, 0.35)  # the shares of the run between which they go
    seed: int = 0


class HasPieces(Protocol):
    @property
    def ids(self) -> Ints: ...


# From a description and a number of steps, a block that gives the function to call after each.
Progress = Callable[[str, int], AbstractContextManager[Callable[..., object]]]


class Fitting[Example: HasPieces](ABC):
    """A run. The same examples and schedule give the same weights, resumed or not.

    Each epoch takes its share of every corpus.
    """

    def __init__(
        self,
        network: nn.Module,
        encoder: Encoder | None,
        corpora: Sequence[tuple[list[Example], float]],
        schedule: Schedule,
    ) -> None:
        if not corpora[0][0]:
            raise SrlError("no training sentence is short enough; split the text into sentences")
        self.network, self.corpora, self.schedule = network, corpora, schedule
        pretrained = set() if encoder is None else set(encoder.parameters())
        trained = [p for p in network.parameters() if p.requires_grad]
        groups = [
            {"params": [p for p in trained if p in pretrained], "peak": schedule.rate},
            {"params": [p for p in trained if p not in pretrained], "peak": _HEAD_RATE},
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
        thins = encoder is not None and min(schedule.keep) < 1
        self.thinning = Thinning(encoder, schedule.keep) if encoder and thins else None
        self.epoch, self.step = 0, 0  # the next batch, and its place in its epoch

    @abstractmethod
    def losses(self, group: list[Example]) -> dict[str, Tensor]:
        """Weighted losses by name, each summed over the group."""

    @abstractmethod
    def identity(self) -> Iterable[str | NDArray[Any]]:
        """The options and the data by which a checkpoint is known to be this run's."""

    def batches(self, epoch: int) -> list[list[Example]]:
        """An epoch's sentences in groups of like length. Shares take turns through a corpus."""
        chosen: list[Example] = []
        for corpus, share in self.corpora:
            turn = np.random.default_rng(self.schedule.seed).permutation(len(corpus))
            count = round(share * len(corpus))
            places = range(epoch * count, (epoch + 1) * count)
            chosen += [corpus[turn[place % len(corpus)]] for place in places]
        random = np.random.default_rng([self.schedule.seed, epoch])
        lengths = np.array([len(example.ids) for example in chosen])
        groups: list[list[Example]] = [[]]
        for n in np.argsort(lengths + random.random(len(chosen))):
            if groups[-1] and (len(groups[-1]) + 1) * lengths[n] > self.schedule.batch_pieces:
                groups.append([])
            groups[-1].append(chosen[n])
        return [groups[n] for n in random.permutation(len(groups))]

    def run(self, checkpoint: Path, report: Callable[[str], None], progress: Progress) -> None:
        """Train to the end, from the checkpoint if there is one, and keep that up to date."""
        report(f"training on {sum(len(corpus) for corpus, _ in self.corpora):,} sentences")
        if checkpoint.exists():
            self.resume(checkpoint)
            report(f"resuming from {checkpoint}, after epoch {self.epoch}")
        while self.epoch < self.schedule.epochs:
            name, batches = (
                f"epoch {self.epoch + 1} of {self.schedule.epochs}",
                self.batches(self.epoch),
            )
            totals, pieces, saved = dict[str, float](), 0, time.monotonic()
            with progress(name, len(batches) - self.step) as advance:
                for group, losses in self.steps(batches):
                    pieces += sum(len(example.ids) for example in group)
                    totals |= {key: totals.get(key, 0) + loss for key, loss in losses.items()}
                    # Only at a cut, since the importance gathered between cuts is not saved.
                    at_cut = (len(batches) - self.step) % _CUT_EVERY == 0
                    if at_cut and self.step and time.monotonic() > saved + _SAVE_EVERY:
                        self.save(checkpoint)
                        saved = time.monotonic()
                    advance()
            self.save(checkpoint)
            means = ", ".join(f"{key} {total / pieces:.3f}" for key, total in totals.items())
            report(f"{name}, loss per piece: {means}")
        self.network.eval()

    def steps(
        self, batches: list[list[Example]]
    ) -> Iterator[tuple[list[Example], dict[str, float]]]:
        """Learn from the rest of this epoch's batches, and give each with its losses."""
        schedule, epoch = self.schedule, self.epoch
        if not self.step:
            torch.manual_seed(schedule.seed * 1000 + epoch)
        self.network.train()
        first = int(schedule.thinning[0] * schedule.epochs)
        last = math.ceil(schedule.thinning[1] * schedule.epochs)
        for n in range(self.step, len(batches)):
            done = epoch + (n + 0.5) / len(batches)
            height = min(done / _WARM_UP, 1, (1 - done / schedule.epochs) / _COOL_DOWN)
            losses = self._learn(batches[n], height)
            if self.thinning and first <= epoch < last:
                self.thinning.observe()
                if (len(batches) - 1 - n) % _CUT_EVERY == 0:  # so that one ends the epoch
                    self.thinning.cut((done - first) / (last - first), self.optimizer)
            self.epoch, self.step = epoch + (n + 1) // len(batches), (n + 1) % len(batches)
            yield batches[n], losses

    def _learn(self, group: list[Example], height: float) -> dict[str, float]:
        for part in self.optimizer.param_groups:
            part["lr"] = part["peak"] * height
        with in_bfloat16():
            losses = self.losses(group)
        self.optimizer.zero_grad()
        total = torch.stack(list(losses.values())).sum()
        torch.autograd.backward(total / self.schedule.batch_pieces)
        self.optimizer.step()
        return {name: loss.item() for name, loss in losses.items()}

    def save(self, path: Path) -> None:
        state = {
            "run": self._fingerprint(),
            "place": (self.epoch, self.step),
            "random": torch.get_rng_state(),
            "network": self.network.state_dict(),
            "optimizer": self.optimizer.state_dict(),
        }
        with atomic_output(str(path), compress=False) as file:
            torch.save(state, file)

    def resume(self, path: Path) -> None:
        try:
            state = torch.load(path, weights_only=True)
            same = state["run"] == self._fingerprint()
        except Exception as error:  # the loader has no error type of its own
            raise SrlError(f"{path}: not a readable checkpoint; delete it to start anew") from error
        if not same:
            raise SrlError(
                f"{path}: the checkpoint of a run with other files or options; "
                "repeat those, or delete it to start anew"
            )
        load_weights(self.network, state["network"])
        self.optimizer.load_state_dict(state["optimizer"])
        torch.set_rng_state(state["random"])
        self.epoch, self.step = state["place"]

    def _fingerprint(self) -> str:
        digest = xxhash.xxh3_64(repr((self.schedule, [s for _, s in self.corpora])).encode())
        for item in self.identity():
            digest.update(item.encode() if isinstance(item, str) else item.tobytes())
        return digest.hexdigest()


def in_bfloat16() -> AbstractContextManager[Any]:
    """Where that is native. Emulated, it is slower than float32."""
    return torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported())


def load_weights(network: nn.Module, weights: dict[str, Tensor]) -> None:
    """Also where thinning has changed their shapes."""
    for name, parameter in network.named_parameters():
        parameter.data = torch.empty_like(weights[name])
    network.load_state_dict(weights)
