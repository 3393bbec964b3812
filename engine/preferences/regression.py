"""Bayesian logistic regression with mislabeled examples and a spike-and-slab prior.

Each weight is either small or large with a sign, so a preference can rest on many weak features or
on a few strong ones. Expectation propagation finds the posterior: it replaces each weight's prior
and each example's likelihood by a Gaussian site, fitted to the cavity, which is the posterior
without that site. The sites are combined exactly, since many features are strongly correlated.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Array
from engine.preferences.features import EPSILON, SCORES, DesignMatrix
from engine.preferences.parameters import Parameters

_DAMPING, _MAX_SITE_VARIANCE, _MAX_CURVATURE_SHARE = 0.7, 6, 0.9
_SIGNS = np.array([[0], [1], [-1]], np.float32)


class Posterior(NamedTuple):
    means: Array
    slab_probabilities: Array
    """The probability of a large positive weight, less that of a large negative one."""
    held_out_log_odds: Array
    """Each example's log odds as predicted by the other examples."""


def compute_sigmoid(log_odds: Array) -> Array:
    return (1 + np.tanh(log_odds / 2)) / 2


def fit_posterior(design: DesignMatrix, parameters: Parameters) -> Posterior:
    matrix, site_means = design.matrix, np.zeros_like(design.means)
    slab_moment = parameters.slab_mean**2 + parameters.slab_variance
    site_variances = design.spike_variances + design.slab_odds * slab_moment
    # Each example's site is a noisy observation of its log odds.
    targets, noises = np.where(design.is_good, 2.0, -2.0), 8 / design.sample_weights
    offsets = parameters.score_mean * matrix[:, SCORES].sum(axis=1)
    for _ in range(parameters.iteration_count):
        scaled = matrix * np.sqrt(site_variances)
        inverse = np.linalg.inv(scaled @ scaled.T + np.diag(noises))
        coefficients = inverse @ (targets - matrix @ site_means)

        log_odds = targets - coefficients / inverse.diagonal()
        row_variances = 1 / inverse.diagonal() - noises
        slopes = 1 / np.sqrt(1 + np.pi / 8 * row_variances)
        gradients, curvatures = _differentiate_likelihood(
            log_odds + offsets, slopes, design, parameters
        )
        max_curvatures = _MAX_CURVATURE_SHARE / np.maximum(row_variances, EPSILON)
        curvatures = curvatures.clip(EPSILON, max_curvatures)
        old_shares = (1 - _DAMPING) / noises
        new_shares = _DAMPING / (1 / curvatures - row_variances)
        noises = 1 / (old_shares + new_shares)
        targets = noises * (old_shares * targets + new_shares * (log_odds + gradients / curvatures))

        leverages = np.einsum("ij,ij->j", inverse.astype(np.float32) @ matrix, matrix)
        remainders = np.maximum(1 - site_variances * leverages, EPSILON)
        precisions = leverages / remainders
        shifts = (coefficients.astype(np.float32) @ matrix + leverages * site_means) / remainders
        means, variances, slab_probabilities = _apply_prior(precisions, shifts, design, parameters)
        # A weight that may or may not be large can be less certain than its cavity.
        new_variances = 1 / np.maximum(1 / variances - precisions, 1 / _MAX_SITE_VARIANCE)
        new_means = means + new_variances * (means * precisions - shifts)
        site_means += _DAMPING * (new_means - site_means)
        site_variances += _DAMPING * (new_variances - site_variances)
    means[SCORES] += parameters.score_mean
    return Posterior(means, slab_probabilities, log_odds + offsets)


def _apply_prior(
    precisions: Array, shifts: Array, design: DesignMatrix, parameters: Parameters
) -> tuple[Array, Array, Array]:
    """Return the weights' means, variances and slab probabilities.

    A weight's cavity has the precision `precisions` and the mean `shifts / precisions`.
    """
    prior_means = parameters.slab_mean * _SIGNS
    prior_variances = np.where(_SIGNS, parameters.slab_variance, design.spike_variances)
    part_variances = prior_variances / (1 + precisions * prior_variances)
    part_means = part_variances * (shifts + prior_means / prior_variances)
    log_odds = (part_means**2 / part_variances - prior_means**2 / prior_variances) / 2
    parts = np.exp(log_odds - log_odds.max(axis=0)) * np.sqrt(part_variances / prior_variances)
    parts[1:] *= design.slab_odds
    parts[0] += np.finfo(np.float32).tiny
    parts /= parts.sum(axis=0)
    means = (parts * part_means).sum(axis=0)
    variances = (parts * (part_variances + (part_means - means) ** 2)).sum(axis=0)
    return means, variances, parts[1] - parts[2]


def _differentiate_likelihood(
    log_odds: Array, slopes: Array, design: DesignMatrix, parameters: Parameters
) -> tuple[Array, Array]:
    """Return the log likelihood's gradient and curvature in each example's `log_odds`."""
    liked, gain = compute_sigmoid(slopes * log_odds), 1 - 2 * parameters.label_noise
    good = parameters.label_noise + gain * liked
    gradients = slopes * gain * liked * (1 - liked) / (good - ~design.is_good)
    curvatures = np.maximum(gradients * (gradients - slopes * (1 - 2 * liked)), 0)
    return design.sample_weights * gradients, design.sample_weights * curvatures


def compute_correlations(design: DesignMatrix, values: Array, controls: Sequence[int]) -> Array:
    """Return the partial correlation of each column of `values` with the labels.

    `controls` are the columns of `design` whose effects are removed from both.
    """
    roots = np.sqrt(design.sample_weights)[:, None]
    basis = roots * design.matrix[:, controls]
    targets = roots * np.column_stack([design.is_good, values]).astype(np.float32)
    targets -= basis @ (np.linalg.pinv(basis) @ targets)
    residuals, values = targets[:, 0], targets[:, 1:]
    # The added 1 keeps a few labels, or a small residual, from correlating perfectly.
    variances = (residuals @ residuals + 1) * (values**2).sum(axis=0)
    return residuals @ values / np.sqrt(variances + EPSILON)
