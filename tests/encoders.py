"""A tiny random encoder, as a folder that `--encoder` takes."""

import json

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers


def tiny_encoder(folder, words):
    pieces = [
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted({word.lower() for word in words}),
        "[PAD]",
    ]
    width = 32
    torch.manual_seed(0)
    sizes = {f"attention.self.{x}": (width, width) for x in ("query", "key", "value")}
    sizes |= {"attention.output.dense": (width, width), "intermediate.dense": (64, width)}
    sizes |= {"output.dense": (width, 64)}
    saved = {f"encoder.layer.0.{name}.weight": torch.randn(n) / 8 for name, n in sizes.items()}
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        saved[f"{name}.LayerNorm.weight"] = 1 + torch.randn(width) / 8
    saved |= {name[:-6] + "bias": torch.randn(len(value)) / 8 for name, value in saved.items()}
    for name, rows in [("word", len(pieces)), ("position", 256), ("token_type", 2)]:
        saved[f"embeddings.{name}_embeddings.weight"] = torch.randn(rows, width)
    save_file(saved, folder / "model.safetensors")
    config = {"model_type": "bert", "hidden_act": "gelu", "hidden_size": width}
    config |= {"intermediate_size": 64, "num_attention_heads": 2, "num_hidden_layers": 1}
    config |= {"vocab_size": len(pieces), "max_position_embeddings": 256}
    (folder / "config.json").write_text(json.dumps(config))
    tokenizer = Tokenizer(models.WordPiece({w: n for n, w in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def obvious_encoding(folder, ids):
    """The tiny encoder's vectors, by PyTorch's own layer. Id 0 is padding."""
    saved = load_file(folder / "model.safetensors")
    names = {
        "self_attn.out_proj": "attention.output.dense",
        "norm1": "attention.output.LayerNorm",
        "linear1": "intermediate.dense",
        "linear2": "output.dense",
        "norm2": "output.LayerNorm",
    }
    weights = {}
    for kind in ("weight", "bias"):
        weights |= {f"{a}.{kind}": saved[f"encoder.layer.0.{b}.{kind}"] for a, b in names.items()}
        weights[f"self_attn.in_proj_{kind}"] = torch.cat(
            [saved[f"encoder.layer.0.attention.self.{x}.{kind}"] for x in ("query", "key", "value")]
        )
    layer = torch.nn.TransformerEncoderLayer(32, 2, 64, 0, "gelu", 1e-12, batch_first=True)
    layer.load_state_dict(weights)
    rows = {"word": ids, "position": torch.arange(ids.shape[1]), "token_type": 0}
    summed = sum(saved[f"embeddings.{name}_embeddings.weight"][at] for name, at in rows.items())
    scale, shift = (saved[f"embeddings.LayerNorm.{kind}"] for kind in ("weight", "bias"))
    normed = torch.nn.functional.layer_norm(summed, [32], scale, shift, 1e-12)
    return layer(normed, src_key_padding_mask=ids == 0)
