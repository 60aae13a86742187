"""The stages of labelling that can be adapted, each stopped just before it decides."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from srl.evaluation.roles import RoleScores
from srl.features.predicates import Predicates
from srl.pipeline import Pipeline
from srl.roles import predicates as finding
from srl.roles import senses as choosing
from srl.roles.arguments import Arguments, gold_frames
from srl.roles.classifying import given_spans, true_roles
from srl.roles.constituent.labeler import CBC
from srl.svm.classifier import Opinion
from srl.syntax.arrays import Ints
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings
from srl.systems import SYSTEMS


class BatchRows(NamedTuple):
    """A batch's rows at some stage."""

    opinion: Opinion  # before any correction
    truth: Strings
    word: Ints  # per row, one of its sentence's
    decide: Callable[[Opinion], Batch]  # the batch as it would be labelled, up to this stage


def _roles(pipeline: Pipeline, batch: Batch) -> BatchRows:
    predicates = pipeline.senses(pipeline.read(batch)[0], gold_frames(batch).predicate)
    believe = SYSTEMS[pipeline.model.system].believe
    assert believe is not None
    beliefs = believe(predicates, pipeline.model)
    return BatchRows(
        beliefs.opinion,
        true_roles(beliefs, given_spans(predicates)),
        beliefs.start,
        lambda opinion: pipeline.framed(predicates, beliefs._replace(opinion=opinion).decode()),
    )


def _senses(pipeline: Pipeline, batch: Batch) -> BatchRows:
    sentences, gold = pipeline.read(batch)[0], gold_frames(batch)
    senses = choosing.Senses.of(Predicates(sentences, gold.predicate))
    rivals = senses.rivals
    is_right = rivals.roleset == sentences.lexicon.numbers_of(gold.rolesets)[rivals.frame]
    odds, codes = choosing.judge_senses(rivals, pipeline.model, pipeline.sense_scores)
    return BatchRows(
        choosing.sense_opinion(odds, codes),
        Strings(is_right.astype(np.intp), choosing.LABELS),
        gold.predicate[rivals.frame],
        lambda opinion: pipeline.framed(senses.best(opinion.probability[:, 1]), Arguments.none()),
    )


def _predicates(pipeline: Pipeline, batch: Batch) -> BatchRows:
    sentences, reading = pipeline.read(batch)
    encoder_odds = reading.predicate_odds if reading else None
    word, opinion = finding.judge_words(sentences, pipeline.model, False, encoder_odds)

    def decide(opinion: Opinion) -> Batch:
        found = pipeline.senses(sentences, finding.believed(word, opinion))
        return pipeline.framed(found, Arguments.none())

    return BatchRows(opinion, finding.true_labels(batch, word), word, decide)


class Stage(NamedTuple):
    rows: Callable[[Pipeline, Batch], BatchRows]
    measure: str
    score: Callable[[RoleScores], float]


STAGES = {  # by the system of the rows
    CBC.name: Stage(_roles, "F1", lambda scores: scores.overall.f1),
    choosing.SENSES.name: Stage(_senses, "accuracy of senses", lambda scores: scores.senses.f1),
    finding.PREDICATES.name: Stage(_predicates, "F1 of predicates", lambda it: it.predicates.f1),
}
