"""What the readers' tests share: batches as plain values, and strategies for trees."""

import io

from hypothesis import strategies as st

from srl.formats.inputs import read_batches


def nested(trees, node):
    """A node as (label, children), or as (tag, word)."""
    if trees.is_leaf[node]:
        return trees.labels[node], trees.words[trees.start[node]]
    children = [nested(trees, child) for child in (trees.parent == node).nonzero()[0]]
    assert trees.end[node] - trees.start[node] == len(leaves(("", children)))
    return trees.labels[node], children


def leaves(tree):
    return [tree[1]] if isinstance(tree[1], str) else [w for c in tree[1] for w in leaves(c)]


def records(batches):
    """Per sentence, a dict of its line, words, tree, frames, entities and fault."""
    result = []
    for batch in batches:
        trees, frames = batch.trees, batch.frames
        for i in range(len(batch)):
            start, end = trees.first_word[i : i + 2].tolist()
            found = {}
            for frame in range(*batch.first_frame[i : i + 2]):
                found[int(frames.predicate[frame]) - start, frames.rolesets[frame]] = [
                    (frames.roles[s], int(frames.start[s]) - start, int(frames.end[s]) - start)
                    for s in range(*frames.first_span[frame : frame + 2])
                ]
            entities = batch.entities and batch.entities.take(slice(start, end)).tolist()
            result.append(
                {
                    "line": int(batch.lines[i]),
                    "words": trees.words.take(slice(start, end)).tolist(),
                    "tree": nested(trees, trees.first_node[i]) if end > start else None,
                    "frames": found,
                    "entities": entities or None,
                    "fault": batch.faults.get(i),
                }
            )
    return result


def read(data, kind=None, encoding="utf-8"):
    data = data.encode() if isinstance(data, str) else data
    return records(read_batches([io.BytesIO(data)], kind, encoding))


def gist(data):
    """Per sentence, its words joined, or `!` and the line that its fault names."""
    return [
        f"!{record['fault'].split(':')[1]}" if record["fault"] else " ".join(record["words"])
        for record in read(data)
    ]


WORDS = st.sampled_from(
    ["rice", "Mia", "(", ")", "item(s)", ":)", "*", "#", "-", "O", "TOP", "1/2", "é", "2\xa0000"]
) | st.text(
    st.characters(min_codepoint=0xA1, codec="utf-8", exclude_characters="\ufeff"), min_size=1
)
TAGS = st.sampled_from(["NN", "VBD", "PRP$", "AUX", "TO", ",", "-LRB-", "-RRB-", "SYM"])
LABELS = st.sampled_from(["S", "NP", "NP-SBJ-1=4", "VP", "ADVP|PRT", "SBAR", "EDITED"])
NODES = st.recursive(
    st.tuples(TAGS, WORDS),
    lambda nodes: st.tuples(LABELS, st.lists(nodes, min_size=1, max_size=3)),
    max_leaves=8,
)
CLAUSES = st.lists(NODES, max_size=3).map(lambda nodes: ("S", [("NN", "rice"), *nodes]))


def spelled(tree, space=" "):
    label, content = tree
    if isinstance(content, str):
        return f"({label} {content.replace('(', '-LRB-').replace(')', '-RRB-')})"
    return f"({label}{space}{space.join(spelled(child, space) for child in content)})"
