"""`nlp.add_pipe("srl")`."""

import lzma
from collections import Counter
from itertools import accumulate

import pytest

import srl
from srl.formats.inputs import read_batches
from srl.roles.arguments import Arguments

spacy = pytest.importorskip("spacy")


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("srl")
    return nlp


def roles(doc):
    return {it["lemma"]: {a.label_: a.text for a in it["arguments"]} for it in doc._.srl}


def test_frames_are_of_spacys_own_tokens_and_spans(nlp):
    doc = nlp("Li sang.  Zoe sold the\nwell-known boat for $7.")
    assert roles(doc) == {
        "sing": {"ARG0": "Li"},
        "sell": {"ARG0": "Zoe", "ARG1": "the\nwell-known boat", "ARG3": "for $7"},
    }
    assert doc._.srl[1]["predicate"] == doc[5]
    assert [span.doc for span in doc.spans["srl"]] == [doc] * 4


def test_pipe_gives_what_calls_give(nlp):
    texts = ["Li sang.", "", " ", "Zoe left. Omar stayed."]
    assert list(map(roles, nlp.pipe(texts, batch_size=3))) == [roles(nlp(it)) for it in texts]


def test_a_document_and_a_pipeline_can_be_saved(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)("Li sang.")
    assert roles(spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())) == {"sing": {"ARG0": "Li"}}


def test_sentences_are_needed():
    nlp = spacy.blank("en")
    nlp.add_pipe("srl")
    with pytest.raises(ValueError, match="sentencizer"):
        nlp("Li sang.")


def keys(words, spans):
    """Each (predicate, role, start, end), counted in characters other than white space."""
    at = [0, *accumulate(len("".join(word.split())) for word in words)]
    return [(at[predicate], role, at[start], at[end]) for predicate, role, start, end in spans]


def gold_keys(path):
    for batch in read_batches([path]):
        spans, words = Arguments.of(batch.frames), batch.trees.words.tolist()
        predicates = batch.frames.predicate[spans.frame]
        found = list(zip(predicates, spans.roles.tolist(), spans.start, spans.end, strict=True))
        for start, end in zip(batch.trees.first_word, batch.trees.first_word[1:], strict=False):
            own = [(p - start, r, a - start, b - start) for p, r, a, b in found if start <= p < end]
            yield keys(words[start:end], own)


def f1(gold, found):
    both = [Counter((n, key) for n, it in enumerate(side) for key in it) for side in (gold, found)]
    return 200 * (both[0] & both[1]).total() / (both[0].total() + both[1].total())


def test_spacys_tokens_and_sentences_cost_little(nlp, corpora):
    lines = lzma.decompress((corpora / "ewt.dev.txt.xz").read_bytes()).decode().splitlines()
    gold = list(gold_keys(corpora / "ewt.dev.conll.xz"))
    ours = [
        keys(
            it.words,
            [(f.predicate, a.role, a.start, a.end) for f in it.frames for a in f.arguments],
        )
        for it in srl.load().label_text("\n".join(lines), lines=True)
    ]
    theirs = [
        keys(
            [token.text for token in doc],
            [
                (f["predicate"].i, a.label_, a.start, a.end)
                for f in doc._.srl
                for a in f["arguments"]
            ],
        )
        for doc in nlp.pipe(lines)
    ]
    print(f"our tokens {f1(gold, ours):.2f}, spaCy's {f1(gold, theirs):.2f}")
    assert f1(gold, theirs) > f1(gold, ours) - 1.5 > 70
