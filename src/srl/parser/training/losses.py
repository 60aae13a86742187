"""The whole parser in PyTorch: word inputs, the network and the losses that train them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from srl.encoder.layers import Dropout, Encoder
from srl.parser.functions import GROUPS, UNOBSERVED
from srl.parser.settings import Settings
from srl.parser.training.examples import ROLE_CLASSES, Tensors
from srl.parser.training.network import Network

_REACH = 16  # words from a predicate beyond which distances are alike


class PairTable(nn.Module):
    """The paper's word inputs: a vector for each tag, and one for each frequent tag-word pair."""

    width = 96

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.pieces = nn.Embedding(1 + len(settings.tags) + len(settings.pairs), self.width)
        self.shapes = nn.Embedding(1 + len(settings.tags), self.width)
        nn.init.normal_(self.pieces.weight, std=0.1)

    def forward(self, ids: Tensor, shapes: Tensor, mask: Tensor | None = None) -> Tensor:
        return self.pieces(ids) + self.shapes(shapes)


class RoleHead(nn.Module):
    """Finds each predicate's arguments. It only teaches the encoder, and is not exported."""

    def __init__(self, width: int, inner: int = 256) -> None:
        super().__init__()
        self.predicate, self.word = nn.Linear(width, inner), nn.Linear(width, inner)
        self.distance = nn.Embedding.from_pretrained(torch.zeros(2 * _REACH + 1, inner), False)
        self.choose = nn.Linear(inner // 2, ROLE_CLASSES)

    def forward(self, vectors: Tensor, predicates: Tensor, words: Tensor) -> Tensor:
        pairs = self.predicate(vectors).float().index_select(0, predicates)
        pairs = pairs + self.word(vectors).float().index_select(0, words)
        pairs = pairs + self.distance((words - predicates).clamp(-_REACH, _REACH) + _REACH)
        gate, value = pairs.chunk(2, 1)
        return self.choose(functional.relu(gate) * value)


class ParserNetwork(nn.Module):
    def __init__(self, settings: Settings, encoder: Encoder | None) -> None:
        super().__init__()
        self.settings = settings
        self.reader = reader = encoder or PairTable(settings)
        values = int(settings.first_value[-1])
        if encoder is None:
            self.network = Network(128, 0, values, settings.moves, len(reader.pieces.weight), 0.1)
        else:
            self.network = Network(64, 160, values, settings.moves, sum(map(len, GROUPS)), 0.1)
            self.roles = RoleHead(reader.width)
        self.dropout = Dropout(0.15)
        self.words = nn.Linear(reader.width, settings.word_inputs * self.network.width)
        self.tagger = nn.Linear(reader.width, len(settings.tags))
        with torch.no_grad():
            self.words.weight *= 0.5

    def losses(self, batch: Tensors) -> dict[str, Tensor]:
        """Negative log likelihoods, summed over the batch."""
        pieces = self.reader(batch.ids, batch.shapes, batch.mask)
        vectors = self.dropout(pieces.flatten(0, 1).index_select(0, batch.of_slot))
        words = self.words(vectors).view(-1, self.network.width).float()
        table = torch.cat([self.network.features, words])
        inputs = functional.embedding_bag(batch.rows, table, mode="sum")
        scores = self.network.unroll(inputs, batch.local, batch.bounds)
        moves, extra = scores[:, : self.settings.moves], scores[:, self.settings.moves :]
        result = {"moves": _loss(moves, batch.moves)}
        if self.settings.paper_model:
            shifts = batch.shifted != UNOBSERVED
            return result | {"words": _loss(extra[shifts], batch.shifted[shifts])}
        groups = extra.split([len(group) for group in GROUPS], 1)
        return result | {
            "functions": torch.stack(
                list(map(_loss, groups, batch.functions.T, strict=True))
            ).sum(),
            "tags": _loss(self.tagger(vectors), batch.tags),
            "roles": _loss(self.roles(vectors, batch.predicates, batch.words), batch.roles),
        }


def _loss(scores: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(
        scores.float(), targets, ignore_index=UNOBSERVED, reduction="sum"
    )
