"""The column layouts of role files, and how a sentence's rows show which one they have."""

import re
from itertools import accumulate
from typing import NamedTuple


class Layout(NamedTuple):
    """Which column holds what, from 0. Role columns follow the `fixed` ones."""

    fixed: int
    word: int | None = None
    tag: int | None = None
    parse: int | None = None
    target: int | None = None  # `-` except at a predicate: its roleset, or else its lemma
    lemma: int | None = None  # set when `target` is not the whole roleset
    sense: int | None = None
    file: int | None = None
    entity: int | None = None
    numbered: bool = False  # document, sentence and token come first
    trailing: int = 0  # columns after the roles
    iob: bool = False  # B-ARG0, I-ARG0 and O in place of brackets


PROPBANK = Layout(8, word=3, tag=4, parse=5, file=6, target=7, numbered=True)
CONLL_2012 = Layout(
    11, word=3, tag=4, parse=5, lemma=6, sense=7, target=7, entity=10, numbered=True, trailing=1
)
PROPS = Layout(1, target=0, lemma=0)
BIO = Layout(2, word=0, target=1, iob=True)

_BRACKETS = re.compile(r"(?:\([^()*]++)*+\*(?:[^()*]*+\))*+|\([A-Z][-A-Z_\d]*+\)").fullmatch
_IOB = re.compile(r"O|[BI]-.+").fullmatch
_ROLESET = re.compile(r"-|.+\.(?:\d+|[A-Za-z]{2})").fullmatch
_SENSE = re.compile(r"-|\d+|XX").fullmatch
_TAG = re.compile(r"[^a-z]+").fullmatch
_LEMMA = re.compile(r"[^()]+").fullmatch


def find_layout(rows: list[list[str]], whole: bool = True) -> Layout | None:
    """The layout of a `whole` sentence or of its first rows, or None if they fit none."""
    if len({len(row) for row in rows}) != 1:
        return None
    columns = list(zip(*rows, strict=True))
    width = len(columns)
    bracketed = [all(map(_BRACKETS, column)) for column in columns]
    if width >= 8 and all(map(str.isdecimal, columns[1] + columns[2])):
        if all(bracketed[8:]) and (bracketed[5] or set(columns[5]) <= {"-", "_"}):
            return PROPBANK
        return CONLL_2012 if width >= 12 and all(bracketed[11:-1]) else None
    if width == 1:
        return PROPS if set(columns[0]) <= {"-", "-NONE-"} else None
    if all(bracketed[1:]) and all(map(_LEMMA, columns[0])) and _fits(columns, 0, whole):
        return PROPS
    iob = [all(map(_IOB, column)) for column in columns]
    if all(iob[2:]) and all(map(_ROLESET, columns[1])) and _fits(columns, 1, whole):
        return BIO
    if width in (3, 4) and all(iob[2:]) and all(map(_TAG, columns[1])):
        return Layout(width, word=0, tag=1, entity=width - 1, iob=True)
    return _conll_2005(columns, bracketed, whole)


def _fits(columns: list[tuple[str, ...]], target: int, whole: bool) -> bool:
    """Whether a column follows `target` for each predicate in it."""
    predicates, after = sum(cell != "-" for cell in columns[target]), len(columns) - target - 1
    return predicates == after or (predicates < after and not whole)


def _conll_2005(
    columns: list[tuple[str, ...]], bracketed: list[bool], whole: bool
) -> Layout | None:
    """Words, then any of tags, entities, chunks, clauses, a parse and senses, then props."""
    target = max((i for i, is_bracketed in enumerate(bracketed) if not is_bracketed), default=0)
    if target == 0 or not _fits(columns, target, whole):
        return None
    sense = target - 1 if target > 1 and all(map(_SENSE, columns[target - 1])) else None
    middle = range(1, sense or target)
    tag = next((i for i in middle if not bracketed[i] and all(map(_TAG, columns[i]))), None)
    spans = [i for i in middle if bracketed[i]]
    if any(not bracketed[i] and i != tag for i in middle):
        return None
    parse = max((i for i in spans if tag and _is_parse(columns[i])), default=None)
    beside = [i for i in spans if (tag and i < tag) or (parse and i > parse)]
    entity = next(
        (i for i in beside if not re.search(r"\((?:S|[NVP]P)\b", "".join(columns[i]))), None
    )
    return Layout(target + 1, 0, tag, parse, target, lemma=target, sense=sense, entity=entity)


def _is_parse(column: tuple[str, ...]) -> bool:
    """Whether one bracket spans the sentence, and holds more than clauses."""
    depths = list(accumulate(cell.count("(") - cell.count(")") for cell in column))
    labels = re.findall(r"\(([^(*]+)", "".join(column))
    return all(depths[:-1]) and len(labels) > 1 and set(labels) != {"S"}
