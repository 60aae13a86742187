"""The PropBank frame files (propbank/propbank-frames): what rolesets and their roles mean."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from srl.errors import SrlError
from srl.models.meanings import Meaning, bundled_meaning
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


class Alias(NamedTuple):
    word: str  # sale, make_sale
    pos: str  # v, n, j (adjective), l (light verb construction), m (multiword), ...


class Role(NamedTuple):
    description: str  # Buyer
    function: str  # GOL
    themes: tuple[str, ...] = ()  # what VerbNet and FrameNet call it: recipient


class Roleset(NamedTuple):
    id: str  # sell_out.02
    file: str  # sell
    name: str  # give in to the man
    aliases: tuple[Alias, ...]
    roles: dict[str, Role]  # by long name: ARG2, and now and then a modifier such as ARGM-LOC
    verbnet: tuple[str, ...]  # give-13.1-1

    @property
    def meaning(self) -> Meaning:
        return Meaning(
            self.file, self.name, {name: it.description for name, it in self.roles.items()}
        )


def frames_folder(folder: str | Path) -> Path:
    """The folder of XML files, given it or the root of a checkout."""
    for place in (Path(folder, "frames"), Path(folder)):
        if next(place.glob("*.xml"), None):
            return place
    raise SrlError(f"{folder}: no frame files (*.xml) here; name a checkout of propbank-frames")


def read_rolesets(folder: str | Path) -> Iterator[Roleset]:
    """Every roleset, in order of file name."""
    for path in sorted(frames_folder(folder).glob("*.xml")):
        yield from _read_file(path)


def meanings(frames: Frames, folder: Path | None = None) -> tuple[Strings, Strings]:
    """What each frame's roleset and each span's role mean, or "" where that is not known.

    The frame files in `folder` take the place of the bundled meanings. Only the frames' own files
    are opened, each once in a process.
    """
    files, ids, roles = frames.files, frames.rolesets, frames.roles.compact()
    pairs, which = np.unique(files.ids * len(ids.table) + ids.ids, return_inverse=True)
    found = [
        _find(folder, files.table[pair // len(ids.table)], ids.table[pair % len(ids.table)])
        for pair in pairs.tolist()
    ]
    bases = [re.sub("^([CR]-)+", "", role) for role in roles.table]
    uses, use = np.unique(which[frames.frame] * len(bases) + roles.ids, return_inverse=True)
    descriptions = [
        meaning.roles.get(bases[key % len(bases)], "")
        if (meaning := found[key // len(bases)])
        else ""
        for key in uses.tolist()
    ]
    return Strings(which, [it.name if it else "" for it in found]), Strings(use, descriptions)


def _find(folder: Path | None, file: str, roleset: str) -> Meaning | None:
    if folder is None:
        return bundled_meaning(roleset)
    stem = roleset.rpartition(".")[0]
    for name in (file, stem, stem.partition("_")[0]):  # props and bio files name no frame file
        if name in _file_names(folder) and roleset in (rolesets := _by_id(folder, name)):
            return rolesets[roleset].meaning
    return None


@lru_cache(maxsize=4)
def _file_names(folder: Path) -> frozenset[str]:
    """Names come from users' words, so they are looked up here and never tried as paths."""
    return frozenset(entry.name[:-4] for entry in os.scandir(folder) if entry.name.endswith(".xml"))


@lru_cache(maxsize=1 << 14)
def _by_id(folder: Path, name: str) -> dict[str, Roleset]:
    return {roleset.id: roleset for roleset in _read_file(folder / f"{name}.xml")}


def _read_file(path: Path) -> list[Roleset]:
    from xml.etree import ElementTree

    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise SrlError(f"{path}: not a frame file ({error}); mend or remove it") from None
    return [_roleset(element, path.stem) for element in root.iter("roleset")]


def _roleset(element: Element, file: str) -> Roleset:
    roles: dict[str, Role] = {}
    for role in element.iterfind("roles/role"):
        number, function = role.get("n", "").upper(), role.get("f", "").upper()
        name = f"ARGM-{function}" if number == "M" else f"ARG{number}"
        themes = {_tidy(link.text).lower() for link in role.iter("rolelink")}
        roles.setdefault(name, Role(_tidy(role.get("descr")), function, tuple(sorted(themes))))
    aliases = [Alias(_tidy(a.text), a.get("pos", "")) for a in element.iterfind("aliases/alias")]
    classes = [
        link.get("class") or link.get("vncls", "")  # vnrole is the form before version 3.4
        for link in (*element.iter("lexlink"), *element.iter("rolelink"), *element.iter("vnrole"))
        if link.get("resource", "VerbNet") == "VerbNet"
    ]
    verbnet = tuple(name for name in dict.fromkeys(classes) if name not in ("", "-"))
    name = _tidy(element.get("name"))
    return Roleset(element.get("id", ""), file, name, tuple(aliases), roles, verbnet)


def _tidy(text: str | None) -> str:
    return " ".join((text or "").split())
