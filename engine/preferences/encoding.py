"""Describes the forms of a corpus, or of a few texts, as the arrays that features sum over."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus, hash_token
from engine.preferences import features
from engine.preferences.concepts import compute_memberships
from engine.preferences.context import FeatureContext
from engine.scoring.model_files import is_model_language
from engine.scoring.word_vectors import QuantizedVectors, look_up_vectors
from engine.text.normalization import normalize_case

_MAX_WORD_LENGTH = 16
_split_tokens = lru_cache(maxsize=1000)(features.split_tokens)


class FormTable(NamedTuple):
    """Each field is indexed by form id. The length and the vector of a punctuation mark are 0."""

    words: list[str]
    """The forms in normalized case."""
    symbols: Array
    attributes: Array
    lengths: Array
    vectors: QuantizedVectors
    memberships: Array

    def take(self, form_ids: Array) -> FormTable:
        return FormTable(
            [self.words[form_id] for form_id in form_ids.tolist()],
            self.symbols[form_ids],
            self.attributes[form_ids],
            self.lengths[form_ids],
            QuantizedVectors(*(column[form_ids] for column in self.vectors)),
            self.memberships[form_ids],
        )


class EncodedTexts(NamedTuple):
    forms: FormTable
    tokens: Array
    """The form ids of all the texts in turn. Each text has at least one."""
    token_counts: Array


def encode_texts(texts: Sequence[str], context: FeatureContext) -> EncodedTexts:
    token_lists = [_split_tokens(text) or [""] for text in texts]
    all_tokens = list(chain.from_iterable(token_lists))
    id_by_form = {form: index for index, form in enumerate(dict.fromkeys(all_tokens))}
    words = list(map(normalize_case, id_by_form))
    symbols = np.fromiter(map(hash_token, words), np.uint64, len(words))
    return EncodedTexts(
        _tabulate_forms(list(id_by_form), words, symbols, context),
        np.fromiter(map(id_by_form.__getitem__, all_tokens), np.intp, len(all_tokens)),
        np.array(list(map(len, token_lists))),
    )


@lru_cache(maxsize=16)
def encode_corpus(corpus: Corpus, context: FeatureContext) -> FormTable:
    return _tabulate_forms(corpus.forms, corpus.vocabulary.split("\n"), corpus.symbols, context)


def _tabulate_forms(
    forms: list[str], words: list[str], symbols: Array, context: FeatureContext
) -> FormTable:
    attributes = features.tabulate_attributes(forms, words, context)
    is_word = attributes[:, features.WORDS]
    codes, scales, norms = look_up_vectors(symbols, words)
    vectors = QuantizedVectors(codes, scales * is_word, norms * is_word)
    lengths = np.fromiter(map(len, words), np.float32, len(words)).clip(max=_MAX_WORD_LENGTH)
    memberships = compute_memberships(vectors) * is_model_language(context.language)
    return FormTable(words, symbols, attributes, lengths * is_word, vectors, memberships)
