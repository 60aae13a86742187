"""Vectors for rolesets and their numbered roles, made from what the frame files say of them.

They carry what is learned of one "instrument" over to rolesets that no corpus uses.
"""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from srl.encoder.pieces import Tokenizer
from srl.formats.propbank.framesets import Roleset

NUMBERS = 6  # ARG0 to ARG5
ROLE_WIDTH, SENSE_WIDTH = 32, 96
_PIECES, _FACTS = 12, 10  # the most that are read of a description, and known of a role


class Definitions(nn.Module):
    """Rows follow `rolesets`, and the last stands for one that the frame files lack."""

    def __init__(self, rolesets: Sequence[Roleset], tokenizer: Tokenizer, table: Tensor) -> None:
        super().__init__()
        numbers = {"": 0}
        facts = [
            [_padded([numbers.setdefault(fact, len(numbers)) for fact in it], _FACTS) for it in row]
            for row in map(_facts, [*rolesets, None])
        ]
        texts = [f" {text.lower()}" for it in [*rolesets, None] for text in _descriptions(it)]
        pieces = [_padded(tokenizer.encode(text) * (len(text) > 1), _PIECES) for text in texts]
        self.facts, self.pieces = (
            torch.tensor(facts),
            torch.tensor(pieces).view(len(facts), -1, _PIECES),
        )
        self.table = (table - table.mean(0)) / table.std()
        self.known = nn.EmbeddingBag(len(numbers), SENSE_WIDTH, mode="sum", padding_idx=0)
        nn.init.normal_(self.known.weight, std=0.05)
        self.read = nn.Linear(table.shape[1], SENSE_WIDTH, bias=False)
        self.role = nn.Linear(SENSE_WIDTH, ROLE_WIDTH)
        self.gather = nn.Linear(NUMBERS * ROLE_WIDTH, SENSE_WIDTH)

    def __len__(self) -> int:
        return len(self.facts)

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """Per roleset, its sense's vector and its roles'."""
        described = functional.embedding_bag(
            self.pieces[rows].flatten(0, 1), self.table, mode="mean", padding_idx=0
        )
        vectors = self.read(functional.dropout(described, 0.2, self.training))
        facts = self.facts[rows].flatten(0, 1)
        if self.training:
            facts = facts * (torch.rand(facts.shape) > 0.1)
        vectors = (vectors + self.known(facts)).view(len(rows), 1 + NUMBERS, SENSE_WIDTH)
        roles = self.role(vectors[:, 1:].tanh())
        return (vectors[:, 0] + self.gather(roles.flatten(1))).float(), roles.float()


def _padded(items: list[int], length: int) -> list[int]:
    return [*items, *[0] * length][:length]


def _descriptions(roleset: Roleset | None) -> Iterator[str]:
    yield roleset.name if roleset else ""
    for n in range(NUMBERS):
        role = roleset.roles.get(f"ARG{n}") if roleset else None
        yield role.description if role else ""


def _facts(roleset: Roleset | None) -> list[list[str]]:
    """Of the roleset itself, and then of each numbered role."""
    if roleset is None:
        return [[f"unknown {n}"] for n in range(-1, NUMBERS)]
    classes = [name.split("-")[1:2] for name in roleset.verbnet[:2]]
    rows = [
        [roleset.id, f"sense {roleset.id.rpartition('.')[2]}", *(f"class {it}" for it in classes)]
    ]
    for n in range(NUMBERS):
        role = roleset.roles.get(f"ARG{n}")
        if role is None:
            rows.append([f"absent {n}"])
            continue
        opening = role.description.lower().replace(",", " ").partition(" ")[0]
        own = [f"{n} {role.function}", role.function, f"word {opening}", f"{n} of {roleset.id}"]
        rows.append(
            [*own, *(f"{n} in {it}" for it in classes[:1]), *(f"theme {it}" for it in role.themes)]
        )
    return rows
