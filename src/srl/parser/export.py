"""A trained parser as two ONNX graphs: one reads the words, one makes a step of the network.

The encoder's products are int8. Each input's scale is fixed here, from training sentences: a
scale taken from the batch, as in dynamic quantisation, would let one sentence sway another's tree.
"""

from __future__ import annotations

import copy
import logging
import warnings
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.export import Dim
from torch.onnx.ops import symbolic

from srl.parser.automaton import SHIFT
from srl.parser.encoder import Encoder
from srl.parser.examples import Tensors
from srl.parser.model import Model
from srl.svm.model import Part

_OPSET = 20
_WEIGHT_LIMIT = 63  # larger weights overflow the pairwise sums of processors without VNNI


def _rounded(weight: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Rows of int8, and each row's scale."""
    scale = weight.detach().abs().amax(1).clamp(min=1e-8) / limit
    return (weight.detach() / scale[:, None]).round().to(torch.int8), scale


class _Table(nn.Module):
    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        rows, scale = _rounded(table.weight, 127)
        self.rows, self.scale = nn.Buffer(rows), nn.Buffer(scale[:, None])

    def forward(self, ids: Tensor) -> Tensor:
        gather = nn.functional.embedding
        return gather(ids, self.rows).float() * gather(ids, self.scale)


class _Product(nn.Module):
    """A linear layer whose inputs lie between `low` and `high`; with `heads`, attention too."""

    def __init__(self, linear: nn.Linear, low: float, high: float, heads: int = 0) -> None:
        super().__init__()
        weight, scale = _rounded(linear.weight, _WEIGHT_LIMIT)
        self.weight, self.scale = nn.Buffer(weight.T.contiguous()), nn.Buffer(scale)
        self.step = nn.Buffer(torch.tensor((high - low) / 255))
        self.zero = nn.Buffer((-low / self.step).round().to(torch.uint8))
        self.bias, self.heads = linear.bias, heads

    def forward(self, values: Tensor) -> Tensor:
        inputs = [values, self.step, self.zero]
        small = symbolic("QuantizeLinear", inputs, dtype=torch.uint8, shape=values.shape)
        attributes: dict[str, Any] = {"num_heads": self.heads} if self.heads else {}
        operator, width = "MatMulIntegerToFloat", len(self.bias)
        given: list[Any] = [small, self.weight, self.step, self.scale, self.zero, None, self.bias]
        if self.heads:
            operator, width = "QAttention", width // 3
            given = [small, self.weight, self.bias, self.step, self.scale, None, self.zero]
        shape = (*values.shape[:-1], width)
        name = f"com.microsoft::{operator}"
        return symbolic(name, given, attributes, dtype=torch.float32, shape=shape, version=1)


class _Attended(nn.Module):
    def forward(self, mixed: Tensor, mask: None) -> Tensor:
        return mixed


class _Reader(nn.Module):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self.reader, self.words, self.tagger = model.reader, model.words, model.tagger

    def forward(self, ids: Tensor, shapes: Tensor, chosen: Tensor) -> tuple[Tensor, Tensor]:
        vectors = self.reader(ids, shapes).flatten(0, 1).index_select(0, chosen)
        return self.words(vectors), self.tagger(vectors).argmax(1)


class _Step(nn.Module):
    """Histories, the moves' log probabilities and, with an encoder, the function labels' scores."""

    def __init__(self, model: Model) -> None:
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


def _quantize(model: Model, encoder: Encoder, samples: Iterable[Tensors]) -> None:
    seen: dict[nn.Module, list[Tensor]] = {}
    for module in model.modules():
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(
                lambda layer, given: seen.setdefault(layer, []).append(
                    torch.stack(given[0].aminmax())
                )
            )
    for batch in samples:
        model.words(encoder(batch.ids, batch.shapes, batch.mask))

    def product(linear: nn.Linear, heads: int = 0) -> _Product:
        low, high = torch.stack(seen[linear]).median(0).values.tolist()
        return _Product(linear, min(low, 0), max(high, 1e-6), heads)

    layer: Any
    for layer in encoder.layers:
        heads = layer.mix.weight.shape[1] // encoder.head_width
        layer.project, layer.attend = product(layer.project, heads), _Attended()
        layer.mix, layer.widen, layer.narrow = map(product, (layer.mix, layer.widen, layer.narrow))
    model.add_module("words", product(model.words))
    encoder.add_module("pieces", _Table(encoder.pieces))
    for module in model.modules():
        module._forward_pre_hooks.clear()


def _graph(
    module: nn.Module, inputs: dict[str, Tensor], sizes: dict[str, Any]
) -> NDArray[np.uint8]:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.eval(), kwargs=inputs, dynamic_shapes=sizes, opset_version=_OPSET, verbose=False
        )
    assert program is not None
    proto = program.model_proto
    graph = proto.graph
    for item in (
        graph,
        *graph.node,
        *graph.input,
        *graph.output,
        *graph.value_info,
        *graph.initializer,
    ):
        del item.metadata_props[:]  # stack traces, with this machine's paths
    return np.frombuffer(proto.SerializeToString(), np.uint8)


@torch.no_grad()
def export(trained: Model, tokenizer: Tokenizer | None, samples: Iterable[Tensors]) -> Part:
    """The parser's part of a model file."""
    model = copy.deepcopy(trained).eval()
    network = model.network
    arrays: dict[str, NDArray[Any]] = {"features": network.features.numpy()}
    if isinstance(model.reader, Encoder) and tokenizer is not None:
        _quantize(model, model.reader, samples)
        arrays["tokenizer"] = np.frombuffer(tokenizer.to_str().encode(), np.uint8)
    ids, rows = torch.zeros(3, 7, dtype=torch.long), {0: Dim.DYNAMIC}
    both = {0: Dim.DYNAMIC, 1: Dim.DYNAMIC}
    arrays["reader"] = _graph(
        _Reader(model),
        {"ids": ids, "shapes": ids.clone(), "chosen": torch.arange(5)},
        {"ids": both, "shapes": both, "chosen": rows},
    )
    step = {"inputs": torch.zeros(3, network.width), "local": torch.zeros(3, 4 * network.history)}
    if model.settings.paper_model:
        step["next"] = torch.zeros(3, dtype=torch.long)
    arrays["network"] = _graph(_Step(model), step, dict.fromkeys(step, rows))
    return Part(asdict(model.settings), arrays)
