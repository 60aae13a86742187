"""Networks as ONNX graphs, with the encoder's products in int8.

Each input's scale is fixed here, from training sentences: a scale taken from the batch, as in
dynamic quantisation, would let one sentence sway another's result.
"""

import logging
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.onnx.ops import symbolic

from srl.encoder.layers import Encoder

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
    """A linear layer; with `heads`, attention too.

    `seen` has each input's least and greatest value in each sample. To `smooth` is to move half
    of an outsized input's scale into its weights (Xiao et al. 2023), which RoBERTa needs.
    """

    def __init__(self, linear: nn.Linear, seen: Tensor, smooth: bool, heads: int = 0) -> None:
        super().__init__()
        weight, evening = linear.weight.detach(), None
        if smooth:
            largest = seen.abs().amax((0, 1))
            share = largest.clamp(min=largest.median()) / weight.square().mean(0).sqrt()
            evening = share.clamp(1e-6, 1e6).rsqrt()
            weight, seen = weight / evening, seen * evening
        self.evening = None if evening is None else nn.Buffer(evening)
        low = min(float(seen[:, 0].amin(1).median()), 0)
        high = max(float(seen[:, 1].amax(1).median()), 1e-6)
        weight, scale = _rounded(weight, _WEIGHT_LIMIT)
        self.weight, self.scale = nn.Buffer(weight.T.contiguous()), nn.Buffer(scale)
        self.step = nn.Buffer(torch.tensor((high - low) / 255))
        self.zero = nn.Buffer((-low / self.step).round().to(torch.uint8))
        self.bias, self.heads = linear.bias, heads

    def forward(self, values: Tensor) -> Tensor:
        values = values if self.evening is None else values * self.evening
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


def quantize(
    encoder: Encoder,
    last: nn.Linear,
    samples: Iterable[tuple[Tensor, Tensor, Tensor | None]],
    smooth: bool = False,
) -> nn.Module:
    """Make the encoder int8 in place, and give the int8 form of the layer that reads it."""
    seen: dict[nn.Module, list[Tensor]] = {}
    linears = [last, *(module for module in encoder.modules() if isinstance(module, nn.Linear))]

    def note(layer: nn.Module, given: tuple[Tensor]) -> None:
        seen.setdefault(layer, []).append(torch.stack(given[0].flatten(0, 1).aminmax(dim=0)))

    for linear in linears:
        linear.register_forward_pre_hook(note)
    for ids, shapes, mask in samples:
        last(encoder(ids, shapes, mask))

    def product(linear: nn.Linear, heads: int = 0) -> _Product:
        return _Product(linear, torch.stack(seen[linear]), smooth, heads)

    layer: Any
    for layer in encoder.layers:
        heads = layer.mix.weight.shape[1] // encoder.head_width
        layer.project, layer.attend = product(layer.project, heads), _Attended()
        layer.mix, layer.widen, layer.narrow = map(product, (layer.mix, layer.widen, layer.narrow))
    encoder.add_module("pieces", _Table(encoder.pieces))
    return product(last)


def onnx_graph(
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
