"""The `preference` score column: all that generation uses of the preference model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Array
from engine.corpus.splices import Spans
from engine.preferences.weights import PreferenceWeights

_PROBABILITY_OFFSET = 0.25
"""Without it, ranking pursues small gains among unlikely candidates, which stops exploration."""


@dataclass(frozen=True)
class PreferenceScorer:
    weights: PreferenceWeights

    @property
    def length_factor(self) -> float:
        return self.weights.quote_length_factor

    @property
    def is_active(self) -> bool:
        return self.weights.features is not None

    def score_spans(
        self, groups: Sequence[Spans], row_count: int, other_sentences: tuple[str, ...]
    ) -> Array:
        assert self.weights.features
        totals = np.zeros((row_count, 5))
        for corpus, starts, stops, rows in groups:
            np.add.at(totals, rows, self.weights.features.sum_spans(corpus, starts, stops).T)
        return self._score_totals(totals.T, other_sentences)

    def score_texts(self, texts: Sequence[str], other_sentences: tuple[str, ...]) -> Array:
        assert self.weights.features
        return self._score_totals(self.weights.features.sum_texts(texts), other_sentences)

    def _score_totals(self, totals: Array, other_sentences: tuple[str, ...]) -> Array:
        assert self.weights.features
        log_odds = self.weights.features.score_in_context(totals, other_sentences)
        return np.log(self.weights.compute_probability(log_odds, 0.5) + _PROBABILITY_OFFSET)
