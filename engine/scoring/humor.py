"""The packaged humor scorer: the dot product of a prefix's encoding and a suffix's.

Each side is encoded alone, so scoring a join of two encoded cuts takes nanoseconds.
"""

from functools import cache

import numpy as np
from safetensors.numpy import load_file

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus, cache_per_corpus
from engine.scoring.model_files import WEIGHTS_DIRECTORY
from engine.text.grammar import PosTag

HUMOR_WEIGHTS_PATH = WEIGHTS_DIRECTORY / "humor.safetensors"
PREFIX, SUFFIX = range(2)
FAR_TOKENS, NEAR_TOKENS, MAX_TOKENS = 4, 3, 18
ORDERED_IDS = 1 + FAR_TOKENS + NEAR_TOKENS
"""The ids that are embedded by position. The last `MAX_TOKENS` ids are also summed."""
_FIRST_LENGTH_ID = len(PosTag) + 1
FIRST_WORD_ID = _FIRST_LENGTH_ID + MAX_TOKENS + 1
"""Id 0 is padding. Then come the tags, which stand for unknown words, and the lengths."""


@cache
def _load_weights() -> dict[str, Array]:
    weights = load_file(HUMOR_WEIGHTS_PATH)
    return {
        k: v if k in ("symbols", "tokens") else v.astype(np.float32) for k, v in weights.items()
    }


def find_form_ids(corpus: Corpus, symbols: Array) -> Array:
    """Return each form's id, given the sorted `symbols` of the vocabulary."""
    rows = symbols.searchsorted(corpus.symbols, "right") - 1
    return np.where(symbols[rows] == corpus.symbols, rows + FIRST_WORD_ID, corpus.pos_tags + 1)


def extract_ids(corpus: Corpus, form_ids: Array, starts: Array, stops: Array, side: int) -> Array:
    """Return a row for each span: its length, the ids at its far end, and all, from the join."""
    starts, stops = starts[:, None].astype(np.intp), stops[:, None].astype(np.intp)
    lengths = stops - starts
    offsets = np.empty((len(starts), FAR_TOKENS + MAX_TOKENS), np.intp)
    offsets[:, :FAR_TOKENS] = np.maximum(lengths - 1 - np.arange(FAR_TOKENS), 0)
    offsets[:, FAR_TOKENS:] = np.arange(MAX_TOKENS)
    indices = starts + offsets if side == SUFFIX else stops - 1 - offsets
    ids = form_ids[corpus.tokens.take(indices, mode="clip")] * (offsets < lengths)
    return np.hstack([_FIRST_LENGTH_ID + np.minimum(lengths, MAX_TOKENS), ids])


def encode_spans(corpus: Corpus, starts: Array, stops: Array, side: int) -> Array:
    """Return a vector for each span as that `side` of a splice, `PREFIX` or `SUFFIX`.

    A prefix's vector times a suffix's is the log odds that a reader would post their splice.
    """
    weights, (form_ids, table) = _load_weights(), _embed_forms(corpus)
    ids = extract_ids(corpus, form_ids, starts, stops, side)
    vectors = table.take(ids[:, : ORDERED_IDS + 1], axis=0)
    vectors[:, ORDERED_IDS] = table.take(ids[:, -MAX_TOKENS:].T, axis=0).sum(axis=0)
    states = vectors.reshape(len(ids), weights["hidden_weight"].shape[1])
    states = states @ weights["hidden_weight"][side] + weights["hidden_bias"][side]
    states = np.maximum(states, 0, out=states) @ weights["output_weight"][side]
    return states + weights["output_bias"][side]


@cache_per_corpus
def _embed_forms(corpus: Corpus) -> tuple[Array, Array]:
    """Return each form's id in a table of only the words that `corpus` has, and that table."""
    weights = _load_weights()
    ids = np.append(np.arange(FIRST_WORD_ID), find_form_ids(corpus, weights["symbols"]))
    rows, ids = np.unique(ids, return_inverse=True)
    return ids[FIRST_WORD_ID:], weights["tokens"][rows].astype(np.float32)
