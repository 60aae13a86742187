"""Reads PropBank's pointer files, which name tree nodes, and turns their arguments into spans.

    wsj/00/wsj_0002.mrg 0 16 gold name.01 pp--p 16:0-rel 0:2*17:0-ARG1 18:2-ARG2

gives a tree file, a tree, the predicate's terminal and its roleset; newer releases put the frame
file before the roleset. `17:0` is the node that stands 0 levels above the tag of terminal 17.
Terminals count traces. Spans follow the conventions of the propbank-release column files.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from srl.errors import SrlError
from srl.files.streams import read_lines, source_name
from srl.formats.overlaps import untangled
from srl.formats.propbank.companions import Companions, document_name
from srl.formats.trees.brackets import parse_trees
from srl.syntax.arrays import offsets
from srl.syntax.batch import Batch
from srl.syntax.frames import PREDICATE_ROLES, Frames
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees

Span = tuple[int, int, str]

_LINE = re.compile(
    r"\s*(?P<tree_file>\S+)\s+(?P<tree>\d{1,9})\s+(?P<terminal>\d{1,9})\s+\S+"
    r"(?:\s+(?P<file>\S+))??\s+(?P<roleset>\S+\.\S+)\s+\S{5}"
    r"(?P<pointers>(?:\s+\d{1,9}:\d{1,9}(?:[*,;]\d{1,9}:\d{1,9})*+-\S+)++)\s*",
    re.ASCII,
).fullmatch
_NUMBERED = re.compile(r"ARG[0-9A](?:-DSP)?").match  # ARG2-to and ARG2-EXT are ARG2
_TRACE = "FW-TRACE"  # a tag that, unlike -NONE-, the tree reader keeps


@dataclass(frozen=True)
class Proposition:
    where: str
    tree: int
    terminal: int
    file: str
    roleset: str
    pointers: str


class _Skipped(Exception):
    """Why a proposition does not fit its tree."""


def is_pointer_line(line: str) -> bool:
    return _LINE(line) is not None


def read_pointers(
    paths: Iterable[str],
    treebank: Companions,
    report: Callable[[str], None],
    encoding: str = "utf-8",
) -> Iterator[Batch]:
    """A batch for each tree file that the pointer files name, with all of its sentences.

    Each proposition that cannot be converted is left out, counted and told to `report`.
    """
    documents = _propositions(paths, encoding)
    converted = sentences = 0
    missing = []
    for name, propositions in sorted(documents.items()):
        if (path := treebank.find(name)) is None:
            missing.append(name)
            continue
        batch = _document(path, propositions, report, encoding)
        yield replace(batch, first=sentences)
        converted += len(batch.frames or ())
        sentences += len(batch)
    total = sum(map(len, documents.values()))
    if missing:
        count = sum(len(documents[name]) for name in missing)
        report(
            f"{documents[missing[0]][0].where}: skipped {count:,} propositions of "
            f"{len(missing):,} tree files that were not found, such as {missing[0]}"
        )
    if total and not converted:
        raise SrlError(f"none of the {total:,} propositions fits a tree; check --treebank")
    if converted < total:
        report(f"converted {converted:,} of {total:,} propositions, skipped {total - converted:,}")


def _propositions(paths: Iterable[str], encoding: str) -> dict[str, list[Proposition]]:
    """By tree file. Lines come in any order, so all are held."""
    documents = defaultdict(list)
    for path in paths:
        for number, line in enumerate(read_lines(path, encoding), 1):
            where = f"{source_name(path)}:{number}"
            if found := _LINE(line):
                roleset = found["roleset"]
                file = re.sub(r"-[vnja]$", "", found["file"] or roleset.rpartition(".")[0])
                tree, terminal = int(found["tree"]), int(found["terminal"])
                proposition = Proposition(where, tree, terminal, file, roleset, found["pointers"])
                documents[found["tree_file"]].append(proposition)
            elif line.strip():
                raise SrlError(
                    f"{where}: found {line[:60]!r}; expected a pointer line such as "
                    "'a.mrg 0 1 gold sell.01 ----- 0:1-ARG0 1:0-rel'"
                )
    return documents


def _document(
    path: Path, propositions: list[Proposition], report: Callable[[str], None], encoding: str
) -> Batch:
    text = "\n".join(read_lines(path, encoding))
    batch = parse_trees(text, str(path))
    batch.sound()  # a broken tree may hide others, and pointers count trees
    nodes = _Nodes(parse_trees(text.replace("-NONE-", _TRACE)).trees)
    found: dict[int, tuple[Proposition, list[Span]]] = {}
    for proposition in propositions:
        try:
            predicate, spans = _frame(proposition, nodes)
            if predicate in found:
                raise _Skipped(f"{found[predicate][0].where} has the same predicate")
            found[predicate] = proposition, spans
        except _Skipped as reason:
            report(f"{proposition.where}: skipped {proposition.roleset}: {reason}")

    predicates = sorted(found)
    kept = [found[predicate][0] for predicate in predicates]
    spans = [span for predicate in predicates for span in found[predicate][1]]
    frames = Frames(
        np.array(predicates, np.intp),
        Strings.of(proposition.roleset for proposition in kept),
        Strings.of(proposition.file for proposition in kept),
        offsets(np.array([len(found[predicate][1]) for predicate in predicates], np.intp)),
        Strings.of(role for _, _, role in spans),
        np.array([start for start, _, _ in spans], np.intp),
        np.array([end for _, end, _ in spans], np.intp),
        np.ones(len(spans), np.float32),
    )
    return replace(
        batch,
        frames=untangled(frames, nesting=False),  # a quotation may surround its "she said"
        documents=Strings(np.zeros(len(batch), np.intp), [document_name(path.name)]),
        numbers=np.arange(len(batch)),
    )


class _Nodes:
    """A file's trees with their traces, giving positions among the words without them."""

    def __init__(self, traced: Trees) -> None:
        position = offsets((~traced.labels.take(traced.leaf).isin({_TRACE})).astype(np.intp))
        self.start: list[int] = position[traced.start].tolist()
        self.end: list[int] = position[traced.end].tolist()
        self.first_terminal: list[int] = traced.first_word.tolist()
        self.leaf: list[int] = traced.leaf.tolist()
        self.parent: list[int] = traced.parent.tolist()
        self.labels = traced.labels.tolist()

    def find(self, tree: int, terminal: int, height: int) -> int:
        if tree + 1 >= len(self.first_terminal):
            raise _Skipped(f"its file has no tree {tree}")
        if terminal >= self.first_terminal[tree + 1] - self.first_terminal[tree]:
            raise _Skipped(f"tree {tree} has no terminal {terminal}; is it another release's?")
        node = self.leaf[self.first_terminal[tree] + terminal]
        for _ in range(height):
            if self.parent[node] != node - 1 or node == 0:  # a pointer names a first terminal
                raise _Skipped(f"tree {tree} has no node {terminal}:{height}")
            node -= 1
        return node


