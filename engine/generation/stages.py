"""Runs one stage of the cascade, and orders a batch."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from engine.generation.batch import Batch
from engine.generation.candidates import Candidate
from engine.generation.columns import Context, Scorer
from engine.generation.ranking import select_top, sum_terms
from engine.generation.sampling import sample_gumbel


class Stage(NamedTuple):
    scorers: Sequence[Scorer]
    keep_count: int


def run_stage(batch: Batch, stage: Stage, context: Context) -> Batch:
    for scorer in stage.scorers if len(batch) else ():
        context.check_cancellation()
        batch = batch.add_scores(scorer(batch, context))
    if len(batch) <= stage.keep_count:
        return batch
    ranks = sum_terms(context.compute_terms(batch.scores), len(batch))
    return batch.take(select_top(ranks, stage.keep_count))


class Ranking:
    """The rows of a batch, best first. With `rng` it is the final order, the only one sampled."""

    def __init__(self, batch: Batch, context: Context, rng: Random | None = None) -> None:
        self._scores, self._terms = batch.scores, {**context.compute_terms(batch.scores)}
        if rng and (temperature := context.request.temperature):
            self._terms["chance"] = temperature * sample_gumbel(rng, len(batch))
        self.order = np.argsort(-sum_terms(self._terms, len(batch)), kind="stable")
        self._score_rows = np.array(list(self._scores.values())).T
        # Adding 0 turns -0.0 into 0.0.
        self._term_rows = np.array(list(self._terms.values())).T.round(2) + 0.0

    def attach_scores(self, candidate: Candidate, row: int) -> Candidate:
        if self._terms:
            candidate.scores = dict(zip(self._scores, self._score_rows[row].tolist(), strict=True))
            candidate.terms = dict(zip(self._terms, self._term_rows[row].tolist(), strict=True))
        return candidate
