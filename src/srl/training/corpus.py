"""Annotated files, read and taken through the pipeline's first stages to be featurized."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from srl.errors import SrlError
from srl.features.lookups import Lookups
from srl.formats.alignment import with_trees
from srl.formats.inputs import read_batches
from srl.models.file import Model, Part
from srl.pipeline import with_syntax
from srl.roles.arguments import require_spans
from srl.svm.classifier import FILTER
from srl.svm.dataset import Dataset, Schema
from srl.syntax.batch import Batch
from srl.systems import SYSTEMS
from srl.training.featurizer import featurize
from srl.training.numbering import RoleNumbering
from srl.training.skeletons import sampled, unmasked


@dataclass(frozen=True)
class Corpus:
    paths: Sequence[str]
    trees: Sequence[str] = ()  # a parser's trees, for the first so many paths
    encoding: str = "utf-8"
    per_roleset: int | None = None  # how many of a skeleton's frames to keep
    advance: Callable[[int], None] = lambda sentences: None
    held_out: Sequence[str] = ()  # models that never saw the first so many paths

    def featurize(self, schema: Schema, min_count: int = 1) -> Dataset:
        schema = replace(schema, support={n: p for n, p in schema.support.items() if n != FILTER})
        numbering = RoleNumbering()
        batches = self._batches(schema, numbering)
        data = featurize(batches, SYSTEMS[schema.system].system, schema, min_count)
        if numbering.is_its_own():
            options = schema.options._replace(any_role=True)
            data = replace(data, schema=replace(data.schema, options=options))
        return data

    def _batches(self, schema: Schema, numbering: RoleNumbering) -> Iterator[tuple[Batch, Model]]:
        """Each batch with its syntax, and the supporting parts that its rows are made with."""
        system = SYSTEMS[schema.system].system
        knows_roleset = any(it.shows_roleset for it in system.catalog.named(schema.features.names))
        for path, trees, held_out in zip_longest(self.paths, self.trees, self.held_out):
            support = Model(schema.system, schema.support | _stand_ins(held_out, schema))
            batches = system.read(path, self.encoding)
            if trees:
                batches = with_trees(batches, read_batches([trees], "trees", self.encoding))
            for read in batches:
                require_spans(read)
                batch = unmasked(read.sound())
                if self.per_roleset is not None:
                    batch = sampled(batch, Lookups(support).lexicon, self.per_roleset)
                batch = with_syntax(batch, support)
                if knows_roleset and batch.frames is not None:
                    numbering.add(batch.frames, Lookups(support).lexicon)
                yield batch, support
                self.advance(len(read))


def _stand_ins(path: str | None, schema: Schema) -> dict[str, Part]:
    """The parts of the model at `path` that take the place of the schema's own."""
    if path is None:
        return {}
    model = Model.load(path)
    if model.system not in schema.support:
        raise SrlError(f"{path}: a model for {model.system}, which these features do not read")
    return {name: part for name, part in model.parts.items() if name not in ("schema", FILTER)}
