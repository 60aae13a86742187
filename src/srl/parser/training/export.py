"""A trained parser as two ONNX graphs: one reads the words, one makes a step of the network."""

import copy
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.export import Dim

from srl.encoder.export import onnx_graph, quantize
from srl.encoder.layers import Encoder
from srl.encoder.pieces import Tokenizer
from srl.models.file import Part
from srl.parser.automaton import SHIFT
from srl.parser.training.examples import Tensors
from srl.parser.training.losses import ParserNetwork


class _Reader(nn.Module):
    def __init__(self, model: ParserNetwork) -> None:
        super().__init__()
        self.reader, self.words, self.tagger = model.reader, model.words, model.tagger

    def forward(self, ids: Tensor, shapes: Tensor, chosen: Tensor) -> tuple[Tensor, Tensor]:
        vectors = self.reader(ids, shapes).flatten(0, 1).index_select(0, chosen)
        return self.words(vectors), self.tagger(vectors).argmax(1)


class _Step(nn.Module):
    """Histories, the moves' log probabilities and, with an encoder, the function labels' scores."""

    def __init__(self, model: ParserNetwork) -> None:
        super().__init__()
        self.network = model.network

    def forward(self, inputs: Tensor, local: Tensor, next: Tensor | None = None) -> list[Tensor]:
        history, scores = self.network(inputs, local)
        count = self.network.moves
        moves, extra = scores[:, :count].log_softmax(1), scores[:, count:]
        if next is None:
            return [history, moves, extra]
        word = extra.log_softmax(1).gather(1, next[:, None])
        return [history, moves + word * (torch.arange(count) == SHIFT)]


@torch.no_grad()
def export(trained: ParserNetwork, tokenizer: Tokenizer | None, samples: Iterable[Tensors]) -> Part:
    """The parser's part of a model file."""
    model = copy.deepcopy(trained).eval()
    network = model.network
    arrays: dict[str, NDArray[Any]] = {"features": network.features.numpy()}
    if isinstance(model.reader, Encoder) and tokenizer is not None:
        seen = ((batch.ids, batch.shapes, batch.mask) for batch in samples)
        model.add_module("words", quantize(model.reader, model.words, seen))
        arrays["tokenizer"] = np.frombuffer(tokenizer.json, np.uint8)
    ids, rows = torch.zeros(3, 7, dtype=torch.long), {0: Dim.DYNAMIC}
    both = {0: Dim.DYNAMIC, 1: Dim.DYNAMIC}
    arrays["reader"] = onnx_graph(
        _Reader(model),
        {"ids": ids, "shapes": ids.clone(), "chosen": torch.arange(5)},
        {"ids": both, "shapes": both, "chosen": rows},
    )
    step = {"inputs": torch.zeros(3, network.width), "local": torch.zeros(3, 4 * network.history)}
    if model.settings.paper_model:
        step["next"] = torch.zeros(3, dtype=torch.long)
    arrays["network"] = onnx_graph(_Step(model), step, dict.fromkeys(step, rows))
    return Part(asdict(model.settings), arrays)
