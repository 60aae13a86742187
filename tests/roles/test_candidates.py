"""The candidates, against slow and obvious walks over NLTK's trees."""

import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from nltk import ParentedTree

from srl.features.lookups import Lookups
from srl.features.predicates import Predicates
from srl.features.sentences import Sentences
from srl.formats.trees.brackets import parse_trees
from srl.models.bundled import bundled
from srl.models.file import Model
from srl.roles.constituent import repairs
from srl.roles.constituent.candidates import candidates
from srl.syntax.strings import Strings

LOOKUPS = Lookups(Model.load(bundled("cbc")))
WORDS = {"NN": "cook", "NNS": "boats", "VBD": "took", "IN": "on", "DT": "the", ",": ","}
MODIFIERS = {"PP", "SBAR", "S", "ADVP"}


def random_tree(rng, depth):
    if depth == 0 or rng.random() < 0.25:
        tag = rng.choice(list(WORDS))
        return f"({tag} {WORDS[tag]})"
    children = [random_tree(rng, depth - 1) for _ in range(rng.randint(1, 4))]
    # A comma that ends a phrase would be raised out of it, unless it is one of a pair.
    children += ["(NN cook)"] * (children[-1] == "(, ,)" and children.count("(, ,)") == 1)
    return f"({rng.choice(['NP', 'NP', 'VP', 'PP', 'S', 'ADJP'])} {' '.join(children)})"


def is_word(node):
    return isinstance(node[0], str)


def leaves_of(root):
    return list(root.subtrees(is_word))


def span(node):
    order = list(map(id, leaves_of(node.root())))
    own = leaves_of(node)
    return order.index(id(own[0])), order.index(id(own[-1])) + 1


def slow_near(leaf):
    node = leaf
    while node.parent() is not None:
        for sister in node.parent():
            if sister is not node and sister.label() != ",":
                yield sister
                if len(sister) > 1 and (node is leaf or sister.label() == "PP"):
                    yield from (child for child in sister if child.label() != ",")
        node = node.parent()


def next_phrase(node):
    later = node.parent()[node.parent_index() + 1 :]
    return next((sister for sister in later if sister.label() != ","), None)


def trailer(node):
    for _ in range(4):
        if is_word(node):
            break
        if len(node) > 1 and node[-1].label() in MODIFIERS and node.label() in ("NP", "VP", "ADJP"):
            return node[-1]
        node = node[-1]
    return None


def slow_repairs(leaf, node):
    """By repair, the span that it makes of one node near the predicate."""
    (start, end), (word, _), words = span(node), span(leaf), leaf.root().leaves()
    is_sister, following, last = node.parent() is leaf.parent(), next_phrase(node), trailer(node)
    label = following and following.label()
    yield "unrepaired", (start, end)
    if is_sister and start > word and last:
        yield "trailing_modifier", span(last)
        cut = span(last)[0] - (words[span(last)[0] - 1] == ",")
        yield "without_trailing_modifier", (start, max(cut, start + 1))
    if is_sister and start > word and not is_word(node) and label in {*MODIFIERS, "VP"}:
        yield "with_next_modifier", (start, span(following)[1])
    if is_sister and is_word(node) and label in ("NN", "NNS") and span(following)[1] <= word:
        yield "compound_modifier", (start, span(following)[1])
    if words[end - 1] == "," and end > start + 1:
        yield "without_closing_comma", (start, end - 1)


def near(text, words, roleset=None):
    sentences = Sentences(parse_trees(text), LOOKUPS)
    rolesets = LOOKUPS.lexicon.numbers_of(Strings.of([roleset or "take.01"] * len(words)))
    predicates = Predicates(sentences, np.array(words, np.intp))
    return candidates(predicates.in_senses(rolesets, predicates.particle), all_nodes=False)


def spans_of(rows):
    return sorted(zip(rows.predicate.tolist(), rows.start.tolist(), rows.end.tolist(), strict=True))


def test_near_nodes_and_repairs_equal_slow_walks():
    rng, seen = random.Random(0), Counter()
    for _ in range(150):
        text = f"(TOP (S {random_tree(rng, 4)} (VBD took)))"
        leaves = leaves_of(ParentedTree.fromstring(text))
        words = [n for n, leaf in enumerate(leaves) if leaf.label() in ("VBD", "NNS")]
        rows, expected = near(text, words), defaultdict(list)
        if not np.array_equal(rows.sentences.trees.parent, parse_trees(text).trees.parent):
            continue  # a comma was raised all the same
        for word in words:
            for node in slow_near(leaves[word]):
                for name, found in slow_repairs(leaves[word], node):
                    expected[name].append((word, *found))
        for repair in repairs.REPAIRS:
            assert spans_of(repair(rows, rows.sentences)) == sorted(expected[repair.__name__])
            seen[repair.__name__] += len(expected[repair.__name__])
        every = {found for spans in expected.values() for found in spans}
        assert spans_of(repairs.with_repairs(rows)) == sorted(every)
    assert sum(count > 10 for count in seen.values()) == len(repairs.REPAIRS) - 1


@pytest.mark.parametrize(("roleset", "found"), [("have.LV", [(0, 3, 4)]), ("take.01", [])])
def test_only_a_light_verb_gets_its_objects_noun(roleset, found):
    rows = near("(S (VP (VB take) (NP (DT a) (JJ long) (NN walk))))", [0], roleset)
    assert spans_of(repairs.light_verbs_noun(rows, rows.sentences)) == found
