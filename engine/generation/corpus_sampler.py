"""Samples the corpora that a sentence is made from."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import exp
from random import Random

from engine.corpus.corpus import Corpus
lazy from engine.preferences.scorer import PreferenceScorer


class CorpusSampler:
    def __init__(
        self,
        sources: Sequence[Corpus],
        weights: Sequence[float],
        feedback: Sequence[Corpus],
        max_feedback_ratio: float,
        guests: Mapping[Corpus, float] = frozendict(),
        voice_opener_share: float = 1,
    ) -> None:
        """`weights` is empty, or has one item for each of `sources`.

        `max_feedback_ratio` limits the weight of `feedback` relative to that of `sources`.
        """
        self.guests, self._voice_opener_share = guests, voice_opener_share
        self.all_corpora = [*sources, *feedback, *guests]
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
        self.voice_corpora = list(shares)
        self._cumulative_weights = list(accumulate(shares.values()))

    def sample_pair(
        self, rng: Random, preferences: PreferenceScorer | None = None
    ) -> tuple[Corpus, Corpus]:
        """Return the prefix's corpus and the suffix's. With guests, exactly one is a guest.

        Otherwise their quantiles are 0.5 apart, so each follows the weights and they differ if
        possible.
        """
        quantile = rng.random()
        corpus = self._find_corpus(quantile)
        if not self.guests:
            return corpus, self._find_corpus((quantile + 0.5) % 1)
        weights = list(self.guests.values())
        opener_weights = [self._voice_opener_share, 1 - self._voice_opener_share]
        if preferences:
            weights = [
                weight * preferences.compute_guest_odds(each)
                for each, weight in self.guests.items()
            ]
            opener_weights[1] *= exp(preferences.guest_opener_weight)
        [guest] = rng.choices(list(self.guests), weights)
        return rng.choices([(corpus, guest), (guest, corpus)], opener_weights)[0]

    def can_join(self, first: Corpus, second: Corpus) -> bool:
        return first.is_guest != second.is_guest if self.guests else first is not second

    def _find_corpus(self, quantile: float) -> Corpus:
        totals = self._cumulative_weights
        return self.voice_corpora[bisect_right(totals, quantile * totals[-1], hi=len(totals) - 1)]
