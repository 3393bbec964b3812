"""The preference model, a pure function of the latest ratings and choices."""

from dataclasses import replace
from functools import cached_property
from random import Random

import numpy as np

from engine.common.arrays import Array
from engine.common.quote import Quote
from engine.preferences import design_matrix as columns
from engine.preferences import features
from engine.preferences.change_points import discount_before_change
from engine.preferences.context import FeatureContext
from engine.preferences.design_matrix import DesignMatrix
from engine.preferences.exploration import compute_exploration_bonus, compute_similarity_bonus
from engine.preferences.policy import Policy
from engine.preferences.rare_words import discount_rare_words
from engine.preferences.regression import Posterior, fit_posterior
from engine.preferences.scorer import PreferenceScorer
from engine.preferences.training_examples import TrainingSet, count_disliked_joins
from engine.preferences.weights import FeatureWeights, PreferenceWeights
lazy from engine.preferences.explanation import explain_preferences


class PreferenceModel:
    """One regression over a quote's embedding, coherence, style and words."""

    def __init__(self, examples: TrainingSet, context: FeatureContext) -> None:
        self._examples, self._context = examples, context
        self._fit(examples)
        if discounted := discount_before_change(examples, self._posterior):
            self._fit(discounted)
        self._policy = Policy(examples, self._design, self._posterior)

    @cached_property
    def posterior_mean(self) -> PreferenceWeights:
        weights = self._mean_weights
        slope = weights.features.compute_length_slope() if weights.features else 0
        return replace(weights, quote_length_factor=self._policy.compute_length_factor(slope))

    def sample_scorer(self, rng: Random, explore: bool) -> PreferenceScorer:
        return PreferenceScorer(self.sample_weights(rng, explore))

    def sample_weights(self, rng: Random, explore: bool = True) -> PreferenceWeights:
        """Return the weights for one quote. With `explore`, they also test for other likes."""
        if not (explore and self._policy.exploration):
            return self.posterior_mean
        factor = self._policy.sample_length_factor(self.posterior_mean.quote_length_factor, rng)
        return replace(self._exploring_weights, quote_length_factor=factor)

    def score_quote(self, quote: Quote) -> float:
        """Return the probability of a good rating."""
        weights, log_odds = self._mean_weights, np.zeros(1)
        if weights.features:
            totals = weights.features.sum_texts([quote.text])
            log_odds = weights.features.compute_log_odds(totals, len(quote.sentences))
        coherence = 0.5 if quote.coherence is None else quote.coherence
        return weights.compute_probability(log_odds, coherence).item()

    @cached_property
    def explanation(self) -> tuple[list[str], list[str]]:
        """The names of up to 5 likes and 5 dislikes, the best supported first."""
        return explain_preferences(self._design, self._posterior, len(self._examples.incoherent))

    @cached_property
    def _mean_weights(self) -> PreferenceWeights:
        """Without the length factor, which takes a pass over the forms of the text."""
        return self._build_weights(0)

    @cached_property
    def _exploring_weights(self) -> PreferenceWeights:
        bonus = compute_exploration_bonus(self._design, self._posterior.variances)
        return self._build_weights(self._policy.compute_bonus_scale() * bonus)

    def _fit(self, examples: TrainingSet) -> None:
        self._design = design = DesignMatrix(examples, self._context)
        self._posterior: Posterior = fit_posterior(design.matrix, design.labels, design.prior)

    def _build_weights(self, bonus: Array | float) -> PreferenceWeights:
        design, posterior, policy = self._design, self._posterior, self._policy
        bonus = bonus + compute_similarity_bonus(design, posterior)
        weights = policy.column_strengths * (posterior.calibration * posterior.means + bonus)
        has_features = weights[columns.SENTENCE_LENGTH :].any()
        return PreferenceWeights(
            self._build_feature_weights(weights * design.scales) if has_features else None,
            intercept=float(weights[columns.INTERCEPT] - design.means @ weights),
            coherence_weight=float(weights[columns.COHERENCE] * design.scales[columns.COHERENCE]),
            strictness=policy.coherence_strength * posterior.strictness,
            tolerance=policy.tolerance,
            disliked_joins=count_disliked_joins(self._examples),
        )

    def _build_feature_weights(self, weights: Array) -> FeatureWeights:
        """Give the words without examples their prior mean, through the counts of their kinds."""
        design, posterior, strength = self._design, self._posterior, self._policy.taste_strength
        content_weight = strength * posterior.calibration * posterior.unseen_word_weight
        content_weight *= columns.WORD_SLAB * columns.WORD_SCALE
        stock_weight = (columns.COMMON_WORD_RELEVANCE - 1) * content_weight
        weights[columns.COUNTS][features.CONTENT_WORDS] += content_weight
        weights[columns.COUNTS][features.STOCK_WORDS] += stock_weight
        weights[columns.WORDS] -= content_weight * design.is_content
        weights[columns.WORDS] -= stock_weight * design.is_common
        result = FeatureWeights(
            self._context,
            weights[: columns.WORDS.start],
            np.pad(design.words.symbols, (1, 0)),
            np.pad(weights[columns.WORDS], (1, 0)),
        )
        return discount_rare_words(result, strength, design, posterior, self._examples.repeated)
