"""What the network is trained to lower, summed over a group of sentences of like length."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, from_numpy
from torch.nn import functional

from srl.roles.hybrid.spans import BEGIN, END, HOLD, marginals
from srl.roles.hybrid.training.examples import UNOBSERVED, Example
from srl.roles.hybrid.training.lessons import VECTOR_STEP
from srl.roles.hybrid.training.network import POINTERS, RoleNetwork
from srl.syntax.arrays import Flags, Floats, Ints, offsets, owners, padded, ranges

_LEFT_OUT = 0.4  # the chance that a partial corpus does not mark a modifier
_UNKNOWN_SENSE = 0.08  # the share of predicates whose roleset is hidden


class Group:
    """Examples end to end. Words and frames count through all of them."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        ids, first_piece = self._joined("ids")
        self.mask = np.arange(np.diff(first_piece).max()) < np.diff(first_piece)[:, None]
        self.ids, self.shapes = np.zeros((2, *self.mask.shape), np.intp)
        self.ids[self.mask], self.shapes[self.mask] = ids, self._joined("shapes")[0]
        self.words, self.first_word = self._joined("words")
        self.sentence = owners(self.first_word)
        self.frames, first_frame = self._joined("frames")
        self.frame_sentence = owners(first_frame)
        self.spans, first_span = self._joined("spans")
        self.spans[:, 0] += first_frame[owners(first_span)]
        self.beliefs = self._joined("beliefs")[0]
        self.senses, first_sense = self._joined("senses")
        self.senses[:, :2] += self.first_word[owners(first_sense), None] * (self.senses[:, :2] >= 0)

    def _joined(self, name: str) -> tuple[Ints, Ints]:
        parts = [getattr(example, name) for example in self.examples]
        return np.concatenate(parts), offsets(np.array([len(part) for part in parts]))

    def inputs(self) -> tuple[Tensor, Tensor, Tensor | None]:
        mask = None if self.mask.all() else from_numpy(self.mask)
        return from_numpy(self.ids), from_numpy(self.shapes), mask


def losses(network: RoleNetwork, group: Group, is_modifier: Flags) -> dict[str, Tensor]:
    pieces = network(*group.inputs())
    first_pieces = from_numpy(group.words[:, 0] + group.sentence * group.mask.shape[1])
    vectors = pieces.flatten(0, 1).index_select(0, first_pieces)
    tags, is_predicate = from_numpy(group.words[:, 1]), from_numpy(group.words[:, 2])
    scores, is_known = network.tagger(vectors).float(), is_predicate != UNOBSERVED
    result = {
        "tags": 0.3 * _cross_entropy(scores[:, :-1], tags),
        "predicates": functional.binary_cross_entropy_with_logits(
            scores[is_known, -1], is_predicate[is_known].float(), reduction="sum"
        ),
    }
    if (group.words[:, 3] != UNOBSERVED).any():
        result["syntax"] = 0.2 * _syntax(network, vectors, group)
    if len(group.senses):
        result["senses"] = _senses(network, vectors, group)
    if len(group.frames):
        result["roles"] = _roles(network, vectors, group, is_modifier)
    is_taught = np.array([it.vectors is not None for it in group.examples])
    if is_taught.any():
        taught = np.concatenate([it.vectors for it in group.examples if it.vectors is not None])
        apart = vectors[from_numpy(is_taught[group.sentence])] - from_numpy(taught) * VECTOR_STEP
        result["vectors"] = apart.square().mean(1).sum()
    return result


def _cross_entropy(scores: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(scores, targets, ignore_index=UNOBSERVED, reduction="sum")


def _syntax(network: RoleNetwork, vectors: Tensor, group: Group) -> Tensor:
    words, is_word = (
        from_numpy(it.T) for it in padded(group.first_word[:-1], np.diff(group.first_word))
    )
    both = network.pointers(vectors)[words].unflatten(2, (2, POINTERS, -1)).permute(2, 3, 0, 1, 4)
    scores = (both[0] @ both[1].transpose(2, 3)).float() / 8
    scores = scores.masked_fill(~is_word[:, None], -torch.inf)[:, is_word]
    return _cross_entropy(scores.flatten(0, 1), from_numpy(group.words[:, 3:].T.ravel()))


def _senses(network: RoleNetwork, vectors: Tensor, group: Group) -> Tensor:
    words, particles, rolesets, counts, is_right = from_numpy(group.senses.T.copy())
    distinct, which = rolesets.unique(return_inverse=True)
    senses = network.definitions(distinct)[0].index_select(0, which)
    scores = network.senses(vectors, words, particles, senses, counts.float())
    _, start, length = np.unique(group.senses[:, 0], return_index=True, return_counts=True)
    rows, is_reading = map(from_numpy, padded(start, length))
    table = scores[rows].masked_fill(~is_reading, -torch.inf)
    return (
        table.logsumexp(0) - table.masked_fill(is_right[rows] == 0, -torch.inf).logsumexp(0)
    ).sum()


def _roles(network: RoleNetwork, vectors: Tensor, group: Group, is_modifier: Flags) -> Tensor:
    """The cross-entropy of whole frames, whose gradient is the marginals less the true ones."""
    start, length = (
        group.first_word[group.frame_sentence],
        np.diff(group.first_word)[group.frame_sentence],
    )
    words, is_word = map(from_numpy, padded(start, length))
    rolesets = from_numpy(group.frames[:, 1].copy())
    rolesets[torch.rand(len(rolesets)) < _UNKNOWN_SENSE] = len(network.definitions) - 1
    predicates = from_numpy(start + group.frames[:, 0])
    scores = network.roles(
        vectors, words, from_numpy(length), predicates, *network.definitions(rolesets)
    )
    scores = scores.transpose(0, 1)[is_word.T]

    first_row, weights = offsets(length), scores.detach().exp().numpy()
    weights[first_row[:-1] + group.frames[:, 0], HOLD] = 0
    expected, log_total = marginals(weights, first_row)
    true = _marked(group, first_row, weights.shape)
    value = log_total - float((scores.detach().numpy() * true).sum())
    is_partial = np.array([it.is_partial for it in group.examples])[group.frame_sentence]
    if is_partial.any():  # any modifiers may stand between the marked spans
        is_free = np.repeat(is_partial, length) & ~true[:, HOLD].any(1)
        weights[:, HOLD] *= is_free[:, None] & is_modifier
        weights[:, BEGIN] *= _LEFT_OUT
        unmarked, log_unmarked = marginals(weights, first_row)
        true, value = true + unmarked, value - log_unmarked
    linear = (scores * from_numpy(expected - true)).sum()
    return linear + (value - linear.item())


def _marked(group: Group, first_row: Ints, shape: tuple[int, ...]) -> Floats:
    """The marginals of the true spans."""
    frame, start, end, role = group.spans.T
    start, end, result = (
        start + first_row[frame],
        end + first_row[frame],
        np.zeros(shape, np.float32),
    )
    np.add.at(result[:, BEGIN], (start, role), group.beliefs)
    np.add.at(result[:, END], (end - 1, role), group.beliefs)
    held = (ranges(start, end), np.repeat(role, end - start))
    np.add.at(result[:, HOLD], held, np.repeat(group.beliefs, end - start))
    return result
