"""The packaged scorers: small models that need only numpy."""

from collections.abc import Callable
from functools import cache

import numpy as np
from safetensors.numpy import load_file

from engine.common.arrays import Array, split_blocks
from engine.corpus.splices import SpliceBatch
from engine.scoring.features import FAR_TOKENS, extract_categories, extract_tokens
from engine.scoring.model_files import WEIGHTS_DIRECTORY

PACKAGED_WEIGHTS_PATH = WEIGHTS_DIRECTORY / "packaged.safetensors"
ORDERED_TOKENS = FAR_TOKENS + 4
"""The tokens of a side that are embedded by position. All of them are also pooled."""
POOLING_SCALE = 0.3
_BLOCK_SIZE = 128


@cache
def load_weights() -> dict[str, Array]:
    return load_file(PACKAGED_WEIGHTS_PATH)


def estimate_coherence(batch: SpliceBatch) -> Array:
    """A logistic regression on the join's categories, cheap enough for every retrieved splice."""
    return load_weights()["linear"][extract_categories(batch)].sum(axis=1)


def score_coherence(
    batch: SpliceBatch, check_cancellation: Callable[[], None] = lambda: None
) -> Array:
    """Encode the sides that each splice keeps and drops, and return the log odds that they fit."""
    if not len(batch):
        return np.zeros(0)
    weights, (token_ids, overlaps) = load_weights(), extract_tokens(batch)
    blocks = []
    for block in split_blocks(len(batch), _BLOCK_SIZE):
        check_cancellation()
        blocks.append(_encode_sides(token_ids[:, block]))
    features = compute_head_features(np.concatenate(blocks, axis=1), overlaps)
    states = np.maximum(features @ weights["head.hidden.weight"].T + weights["head.hidden.bias"], 0)
    categories = weights["head.categories"][extract_categories(batch)].sum(axis=1)
    return states @ weights["head.output.weight"][0] + categories


def compute_head_features(encodings: Array, overlaps: Array) -> Array:
    """Return the splice's fit by dimension, its sides' encodings, and all pairwise products."""
    prefix, _, suffix, _ = encodings
    by_row = encodings.transpose(1, 0, 2)
    products = (by_row @ by_row.mT)[:, *np.triu_indices(len(encodings))]
    return np.hstack([prefix * suffix, prefix, suffix, products, overlaps])


def _encode_sides(token_ids: Array) -> Array:
    weights, (side_count, row_count, _) = load_weights(), token_ids.shape
    table, token_ids = weights["towers.tokens"], token_ids.reshape(2, 2 * row_count, -1)
    vectors = table.take(token_ids[:, :, : ORDERED_TOKENS + 1], axis=0)
    # With the tokens on the first axis, the sum adds whole blocks, which is faster.
    pooled = table.take(token_ids[:, :, FAR_TOKENS:].transpose(2, 0, 1), axis=0).sum(axis=0)
    vectors[:, :, ORDERED_TOKENS] = POOLING_SCALE * pooled
    states = vectors.reshape(2, 2 * row_count, -1) @ weights["towers.hidden_weight"]
    states += weights["towers.hidden_bias"]
    np.maximum(states, 0, out=states)
    return (states @ weights["towers.output_weight"]).reshape(side_count, row_count, -1)
