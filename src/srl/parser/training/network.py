"""The Simple Synchrony Network (Henderson 2003; Musillo and Merlo 2005, section 2.2).

    history = tanh(words + features + the histories of the four structurally local nodes)
    P(move) = softmax(weights . history)

With an encoder, the softmax also sees a gated layer over the same inputs and the history.
"""

import itertools
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from srl.encoder.layers import Dropout


class _Recurrence(torch.autograd.Function):
    """The histories of known derivations. Autograd's own gather would cost steps squared.

    Rows `bounds[t]` up to `bounds[t + 1]` are step `t` of every derivation. `local` points to
    earlier rows, counting from 1; 0 is no node.
    """

    @staticmethod
    def forward(
        ctx: Any, inputs: Tensor, weight: Tensor, local: Tensor, bounds: list[int]
    ) -> Tensor:
        history = torch.cat([torch.zeros_like(inputs[:1]), inputs])
        for first, last in itertools.pairwise(bounds):
            nodes = history.index_select(0, local[first:last].view(-1)).view(last - first, -1)
            history[first + 1 : last + 1].addmm_(nodes, weight.T).tanh_()
        ctx.save_for_backward(history, weight, local)
        ctx.bounds = bounds
        return history[1:]

    @staticmethod
    def backward(ctx: Any, *outer: Tensor) -> tuple[Tensor, Tensor, None, None]:
        (history, weight, local), bounds = ctx.saved_tensors, ctx.bounds
        gradient = torch.cat([torch.zeros_like(history[:1]), outer[0]])
        slope = 1 - history * history
        for first, last in zip(bounds[-2::-1], bounds[:0:-1], strict=True):
            step = gradient[first + 1 : last + 1].mul_(slope[first + 1 : last + 1])
            gradient.index_add_(
                0, local[first:last].view(-1), (step @ weight).view(-1, len(weight))
            )
        return gradient[1:], gradient[1:].T @ history[local].flatten(1), None, None


class Network(nn.Module):
    """Scores the moves of a state, and `extra` further classes: function labels or next words."""

    def __init__(
        self, history: int, gated: int, feature_values: int, moves: int, extra: int, dropout: float
    ) -> None:
        super().__init__()
        self.history, self.width, self.moves = history, history + 2 * gated, moves
        self.features = nn.Parameter(torch.randn(feature_values, self.width) * 0.1)
        self.local = nn.Linear(4 * history, history, bias=False)
        self.gate = nn.Linear(history, 2 * gated) if gated else None
        self.dropout = Dropout(dropout)
        self.choose = nn.Linear(history + gated, moves + extra)

    def forward(self, inputs: Tensor, local: Tensor) -> tuple[Tensor, Tensor]:
        """One step: the history and scores of states, from their summed inputs and local nodes."""
        history = torch.tanh(inputs[:, : self.history] + self.local(local))
        return history, self._scores(inputs, history)

    def unroll(self, inputs: Tensor, local: Tensor, bounds: list[int]) -> Tensor:
        """The scores of every state of known derivations; see `_Recurrence`."""
        with torch.autocast("cpu", enabled=False):
            recur: Callable[..., Tensor] = _Recurrence.apply
            history = recur(inputs[:, : self.history], self.local.weight, local, bounds)
        return self._scores(inputs, history).float()

    def _scores(self, inputs: Tensor, history: Tensor) -> Tensor:
        hidden = history
        if self.gate is not None:
            both = inputs[:, self.history :] + self.gate(history)
            half = self.gate.out_features // 2
            hidden = torch.cat([history, functional.relu(both[:, :half]) * both[:, half:]], 1)
        return self.choose(self.dropout(hidden))
