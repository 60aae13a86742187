"""Making the encoder faster while it trains, by removing the heads and units that matter least.

A head's or a unit's importance is the squared gradient of the loss with respect to a gate on its
output, summed over the batches since the last cut. Layers compete for one budget.
"""

from typing import Any

import torch
from torch import Tensor, nn

from srl.encoder.layers import Encoder


class _Blocks:
    """One kind of block in every layer: heads, or groups of feed-forward units."""

    def __init__(self, pairs: list[tuple[nn.Linear, nn.Linear]], width: int) -> None:
        self.pairs, self.width = pairs, width  # each layer's products into and out of its blocks
        self.count = sum(after.weight.shape[1] // width for _, after in pairs)
        self.importance: Tensor | float = 0.0

    def observe(self) -> None:
        weights: list[Any] = [after.weight for _, after in self.pairs]
        gates = [(weight * weight.grad).sum(0) for weight in weights]
        self.importance += torch.cat(gates).view(-1, self.width).sum(1) ** 2

    def cut(self, share: float, optimizer: torch.optim.Optimizer) -> None:
        importance, self.importance = torch.as_tensor(self.importance), 0.0
        sizes = [after.weight.shape[1] // self.width for _, after in self.pairs]
        for layer in importance.split(sizes):
            layer[layer.argmax()] = torch.inf  # no layer is left empty
        kept = torch.zeros(len(importance), dtype=torch.bool)
        kept[importance.argsort(descending=True)[: max(round(share * self.count), len(sizes))]] = 1
        for (before, after), blocks in zip(self.pairs, kept.split(sizes), strict=True):
            columns = blocks.repeat_interleave(self.width)
            rows = columns.repeat(len(before.bias) // len(columns))  # queries, keys and values
            for parameter, axis, chosen in [
                (before.weight, 0, rows),
                (before.bias, 0, rows),
                (after.weight, 1, columns),
            ]:
                parameter.grad, state = None, optimizer.state[parameter]
                for tensor in (parameter, state["exp_avg"], state["exp_avg_sq"]):
                    tensor.data = tensor.index_select(axis, chosen.nonzero()[:, 0])


class Thinning:
    """Cuts an encoder down to the shares `keep` of its heads and of its feed-forward units."""

    def __init__(self, encoder: Encoder, keep: tuple[float, float]) -> None:
        layers: list[Any] = list(encoder.layers)
        heads = [(layer.project, layer.mix) for layer in layers]
        units = [(layer.widen, layer.narrow) for layer in layers]
        self.kinds, self.keep = (_Blocks(heads, encoder.head_width), _Blocks(units, 1)), keep

    @torch.no_grad()
    def observe(self) -> None:
        """Take in the last batch's gradients."""
        for kind in self.kinds:
            kind.observe()

    @torch.no_grad()
    def cut(self, progress: float, optimizer: torch.optim.Optimizer) -> None:
        """Cuts are large at first, and small as `progress` nears 1."""
        for kind, keep in zip(self.kinds, self.keep, strict=True):
            kind.cut(keep + (1 - keep) * (1 - progress) ** 3, optimizer)
