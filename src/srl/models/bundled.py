"""Where the models that come with srl lie. Their card is the README beside them."""

from pathlib import Path

FOLDER = Path(__file__).resolve().parent
PARSER = FOLDER / "parser" / "english.model"
WORDS = FOLDER / "words.xz"
MEANINGS = FOLDER / "meanings.model"


def bundled(system: str) -> Path:
    return FOLDER / f"{system}.model"