def _frame(proposition: Proposition, nodes: _Nodes) -> tuple[int, list[Span]]:
    """The predicate's word and the frame's spans, in order."""
    arguments: list[tuple[str, set[int]]] = []
    links: list[set[int]] = []
    for pointer in proposition.pointers.split():
        joined, _, label = pointer.partition("-")
        pairs = re.findall(r"(\d+):(\d+)", joined)
        named = {nodes.find(proposition.tree, int(at), int(height)) for at, height in pairs}
        if label.startswith("LINK"):
            links.append(named)
        else:
            arguments.append((_role(label), named))
    for link in links:  # ties a trace or a relative pronoun to what it stands for
        for role, named in arguments:
            if role != "V" and named & link:
                named |= link

    spans = sorted(span for role, named in arguments for span in _pieces(role, named, nodes))
    tag = nodes.find(proposition.tree, proposition.terminal, 0)
    word = nodes.start[tag]
    own = any(role in PREDICATE_ROLES and start <= word < end for start, end, role in spans)
    if not own or nodes.end[tag] == word:
        raise _Skipped(f"terminal {proposition.terminal} is a trace, or is not marked rel")
    return word, spans


def _role(label: str) -> str:
    numbered = _NUMBERED(label.upper())
    return "V" if label.lower() == "rel" else numbered[0] if numbered else label.upper()


def _pieces(role: str, named: set[int], nodes: _Nodes) -> list[Span]:
    """Traces go, neighbours merge, a later relative pronoun is R- and any other later piece C-."""
    spans: list[Span] = []
    for node in sorted(named):
        start, end = nodes.start[node], nodes.end[node]
        if start == end or (spans and end <= spans[-1][1]):
            continue
        if not spans:
            spans.append((start, end, role))
        elif nodes.labels[node].startswith("WH"):
            spans.append((start, end, f"R-{role}"))
        elif start == spans[-1][1] and not spans[-1][2].startswith("R-"):
            spans[-1] = spans[-1][0], end, spans[-1][2]
        else:
            spans.append((start, end, f"C-{role}"))
    return spans
