"""The suffix index and the n-gram index, compared with a linear scan."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.corpus.ngram_index import (
    MIN_NGRAM_SIZE,
    NgramIndex,
    build_trigram_table,
    compute_trigram_entries,
)
from engine.corpus.suffix_index import SuffixIndex, compute_suffix_entries

# Some share their low bits, which are all that the index sorts by, and two tokens share a symbol.
SYMBOLS = np.array([0, 1, 1 + (1 << 40), 2**64 - 1, 2**63 - 1, 1], np.uint64)
TOKENS = st.integers(0, len(SYMBOLS) - 1)
CODES = st.sampled_from([0, 1, 0xFFFF])


def scan_indices_after(text, context):
    indices = range(len(context), len(text) + 1)
    return [index for index in indices if text[index - len(context) : index] == context]


def build_suffix_index(tokens):
    tokens = np.array(tokens, np.uint16)
    entries = compute_suffix_entries(tokens, SYMBOLS, np.empty(len(tokens), np.uint64))
    return SuffixIndex(tokens, SYMBOLS, np.sort(entries))


def build_ngram_index(codes):
    codes = np.array(codes, np.uint16)
    entries = compute_trigram_entries(codes, np.empty(len(codes), np.uint64))
    return NgramIndex(codes, *build_trigram_table(np.sort(entries)))


@settings(max_examples=100)
@given(st.lists(TOKENS, min_size=1, max_size=80), st.lists(TOKENS, min_size=1, max_size=7))
def test_suffix_index_finds_exactly_the_indices_after_a_context(tokens, query):
    index, text = build_suffix_index(tokens), SYMBOLS[tokens].tolist()
    substrings = [text[start : start + len(query)] for start in range(0, len(text), 5)]
    for context in [SYMBOLS[query].tolist(), text, text[-1:] + text[:2], *substrings]:
        assert sorted(index.find_indices_after(tuple(context))) == scan_indices_after(text, context)


@settings(max_examples=100)
@given(st.lists(CODES, max_size=60), st.lists(CODES, max_size=12), st.integers(MIN_NGRAM_SIZE, 7))
def test_ngram_index_finds_an_ngram_if_and_only_if_it_occurs(text, sentence, size):
    ngrams = [sentence[start : start + size] for start in range(len(sentence) - size + 1)]
    expected = any(scan_indices_after(text, ngram) for ngram in ngrams)
    assert build_ngram_index(text).contains_ngram(sentence, size) == expected


def test_suffix_index_spans_block_boundaries():
    tokens = np.random.default_rng(1).integers(0, len(SYMBOLS), 70_000).tolist()
    index, text = build_suffix_index(tokens), SYMBOLS[tokens].tolist()
    for context in (text[:3], text[16_381:16_387], text[65_534:65_539], text[-5:]):
        assert sorted(index.find_indices_after(tuple(context))) == scan_indices_after(text, context)


def test_ngram_index_spans_block_boundaries():
    codes = np.random.default_rng(1).integers(0, 0xFFFF, 40_000).tolist()
    index = build_ngram_index(codes)
    assert all(index.contains_ngram(codes[start : start + 3], 3) for start in range(len(codes) - 2))
    assert not index.contains_ngram(codes[99::-1], 3)
