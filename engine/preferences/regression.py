"""Bayesian logistic regression with mislabeled examples and a spike-and-slab prior.

Each weight is either small or large with a sign, so a taste can rest on many weak features or on
a few strong ones. Expectation propagation finds the posterior: it replaces each weight's prior and
each example's likelihood by a Gaussian site, fitted to the cavity, which is the posterior without
that site. The sites are combined exactly, since many features are strongly correlated.
"""

from typing import NamedTuple

import numpy as np

from engine.common.arrays import Array

LABEL_NOISE = 0.08
_ITERATION_COUNT = 7
_DAMPING = 0.7
_MIN_CURVATURE, _MAX_SITE_VARIANCE = 1e-3, 6
_SLAB_MEAN, _SLAB_VARIANCE = 3.0, 2.0
_SIGNS = np.array([[0], [1], [-1]], np.float32)
_WORD_FACTOR_GRID = np.array([0.5, 1, 3, 10, 30], np.float32)
_WORD_FACTOR_LOG_PRIOR = np.array([[0, 0, -0.5, -2, -5], [0, 0, -0.5, -1, -1.5]])
"""For positive and negative weights. To dislike many words is more common than to need many."""
_STRICTNESS_GRID = np.linspace(0, 1, 11)


class Prior(NamedTuple):
    spike_variances: Array
    slab_odds: Array
    """For each feature, the odds of a large weight of either given sign."""
    first_word: int
    """From this column on, `slab_odds` are rescaled to fit the labels."""

    @property
    def variances(self) -> Array:
        return self.spike_variances + self.slab_odds * (_SLAB_MEAN**2 + _SLAB_VARIANCE)


class Labels(NamedTuple):
    is_good: Array
    sample_weights: Array
    incoherence: Array
    """The probability that each example is incoherent, which may explain a bad label."""
    rejected_incoherence: Array
    """The same for the quotes, not among the examples, that were rejected as incoherent."""


class Posterior(NamedTuple):
    means: Array
    variances: Array
    slab_probabilities: Array
    """The probability of a large positive weight, less that of a large negative one."""
    unseen_word_weight: float
    """The mean weight of a word without examples, per unit of its `Prior.slab_odds`."""
    strictness: float
    """The probability that the user rejects an incoherent quote."""
    calibration: float
    """The factor for log odds from `means` that allows for the uncertainty of the weights."""
    held_out_probabilities: Array
    """That each example is liked and coherent enough, as predicted by the other examples."""
    correlations: Array
    """Of each column with the residuals. A small weight is its prior variance times this."""


