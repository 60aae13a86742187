"""The encoder and its heads. The encoder runs once a sentence, and `RoleHead` once a predicate."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from srl.encoder.layers import Dropout, Encoder
from srl.roles.hybrid.spans import SCORE_LIMIT
from srl.roles.hybrid.training.definitions import NUMBERS, ROLE_WIDTH, SENSE_WIDTH, Definitions

WIDTH = 256  # of a word's vector, as the heads read it
POINTERS = 3  # to a word's governor, and to the far ends of the phrases that it begins and ends
_NEAR = 12  # words from a predicate beyond which distances are alike


@dataclass(frozen=True)
class HeadSize:
    inputs: int
    hidden: int  # each way
    layers: int


class BothWays(nn.Module):
    """A bidirectional LSTM over padded rows. PyTorch's own is slow on a processor when packed."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.ahead, self.back = nn.LSTM(inputs, hidden), nn.LSTM(inputs, hidden)

    def forward(self, values: Tensor, lengths: Tensor) -> Tensor:
        """[words, predicates, inputs] to [words, predicates, 2 * hidden]."""
        steps, rows = torch.arange(len(values))[:, None], torch.arange(len(lengths))
        mirror = (
            torch.where(steps < lengths, lengths - 1 - steps, steps) * len(rows) + rows
        ).ravel()

        def mirrored(it: Tensor) -> Tensor:
            return it.flatten(0, 1).index_select(0, mirror).view(it.shape)

        return torch.cat([self.ahead(values)[0], mirrored(self.back(mirrored(values))[0])], 2)


class RoleHead(nn.Module):
    def __init__(self, roles: list[str], size: HeadSize, dropout: Dropout) -> None:
        super().__init__()
        self.word = nn.Linear(WIDTH, 2 * size.inputs)
        self.predicate = nn.Linear(WIDTH + SENSE_WIDTH, 2 * size.inputs)
        self.distance = nn.Embedding(2 * _NEAR + 1, size.inputs)
        widths = [size.inputs, *[2 * size.hidden] * (size.layers - 1)]
        self.layers = nn.ModuleList(BothWays(width, size.hidden) for width in widths)
        self.choose = nn.Linear(2 * size.hidden, 3 * len(roles))
        self.ask = nn.Linear(2 * size.hidden, ROLE_WIDTH)
        is_number = [[f"ARG{n}" in role for role in roles] for n in range(NUMBERS)]
        self.numbers, self.dropout = nn.Buffer(torch.tensor(is_number).float()), dropout
        with torch.no_grad():
            self.choose.bias.view(3, -1).copy_(torch.tensor([[-4.0], [-0.5], [-2.0]]))

    def forward(
        self,
        vectors: Tensor,
        words: Tensor,
        lengths: Tensor,
        predicates: Tensor,
        senses: Tensor,
        roles: Tensor,
    ) -> Tensor:
        """Scores by word, predicate, part of a span and role; see `spans`.

        `words` is [words, predicates]. It and `predicates` point into `vectors`.
        """
        own = self.predicate(torch.cat([vectors.index_select(0, predicates), senses], 1))
        pairs = self.word(vectors).index_select(0, words.ravel()).unflatten(0, words.shape)
        width = self.distance.embedding_dim
        values = pairs[..., :width] + own[:, :width] + pairs[..., width:] * own[:, width:]
        values = values + self.distance((words - predicates).clamp(-_NEAR, _NEAR) + _NEAR)
        for layer in self.layers:
            values = layer(self.dropout(values), lengths)
        values = self.dropout(values)
        scores = self.choose(values).float().unflatten(2, (3, -1))
        # A role's definition counts once for a span, at its first word.
        fits = (self.ask(values).transpose(0, 1) @ roles.transpose(1, 2)).transpose(0, 1)
        begins = scores[:, :, :1] + (fits @ self.numbers)[:, :, None].float()
        return torch.cat([begins, scores[:, :, 1:]], 2).clamp(-SCORE_LIMIT, SCORE_LIMIT)


class SenseHead(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.word, self.particle = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.ask = nn.Linear(WIDTH, SENSE_WIDTH + 2)

    def forward(
        self, vectors: Tensor, words: Tensor, particles: Tensor, senses: Tensor, counts: Tensor
    ) -> Tensor:
        """A score for each reading of a word, with its particle or -1, and its uses in corpora."""
        particle = self.particle(vectors.index_select(0, particles.clamp(min=0)))
        hidden = self.word(vectors.index_select(0, words)) + particle * (particles >= 0)[:, None]
        asked, often = self.ask(functional.gelu(hidden)).float(), (counts + 0.5).log()
        return (asked[:, 2:] * senses).sum(1) + asked[:, 0] + often * (0.5 + 0.1 * asked[:, 1])


class RoleNetwork(nn.Module):
    def __init__(
        self,
        encoder: Encoder,
        definitions: Definitions,
        tags: int,
        roles: list[str],
        head: HeadSize,
    ) -> None:
        super().__init__()
        self.encoder, self.definitions, self.dropout = encoder, definitions, encoder.dropout
        self.narrow, self.norm = nn.Linear(encoder.width, WIDTH), nn.LayerNorm(WIDTH, 1e-5, False)
        self.tagger = nn.Linear(WIDTH, tags + 1)  # the last is for being a predicate
        self.senses, self.roles = SenseHead(), RoleHead(roles, head, self.dropout)
        self.pointers = nn.Linear(WIDTH, POINTERS * 2 * 64)  # they only teach the encoder syntax

    def forward(self, ids: Tensor, shapes: Tensor, mask: Tensor | None = None) -> Tensor:
        """[sentences, pieces] to [sentences, pieces, WIDTH]."""
        return self.norm(self.narrow(self.dropout(self.encoder(ids, shapes, mask))).float())
