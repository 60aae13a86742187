"""Word classes from a pretrained encoder's embeddings, so that labelling need not run it."""

from collections.abc import Sequence
from itertools import batched, groupby

import numpy as np

from srl.errors import SrlError
from srl.features.word_classes import WordClasses
from srl.syntax.arrays import Floats, Ints

GRAINS = (160, 1200)  # classes, coarse and fine
_PIECES = 4  # the most that are read of a word


def encoder_classes(encoder: str, words: Sequence[str]) -> WordClasses:
    """Cluster the given words and the encoder's own. `encoder` is a hub name or a folder."""
    try:
        import torch

        from srl.encoder.layers import Encoder, find_encoder, load_tokenizer
    except ImportError:
        raise SrlError("--encoder needs PyTorch; in srl's folder, pip install '.[train]'") from None
    folder = find_encoder(encoder)
    tokenizer, network = load_tokenizer(folder), Encoder(folder, None, 0).eval()
    known = {*words, *filter(str.isalnum, tokenizer.known_pieces())}
    opening, closing = tokenizer.mark("CLS"), tokenizer.mark("SEP")
    pieces = {word: [opening, *tokenizer.encode(word)[:_PIECES], closing] for word in known}
    ordered = sorted(known, key=lambda word: (len(pieces[word]), word))
    parts = []
    with torch.inference_mode():
        for _, alike in groupby((pieces[word] for word in ordered), len):
            for some in batched(alike, 512, strict=False):
                ids = torch.tensor(some)
                parts.append(network(ids, torch.zeros_like(ids)).sum(1).numpy())
    vectors = _unit(np.concatenate(parts))
    vectors = _unit(vectors - vectors.mean(axis=0))
    return WordClasses.of(ordered, [spherical_k_means(vectors, size) for size in GRAINS])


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
