"""The word inputs of the paper's models: tags, and frequent tag-word pairs."""

import numpy as np

from srl.encoder.pieces import Pieces, slots, word_slots
from srl.parser.settings import Settings
from srl.syntax.arrays import Ints
from srl.syntax.strings import Strings


def pair_words(settings: Settings, words: Strings, tags: Strings, first_word: Ints) -> Pieces:
    """The paper's input: a piece is a frequent tag-word pair or else a tag, its shape the tag."""
    known = {name: i for i, name in enumerate([*settings.tags, *settings.pairs], 1)}
    first_slot, at = slots(first_word), word_slots(first_word)
    ids, shapes = np.zeros((2, first_slot[-1]), np.intp)
    shapes[at] = [known.get(tag, 0) for tag in tags.tolist()]
    ids[at] = [known.get(pair, 0) for pair in tag_word_pairs(words, tags)]
    return Pieces(np.where(ids, ids, shapes), shapes, first_slot, np.arange(len(ids)), first_slot)


def tag_word_pairs(words: Strings, tags: Strings) -> list[str]:
    return list(map("{} {}".format, tags.tolist(), words.map(str.lower).tolist(), strict=True))
