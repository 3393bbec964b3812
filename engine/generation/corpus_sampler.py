"""Samples the corpora that a sentence is made from."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from random import Random

from engine.corpus.corpus import Corpus


class CorpusSampler:
    def __init__(
        self,
        sources: Sequence[Corpus],
        weights: Sequence[float],
        feedback: Sequence[Corpus],
        max_feedback_ratio: float,
    ) -> None:
        """`weights` is empty, or has one item for each of `sources`.

        `max_feedback_ratio` limits the weight of `feedback` relative to that of `sources`.
        """
        self.feedback = feedback
        self.all_corpora = [*sources, *feedback]
        """Includes sources of weight 0, which freshness is still checked against."""
        shares = {
            corpus: weight
            for corpus, weight in zip(sources, weights or [1] * len(sources), strict=True)
            if weight and corpus.word_count
        }
        self.active_sources = list(shares)
        source_weight = sum(shares.values()) or 1
        feedback_words = sum(corpus.word_count for corpus in feedback)
        total_words = feedback_words + sum(corpus.word_count for corpus in shares)
        for corpus in feedback:
            feedback_share = min(feedback_words / total_words, max_feedback_ratio)
            shares[corpus] = source_weight * feedback_share * corpus.word_count / feedback_words
        self.active_corpora = list(shares)
        self._cumulative_weights = list(accumulate(shares.values()))

    def sample_pair(self, rng: Random) -> tuple[Corpus, Corpus]:
        """Return the prefix's corpus and the suffix's.

        Their quantiles are 0.5 apart, so each follows the weights and they differ if possible.
        """
        quantile = rng.random()
        return self._find_corpus(quantile), self._find_corpus((quantile + 0.5) % 1)

    def _find_corpus(self, quantile: float) -> Corpus:
        totals = self._cumulative_weights
        return self.active_corpora[bisect_right(totals, quantile * totals[-1], hi=len(totals) - 1)]
