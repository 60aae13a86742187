"""A run of training for the parser."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor

from srl.encoder.fitting import Fitting, Schedule
from srl.encoder.layers import Encoder, find_encoder, load_tokenizer
from srl.encoder.pieces import Tokenizer
from srl.models.file import Model, Part
from srl.parser.runtime import PART
from srl.parser.training.examples import Example, Treebank, collate, examples, survey
from srl.parser.training.export import export
from srl.parser.training.losses import ParserNetwork

_SAMPLES = 15  # batches that set the scales of int8


@dataclass(frozen=True)
class Recipe:
    encoder: str | None = None  # a hub name or a folder; None for one of the paper's models
    paper_model: int | None = None
    layers: int = 6  # how many of the encoder's, from the lowest
    role_weight: float = 0.5
    masking: float = 0.05  # the share of pieces hidden from the encoder
    dropout: float = 0.1
    pair_count: int = 20


class ParserTraining(Fitting[Example]):
    def __init__(self, treebanks: Sequence[Treebank], recipe: Recipe, schedule: Schedule) -> None:
        torch.manual_seed(schedule.seed)
        self.recipe = recipe
        self.tokenizer: Tokenizer | None = None
        encoder = None
        if recipe.encoder is not None:
            folder = find_encoder(recipe.encoder)
            encoder = Encoder(folder, recipe.layers, recipe.dropout)
            self.tokenizer = load_tokenizer(folder)
        settings = survey(treebanks, recipe.paper_model, recipe.pair_count)
        corpora = [(examples(bank, settings, self.tokenizer), bank.share) for bank in treebanks]
        self.model = ParserNetwork(settings, encoder)
        super().__init__(self.model, encoder, corpora, schedule)

    def losses(self, group: list[Example]) -> dict[str, Tensor]:
        batch = collate(group, self.model.settings)
        if self.tokenizer is not None:
            hidden = (torch.rand(batch.ids.shape) < self.recipe.masking) & (batch.shapes > 1)
            batch.ids[hidden] = self.tokenizer.mark("MASK")
        weights = {"roles": self.recipe.role_weight}
        return {name: weights.get(name, 1) * it for name, it in self.model.losses(batch).items()}

    def identity(self) -> Iterator[str | NDArray[Any]]:
        yield repr(self.recipe)
        for corpus, _ in self.corpora:
            for it in corpus:
                yield from (it.ids, it.tags, it.moves, it.functions, it.roles)

    def exported(self, tagger: dict[str, Part]) -> Model:
        """The model file. `tagger` is the paper's models' tagger, and empty with an encoder."""
        samples = (collate(group, self.model.settings) for group in self.batches(0)[:_SAMPLES])
        return Model(PART, tagger | {PART: export(self.model, self.tokenizer, samples)})
