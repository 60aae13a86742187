"""Word classes from a pretrained encoder's embeddings, so that labelling need not run it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from srl.errors import SrlError
from srl.features.word_classes import WordClasses
from srl.syntax.arrays import Floats, Ints

GRAINS = (160, 1200)  # classes, coarse and fine


def encoder_classes(encoder: str, words: Sequence[str]) -> WordClasses:
    """Cluster the given words and the encoder's own. `encoder` is a hub name or a folder."""
    try:
        import torch
        import transformers
    except ImportError:
        raise SrlError("--encoder needs PyTorch; in srl's folder, pip install '.[train]'") from None
    transformers.logging.disable_progress_bar()
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    network = transformers.AutoModel.from_pretrained(encoder).eval()
    known = sorted({*words, *filter(str.isalnum, tokenizer.get_vocab())}, key=lambda w: (len(w), w))
    parts = []
    with torch.inference_mode():
        for at in range(0, len(known), 512):
            pieces = tokenizer(
                known[at : at + 512],
                padding=True,
                truncation=True,
                max_length=6,
                return_tensors="pt",
            )
            states = network(**pieces).last_hidden_state * pieces["attention_mask"][..., None]
            parts.append(states.sum(1).numpy())
    vectors = _unit(np.concatenate(parts))
    vectors = _unit(vectors - vectors.mean(axis=0))
    return WordClasses.of(known, [spherical_k_means(vectors, size) for size in GRAINS])


def spherical_k_means(vectors: Floats, size: int, rounds: int = 12) -> Ints:
    """Each unit vector's class."""
    centres = np.random.default_rng(0).permutation(vectors)[:size]
    for _ in range(rounds):
        classes = (vectors @ centres.T).argmax(axis=1)
        np.add.at(centres, classes, vectors)
        centres = _unit(centres)
    return classes


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
