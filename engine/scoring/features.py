"""The inputs of the packaged scorer. Training and inference both use these functions."""

from typing import NamedTuple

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
    prefix_words = np.minimum(left.count_words(start, end), 15)
    distance = batch.suffix_sentence - batch.prefix_sentence + ((left is not right) << 41)
    own_terminator = left.take_symbols(left.stops[batch.prefix_sentence] - 1)
    has_own_terminator = own_terminator == right.take_symbols(batch.suffix_end - 1)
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
    return (np.stack(columns) + _CATEGORY_OFFSETS[:-1, None]).T


class CutSpans(NamedTuple):
    """Span n is tokens `starts[n]` to `stops[n]` of `corpus`, and is cut at `cuts[n]`."""

    corpus: Corpus
    starts: Array
    cuts: Array
    stops: Array


def list_cut_spans(batch: SpliceBatch) -> tuple[CutSpans, CutSpans]:
    """Return the sentences that the prefixes are cut from, and the donors."""
    left, right = batch.prefix_corpus, batch.suffix_corpus
    return (
        CutSpans(left, batch.prefix_start, batch.prefix_end, left.stops[batch.prefix_sentence]),
        CutSpans(right, right.starts[batch.suffix_sentence], batch.suffix_start, batch.suffix_end),
    )


def extract_sides(spans: CutSpans, use_words: bool = True) -> tuple[Array, Array]:
    """Describe the side before each cut, then the side after it, on the first axis.

    Returns:
        The token ids: `FAR_TOKENS` from the far end, then `NEAR_TOKENS` read away from the cut.
        A Bloom filter of the content words among them.
    """
    corpus, starts, cuts, stops = spans
    lengths = np.stack([cuts - starts, stops - cuts])[:, :, None]
    offsets = np.empty((2, len(cuts), FAR_TOKENS + NEAR_TOKENS), np.intp)
    offsets[:, :, :FAR_TOKENS] = np.maximum(lengths - 1 - np.arange(FAR_TOKENS), 0)
    offsets[:, :, FAR_TOKENS:] = np.arange(NEAR_TOKENS)
    indices = np.stack([cuts[:, None] - 1 - offsets[0], cuts[:, None] + offsets[1]])
    forms = (corpus.tokens.take(indices, mode="clip") * (offsets < lengths)).astype(np.intp)
    form_ids, form_bits = _get_form_tables(corpus, use_words)
    return form_ids.take(forms), np.bitwise_or.reduce(form_bits.take(forms), axis=2)


def order_sides(own: Array, donor: Array) -> Array:
    """Return the prefix, the donor's prefix, the suffix and the prefix's own continuation."""
    return np.stack([own[0], donor[0], donor[1], own[1]])


def count_overlaps(bloom_filters: Array) -> Array:
    """Return how many content words three pairs of the four ordered sides share."""
    prefix, donor_prefix, suffix, own_suffix = bloom_filters
    overlaps = np.stack([prefix & suffix, prefix & donor_prefix, suffix & own_suffix], axis=1)
    return np.minimum(np.bitwise_count(overlaps), 3).astype(np.float32)


def extract_tokens(batch: SpliceBatch, use_words: bool = True) -> tuple[Array, Array]:
    """Return the token ids of each splice's four ordered sides, and their overlaps."""
    own, donor = (extract_sides(spans, use_words) for spans in list_cut_spans(batch))
    token_ids, bloom_filters = map(order_sides, own, donor, strict=True)
    return token_ids, count_overlaps(bloom_filters)


@cache_per_corpus
def _get_form_tables(corpus: Corpus, use_words: bool) -> tuple[Array, Array]:
    """Return each form's token id and Bloom filter bits. Form 0 is padding."""
    rows = find_word_rows(corpus) * use_words
    token_ids = np.where(rows, rows + FIRST_WORD_ID, corpus.pos_tags + 1)
    bits = np.uint64(1) << (corpus.symbols & np.uint64(63))
    bits *= corpus.pos_tags < PosTag.ADVERB
    token_ids[0] = bits[0] = 0
    return token_ids, bits
