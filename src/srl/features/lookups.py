"""The tables in which features look things up: a model's supporting parts, opened on first use."""

from collections.abc import Callable

from srl.features.lexicon import Lexicon
from srl.features.word_classes import WordClasses
from srl.models.file import Model, Part
from srl.svm.classifier import Classifier

LEXICON, WORD_CLASSES, VERB_CLUSTERS, WORDLESS_ROLES = (
    "lexicon",
    "word-classes",
    "clusters",
    "wordless",
)


class Lookups:
    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def lexicon(self) -> Lexicon:
        return self._model.open(LEXICON, Lexicon.from_part)

    @property
    def word_classes(self) -> WordClasses:
        return self._model.open(WORD_CLASSES, WordClasses.from_part)

    @property
    def verb_clusters(self) -> WordClasses:
        """Its first grain is of verbs' lemmas, and its last of their objects'."""
        return self._model.open(VERB_CLUSTERS, WordClasses.from_part)

    def wordless(self, read: Callable[[Part], Classifier]) -> Classifier:
        return self._model.open(WORDLESS_ROLES, read)
