"""A corpus's derived sentences."""

from collections.abc import Iterable, Iterator, Sequence

from srl.formats.propbank.framesets import Roleset
from srl.syntax.batch import Batch
from srl.training.derived.clauses import clauses
from srl.training.derived.propositions import Annotated, as_batch
from srl.training.derived.respelling import RESPELLINGS, foreign_names
from srl.training.derived.rewriting import REWRITINGS, Stock

_SHORT = 20  # words of a sentence that is respelled


def derive(
    batches: Sequence[Batch], rolesets: Iterable[Roleset], share: float, seed: int
) -> Iterator[Batch]:
    """From tagged sentences with frames. `share` scales how many are made."""
    stock = Stock({roleset.id: roleset for roleset in rolesets}, seed)
    for batch in batches:
        for n in range(len(batch)):
            stock.add(clauses(Annotated.of(batch, n)))
    first = 0
    for batch in batches:
        made = [it for n in range(len(batch)) for it in _derived(batch, n, stock, share)]
        yield as_batch(made, first)
        first += len(made)


def _derived(batch: Batch, n: int, stock: Stock, share: float) -> Iterator[Annotated]:
    """Each works on a copy of its own, since it changes words in place."""
    sentence = Annotated.of(batch, n)
    for which in range(len(list(clauses(sentence)))):
        for rewrite, its_share in REWRITINGS.items():
            if stock.chance(share * its_share):
                made = rewrite(list(clauses(Annotated.of(batch, n)))[which], stock)
                if made and _is_sound(made):
                    if stock.chance(0.05):
                        foreign_names(made, stock.random)
                    yield made
    for respell, its_share in RESPELLINGS.items():
        if sentence.propositions and len(sentence.words) <= _SHORT:
            copy = Annotated.of(batch, n)
            if stock.chance(share * its_share) and respell(copy, stock.random):
                yield copy


def _is_sound(sentence: Annotated) -> bool:
    """Whether each word stands once, and no frame's spans have come to overlap."""
    place = {word: n for n, word in enumerate(sentence.words)}
    for proposition in sentence.propositions:
        held = ([place[it] for it in span.words if it in place] for span in proposition.spans)
        covered = [n for span in held if span for n in range(min(span), max(span) + 1)]
        if proposition.predicate in place and len(covered) > len(set(covered)):
            return False
    return len(place) == len(sentence.words)
