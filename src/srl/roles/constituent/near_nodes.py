"""Which nodes may be a predicate's arguments, after Xue and Palmer (2004)."""

import cython
import numpy as np

from srl.syntax.arrays import Flags, Ints

LEVELS = 16  # ancestors climbed
REACH = 16  # sisters taken on each side, and children taken of a sister


def near_nodes(
    leaves: Ints,
    parents: Ints,
    first_children: Ints,
    children: Ints,
    places: Ints,
    eligible: Flags,
    transparent: Flags,
) -> tuple[Ints, Ints]:
    """Frames and nodes: the `eligible` sisters of each leaf and of its ancestors.

    The children of the leaf's own sisters, and of `transparent` sisters, are taken too. For "sold"
    in (S (NP Mia) (VP sold (NP the boat))), they are "the boat", "the", "boat" and then "Mia".
    """
    leaf: cython.Py_ssize_t[::1] = leaves
    parent: cython.Py_ssize_t[::1] = parents
    first: cython.Py_ssize_t[::1] = first_children
    child: cython.Py_ssize_t[::1] = children
    place: cython.Py_ssize_t[::1] = places
    is_eligible: cython.uchar[::1] = eligible.view(np.uint8)
    is_transparent: cython.uchar[::1] = transparent.view(np.uint8)
    levels: cython.Py_ssize_t = LEVELS
    reach: cython.Py_ssize_t = REACH
    most: cython.Py_ssize_t = levels * (2 * reach + 1) * (reach + 1)  # for one leaf
    nodes, sizes = np.empty(16 * len(leaves) + most, np.intp), np.zeros(len(leaves), np.intp)
    found: cython.Py_ssize_t[::1] = nodes
    size: cython.Py_ssize_t[::1] = sizes
    count: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    inner: cython.Py_ssize_t
    for frame in range(leaf.shape[0]):
        if count + most > found.shape[0]:
            found = nodes = np.concatenate([nodes, np.empty_like(nodes)])
        size[frame] = -count
        node: cython.Py_ssize_t = leaf[frame]
        for level in range(levels):
            above: cython.Py_ssize_t = parent[node]
            if above < 0:
                break
            last: cython.Py_ssize_t = min(first[above + 1], place[node] + reach + 1)
            for at in range(max(first[above], place[node] - reach), last):
                sister: cython.Py_ssize_t = child[at]
                if sister == node or not is_eligible[sister]:
                    continue
                found[count] = sister
                count += 1
                width: cython.Py_ssize_t = min(first[sister + 1] - first[sister], reach)
                if width > 1 and (level == 0 or is_transparent[sister]):
                    for inner in range(first[sister], first[sister] + width):
                        found[count] = child[inner]
                        count += is_eligible[child[inner]]
            node = above
        size[frame] += count
    return np.repeat(np.arange(len(leaves)), sizes), nodes[:count]
