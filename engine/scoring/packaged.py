"""The packaged scorers: small models that need only numpy."""

from collections.abc import Callable
from functools import cache

import numpy as np
from safetensors.numpy import load_file

from engine.common.arrays import Array, split_blocks
from engine.corpus.corpus import Corpus, cache_per_corpus
from engine.corpus.splices import SpliceBatch
from engine.scoring.features import (
    FAR_TOKENS,
    CutSpans,
    count_overlaps,
    extract_categories,
    extract_sides,
    list_cut_spans,
    order_sides,
)
from engine.scoring.model_files import WEIGHTS_DIRECTORY

PACKAGED_WEIGHTS_PATH = WEIGHTS_DIRECTORY / "packaged.safetensors"
ORDERED_TOKENS = FAR_TOKENS + 4
"""The tokens of a side that are embedded by position. All of them are also pooled."""
POOLING_SCALE = 0.3
_BLOCK_SIZE = 256
_MAX_CACHED_CUTS = 30_000


@cache
def load_weights() -> dict[str, Array]:
    return load_file(PACKAGED_WEIGHTS_PATH)


def estimate_coherence(batch: SpliceBatch) -> Array:
    """A logistic regression on the join's categories, cheap enough for every retrieved splice."""
    return _sum_categories(load_weights()["linear"], batch)


def score_coherence(
    batch: SpliceBatch, check_cancellation: Callable[[], None] = lambda: None
) -> Array:
    """Encode the sides that each splice keeps and drops, and return the log odds that they fit."""
    if not len(batch):
        return np.zeros(0)
    own, donor = (_look_up_cuts(spans, check_cancellation) for spans in list_cut_spans(batch))
    sides, weights = order_sides(own, donor), load_weights()
    encodings, overlaps = sides[:, :, 1:].view(np.float32), count_overlaps(sides[:, :, 0])
    features = compute_head_features(encodings, overlaps)
    states = np.maximum(features @ weights["head.hidden.weight"].T + weights["head.hidden.bias"], 0)
    categories = _sum_categories(weights["head.categories"], batch)
    return states @ weights["head.output.weight"][0] + categories


def compute_head_features(encodings: Array, overlaps: Array) -> Array:
    """Return the splice's fit by dimension, its sides' encodings, and all pairwise products."""
    prefix, _, suffix, _ = encodings
    by_row = encodings.transpose(1, 0, 2)
    products = (by_row @ by_row.mT)[:, *np.triu_indices(len(encodings))]
    return np.hstack([prefix * suffix, prefix, suffix, products, overlaps])


def _sum_categories(weights: Array, batch: SpliceBatch) -> Array:
    return weights.take(extract_categories(batch).T).sum(axis=0)


def _look_up_cuts(spans: CutSpans, check_cancellation: Callable[[], None]) -> Array:
    """Return, by side and span, the Bloom filter and then the encoding, as 64-bit words.

    They are cached, because searches of one text keep finding the same cuts.
    """
    corpus, *columns = spans
    records = _get_cut_records(corpus)
    if len(records) > _MAX_CACHED_CUTS:
        records.clear()
    keys = (spans.starts.astype(np.int64) << 32 | spans.cuts).tolist()
    row_by_new_key = {key: row for row, key in enumerate(keys) if key not in records}
    new_keys, rows = list(row_by_new_key), np.array(list(row_by_new_key.values()))
    for block in split_blocks(len(rows), _BLOCK_SIZE):
        check_cancellation()
        token_ids, filters = extract_sides(CutSpans(corpus, *(c[rows[block]] for c in columns)))
        sides = np.dstack([filters, _encode_sides(token_ids).view(np.uint64)])
        new_records = [row.tobytes() for row in np.ascontiguousarray(sides.swapaxes(0, 1))]
        records.update(zip(new_keys[block], new_records, strict=True))
    words = np.frombuffer(b"".join(map(records.__getitem__, keys)), np.uint64)
    return words.reshape(len(keys), 2, -1).swapaxes(0, 1)


@cache_per_corpus
def _get_cut_records(corpus: Corpus) -> dict[int, bytes]:
    return {}


def _encode_sides(token_ids: Array) -> Array:
    weights = load_weights()
    table = weights["towers.tokens"]
    vectors = table.take(token_ids[:, :, : ORDERED_TOKENS + 1], axis=0)
    # With the tokens on the first axis, the sum adds whole blocks, which is faster.
    pooled = table.take(token_ids[:, :, FAR_TOKENS:].transpose(2, 0, 1), axis=0).sum(axis=0)
    vectors[:, :, ORDERED_TOKENS] = POOLING_SCALE * pooled
    states = vectors.reshape(*token_ids.shape[:2], -1) @ weights["towers.hidden_weight"]
    states += weights["towers.hidden_bias"]
    np.maximum(states, 0, out=states)
    return states @ weights["towers.output_weight"]
