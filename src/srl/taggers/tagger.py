"""A tagger gives every word of a sentence one label, from left to right."""

from collections.abc import Callable

from srl.features.history import History
from srl.features.lookups import Lookups
from srl.features.sentences import Sentences
from srl.features.system import Examples, System
from srl.features.words import WORD, Words
from srl.models.file import Model
from srl.svm.feature_set import FeatureSet
from srl.svm.options import RowOptions
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings
from srl.taggers.search import Search

_WIDTH, _MARGIN = 2, 2.0


def tagging_system(
    name: str,
    features: FeatureSet,
    gold: Callable[[Batch, Model], tuple[Batch, Strings]],
    null: str,
    needs: tuple[str, ...] = (),
) -> System[Words]:
    """`gold` gives a training batch as the tagger will see it, and its words' true labels."""

    def examples(batch: Batch, model: Model, options: RowOptions) -> Examples[Words]:
        seen, labels = gold(batch, model)
        rows = Words(Sentences(seen, Lookups(model)))
        rows.history = History.of(labels, batch.trees.first_word)
        return Examples(rows, labels, rows.word, rows.word, rows.word + 1)

    return System(name, WORD, {"full": features}, examples, needs, null, reads_syntax=False)


def label_words(system: System[Words], batch: Batch, model: Model) -> Strings:
    rows = Words(Sentences(batch, Lookups(model)))
    return Search(system, _WIDTH, _MARGIN).best(rows, batch.trees.first_word, model)
