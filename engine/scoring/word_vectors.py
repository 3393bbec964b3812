"""Static word vectors, whose sum over a sentence approximates the embedder's projected output."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from engine.common.arrays import Array, split_blocks
from engine.corpus.corpus import Corpus, cache_per_corpus, hash_token
from engine.scoring.model_files import WEIGHTS_DIRECTORY
from engine.text.grammar import PosTag
from engine.text.normalization import split_normalized_words

WORD_VECTORS_PATH = WEIGHTS_DIRECTORY / "word_vectors.safetensors"
DIMENSIONS = 128
_BLOCK_SIZE = 1024
_HASH_MULTIPLIERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
_RARE_WORD_CHARS = 9
"""An unknown word of this length has norm 1. A shorter one is likely common, and weighs less."""


class QuantizedVectors(NamedTuple):
    """Vector n is `codes[n] * scales[n]`, and its length is `norms[n]`."""

    codes: Array
    scales: Array
    norms: Array

    def multiply(self, weights: Array) -> Array:
        """Return the dot product of each vector with `weights`, or with each of its columns."""
        weights = weights.astype(np.float32)
        products = np.empty((len(self.codes), *weights.shape[1:]), np.float32)
        for block in split_blocks(len(self.codes), _BLOCK_SIZE):
            products[block] = self.codes[block].astype(np.float32) @ weights
        return (products.T * self.scales).T


def embed_texts(texts: Sequence[str]) -> Array:
    """Return a unit vector for each text, or zeros for a text without words."""
    sums = np.empty((len(texts), DIMENSIONS), np.float32)
    for row, words in enumerate(map(split_normalized_words, texts)):
        symbols = np.fromiter(map(hash_token, words), np.uint64, len(words))
        codes, scales, _ = look_up_vectors(symbols, words)
        sums[row] = scales @ codes
    return normalize_rows(sums)


def project_embeddings(embeddings: Array) -> Array:
    """Map the embedder's outputs to unit vectors in the space of the word vectors, if not in it."""
    if embeddings.shape[-1] == DIMENSIONS:
        return embeddings
    table = _load_table()
    return normalize_rows((embeddings - table["mean"]) @ table["projection"].astype(np.float32))


def score_forms(corpus: Corpus, vector: Array) -> Array:
    """Return the dot product of `vector` with each form's vector."""
    return embed_forms(corpus).multiply(vector).astype(np.float64)


@cache_per_corpus
def embed_forms(corpus: Corpus) -> QuantizedVectors:
    """Return the vectors of the forms of `corpus`. That of a punctuation mark is 0."""
    codes, scales, norms = look_up_vectors(corpus.symbols, corpus.forms)
    is_word = corpus.pos_tags < PosTag.COMMA
    return QuantizedVectors(codes, scales * is_word, norms.astype(np.float64) * is_word)


def normalize_rows(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


@cache
def _load_table() -> dict[str, Array]:
    return load_file(WORD_VECTORS_PATH)


def look_up_vectors(symbols: Array, words: Sequence[str]) -> QuantizedVectors:
    """Return the vectors of `words`, whose normalized forms hash to `symbols`."""
    table, keys = _load_table(), symbols.astype(np.uint32)
    rows = table["keys"].searchsorted(keys, "right") - 1
    codes, norms = table["codes"][rows], table["norms"][rows].astype(np.float32)
    if len(unknown := np.flatnonzero(table["keys"][rows] != keys)):
        # The bits of a hash give an unknown word a vector that is similar only to itself.
        hashes = symbols[unknown, None] * _HASH_MULTIPLIERS
        hashes = ((hashes ^ hashes >> np.uint64(32)) * _HASH_MULTIPLIERS).astype("<u8")
        codes[unknown] = np.unpackbits(hashes.view(np.uint8), axis=1).view(np.int8) * 2 - 1
        lengths = np.array([len(words[index]) for index in unknown.tolist()])
        norms[unknown] = np.clip(lengths / _RARE_WORD_CHARS, 0.3, 1)
    code_norms = np.sqrt(np.einsum("ij,ij->i", codes, codes, dtype=np.float32))
    return QuantizedVectors(codes, norms / code_norms, norms)
