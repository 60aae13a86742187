"""Head children by the rules of Collins (1999, appendix A)."""

import cython
import numpy as np

from srl.syntax.arrays import Ints
from srl.syntax.strings import Strings

# A parent's searches in order of priority. Each takes the first child from the left (<) or from
# the right (>) that has one of the categories joined by "/". The first is the default direction.
_NOMINAL = "> NN/NNP/NNPS/NNS/NX/NML/POS/JJR < NP > $/ADJP/PRN CD JJ/JJS/RB/QP"
RULES = {
    "ADJP": "< NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB",
    "ADVP": "> RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN",
    "CONJP": "> CC RB IN",
    "FRAG": ">",
    "INTJ": "<",
    "LST": "> LS :",
    "NAC": "< NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW",
    "NML": _NOMINAL,
    "NP": _NOMINAL,
    "NX": _NOMINAL,
    "PP": "> IN TO VBG VBN RP FW",
    "PRN": "<",
    "PRT": "> RP",
    "QP": "< $ IN NNS NN JJ RB DT CD NCD QP JJR JJS",
    "RRC": "> VP NP ADVP ADJP PP",
    "S": "< TO IN VP S SBAR ADJP UCP NP",
    "SBAR": "< WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG",
    "SBARQ": "< SQ S SINV SBARQ FRAG",
    "SINV": "< VBZ VBD VBP VB MD VP S SINV ADJP NP",
    "SQ": "< VBZ VBD VBP VB MD VP SQ",
    "UCP": ">",
    "VP": "< TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP",
    "WHADJP": "< CC WRB JJ ADJP",
    "WHADVP": "> CC WRB",
    "WHNP": "< WDT WP WP$ WHADJP WHPP WHNP",
    "WHPP": "> IN TO FW",
}
# The content head passes over prepositions, complementizers, auxiliaries and possessive marks.
CONTENT_RULES = RULES | {
    "NP": _NOMINAL.replace("/POS", ""),
    "PP": "< NP S SBAR ADJP PP ADVP IN TO",
    "S": "< VP S SBAR ADJP UCP NP",
    "SBAR": "< S SQ SINV SBAR FRAG",
    "SINV": "< VP VBZ VBD VBP VB MD S SINV ADJP NP",
    "SQ": "< VP VBZ VBD VBP VB MD SQ",
    "VP": "< VP VBD VBN VBZ VB VBG VBP MD TO ADJP NN NNS NP",
}
PUNCTUATION = frozenset({",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP", "SU"})

_KNOWN = {*RULES, *PUNCTUATION, *" ".join(RULES.values()).replace("/", " ").split()}
_INDEX = {category: i for i, category in enumerate(sorted(_KNOWN), 1)}  # 0 is any other


def _ranks(rules: dict[str, str]) -> Ints:
    """By parent and child: twice the priority (low wins), plus 1 if later children win ties."""
    ranks = np.full((len(_INDEX) + 1,) * 2, 100, np.intp)
    for parent, rule in rules.items():
        row, from_right = ranks[_INDEX[parent]], rule[0] == ">"
        row += from_right
        for priority, search in enumerate(rule.split()):
            if search in ("<", ">"):
                from_right = search == ">"
            else:
                row[[_INDEX[child] for child in search.split("/")]] = 2 * priority + from_right
    ranks[:, [_INDEX[mark] for mark in PUNCTUATION]] += 100  # a head only when nothing else is
    return ranks


_RANKS, _CONTENT_RANKS = _ranks(RULES), _ranks(CONTENT_RULES)


def head_words(categories: Strings, parents: Ints, starts: Ints, content: bool = False) -> Ints:
    """Per node of a batch of trees, its head word, or its content head."""
    kinds = np.array([_INDEX.get(category, 0) for category in categories.table], np.intp)
    result = starts.copy()
    kind: cython.Py_ssize_t[::1] = kinds[categories.ids]
    parent: cython.Py_ssize_t[::1] = parents
    head: cython.Py_ssize_t[::1] = result
    ranks: cython.Py_ssize_t[:, ::1] = _CONTENT_RANKS if content else _RANKS
    best: cython.Py_ssize_t[::1] = np.full(len(parents), 1000, np.intp)
    node: cython.Py_ssize_t
    for node in range(parent.shape[0] - 1, -1, -1):  # children before parents, right to left
        above: cython.Py_ssize_t = parent[node]
        if above >= 0:
            rank: cython.Py_ssize_t = ranks[kind[above], kind[node]]
            if rank + (rank & 1) <= best[above]:
                best[above] = rank
                head[above] = head[node]
    return result
