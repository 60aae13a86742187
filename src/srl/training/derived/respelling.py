"""Whole sentences as others would have typed them. Each respelling tells whether it changed one."""

from collections.abc import Callable
from random import Random

from srl.training.derived.propositions import Annotated, Word

_SCRIPTS = [  # ranges of letters
    ("а", "я"),
    ("α", "ρ"),
    ("ب", "غ"),
    ("א", "ת"),
    ("क", "न"),
    ("一", "鿋"),
    ("ぁ", "ん"),
    ("가", "힣"),
]
_ACCENTED = {"a": "áàäåą", "e": "éèëę", "i": "íïı", "o": "óöøő", "u": "úüů", "s": "šş", "c": "çč"}
_EMOJI = [("😀", "🙏"), ("🌭", "🎓")]
_WITHOUT_APOSTROPHE = {"n't": "nt", "'m": "m", "'ve": "ve", "'s": "s", "'re": "re", "'ll": "ll"}


def foreign_names(sentence: Annotated, random: Random) -> bool:
    """A name in another script, or with accents."""
    names = [word for word in sentence.words if word.tag == "NNP" and word.text.isalpha()]
    if not names:
        return False
    first, last = random.choice(_SCRIPTS)
    keeps_latin = random.random() < 0.3
    start = sentence.words.index(random.choice(names))
    for word in sentence.words[start:]:
        if word.tag != "NNP":
            break
        if keeps_latin:
            word.text = "".join(random.choice(it * 8 + _ACCENTED.get(it, "")) for it in word.text)
        else:
            length = random.randint(2, 3 if first > "\u3000" else 7)
            word.text = "".join(_between(first, last, random) for _ in range(length)).capitalize()
    return True


def emoji(sentence: Annotated, random: Random) -> bool:
    """A picture after a noun, or at either end."""
    places = [n + 1 for n, word in enumerate(sentence.words) if word.tag.startswith(("NN", "PRP"))]
    picture = Word(_between(*random.choice(_EMOJI), random), "NFP")
    sentence.words.insert(random.choice([0, len(sentence.words), *places]), picture)
    return True


def casual(sentence: Annotated, random: Random) -> bool:
    """No apostrophes, no capitals and no full stop."""
    if not any(word.text in _WITHOUT_APOSTROPHE for word in sentence.words):
        return False
    for word in sentence.words:
        word.text = _WITHOUT_APOSTROPHE.get(word.text, word.text).lower()
    if sentence.words[-1].text == ".":
        sentence.words.pop()
    return True


def _between(first: str, last: str, random: Random) -> str:
    return chr(random.randint(ord(first), ord(last)))


# Each with its share of the short sentences.
RESPELLINGS: dict[Callable[[Annotated, Random], bool], float] = {
    foreign_names: 0.2,
    emoji: 0.04,
    casual: 0.1,
}
