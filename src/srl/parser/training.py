"""Training a parser, with a checkpoint after every epoch."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
import xxhash
from tokenizers import Tokenizer

from srl.errors import SrlError
from srl.formats.atomic import atomic_output
from srl.parser.encoder import Encoder, find_encoder, load_tokenizer
from srl.parser.examples import Example, Treebank, collate, examples, survey
from srl.parser.export import export
from srl.parser.model import Model
from srl.parser.pieces import mark
from srl.parser.runtime import PART
from srl.parser.thinning import Thinning
from srl.svm.model import Model as ModelFile
from srl.svm.model import Part

_WARM_UP = 0.25  # epochs in which the rate rises
_COOL_DOWN = 0.65  # the share of the run in which it falls to zero
_THINNING = 0.1, 0.35  # the shares of the run between which the encoder is thinned
_CUT_EVERY = 40  # batches
_SAMPLES = 15  # batches that set the scales of int8
_HEAD_RATE = 2e-3  # for all that is not pretrained


@dataclass(frozen=True)
class Recipe:
    encoder: str | None = None  # a hub name or a folder; None for one of the paper's models
    paper_model: int | None = None
    layers: int = 6  # how many of the encoder's, from the lowest
    keep: tuple[float, float] = (1, 1)  # the shares left of their heads and feed-forward units
    epochs: int = 10
    rate: float = 2e-4  # the encoder's
    batch_pieces: int = 600
    role_weight: float = 0.5
    masking: float = 0.05  # the share of pieces hidden from the encoder
    dropout: float = 0.1
    pair_count: int = 20
    seed: int = 0


class Training:
    """A run. The same treebanks and recipe give the same weights, resumed or not."""

    def __init__(self, treebanks: Sequence[Treebank], recipe: Recipe) -> None:
        torch.manual_seed(recipe.seed)
        self.recipe, self.shares = recipe, [treebank.share for treebank in treebanks]
        self.tokenizer: Tokenizer | None = None
        encoder = None
        if recipe.encoder is not None:
            folder = find_encoder(recipe.encoder)
            encoder = Encoder(folder, recipe.layers, recipe.dropout)
            self.tokenizer = load_tokenizer(folder)
        settings = survey(treebanks, recipe.paper_model, recipe.pair_count)
        self.examples = [examples(treebank, settings, self.tokenizer) for treebank in treebanks]
        if not self.examples[0]:
            raise SrlError("no training sentence is short enough; split the text into sentences")
        self.model = Model(settings, encoder)
        pretrained = set() if encoder is None else set(encoder.parameters())
        trained = [p for p in self.model.parameters() if p.requires_grad]
        groups = [
            {"params": [p for p in trained if p in pretrained], "peak": recipe.rate},
            {"params": [p for p in trained if p not in pretrained], "peak": _HEAD_RATE},
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
        self.thinning = Thinning(encoder, recipe.keep) if encoder and min(recipe.keep) < 1 else None
        self.epoch = 0

    def batches(self, epoch: int) -> list[list[Example]]:
        """An epoch's sentences in groups of like length. Shares take turns through a treebank."""
        chosen: list[Example] = []
        for bank, share in zip(self.examples, self.shares, strict=True):
            turn = np.random.default_rng(self.recipe.seed).permutation(len(bank))
            count = round(share * len(bank))
            chosen += [bank[turn[n % len(bank)]] for n in range(epoch * count, (epoch + 1) * count)]
        random = np.random.default_rng([self.recipe.seed, epoch])
        lengths = np.array([len(example.ids) for example in chosen])
        groups: list[list[Example]] = [[]]
        for n in np.argsort(lengths + random.random(len(chosen))):
            if groups[-1] and (len(groups[-1]) + 1) * lengths[n] > self.recipe.batch_pieces:
                groups.append([])
            groups[-1].append(chosen[n])
        return [groups[n] for n in random.permutation(len(groups))]

    def run_epoch(self, advance: Callable[[], object] = lambda: None) -> dict[str, float]:
        """Train for one more epoch. Returns each loss per word."""
        recipe, batches = self.recipe, self.batches(self.epoch)
        torch.manual_seed(recipe.seed * 1000 + self.epoch)
        self.model.train()
        totals: dict[str, float] = {}
        first, last = int(_THINNING[0] * recipe.epochs), math.ceil(_THINNING[1] * recipe.epochs)
        for n, group in enumerate(batches):
            done = self.epoch + (n + 0.5) / len(batches)
            height = min(done / _WARM_UP, 1, (1 - done / recipe.epochs) / _COOL_DOWN)
            for part in self.optimizer.param_groups:
                part["lr"] = part["peak"] * height
            for name, loss in self._step(group).items():
                totals[name] = totals.get(name, 0) + loss
            if self.thinning and first <= self.epoch < last:
                self.thinning.observe()
                if (
                    len(batches) - 1 - n
                ) % _CUT_EVERY == 0:  # so the last comes before a checkpoint
                    self.thinning.cut((done - first) / (last - first), self.optimizer)
            advance()
        self.epoch += 1
        self.model.eval()
        words = sum(len(example.tags) - 2 for group in batches for example in group)
        return {name: total / words for name, total in totals.items()}

    def _step(self, group: list[Example]) -> dict[str, float]:
        batch = collate(group, self.model.settings)
        if self.tokenizer is not None:
            hidden = (torch.rand(batch.ids.shape) < self.recipe.masking) & (batch.shapes > 1)
            batch.ids[hidden] = mark(self.tokenizer, "MASK")
        with torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported()):
            losses = self.model.losses(batch)
        weights = {"roles": self.recipe.role_weight}
        total = torch.stack([weights.get(name, 1) * loss for name, loss in losses.items()]).sum()
        self.optimizer.zero_grad()
        torch.autograd.backward(total / self.recipe.batch_pieces)
        self.optimizer.step()
        return {name: loss.item() for name, loss in losses.items()}

    def exported(self, tagger: dict[str, Part]) -> ModelFile:
        """The model file. `tagger` is the paper's models' tagger, and empty with an encoder."""
        samples = (collate(group, self.model.settings) for group in self.batches(0)[:_SAMPLES])
        return ModelFile(PART, tagger | {PART: export(self.model, self.tokenizer, samples)})

    def save(self, path: Path) -> None:
        state = {
            "run": self._fingerprint(),
            "epoch": self.epoch,
            "model": self.model.state_dict(),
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
        for name, parameter in self.model.named_parameters():
            parameter.data = torch.empty_like(state["model"][name])  # thinning changes shapes
        self.model.load_state_dict(state["model"])
        self.optimizer.load_state_dict(state["optimizer"])
        self.epoch = state["epoch"]

    def _fingerprint(self) -> str:
        digest = xxhash.xxh3_64(repr((asdict(self.recipe), self.shares)).encode())
        for example in itertools.chain(*self.examples):
            for array in (
                example.ids,
                example.tags,
                example.moves,
                example.functions,
                example.roles,
            ):
                digest.update(array.tobytes())
        return digest.hexdigest()
