"""Random arrays from the caller's `Random`, which is the only source of randomness."""

from random import Random

import numpy as np

from engine.common.arrays import Array


def sample_uniform(rng: Random, size: int) -> Array:
    """Return `size` numbers in the open interval (0, 1)."""
    return (np.frombuffer(rng.randbytes(4 * size), "<u4") + 0.5) / 2**32


def sample_indices(rng: Random, length: int, size: int) -> Array:
    return (sample_uniform(rng, size) * length).astype(np.intp)


def sample_weighted(rng: Random, cumulative_weights: Array, size: int) -> Array:
    return cumulative_weights.searchsorted(sample_uniform(rng, size) * cumulative_weights[-1])


def sample_gumbel(rng: Random, size: int) -> Array:
    """Return noise that, added to log weights, makes their order a weighted sample."""
    return -np.log(-np.log(sample_uniform(rng, size)))
