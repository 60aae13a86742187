"""A trained network as a model's part: three ONNX graphs, and the tables that feed them."""

import copy
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.export import Dim
from torch.onnx.ops import symbolic

from srl.encoder.export import onnx_graph, quantize
from srl.encoder.pieces import Tokenizer
from srl.encoder.table import PieceTable
from srl.features.values import string_codes
from srl.models.file import Part
from srl.roles.hybrid.training.examples import Labels
from srl.roles.hybrid.training.losses import Group
from srl.roles.hybrid.training.network import WIDTH, BothWays, RoleNetwork


class _Reader(nn.Module):
    def __init__(self, network: RoleNetwork) -> None:
        super().__init__()
        self.encoder, self.narrow = network.encoder, network.narrow
        self.norm, self.tagger = network.norm, network.tagger

    def forward(self, pieces: Tensor, shapes: Tensor, chosen: Tensor) -> tuple[Tensor, Tensor]:
        words = self.encoder(pieces, shapes).flatten(0, 1).index_select(0, chosen)
        vectors = self.norm(self.narrow(words))
        return vectors, self.tagger(vectors)


class _Lstm(nn.Module):
    """`BothWays` as one operator. ONNX orders the gates input, output, forget, cell."""

    def __init__(self, layer: BothWays) -> None:
        super().__init__()

        def stacked(name: str) -> Tensor:
            ways = [getattr(way, f"{name}_l0").chunk(4) for way in (layer.ahead, layer.back)]
            return torch.stack([torch.cat([way[n] for n in (0, 3, 1, 2)]) for way in ways])

        self.inner, self.outer = nn.Buffer(stacked("weight_hh")), nn.Buffer(stacked("weight_ih"))
        self.bias = nn.Buffer(torch.cat([stacked("bias_ih"), stacked("bias_hh")], 1))

    def forward(self, values: Tensor, lengths: Tensor) -> Tensor:
        hidden = self.inner.shape[2]
        given = [values, self.outer, self.inner, self.bias, lengths]
        attributes: dict[str, Any] = {"direction": "bidirectional", "hidden_size": hidden}
        shape = (values.shape[0], 2, values.shape[1], hidden)
        both = symbolic("LSTM", given, attributes, dtype=torch.float32, shape=shape)
        return both.transpose(1, 2).flatten(2)


class _SenseHead(nn.Module):
    def __init__(self, network: RoleNetwork, step: float) -> None:
        super().__init__()
        self.head, self.step = network.senses, step

    def forward(
        self, vectors: Tensor, words: Tensor, particles: Tensor, senses: Tensor, counts: Tensor
    ) -> Tensor:
        return self.head(vectors, words, particles, senses.float() * self.step, counts)


class _RoleHead(nn.Module):
    def __init__(self, network: RoleNetwork, sense_step: float, role_step: float) -> None:
        super().__init__()
        self.head, self.sense_step, self.role_step = network.roles, sense_step, role_step
        layers: list[Any] = list(self.head.layers)
        self.head.layers = nn.ModuleList(map(_Lstm, layers))

    def forward(
        self,
        vectors: Tensor,
        words: Tensor,
        lengths: Tensor,
        predicates: Tensor,
        senses: Tensor,
        roles: Tensor,
    ) -> Tensor:
        senses, roles = senses.float() * self.sense_step, roles.float() * self.role_step
        return self.head(vectors, words, lengths, predicates, senses, roles).exp()


def _in_steps(values: Tensor) -> tuple[NDArray[np.int8], float]:
    step = float(values.abs().max()) / 127
    return (values / step).round().to(torch.int8).numpy(), step


@torch.no_grad()
def export(
    trained: RoleNetwork,
    labels: Labels,
    tokenizer: Tokenizer,
    table: PieceTable,
    samples: Iterable[Group],
) -> Part:
    network = copy.deepcopy(trained).eval()
    codes = string_codes(labels.rolesets)
    order = np.argsort(codes)
    defined = network.definitions(torch.from_numpy(np.append(order, len(order))))
    (senses, sense_step), (roles, role_step) = map(_in_steps, defined)
    seen = (group.inputs() for group in samples)
    network.add_module("narrow", quantize(network.encoder, network.narrow, seen, smooth=True))
    network.encoder.add_module("pieces", nn.Identity())

    def numbers(*shape: int) -> Tensor:
        return torch.zeros(shape, dtype=torch.long)

    def graph(module: nn.Module, **inputs: Tensor) -> NDArray[np.uint8]:
        """An input's leading axes of 3, 5 or 7 may be of any size."""
        sizes = {
            name: {axis: Dim.DYNAMIC for axis, size in enumerate(it.shape[:2]) if size in (3, 5, 7)}
            for name, it in inputs.items()
        }
        return onnx_graph(module, inputs, sizes)

    vectors = torch.zeros(5, WIDTH)
    some_senses, some_roles = (torch.from_numpy(it[[0, 0, 0]]) for it in (senses, roles))
    arrays = {
        "reader": graph(
            _Reader(network),
            pieces=torch.zeros(3, 7, network.encoder.width),
            shapes=numbers(3, 7),
            chosen=numbers(5),
        ),
        "sense-head": graph(
            _SenseHead(network, sense_step),
            vectors=vectors,
            words=numbers(3),
            particles=numbers(3),
            senses=some_senses,
            counts=torch.zeros(3),
        ),
        "role-head": graph(
            _RoleHead(network, sense_step, role_step),
            vectors=vectors,
            words=numbers(7, 3),
            lengths=numbers(3).int(),
            predicates=numbers(3),
            senses=some_senses,
            roles=some_roles,
        ),
        "tokenizer": np.frombuffer(tokenizer.json, np.uint8),
    }
    tables: dict[str, NDArray[Any]] = {
        "rolesets": codes[order],
        "senses": senses,
        "definitions": roles,
    }
    return Part({"tags": labels.tags, "roles": labels.roles}, arrays | tables | asdict(table))
