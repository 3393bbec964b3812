"""The preference model, a pure function of the latest ratings and choices."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from engine.common.quote import Quote
from engine.preferences import features
from engine.preferences.examples import Example
from engine.preferences.parameters import PARAMETERS, Parameters, Range
from engine.preferences.regression import compute_correlations, fit_posterior
from engine.preferences.scorer import SCORE_COLUMNS, PreferenceScorer
lazy from engine.preferences.explanation import explain_preferences


class PreferenceModel:
    """One regression over a quote's scores, style, subject, guest and words."""

    def __init__(
        self, examples: Sequence[Example], language: str, parameters: Parameters = PARAMETERS
    ) -> None:
        self._examples, self._parameters = examples, parameters
        self._design = features.DesignMatrix(examples, language, parameters)
        self._posterior = fit_posterior(self._design, parameters)
        recent = examples[: parameters.window_size]
        # One good and one bad pseudo-example keep the first ratings from deciding a share.
        total_weight = sum(each.weight for each in recent) + 2
        self._good_share = (sum(each.weight for each in recent if each.is_good) + 1) / total_weight
        self._dull_share = sum(each.reason == "dull" for each in recent) / total_weight

    @cached_property
    def scorer(self) -> PreferenceScorer:
        design, parameters, strength = self._design, self._parameters, self._compute_strength()
        means = self._posterior.means
        weights = strength * means * design.scales
        weights[features.INTERCEPT] = means[features.INTERCEPT]
        # The matches of any narrow preference have lower scores, which is no liking for those.
        weights[features.SCORES] = np.maximum(weights[features.SCORES], 0)
        weights[features.RARITY] += parameters.dull_gain * self._dull_share
        return PreferenceScorer(design, weights, parameters, bool(strength or self._dull_share))

    @cached_property
    def explanation(self) -> tuple[list[str], list[str]]:
        """The names of the likes and of the dislikes, the most probable first."""
        return explain_preferences(self._examples, self._design, self._parameters)

    def score_quote(self, quote: Quote) -> float:
        """Return the `preference` score of `quote`, without the term for its guest."""
        text, *others = quote.sentences or ("",)
        known = {name: p for name in SCORE_COLUMNS if (p := getattr(quote, name))}
        scores = {name: np.log(p / (1 - p + features.EPSILON)) for name, p in known.items()}
        return self.scorer.score_texts([text], others, scores).item()

    def _compute_strength(self) -> float:
        """Return the factor in [0, 1] for the weights. It is 0 for ratings without a pattern."""
        design, posterior, parameters = self._design, self._posterior, self._parameters
        [correlation] = compute_correlations(
            design, posterior.held_out_log_odds, [features.INTERCEPT]
        )
        z_score = correlation * np.sqrt(design.sample_weights.sum())
        probability = abs(posterior.slab_probabilities).max()
        return max(
            _normalize_value(z_score, parameters.evidence_z_scores),
            _normalize_value(probability, parameters.evidence_probabilities),
            _normalize_value(self._good_share, parameters.search_shares),
        )


def _normalize_value(value: float, bounds: Range) -> float:
    return float(min(max((value - bounds[0]) / (bounds[1] - bounds[0]), 0), 1))
