"""A pretrained BERT-style encoder, laid out for fine-tuning on one processor core."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from srl.encoder.pieces import SHAPES, Tokenizer
from srl.errors import SrlError

_FILES = ["config.json", "model.safetensors", "tokenizer.json"]
_FIRST_POSITION = {"bert": 0, "roberta": 2}  # by kind of encoder, its first piece's row
_NAMES = {  # ours, and the checkpoint's within a layer
    "mix": "attention.output.dense",
    "mixed": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "narrowed": "output.LayerNorm",
}


class Dropout(nn.Module):
    """Dropout that cuts its masks from one stored run, as drawing them is slow on a processor."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate
        self.masks = torch.empty(0)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        size = values.numel()
        if len(self.masks) < 2 * size:
            draws = torch.rand(4 * size, generator=torch.Generator().manual_seed(0))
            self.masks = ((draws >= self.rate) / (1 - self.rate)).bfloat16()
        at = int(torch.randint(size, ()))
        return values * self.masks[at : at + size].view(values.shape)


class Attention(nn.Module):
    def __init__(self, head_width: int) -> None:
        super().__init__()
        self.head_width = head_width

    def forward(self, packed: Tensor, mask: Tensor | None) -> Tensor:
        """Self-attention over [sentences, pieces, queries + keys + values]."""
        # Written out, because PyTorch's fused attention is five times slower to train in bfloat16.
        query, key, value = (
            packed.unflatten(2, (3, -1, self.head_width)).permute(2, 0, 3, 1, 4).contiguous()
        )
        scores = query @ key.transpose(2, 3) * query.shape[3] ** -0.5
        if mask is not None:
            scores = scores.masked_fill(~mask, -torch.inf)
        return (scores.softmax(3) @ value).transpose(1, 2).flatten(2)


class Layer(nn.Module):
    def __init__(
        self, width: int, inner: int, head_width: int, epsilon: float, dropout: Dropout
    ) -> None:
        super().__init__()
        self.project, self.attend = nn.Linear(width, 3 * width), Attention(head_width)
        self.mix, self.mixed = nn.Linear(width, width), nn.LayerNorm(width, epsilon)
        self.widen, self.narrow = nn.Linear(width, inner), nn.Linear(inner, width)
        self.narrowed, self.dropout = nn.LayerNorm(width, epsilon), dropout

    def forward(self, pieces: Tensor, mask: Tensor | None) -> Tensor:
        pieces = self.mixed(
            pieces + self.dropout(self.mix(self.attend(self.project(pieces), mask)))
        )
        change = self.narrow(functional.gelu(self.widen(pieces)))
        return self.narrowed(pieces + self.dropout(change))


class Encoder(nn.Module):
    """Gives each piece a vector. The table of pieces is not trained: most never occur in trees."""

    def __init__(self, folder: Path, layers: int | None, dropout: float) -> None:
        """Its lowest `layers`, or all."""
        super().__init__()
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        kind, epsilon = config.get("model_type"), config.get("layer_norm_eps", 1e-12)
        if kind not in _FIRST_POSITION or config.get("hidden_act") != "gelu":
            raise SrlError(f"{folder}: not a BERT-style encoder; choose one such as MiniLM")
        saved = {
            name.removeprefix(f"{kind}.").replace(".gamma", ".weight").replace(".beta", ".bias"): it
            for name, it in load_file(folder / "model.safetensors").items()
        }
        self.width = width = config["hidden_size"]
        self.head_width = width // config["num_attention_heads"]
        positions = saved["embeddings.position_embeddings.weight"][_FIRST_POSITION[kind] :].float()
        positions = positions + saved["embeddings.token_type_embeddings.weight"][0]
        self.pieces = nn.Embedding.from_pretrained(
            saved["embeddings.word_embeddings.weight"].float()
        )
        self.positions = nn.Embedding.from_pretrained(positions, freeze=False)
        self.shapes = nn.Embedding.from_pretrained(torch.zeros(2 * SHAPES, width), freeze=False)
        self.norm, self.dropout = nn.LayerNorm(width, epsilon), Dropout(dropout)
        self.layers = nn.ModuleList(
            Layer(width, config["intermediate_size"], self.head_width, epsilon, self.dropout)
            for _ in range(config["num_hidden_layers"])[:layers]
        )
        ours = self.state_dict()
        for kind in ("weight", "bias"):
            ours[f"norm.{kind}"] = saved[f"embeddings.LayerNorm.{kind}"]
            for n in range(len(self.layers)):
                theirs = f"encoder.layer.{n}"
                ours[f"layers.{n}.project.{kind}"] = torch.cat(
                    [
                        saved[f"{theirs}.attention.self.{x}.{kind}"]
                        for x in ("query", "key", "value")
                    ]
                )
                for name, their_name in _NAMES.items():
                    ours[f"layers.{n}.{name}.{kind}"] = saved[f"{theirs}.{their_name}.{kind}"]
        self.load_state_dict(ours)

    def freeze(self, layers: int) -> None:
        """Leave so many of the lowest layers, and all beneath them, as they were pretrained."""
        for module in (self.positions, self.shapes, self.norm, *self.layers[:layers]):
            module.requires_grad_(False)

    def forward(self, ids: Tensor, shapes: Tensor, mask: Tensor | None = None) -> Tensor:
        """[sentences, pieces] to [sentences, pieces, width]. `mask` is false at padding."""
        pieces = self.pieces(ids) + self.shapes(shapes) + self.positions.weight[: ids.shape[1]]
        pieces = self.dropout(self.norm(pieces))
        for layer in self.layers:
            pieces = layer(pieces, None if mask is None else mask[:, None, None, :])
        return pieces


def find_encoder(name: str) -> Path:
    """The folder of an encoder, fetched from the model hub unless `name` is a folder."""
    folder = Path(name)
    if not folder.is_dir():
        from huggingface_hub import snapshot_download

        try:
            folder = Path(snapshot_download(name, allow_patterns=_FILES))
        except (OSError, ValueError) as error:
            raise SrlError(
                f"{name}: neither a folder nor a model that the hub can supply; check --encoder"
            ) from error
    for file in _FILES:
        if not (folder / file).is_file():
            raise SrlError(f"{name}: the encoder has no {file}; it needs {', '.join(_FILES)}")
    return folder


def load_tokenizer(folder: Path) -> Tokenizer:
    return Tokenizer((folder / "tokenizer.json").read_bytes())
