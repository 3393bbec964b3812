"""The inputs of the packaged scorer. Training and inference both use these functions."""

import numpy as np

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus, cache_per_corpus
from engine.corpus.splices import SpliceBatch
from engine.scoring.embeddings import find_word_rows
from engine.text.grammar import PosTag
from engine.text.segmenter import LOCKED

FAR_TOKENS, NEAR_TOKENS = 2, 14
FIRST_WORD_ID = len(PosTag) + 1
"""Token id 0 is padding, and the ids below this stand for an unknown word with each tag."""

_TAG_COUNT = len(PosTag)
_DISTANCE_BINS = np.array([-50, -10, -3, -1, 0, 2, 4, 10, 50, 1 << 40])
_CATEGORY_SIZES = (*[_TAG_COUNT**2] * 6, 7 * _TAG_COUNT, 256, 22, 16)
_CATEGORY_OFFSETS = np.cumsum([0, *_CATEGORY_SIZES])
CATEGORY_COUNT = int(_CATEGORY_OFFSETS[-1])


def extract_categories(batch: SpliceBatch) -> Array:
    """Return a row of category ids for each splice. They describe the join without its words."""
    left, right = batch.prefix_corpus, batch.suffix_corpus
    start, end, suffix_start = batch.prefix_start, batch.prefix_end, batch.suffix_start
    # The own continuation and the donor's prefix are the two sides that the splice drops.
    first, second, last, own_next = left.get_tags(
        np.stack([start, start + 1, end - 1, end])
    ).astype(int)
    donor_last, new_next, after_next, terminator = right.get_tags(
        np.stack([suffix_start - 1, suffix_start, suffix_start + 1, batch.suffix_end - 1])
    ).astype(int)
    prefix_words = np.minimum(left.remaining_words[start] - left.remaining_words[end], 15)
    distance = batch.suffix_sentence - batch.prefix_sentence + ((left is not right) << 41)
    own_terminator = left.symbols[left.tokens[left.stops[batch.prefix_sentence] - 1]]
    has_own_terminator = own_terminator == right.symbols[right.tokens[batch.suffix_end - 1]]
    columns = [
        last * _TAG_COUNT + new_next,
        own_next * _TAG_COUNT + new_next,
        last * _TAG_COUNT + donor_last,
        first * _TAG_COUNT + second,
        new_next * _TAG_COUNT + after_next,
        last * _TAG_COUNT + own_next,
        batch.shared_count * _TAG_COUNT + last,
        prefix_words * 16 + np.minimum(right.remaining_words[suffix_start], 15),
        _DISTANCE_BINS.searchsorted(distance, "right") * 2 + (batch.shared_count > 0),
        has_own_terminator * 8
        + (terminator == PosTag.STOP) * 4
        + (right.nesting[suffix_start] == LOCKED) * 2
        + (left.nesting[end] > 0),
    ]
    return np.stack(columns, axis=1) + _CATEGORY_OFFSETS[:-1]


def extract_tokens(batch: SpliceBatch, use_words: bool = True) -> tuple[Array, Array]:
    """Return the token ids of the four sides of the two source sentences, and their overlaps.

    Returns:
        The prefix, the donor's prefix, the suffix and the prefix's own continuation. Each has
        `FAR_TOKENS` from its far end, then `NEAR_TOKENS` read away from the join.
        How many content words the prefix shares with the suffix and with the donor's prefix, and
        the suffix with the own continuation.
    """
    left, right = batch.prefix_corpus, batch.suffix_corpus
    end, suffix_start = batch.prefix_end, batch.suffix_start
    sides = [
        (left, end - 1, -1, end - batch.prefix_start),
        (right, suffix_start - 1, -1, suffix_start - right.starts[batch.suffix_sentence]),
        (right, suffix_start, 1, batch.suffix_end - suffix_start),
        (left, end, 1, left.stops[batch.prefix_sentence] - end),
    ]
    token_ids = np.empty((len(sides), len(batch), FAR_TOKENS + NEAR_TOKENS), np.int32)
    offsets = np.empty(token_ids.shape[1:], np.intp)
    offsets[:, FAR_TOKENS:] = np.arange(NEAR_TOKENS)
    bloom_filters = []
    for index, (corpus, origins, direction, lengths) in enumerate(sides):
        offsets[:, :FAR_TOKENS] = np.maximum(lengths[:, None] - 1 - np.arange(FAR_TOKENS), 0)
        forms = corpus.tokens.take(origins[:, None] + direction * offsets, mode="clip")
        forms = (forms * (offsets < lengths[:, None])).astype(np.intp)
        form_ids, form_bits = _get_form_tables(corpus, use_words)
        token_ids[index] = form_ids[forms]
        bloom_filters.append(np.bitwise_or.reduce(form_bits[forms], axis=1))
    prefix, donor_prefix, suffix, own_suffix = bloom_filters
    overlaps = np.stack([prefix & suffix, prefix & donor_prefix, suffix & own_suffix], axis=1)
    return token_ids, np.minimum(np.bitwise_count(overlaps), 3).astype(np.float32)


@cache_per_corpus
def _get_form_tables(corpus: Corpus, use_words: bool) -> tuple[Array, Array]:
    """Return each form's token id and Bloom filter bits. Form 0 is padding."""
    rows = find_word_rows(corpus) * use_words
    token_ids = np.where(rows, rows + FIRST_WORD_ID, corpus.pos_tags + 1)
    bits = np.uint64(1) << (corpus.symbols & np.uint64(63))
    bits *= corpus.pos_tags < PosTag.ADVERB
    token_ids[0] = bits[0] = 0
    return token_ids, bits
