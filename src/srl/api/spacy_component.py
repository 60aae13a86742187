"""`nlp.add_pipe("srl")`: frames for spaCy's own sentences and tokens.

`doc._.srl` lists the frames, each a dictionary of `predicate` (a token), `lemma`, `roleset` and
`arguments` (spans, labelled with their roles). `doc.spans["srl"]` has all the arguments.
"""

import warnings
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from srl.api.labeler import load
from srl.api.results import Sentence

KEY = "srl"


class RoleLabeler:
    def __init__(self, options: dict[str, Any]) -> None:
        self.labeler = load(**options)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for some in minibatch(docs, batch_size):
            sentences = [_sentences(doc) for doc in some]
            tokens = ([token.text for token in span] for spans in sentences for span in spans)
            results = iter(self.labeler.label_tokens(tokens))
            for doc, spans in zip(some, sentences, strict=True):
                _annotate(doc, zip(spans, islice(results, len(spans)), strict=True))
                yield doc


def _sentences(doc: Doc) -> list[Span]:
    if len(doc) > 1 and not doc.has_annotation("SENT_START"):
        raise ValueError(
            'srl needs sentences; before it, add a parser or nlp.add_pipe("sentencizer")'
        )
    return list(doc.sents)


def _annotate(doc: Doc, sentences: Iterable[tuple[Span, Sentence]]) -> None:
    """The frames are kept as numbers and strings, so that the document can be saved or sent."""
    frames = []
    for span, sentence in sentences:
        if sentence.error:
            warnings.warn(
                f"srl: at token {span.start}, {sentence.error.split(': ', 1)[1]}", stacklevel=2
            )
        for frame in sentence.frames:
            arguments = [
                (span.start + it.start, span.start + it.end, it.role) for it in frame.arguments
            ]
            frames.append((span.start + frame.predicate, frame.lemma, frame.roleset, arguments))
    doc.user_data[KEY] = frames
    doc.spans[KEY] = [argument for frame in _frames(doc) for argument in frame["arguments"]]


def _frames(doc: Doc) -> list[dict[str, Any]]:
    return [
        {
            "predicate": doc[predicate],
            "lemma": lemma,
            "roleset": roleset,
            "arguments": [Span(doc, start, end, role) for start, end, role in arguments],
        }
        for predicate, lemma, roleset, arguments in doc.user_data.get(KEY, ())
    ]


@Language.factory(
    KEY, default_config={"model": None, "system": None, "predicates": "all", "threshold": 0.0}
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    system: str | None,
    predicates: str,
    threshold: float,
) -> RoleLabeler:
    return RoleLabeler(
        {"model": model, "system": system, "predicates": predicates, "threshold": threshold}
    )


Doc.set_extension(KEY, getter=_frames, force=True)
