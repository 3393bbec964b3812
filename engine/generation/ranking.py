"""The one ranking function: a weighted sum of named score columns."""

import numpy as np

from engine.common.arrays import Array
from engine.generation.batch import Scores
from engine.generation.parameters import Parameters


def compute_terms(scores: Scores, parameters: Parameters, is_humorous: bool) -> Scores:
    """Return what each column that has a weight adds to the rank."""
    weights = parameters.humor_weights if is_humorous else parameters.weights
    terms = {}
    for name in filter(weights.__contains__, scores):
        values = scores[name]
        if name in ("coherence", "grammar"):
            values = -np.logaddexp(0, parameters.saturation_log_odds - values)
        elif name == "similarity":
            values = np.minimum(values - parameters.sufficient_similarity, 0)
        terms[name] = weights[name] * values
    return terms


def sum_terms(terms: Scores, row_count: int) -> Array:
    return sum(terms.values(), np.zeros(row_count))


def select_top(ranks: Array, count: int) -> Array:
    """Return the indices of the `count` highest `ranks`, in no particular order."""
    return np.argpartition(-ranks, count)[:count] if count < len(ranks) else np.arange(len(ranks))
