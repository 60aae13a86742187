"""Named entities: a tagger for names and dates, and patterns for PERCENT, MONEY and TIME."""

import re

import numpy as np

from srl.errors import SrlError
from srl.models.file import Model
from srl.svm.feature_set import FeatureSet
from srl.syntax.batch import Batch
from srl.syntax.iob import OUTSIDE, opens, tags_of
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees
from srl.taggers.tagger import label_words, tagging_system

_FULL = FeatureSet.chosen(
    {
        "tag": "class subclass shape word-1 word+1 class-1 class+1 suffix3 label_before",
        "label_before": "word class shape tag+1 class+1 word-1",
        "shape": "shape-1 shape+1 capitals class",
        **dict.fromkeys(("word-2", "word+2", "class+2", "subclass-1", "subclass+1", "prefix3"), ""),
    },
    cost=0.03,
)

# Each word becomes one letter, and the patterns run over a sentence's letters.
_LETTERS = {
    "n": r"\d[\d,./]*|\.\d+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundred|thousand|[mb]illion|trillion",
    "s": r"[a-z]{0,2}\$|[£€¥]|usd|eur|gbp",
    "c": r"dollars?|cents?|euros?|bucks?|yen|francs?|pesos?|rupees?",
    "p": r"%|percent|pct\.?",
    "h": r"\d\d?:\d\d(?::\d\d)?",
    "m": r"[ap]\.?m\.?|o'clock",
    "z": r"[ecmp][sd]t|gmt|utc",
    "u": r"hours?|minutes?|seconds",
    "t": r"noon|midnight|tonight|morning|afternoon|evening|\d\d?(?::\d\d)?[ap]m",
}
_LETTER = "|".join(f"(?P<{name}>{words})" for name, words in _LETTERS.items())
_PATTERNS = (
    r"(?P<MONEY>sn++c?|(?<!n)n++c)|(?P<PERCENT>(?<!n)n++p)|(?P<TIME>(?:[nh]m|h|t)z?|(?<!n)n++u)"
)


def _gold(batch: Batch, model: Model) -> tuple[Batch, Strings]:
    if batch.entities is None:
        raise SrlError(f"{batch.source}: this file has no entity column to learn from")
    return batch, batch.entities


ENTITIES = tagging_system("entities", _FULL, _gold, OUTSIDE)


def tag_entities(batch: Batch, model: Model) -> Strings:
    """Per word, its IOB2 tag. A pattern's match displaces any name or date that it touches."""
    learned, matched = label_words(ENTITIES, batch, model), match_patterns(batch.trees)
    is_match, entity = ~matched.isin({OUTSIDE}), np.cumsum(opens(learned) | learned.isin({OUTSIDE}))
    return learned.where(np.isin(entity, entity[is_match]), matched)


def match_patterns(trees: Trees) -> Strings:
    is_letter = re.compile(_LETTER).fullmatch

    def letter(word: str) -> str:
        match = is_letter(word.lower())
        return (match and match.lastgroup) or "-"

    letters = np.frombuffer("".join(trees.words.map(letter).table).encode(), np.uint8)
    place = np.arange(len(trees.words)) + trees.sentence  # a blank stands between sentences
    line = np.full(len(place) + len(trees), ord(" "), np.uint8)
    line[place] = letters[trees.words.ids]
    span, kinds = np.full(len(line), -1), list[str]()
    for match in re.finditer(_PATTERNS, line.tobytes().decode()):
        span[match.start() : match.end()] = len(kinds)
        kinds.append(str(match.lastgroup))
    return tags_of(span[place], Strings.of(kinds))
