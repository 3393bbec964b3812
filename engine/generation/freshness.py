"""The freshness rule: how much of a sentence may overlap the text."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus
from engine.corpus.ngram_index import MIN_NGRAM_SIZE
from engine.generation.candidates import Candidate

MAX_OVERLAP_WORDS = 15
MAX_OVERLAP_RATIO = 0.7
MAX_SUBSEQUENCE_RATIO = 0.8


def compute_max_overlap(word_count: int) -> int:
    """Return how many consecutive words a sentence of `word_count` may share with the text."""
    return min(MAX_OVERLAP_WORDS, round(MAX_OVERLAP_RATIO * word_count))


def compute_max_overlaps(word_counts: Array) -> Array:
    return np.minimum(MAX_OVERLAP_WORDS, np.round(MAX_OVERLAP_RATIO * word_counts))


def list_ngrams(codes: Sequence[int], size: int) -> list[bytes]:
    """Return each `size` consecutive 16-bit `codes` as bytes, which hash faster than tuples."""
    data, length = array("H", codes).tobytes(), 2 * size
    return [data[offset : offset + length] for offset in range(0, len(data) - length + 1, 2)]


def is_fresh(candidate: Candidate, corpora: Iterable[Corpus]) -> bool:
    """Check consecutive overlap against `corpora`, and subsequences against its own sources."""
    codes = candidate.codes
    forbidden_size = compute_max_overlap(len(codes)) + 1
    if forbidden_size < MIN_NGRAM_SIZE:
        return False
    limit = MAX_SUBSEQUENCE_RATIO * len(codes)
    for span in candidate.spans:
        source_codes = span.corpus.get_sentence_codes(span.sentence_index)
        # The unordered count is an upper bound, and much faster.
        shared_count = sum(map(set(source_codes).__contains__, codes))
        if shared_count > limit and _count_common_subsequence(codes, source_codes) > limit:
            return False
    return not any(corpus.ngram_index.contains_ngram(codes, forbidden_size) for corpus in corpora)


def _count_common_subsequence(left: Sequence[int], right: Iterable[int]) -> int:
    """Return the length of the longest common subsequence, by the bit-parallel algorithm."""
    masks: dict[int, int] = {}
    for index, code in enumerate(left):
        masks[code] = masks.get(code, 0) | 1 << index
    row = full_mask = (1 << len(left)) - 1
    for code in right:
        if code in masks:
            matches = row & masks[code]
            row = (row + matches | row - matches) & full_mask
    return len(left) - row.bit_count()
