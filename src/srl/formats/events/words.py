"""A batch's words as plain lists, for work that goes frame by frame."""

import re
from functools import cached_property

from srl.syntax.batch import Batch

_NAME_TAGS, _AMOUNT_TAGS = frozenset({"NNP", "NNPS"}), frozenset({"CD", "$"})
_SUFFIX = re.compile(r"(?i)(?:inc|ltd|llc|llp|plc|co|corp|jr|sr)\.?").fullmatch
_BODIES = frozenset(  # names that go on with "of"
    """Academy Association Bank Board Bureau Chamber Church City College Commission Committee
    Council Court Department District Duke Federation Gulf House Institute Isle Kingdom League
    Library Ministry Museum Office Prince Republic School Secretary Society State States Union
    University""".split()  # noqa: SIM905
)


class Words:
    def __init__(self, batch: Batch) -> None:
        trees = batch.trees
        self._trees, self.words, self._sentence = (
            trees,
            trees.words.tolist(),
            trees.sentence.tolist(),
        )
        self._texts = batch.texts or [None] * len(batch)
        self._start, self._end = (
            list[int]() if places is None else places.tolist()
            for places in (batch.char_start, batch.char_end)
        )

    @cached_property
    def lower(self) -> list[str]:
        return self._trees.words.map(str.lower).tolist()

    @cached_property
    def tags(self) -> list[str]:
        return self._trees.tags.tolist()

    def typed(self, start: int, end: int) -> str:
        text = self._texts[self._sentence[start]]
        if text is None:
            return " ".join(self.words[start:end])
        return text[self._start[start] : self._end[end - 1]]

    def whole_head(self, head: int, start: int, end: int) -> str:
        """A span's head with the rest of its name or amount: "Nora Quill", "$7 billion"."""
        is_percent = self.lower[head] in ("%", "percent")
        tags = (
            _AMOUNT_TAGS
            if is_percent
            else next((it for it in (_NAME_TAGS, _AMOUNT_TAGS) if self.tags[head] in it), None)
        )
        first, last = head, head
        while tags and (step := self._step(first, -1, start - 1, tags)):
            first -= step
        while tags and (step := self._step(last, 1, end, tags)):
            last += step
        return " ".join(self.typed(first, last + 1).split())

    def _step(self, word: int, way: int, bound: int, tags: frozenset[str]) -> int:
        """How far the next word of the same name lies, or 0."""
        link, beyond = word + way, word + 2 * way
        if link != bound and self.tags[link] in tags:
            return 1
        if bound in (link, beyond) or self.tags[beyond] not in tags:
            return 0
        left, mark, right = self.words[link - 1 : link + 2]
        joins = mark in ("-", "&") or (mark == "of" and left in _BODIES)
        return 2 * (joins or (mark == "," and bool(_SUFFIX(right))))
