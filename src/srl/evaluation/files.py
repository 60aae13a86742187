"""Scoring one file against another, whether they hold roles or trees."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

from srl.errors import SrlError
from srl.evaluation.counts import Report
from srl.evaluation.mistakes import Mistakes
from srl.evaluation.parseval import TreeScores
from srl.evaluation.roles import RoleScores
from srl.evaluation.significance import Scores, compare, joint_outcomes
from srl.formats.alignment import aligned
from srl.formats.inputs import read_batches
from srl.syntax.batch import Batch
from srl.version import VERSION


def score_files(
    gold: str,
    predicted: str,
    against: str | None = None,
    predicates: str = "all",
    encoding: str = "utf-8",
    seed: int = 0,
    advance: Callable[[int], None] = lambda sentences: None,
    align: bool = False,
    mistakes: Mistakes | None = None,
) -> Report:
    """The report on `predicted`, compared with a second system's file if `against` names one.

    Roles are scored when both files have them, and trees when either is a file of trees.
    """
    gold_head, gold_batches = _peek(gold, encoding)
    head, batches = _peek(predicted, encoding)
    roles = all(batch.frames is not None for batch in gold_head + head)
    if not roles and (predicates != "all" or mistakes):
        trees = next(batch for batch in gold_head + head if batch.frames is None)
        option = "--errors" if mistakes else "--predicates"
        raise SrlError(f"{trees.source}: has no roles, so {option} does not apply")

    def counted() -> Iterator[Batch]:
        for batch in gold_batches:
            yield batch
            advance(len(batch))

    def start(mistakes: Mistakes | None) -> Scores:
        return RoleScores(predicates, align, mistakes) if roles else TreeScores()

    scores, rival = start(mistakes), start(None)
    if against is None:
        for pair in aligned(counted(), batches):
            scores.add(*pair)
        report = scores.report()
    else:
        both = (batches, _peek(against, encoding)[1])
        comparison = compare(joint_outcomes(counted(), both, (scores, rival)), seed)
        report = scores.report()
        report["comparison"] = {"overall": rival.report()["overall"], **comparison}
    report["signature"] += f"|version:{VERSION}"
    return report


def _peek(path: str, encoding: str) -> tuple[list[Batch], Iterator[Batch]]:
    """The file's first batch, if it has one, and all its batches."""
    batches = iter(read_batches([path], encoding=encoding))
    head = list(islice(batches, 1))
    return head, chain(head, batches)
