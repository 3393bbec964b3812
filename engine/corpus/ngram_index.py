"""Tests whether a corpus contains a word sequence, ignoring case and punctuation.

A hash table from each word trigram to its positions, stored as two arrays.
"""

from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np

from engine.common.arrays import Array, split_blocks

MIN_NGRAM_SIZE = 3
_SMALL_BUCKET_SIZE = 8


def encode_words(words: Iterable[str]) -> list[int]:
    """Return 16-bit hashes. A collision can only make a fresh sentence look like a copy."""
    return [crc32(word.encode()) & 0xFFFF for word in words]


def _compute_bucket[Codes: (int, Array)](
    first: Codes, second: Codes, third: Codes, bucket_count: int
) -> Codes:
    return (first * 7_368_787 + second * 2_833 + third) % bucket_count


def _count_buckets(trigram_count: int) -> int:
    return trigram_count // 4 | 1


def compute_trigram_entries(codes: Array, buffer: Array) -> Array:
    """Return each trigram's bucket above its position, in the start of the 64-bit `buffer`."""
    entries = buffer[: max(len(codes) - 2, 0)].view(np.int64)
    bucket_count = _count_buckets(len(entries))
    for block in split_blocks(len(entries), 1 << 14):
        window = codes[block.start : block.stop + 2].astype(np.int64)
        entries[block] = _compute_bucket(window[:-2], window[1:-1], window[2:], bucket_count) << 32
        entries[block] |= np.arange(block.start, block.stop)
    return entries


def build_trigram_table(entries: Array) -> tuple[Array, Array]:
    """Return the positions of the sorted `entries`, and each bucket's offset into them."""
    counts = np.zeros(_count_buckets(len(entries)) + 1, np.uint32)
    for block in split_blocks(len(entries)):
        buckets = entries[block] >> 32
        block_counts = np.bincount(buckets - buckets[0]).astype(np.uint32)
        counts[buckets[0] + 1 : buckets[-1] + 2] += block_counts
    return entries.astype(np.uint32), np.cumsum(counts, out=counts)


class NgramIndex:
    def __init__(self, codes: Array, positions: Array, offsets: Array) -> None:
        self._codes, self._positions, self._offsets = codes.data, positions.data, offsets.data

    def contains_ngram(self, codes: list[int], size: int) -> bool:
        return self.find_ngram(codes, size) is not None

    def find_ngram(self, codes: list[int], size: int) -> int | None:
        """Return a position at which `size` consecutive `codes` occur. `size` is at least 3."""
        text, offsets, bucket_count = self._codes, self._offsets, len(self._offsets) - 1
        first = 0
        while first + size <= len(codes):
            # A late trigram of this n-gram is in the following ones too, and a rare one is cheap.
            last, min_count = first + size - MIN_NGRAM_SIZE, len(text) + 1
            for index in range(last, first - 1, -1):
                bucket = _compute_bucket(
                    codes[index], codes[index + 1], codes[index + 2], bucket_count
                )
                if (count := offsets[bucket + 1] - offsets[bucket]) < min_count:
                    anchor, min_count, offset = index, count, offsets[bucket]
                if count <= _SMALL_BUCKET_SIZE:
                    break
            for position in self._positions[offset : offset + min_count]:
                if text[position] == codes[anchor]:
                    start, stop = _extend_match(text, codes, position - anchor, anchor)
                    if stop - start >= size:
                        return start + position - anchor
            first = anchor + 1
        return None


def _extend_match(text: Sequence[int], codes: list[int], shift: int, index: int) -> tuple[int, int]:
    """Return the range of `codes` around `index` in which `codes[n]` is `text[n + shift]`."""
    start, stop = index, index + 1
    min_start, max_stop = max(-shift, 0), min(len(codes), len(text) - shift)
    while start > min_start and codes[start - 1] == text[start - 1 + shift]:
        start -= 1
    while stop < max_stop and codes[stop] == text[stop + shift]:
        stop += 1
    return start, stop