def compute_sigmoid(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


def fit_posterior(matrix: Array, labels: Labels, prior: Prior) -> Posterior:
    """Fit P(good) = (1 - strictness × incoherence) × sigmoid(`matrix` @ weights), plus noise."""
    site_means = np.zeros(matrix.shape[1], np.float32)
    site_variances = prior.variances
    # Each example's site is a noisy observation of its log odds.
    targets, noises = np.where(labels.is_good, 2.0, -2.0), 8 / labels.sample_weights
    for iteration in range(_ITERATION_COUNT):
        scaled = matrix * np.sqrt(site_variances)
        inverse = np.linalg.inv(scaled @ scaled.T + np.diag(noises))
        coefficients = inverse @ (targets - matrix @ site_means)
        products = inverse.astype(np.float32) @ matrix
        correlations = coefficients.astype(np.float32) @ matrix

        # Each example's log odds as predicted by the other examples.
        log_odds = targets - coefficients / inverse.diagonal()
        row_variances = 1 / inverse.diagonal() - noises
        slopes = (1 + np.pi / 8 * row_variances) ** -0.5
        liked = compute_sigmoid(slopes * log_odds)
        strictness = _estimate_strictness(liked, labels)

        leverages = np.einsum("ij,ij->j", products, matrix)
        remainders = np.maximum(1 - site_variances * leverages, 1e-4)
        precisions = leverages / remainders
        shifts = (correlations + leverages * site_means) / remainders
        means, variances, slab_probabilities, word_factors = _apply_prior(precisions, shifts, prior)
        if iteration == _ITERATION_COUNT - 1:
            break

        gradients, curvatures = _differentiate_likelihood(liked, slopes, labels, strictness)
        curvatures = curvatures.clip(_MIN_CURVATURE, 0.9 / np.maximum(row_variances, 1e-3))
        new_noises = 1 / curvatures - row_variances
        old_shares, new_shares = (1 - _DAMPING) / noises, _DAMPING / new_noises
        noises = 1 / (old_shares + new_shares)
        targets = noises * (old_shares * targets + new_shares * (log_odds + gradients / curvatures))

        # A weight that may or may not be large can be less certain than its cavity.
        new_variances = 1 / np.maximum(1 / variances - precisions, 1 / _MAX_SITE_VARIANCE)
        site_means += _DAMPING * (
            means + new_variances * (means * precisions - shifts) - site_means
        )
        site_variances += _DAMPING * (new_variances - site_variances)

    return Posterior(
        means,
        variances,
        slab_probabilities,
        unseen_word_weight=_SLAB_MEAN * float(word_factors[0] - word_factors[1]),
        strictness=strictness,
        calibration=float(slopes.mean()) if len(slopes) else 1,
        held_out_probabilities=liked * (1 - strictness * labels.incoherence),
        correlations=correlations,
    )


def _apply_prior(
    precisions: Array, shifts: Array, prior: Prior
) -> tuple[Array, Array, Array, Array]:
    """Return the weights' means, variances and slab probabilities, and the two word factors.

    A weight's cavity has the precision `precisions` and the mean `shifts / precisions`.
    """
    prior_means, words = _SLAB_MEAN * _SIGNS, slice(prior.first_word, None)
    prior_variances = np.where(_SIGNS, _SLAB_VARIANCE, prior.spike_variances)
    part_variances = prior_variances / (1 + precisions * prior_variances)
    part_means = part_variances * (shifts + prior_means / prior_variances)
    log_odds = 0.5 * (part_means**2 / part_variances - prior_means**2 / prior_variances)
    parts = np.exp(log_odds - log_odds.max(axis=0)) * np.sqrt(part_variances / prior_variances)
    word_factors = _estimate_word_factors(parts[:, words], prior.slab_odds[words])
    parts[1:] *= prior.slab_odds
    parts[1:, words] *= word_factors[:, None]
    parts[0] += 1e-30
    parts /= parts.sum(axis=0)
    means = (parts * part_means).sum(axis=0)
    variances = (parts * (part_variances + (part_means - means) ** 2)).sum(axis=0)
    return means, variances, parts[1] - parts[2], word_factors


def _differentiate_likelihood(
    liked: Array, slopes: Array, labels: Labels, strictness: float
) -> tuple[Array, Array]:
    """Return the log likelihood's gradient and curvature in each example's log odds."""
    gains = (1 - 2 * LABEL_NOISE) * (1 - strictness * labels.incoherence)
    good = LABEL_NOISE + gains * liked
    gradients = slopes * gains * liked * (1 - liked) / (good - ~labels.is_good)
    curvatures = np.maximum(gradients * (gradients - slopes * (1 - 2 * liked)), 0)
    return labels.sample_weights * gradients, labels.sample_weights * curvatures


def _estimate_strictness(liked: Array, labels: Labels) -> float:
    grid = _STRICTNESS_GRID[:, None]
    good = LABEL_NOISE + (1 - 2 * LABEL_NOISE) * (1 - grid * labels.incoherence) * liked
    log_likelihood = np.log(abs(good - ~labels.is_good)) @ labels.sample_weights
    log_likelihood += np.log(LABEL_NOISE + grid * labels.rejected_incoherence).sum(axis=1)
    return float(_average_grid(_STRICTNESS_GRID, log_likelihood))


def _estimate_word_factors(likelihoods: Array, slab_odds: Array) -> Array:
    """Return the factors for the odds of a word's positive slab and of its negative slab."""
    odds = _WORD_FACTOR_GRID[:, None] * slab_odds
    marginals = (likelihoods[0] + odds * likelihoods[1:, None] + 1e-30) / (1 + odds)
    log_posterior = np.log(marginals).sum(axis=-1) + _WORD_FACTOR_LOG_PRIOR
    return np.exp(_average_grid(np.log(_WORD_FACTOR_GRID), log_posterior))


def _average_grid(grid: Array, log_probabilities: Array) -> Array:
    weights = np.exp(log_probabilities - log_probabilities.max(axis=-1, keepdims=True))
    return weights @ grid / weights.sum(axis=-1)
