"""Function labels: their groups, and the splits of the paper's three models (section 3.1)."""

import numpy as np

from srl.syntax.arrays import Flags, Ints
from srl.syntax.batch import Batch
from srl.syntax.heads import head_words
from srl.syntax.strings import Strings
from srl.syntax.trees import Trees, split_label

# Table 1, in the order that the treebank writes them. A node has at most one of each group, and
# "" is the group's NULL.
SEMANTIC = ("", "ADV", "BNF", "DIR", "EXT", "LOC", "MNR", "NOM", "PRP", "TMP")
SYNTACTIC = ("", "DTV", "LGS", "PRD", "PUT", "SBJ", "VOC")
MISCELLANEOUS = ("", "CLF", "CLR", "HLN", "TPC", "TTL")
GROUPS = (SEMANTIC, SYNTACTIC, MISCELLANEOUS)
UNOBSERVED = -100

_LOWERED = frozenset({"DIR", "LOC", "MNR", "PRP", "TMP"})
_OF_ROLE = {f"ARGM-{label}": label for label in _LOWERED} | {"ARGM-CAU": "PRP", "ARGM-DIS": ""}


def function_classes(labels: Strings) -> Ints:
    """Per node and group, the place of the node's function label in the group."""
    rows = [
        [next((group.index(f) for f in split_label(label)[1] if f in group), 0) for group in GROUPS]
        for label in labels.table
    ]
    return np.array(rows, np.intp).reshape(-1, len(GROUPS))[labels.ids]


def with_functions(categories: Strings, classes: Ints) -> Strings:
    """Labels such as PP-LOC-PRD, from categories and `function_classes`."""
    sizes = (len(categories.table), *map(len, GROUPS))
    distinct, ids = np.unique(
        np.ravel_multi_index((categories.ids, *classes.T), sizes), return_inverse=True
    )
    table = [
        "-".join([categories.table[first], *(g[i] for g, i in zip(GROUPS, rest, strict=True) if i)])
        for first, *rest in zip(*np.unravel_index(distinct, sizes), strict=True)
    ]
    return Strings(ids, table)


def implied_by_roles(batch: Batch) -> Ints:
    """Per node, the semantic label that its role implies (TMP for ARGM-TMP), or UNOBSERVED."""
    trees, frames = batch.trees, batch.frames
    result = np.full(len(trees.parent), UNOBSERVED)
    if frames is None:
        return result
    categories = trees.categories.tolist()
    phrases = np.flatnonzero(~trees.is_leaf & (trees.parent >= 0))[::-1]
    spans = zip(trees.start[phrases].tolist(), trees.end[phrases].tolist(), strict=True)
    highest = dict(zip(spans, phrases.tolist(), strict=True))
    for role, start, end in zip(frames.roles.tolist(), frames.start, frames.end, strict=True):
        node = highest.get((start, end))
        if node is None or categories[node] not in ("ADVP", "NP", "PP", "S", "SBAR"):
            continue
        if role in _OF_ROLE:
            result[node] = SEMANTIC.index(_OF_ROLE[role])
        elif role == "ARGM-ADV":
            result[node] = SEMANTIC.index("ADV" if categories[node] in ("S", "SBAR") else "")
        elif role in ("ARG0", "ARG1") and categories[node] in ("NP", "PP"):
            result[node] = 0
    return result


def paper_labels(trees: Trees, model: int) -> Strings:
    """Per node, its non-terminal in Model 1, 2 or 3. `without_splits` gives the label to show.

    Models 2 and 3 split NULL: NP+OBJ, PP+CLR, and OTHER, which is left unmarked.
    """
    classes = function_classes(trees.labels)
    closely_related = classes[:, 2] == MISCELLANEOUS.index("CLR")
    classes[:, 2] = 0
    labels = with_functions(trees.categories, classes)
    if model == 1:
        return labels
    null = ~classes.any(1) & ~trees.is_leaf
    labels = labels.where(null & _objects(trees), labels.map("{}+OBJ".format))
    return labels.where(null & closely_related, trees.categories.map("{}+CLR".format))


def paper_tags(trees: Trees) -> Strings:
    """Model 3's tags: IN+TMP heads a PP-TMP. The label passes through no other kind of phrase.

    It does reach into coordinated phrases, and the `to` of an infinitival clause.
    """
    categories, tags = trees.categories.tolist(), trees.tags.tolist()
    heads = head_words(trees.categories, trees.parent, trees.start)
    semantic = function_classes(trees.labels)[:, 0]
    for node in np.flatnonzero(semantic).tolist():
        label, word = SEMANTIC[semantic[node]], heads[node]
        above = trees.parent[trees.leaf[word]]
        while above != node and (categories[above] == categories[node] or tags[word] == "TO"):
            above = trees.parent[above]
        if label in _LOWERED and above == node:
            tags[word] = f"{without_splits(tags[word])}+{label}"
    return Strings.of(tags)


def without_splits(label: str) -> str:
    return label.partition("+")[0] or label


def _objects(trees: Trees) -> Flags:
    """Collins's (1999) complements, as the paper's footnote 6 gives them."""
    categories, parent = trees.categories, trees.parent
    clausal = categories.isin({"NP", "SBAR", "S"}) & categories.isin({"S", "VP", "SBAR"})[parent]
    heads = head_words(categories, parent, trees.start)
    return clausal | (categories.isin({"PP"})[parent] & (trees.start == heads[parent] + 1))
