"""One lexicon added to another, so that no form, roleset or role of either is lost."""

from collections.abc import Container

import numpy as np
from numpy.typing import NDArray

from srl.features.lexicon import NO_ARGUMENTS, TAGS, Lexicon
from srl.syntax.arrays import Ints, offsets, owners

_CLASSES = [sum(1 << n for n, tag in enumerate(TAGS) if tag[0] == kind) for kind in "VNJ"]


def extended(
    base: Lexicon, more: Lexicon, redefined: Container[str] = (), counts: np.ufunc = np.add
) -> Lexicon:
    """A roleset of both is described as in `base`, unless it is `redefined`.

    `counts` joins an entry's two counts of uses.
    """
    lines = [line for it in (base, more) for line in it.text.tobytes().split(b"\n")]
    names = [line.partition(b"\t")[0].decode() for line in lines]
    blank, source = len(base.roles) - 1, dict[str, int]()
    for at, name in enumerate(names):
        if name != names[blank] and (name not in source or name in redefined):
            source[name] = at
    number = {name: n for n, name in enumerate(sorted(source))}
    chosen = [*map(source.__getitem__, number), blank]
    renumbered = np.array([number.get(name, len(number)) for name in names])
    all_roles = np.append(base.roles, more.roles)
    roles = all_roles[chosen]
    np.bitwise_or.at(roles, renumbered, all_roles & (NO_ARGUMENTS - 1))
    roles[roles > NO_ARGUMENTS] -= NO_ARGUMENTS  # the user's auxiliary has arguments

    codes = [it.forms[owners(it.first_entry.astype(np.intp))] for it in (base, more)]
    forms, form = np.unique(np.concatenate(codes), return_inverse=True)
    roleset = renumbered[np.append(base.roleset, more.roleset + len(base.roles))]
    tags, count = np.append(base.tags, more.tags), np.append(base.count, more.count)
    keys = (form * len(roles) + roleset) * len(_CLASSES) + _word_class(tags)
    _, first, entry = np.unique(keys, return_index=True, return_inverse=True)
    np.bitwise_or.at(tags, first[entry], tags)
    uses = np.zeros(len(first), np.intp)
    counts.at(uses, entry, count)
    order = np.lexsort((tags[first], roleset[first], -uses, form[first]))
    return Lexicon(
        forms,
        offsets(np.bincount(form[first])).astype(np.int32),
        roleset[first[order]].astype(np.int32),
        tags[first[order]],
        uses[order].clip(0, 0xFFFF).astype(np.uint16),
        roles,
        np.hstack([base.codes, more.codes]).take(chosen, 1),
        np.frombuffer(b"\n".join(lines[at] for at in chosen), np.uint8),
    )


def _word_class(tags: NDArray[np.uint16]) -> Ints:
    return np.argmax([tags & bits for bits in _CLASSES], 0)
