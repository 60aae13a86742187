"""Finding the file that holds a document's trees or words."""

from collections import defaultdict
from collections.abc import Container
from itertools import takewhile
from pathlib import Path, PurePosixPath

from srl.errors import SrlError
from srl.files.atomic import COMPRESSED

TREE_SUFFIXES = (".mrg", ".parse", ".tree", ".gold_parse")
_DROPPED = {*COMPRESSED, *TREE_SUFFIXES, ".conllu", ".xml"}


def document_name(path: str) -> str:
    """A name that a document and its files share: `00/096340.xml.conllu.gz` gives `096340`."""
    name = PurePosixPath(path)
    while name.suffix.lower() in _DROPPED:
        name = PurePosixPath(name.stem)
    return name.name


class Companions:
    """The files with given suffixes at any depth of a folder, or one file, by document."""

    def __init__(self, place: str, suffixes: Container[str]) -> None:
        self.by_name: defaultdict[str, list[Path]] = defaultdict(list)
        self.root = root = Path(place)
        root.stat()  # raises if it is missing
        for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
            suffix = Path(path.stem).suffix if path.suffix in COMPRESSED else path.suffix
            if path == root or suffix.lower() in suffixes:
                self.by_name[document_name(path.name)].append(path)

    @property
    def paths(self) -> list[Path]:
        return [path for paths in self.by_name.values() for path in paths]

    def find(self, document: str) -> Path | None:
        """The document's file. Among namesakes, the most similar folder wins, then the top one."""
        paths = self.by_name.get(document_name(document), [])
        folders = PurePosixPath(document).parts[-2::-1]  # the innermost first
        fits = []
        for path in paths:
            alike = takewhile(
                bool, map(str.__eq__, folders, path.absolute().parts[-2::-1], strict=False)
            )
            fits.append((sum(alike), path.parent == self.root))
        best = [path for path, fit in zip(paths, fits, strict=True) if fit == max(fits)]
        if len(best) > 1:
            raise SrlError(f"{best[0]} and {best[1]} both fit {document}; name a narrower folder")
        return best[0] if best else None
