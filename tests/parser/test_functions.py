from srl.formats.inputs import read_string
from srl.formats.trees.brackets import parse_trees
from srl.parser.functions import (
    SEMANTIC,
    UNOBSERVED,
    function_classes,
    implied_by_roles,
    paper_labels,
    paper_tags,
    with_functions,
    without_splits,
)
from srl.syntax.strings import Strings

TREES = parse_trees(
    """(S (NP-SBJ-1 (NNP Mia)) (VP (VBD spent) (NP (NN money)) (PP-CLR (IN on) (NP (NNS maps)))
       (PP-LOC (PP (IN in) (NP (NNP Oslo))) (CC and) (PP (IN at) (NP (NN sea))))
       (S-PRP (VP (TO to) (VP (VB learn))))))"""
).trees


def phrases(model):
    return " ".join(paper_labels(TREES, model).take(~TREES.is_leaf).tolist()[1:])


def test_labels_keep_only_the_function_labels_of_table_1():
    labels = Strings.of(["PP-PRD-LOC-2", "NP=3", "S-IMP", "PP-TMP-CLR", "-LRB-"])
    categories = Strings.of(["PP", "NP", "S", "PP", "-LRB-"])
    rebuilt = with_functions(categories, function_classes(labels))
    assert rebuilt.tolist() == ["PP-LOC-PRD", "NP", "S", "PP-TMP-CLR", "-LRB-"]


def test_model_1_has_syntactic_and_semantic_labels():
    assert phrases(1) == "S NP-SBJ VP NP PP NP PP-LOC PP NP PP NP S-PRP VP VP"


def test_model_2_splits_null():
    assert phrases(2) == "S NP-SBJ VP NP+OBJ PP+CLR NP+OBJ PP-LOC PP NP+OBJ PP NP+OBJ S-PRP VP VP"
    assert " ".join(map(without_splits, phrases(2).split())) == phrases(1)


def test_model_3_lowers_labels_to_head_tags():
    tags = "NNP VBD NN IN NNS IN NNP CC IN+LOC NN TO+PRP VB"
    assert paper_tags(TREES).tolist() == tags.split()


def test_roles_imply_semantic_labels():
    (batch,) = read_string(
        "d 0 0 Mia NNP (TOP(S(NP*) - - (ARG0*)\n"
        "d 0 1 left VBD (VP* leave leave.11 (V*)\n"
        "d 0 2 today NN (NP*)))) - - (ARGM-TMP*)\n"
    )
    implied = zip(batch.trees.labels.tolist(), implied_by_roles(batch), strict=True)
    assert [(a, SEMANTIC[b]) for a, b in implied if b != UNOBSERVED] == [("NP", ""), ("NP", "TMP")]
