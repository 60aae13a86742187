"""A run of training for the encoder: a teacher from a pretrained one, or a student from that."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from srl.encoder.fitting import Fitting, Schedule
from srl.encoder.layers import Encoder, find_encoder, load_tokenizer
from srl.encoder.table import PieceTable
from srl.errors import SrlError
from srl.features.lookups import Lookups
from srl.formats.propbank.framesets import Roleset
from srl.models.file import Model, Part
from srl.roles.arguments import ENCODER
from srl.roles.hybrid.training.definitions import Definitions
from srl.roles.hybrid.training.examples import Corpus, Example, Labels, examples
from srl.roles.hybrid.training.export import export
from srl.roles.hybrid.training.losses import Group, losses
from srl.roles.hybrid.training.network import HeadSize, RoleNetwork

WEIGHTS = "weights"  # the part of a teacher's model from which a student starts
_BATCH_PIECES = 800
_SAMPLES = 15  # batches that set the scales of int8


@dataclass(frozen=True)
class Recipe:
    encoder: str  # a hub name or a folder
    layers: int  # how many of the encoder's, from the lowest
    frozen: int  # how many of those stay as they were pretrained
    head: HeadSize
    masking: float  # the share of pieces hidden from the encoder
    dropout: float


@dataclass(frozen=True, eq=False)
class Teacher:
    """What a student starts from."""

    recipe: Recipe
    labels: Labels
    weights: dict[str, NDArray[Any]]

    @classmethod
    def load(cls, path: str) -> Teacher:
        model = Model.load(path)
        if WEIGHTS not in model.parts:
            raise SrlError(f"{path}: keeps no weights for a student; train it with --as-teacher")
        return model.open(WEIGHTS, cls._from_part)

    @classmethod
    def _from_part(cls, part: Part) -> Teacher:
        recipe = part.settings["recipe"] | {"head": HeadSize(**part.settings["recipe"]["head"])}
        return cls(Recipe(**recipe), Labels(**part.settings["labels"]), part.arrays)

    def to_part(self) -> Part:
        return Part({"recipe": asdict(self.recipe), "labels": asdict(self.labels)}, self.weights)


def schedule_of(
    has_teacher: bool, epochs: int, rate: float, keep: tuple[float, float], seed: int
) -> Schedule:
    """A teacher's weights know the task already, so their cuts begin at once."""
    schedule = Schedule(epochs, rate, _BATCH_PIECES, keep, seed=seed)
    return replace(schedule, thinning=(0, 0.2)) if has_teacher else schedule


class EncoderTraining(Fitting[Example]):
    def __init__(
        self,
        corpora: Sequence[Corpus],
        rolesets: Sequence[Roleset],
        lookups: Lookups,
        recipe: Recipe,
        schedule: Schedule,
        teacher: Teacher | None = None,
    ) -> None:
        torch.manual_seed(schedule.seed)
        folder, self.recipe = find_encoder(recipe.encoder), recipe
        self.tokenizer = load_tokenizer(folder)
        labels = Labels.survey(corpora, [roleset.id for roleset in rolesets])
        if teacher is not None:
            if teacher.labels.rolesets != labels.rolesets:
                raise SrlError("the teacher was trained with other frame files; name the same ones")
            labels = teacher.labels
        self.labels = labels
        encoder = Encoder(folder, recipe.layers, recipe.dropout)
        vectors = encoder.pieces.weight
        self.table = PieceTable.of(vectors.numpy())
        vectors.copy_(torch.from_numpy(self.table[np.arange(len(vectors))]))
        if recipe.frozen:
            encoder.freeze(recipe.frozen)
        definitions = Definitions(rolesets, self.tokenizer, vectors.detach())
        self.model = RoleNetwork(encoder, definitions, len(labels.tags), labels.roles, recipe.head)
        if teacher is not None:
            self._inherit(teacher)
        self.is_modifier = np.array(["ARGM" in role for role in labels.roles])
        has_nouns = not all(it.has_only_verbs or it.is_partial for it in corpora)
        parts = [
            (
                examples(it, labels, self.tokenizer, lookups, has_nouns and it.has_only_verbs),
                it.share,
            )
            for it in corpora
        ]
        super().__init__(self.model, encoder, parts, schedule)

    def _inherit(self, teacher: Teacher) -> None:
        """All of the teacher's weights that fit, but for a role head of another size."""
        ours = self.model.state_dict()
        same_head = teacher.recipe.head == self.recipe.head
        for name, weights in teacher.weights.items():
            if name in ours and (same_head or not name.startswith("roles.")):
                if ours[name].shape != weights.shape:
                    raise SrlError("the teacher has another encoder, or was thinned itself")
                ours[name].copy_(torch.tensor(weights))

    def losses(self, group: list[Example]) -> dict[str, Tensor]:
        batch = Group(group)
        hidden = (torch.rand(batch.ids.shape).numpy() < self.recipe.masking) & (batch.shapes > 1)
        batch.ids[hidden] = self.tokenizer.mark("MASK")
        return losses(self.model, batch, self.is_modifier)

    def identity(self) -> Iterator[str | NDArray[Any]]:
        yield repr(self.recipe)
        for corpus, _ in self.corpora:
            for it in corpus:
                yield from (it.ids, it.words, it.frames, it.spans, it.senses)

    def exported(self, as_teacher: bool) -> Model:
        samples = map(Group, self.batches(0)[:_SAMPLES])
        parts = {ENCODER: export(self.model, self.labels, self.tokenizer, self.table, samples)}
        if as_teacher:
            weights = {name: it.numpy() for name, it in self.model.state_dict().items()}
            del weights["encoder.pieces.weight"]  # never trained
            parts[WEIGHTS] = Teacher(self.recipe, self.labels, weights).to_part()
        return Model("hybrid", parts)
