"""The packaged word table: maps a corpus's forms to rows, and embeds sentences by subject."""

from functools import cache

import numpy as np
from safetensors.numpy import load_file

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus, cache_per_corpus
from engine.scoring.model_files import WEIGHTS_DIRECTORY, is_model_language
from engine.text.grammar import PosTag

WORD_TABLE_PATH = WEIGHTS_DIRECTORY / "words.safetensors"
_UNKNOWN_VECTOR_COUNT = 1021
_MAX_EMBEDDED_TOKENS = 24


@cache
def load_word_table() -> dict[str, Array]:
    """Return the sorted `symbols` of the words, and their `vectors`. Row 0 is no word."""
    return load_file(WORD_TABLE_PATH)


@cache_per_corpus
def find_word_rows(corpus: Corpus) -> Array:
    """Return each form's row in the word table, or 0. The table is English."""
    if not is_model_language(corpus.language):
        return np.zeros(len(corpus.forms), np.int32)
    symbols = load_word_table()["symbols"]
    rows = symbols.searchsorted(corpus.symbols, "right") - 1
    return rows * (symbols[rows] == corpus.symbols)


def embed_sentences(corpus: Corpus, sentence_indices: Array) -> Array:
    """Return unit vectors: the sum of each sentence's content words, weighted by rarity."""
    token_indices = corpus.starts[sentence_indices, None] + np.arange(_MAX_EMBEDDED_TOKENS)
    form_ids = corpus.tokens.take(token_indices, mode="clip")
    is_content = corpus.pos_tags[form_ids] < PosTag.ADVERB
    is_content &= token_indices < corpus.stops[sentence_indices, None]
    rarity = np.log(len(corpus.tokens) / np.maximum(corpus.form_counts[form_ids], 1))
    rows = find_word_rows(corpus)[form_ids]
    # An unknown word borrows an arbitrary vector, so that it is still similar to itself.
    arbitrary_rows = (corpus.symbols[form_ids] % _UNKNOWN_VECTOR_COUNT).astype(np.int32) + 1
    vectors = load_word_table()["vectors"].take(np.where(rows, rows, arbitrary_rows), axis=0)
    weights = (rarity * is_content).astype(np.float32)
    sums = (weights[:, None, :] @ vectors.astype(np.float32))[:, 0]
    return sums / (np.sqrt(np.vecdot(sums, sums))[:, None] + 1e-6)
