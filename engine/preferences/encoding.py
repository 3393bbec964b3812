"""Describes the forms of a corpus, or of a few texts, as the arrays that features sum over."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus, cache_per_corpus, hash_token
from engine.preferences.attributes import IS_WORD, split_tokens, tabulate_attributes
from engine.preferences.concepts import compute_memberships
from engine.scoring.model_files import is_model_language
from engine.scoring.word_vectors import QuantizedVectors, look_up_vectors
from engine.text.normalization import normalize_case

_MAX_WORD_LENGTH = 16
_split_tokens = lru_cache(maxsize=1000)(split_tokens)


class FormTable(NamedTuple):
    """Each field is indexed by form id. The length and the vector of a punctuation mark are 0."""

    words: list[str]
    """The forms in normalized case."""
    symbols: Array
    attributes: Array
    lengths: Array
    vectors: QuantizedVectors
    memberships: Array


def encode_texts(texts: Sequence[str], language: str) -> tuple[FormTable, Array, Array]:
    """Return the forms of `texts`, each token's form id, and the index of each token's text."""
    token_lists = list(map(_split_tokens, texts))
    tokens = list(chain.from_iterable(token_lists))
    id_by_form = {form: index for index, form in enumerate(dict.fromkeys(["", *tokens]))}
    words = list(map(normalize_case, id_by_form))
    symbols = np.fromiter(map(hash_token, words), np.uint64, len(words))
    return (
        _tabulate_forms(list(id_by_form), words, symbols, language),
        np.fromiter(map(id_by_form.__getitem__, tokens), np.intp, len(tokens)),
        np.repeat(np.arange(len(texts)), list(map(len, token_lists))),
    )


@cache_per_corpus
def encode_corpus(corpus: Corpus, language: str) -> FormTable:
    return _tabulate_forms(corpus.forms, corpus.vocabulary.split("\n"), corpus.symbols, language)


def _tabulate_forms(forms: list[str], words: list[str], symbols: Array, language: str) -> FormTable:
    attributes = tabulate_attributes(forms, words, language)
    is_word = attributes[:, IS_WORD]
    codes, scales, norms = look_up_vectors(symbols, words)
    vectors = QuantizedVectors(codes, scales * is_word, norms * is_word)
    lengths = np.fromiter(map(len, words), np.float32, len(words)).clip(max=_MAX_WORD_LENGTH)
    memberships = compute_memberships(vectors) * is_model_language(language)
    return FormTable(words, symbols, attributes, lengths * is_word, vectors, memberships)
