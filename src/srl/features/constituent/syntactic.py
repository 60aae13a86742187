"""Features from a constituent's words, its surroundings and its way to the predicate."""

import numpy as np

from srl.features.constituent.rows import Constituents
from srl.features.lookups import WORD_CLASSES
from srl.features.predicates import PREDICATE, complements
from srl.features.sentences import Sentences
from srl.features.values import Values, bucket, chain, join, number
from srl.syntax.arrays import ranges

SYNTACTIC = PREDICATE.through(Constituents.shared)
feature = SYNTACTIC.add

# The paper's features


@feature
def path(constituents: Constituents, sentences: Sentences) -> Values:
    """NP↑S↓VP↓VBD"""
    return join(constituents.ascent, chain(constituents.descent, constituents.down[1], "↓"), by="↓")


@feature
def phrase_type(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.category.at(constituents.node)


@feature
def position(constituents: Constituents, sentences: Sentences) -> Values:
    return constituents.side


@feature
def head_word(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.word.at(constituents.head)


@feature
def head_tag(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.tag.at(constituents.head)


@feature
def partial_path(constituents: Constituents, sentences: Sentences) -> Values:
    """NP↑S"""
    return constituents.ascent


@feature
def compressed_path(constituents: Constituents, sentences: Sentences) -> Values:
    """The path with each run of one label as one."""
    ascent = chain(
        sentences.category.at(constituents.up[0]), constituents.up[1], "↑", compress=True
    )
    return join(
        ascent, chain(constituents.descent, constituents.down[1], "↓", compress=True), by="↓"
    )


@feature
def undirected_path(constituents: Constituents, sentences: Sentences) -> Values:
    """NP-S-VP-VBD"""
    (up, first_up), (down, first_down) = constituents.up, constituents.down
    first, nodes = first_up + first_down, np.empty(len(up) + len(down), np.intp)
    turn = first[:-1] + np.diff(first_up)
    nodes[ranges(first[:-1], turn)], nodes[ranges(turn, first[1:])] = up, down
    return chain(sentences.category.at(nodes), first)


# The constituent's words


@feature
def first_word(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.word.at(constituents.start)


@feature
def first_tag(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.tag.at(constituents.start)


@feature
def last_word(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.word.at(constituents.end - 1)


@feature
def last_tag(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.tag.at(constituents.end - 1)


@feature
def second_word(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.word.at(
        np.where(constituents.start + 1 < constituents.end, constituents.start + 1, -1)
    )


@feature
def content_word(constituents: Constituents, sentences: Sentences) -> Values:
    """The head inside a PP, a clause or a chain of auxiliaries."""
    return sentences.lemma.at(constituents.content)


@feature
def content_tag(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.tag.at(constituents.content)


@SYNTACTIC.add_with(needs=WORD_CLASSES)
def content_class(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.word_classes[0].at(constituents.content)


@SYNTACTIC.add_with(needs=WORD_CLASSES)
def content_subclass(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.word_classes[-1].at(constituents.content)


@feature
def content_ending(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.ending.at(constituents.content)


@feature
def content_uses(constituents: Constituents, sentences: Sentences) -> Values:
    """How often the content word is a predicate itself."""
    return sentences.uses.at(constituents.content)


@feature
def marker(constituents: Constituents, sentences: Sentences) -> Values:
    """The phrase type, with the head where that is a preposition or introduces a clause."""
    return sentences.marker.at(constituents.node)


@feature
def head_shape(constituents: Constituents, sentences: Sentences) -> Values:
    """The phrase type with its content word's tag: all that a skeleton says of its meaning."""
    return join(sentences.category.at(constituents.node), sentences.tag.at(constituents.content))


@feature
def function_label(constituents: Constituents, sentences: Sentences) -> Values:
    """SBJ, TMP and so on; absent from trees that have none."""
    return sentences.function.at(constituents.node)


@feature
def style(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.style.at(sentences.batch.trees.sentence[constituents.predicate])


@feature
def expansion(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.rule.at(constituents.node)


@feature
def length(constituents: Constituents, sentences: Sentences) -> Values:
    return bucket(constituents.end - constituents.start, (1, 2, 3, 4, 6, 10, 20))


# Its surroundings


@feature
def preceding_word(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.word.at(sentences.beside(constituents.start, -1))


@feature
def following_word(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.word.at(sentences.beside(constituents.end - 1, 1))


@feature
def edge_tags(constituents: Constituents, sentences: Sentences) -> Values:
    return join(
        sentences.tag.at(sentences.beside(constituents.start, -1)),
        sentences.tag.at(sentences.beside(constituents.end - 1, 1)),
    )


@feature
def left_sister(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.category.at(sentences.sister(constituents.node, -1))


@feature
def right_sister(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.category.at(sentences.sister(constituents.node, 1))


@feature
def left_sister_head(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.lemma.at(sentences.head[sentences.sister(constituents.node, -1)])


@feature
def parent_head(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.lemma.at(sentences.head[sentences.parent[constituents.node]])


@feature
def parent_rule(constituents: Constituents, sentences: Sentences) -> Values:
    """The rule that holds the constituent, and which child it is."""
    parent = sentences.parent[constituents.node]
    return join(
        sentences.rule.at(parent),
        number(sentences.place[constituents.node] - sentences.first_child[parent]),
    )


# Its relation to the predicate


@feature
def route(constituents: Constituents, sentences: Sentences) -> Values:
    return constituents.route


@feature
def slot(constituents: Constituents, sentences: Sentences) -> Values:
    """Phrase type, parent, side and kind of predicate: roughly, a grammatical function."""
    parent = sentences.category.at(sentences.parent[constituents.node])
    is_direct = number(constituents.branch == constituents.node)
    return constituents.placed(sentences.category.at(constituents.node), parent, is_direct)


@feature
def syntactic_frame(constituents: Constituents, sentences: Sentences) -> Values:
    """The predicate's complements, with the constituent's place among them."""
    before = sentences.complements_before
    is_inside = constituents.apex == constituents.predicates.parent[constituents.frame]
    place = number(np.where(is_inside, before[constituents.branch] - before[constituents.leaf], -9))
    return join(
        constituents.shared(complements),
        place,
        sentences.category.at(constituents.node),
        constituents.side,
    )


@feature
def distance(constituents: Constituents, sentences: Sentences) -> Values:
    gap = np.where(
        constituents.is_after,
        constituents.start - constituents.predicate,
        constituents.end - 1 - constituents.predicate,
    )
    return bucket(gap, (-20, -12, -7, -4, -3, -2, -1, 1, 2, 3, 4, 6, 10, 16))


@feature
def crossed(constituents: Constituents, sentences: Sentences) -> Values:
    """How many clauses, and how many subjects, lie nearer to the predicate than the apex."""
    clauses = sentences.clause_depth[constituents.leaf] - sentences.clause_depth[constituents.apex]
    subjects = (
        sentences.subject_depth[constituents.leaf]
        - sentences.subject_depth[constituents.predicate_branch]
    )
    return join(number(np.minimum(clauses, 4)), number(np.minimum(subjects, 2)))


@feature
def between(constituents: Constituents, sentences: Sentences) -> Values:
    """Under the apex, the NPs, conjunctions and commas between the two branches."""
    left = sentences.children[
        np.minimum(
            sentences.place[constituents.branch], sentences.place[constituents.predicate_branch]
        )
        + 1
    ]
    right = np.maximum(constituents.branch, constituents.predicate_branch)
    counts = (np.minimum(before[right] - before[left], 2) for before in sentences.sisters_before)
    return join(*map(number, counts))


@feature
def branch_head(constituents: Constituents, sentences: Sentences) -> Values:
    """The content head of the apex's child that holds the predicate, such as a control verb."""
    word = sentences.content_head[constituents.predicate_branch]
    return sentences.lemma.at(np.where(word == constituents.predicate, -1, word))


@feature
def branch_start(constituents: Constituents, sentences: Sentences) -> Values:
    """The first word of that child, such as a relative pronoun."""
    word = sentences.start[constituents.predicate_branch]
    return sentences.word.at(np.where(word == constituents.predicate, -1, word))


@SYNTACTIC.add_with(shows_repair=True)
def tail(constituents: Constituents, sentences: Sentences) -> Values:
    """The marker of the phrase gained or lost; absent from a whole node."""
    return join(constituents.repair, sentences.marker.at(constituents.tail)).only(
        constituents.tail >= 0
    )


@feature
def trailer(constituents: Constituents, sentences: Sentences) -> Values:
    """The marker of the last modifier inside the constituent, which a parser may have misplaced."""
    return sentences.marker.at(
        np.where(constituents.tail < 0, sentences.trailer[constituents.node], -1)
    )


@feature
def next_marker(constituents: Constituents, sentences: Sentences) -> Values:
    return sentences.marker.at(
        np.where(constituents.tail < 0, sentences.next_phrase[constituents.node], -1)
    )


@feature
def wordless(constituents: Constituents, sentences: Sentences) -> Values:
    """Present in skeletons alone, so that their own habits have weights to go to."""
    return number(np.ones(len(constituents), bool)).only(
        sentences.is_skeleton[constituents.predicate]
    )
