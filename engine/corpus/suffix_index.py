"""Finds where a token sequence occurs.

Token indices are sorted by their preceding tokens, nearest first, so adjacent entries share the
longest context. An entry packs the hashes of four tokens above the token index. The build is then
one integer sort, and one corpus's contexts can be looked up in another's index.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from engine.common.arrays import Array, split_blocks

_TOKEN_INDEX_MASK = (1 << 28) - 1
_HASH_BITS = (14, 9, 7, 6)
CONTEXT_SIZE = len(_HASH_BITS)


def compute_context_keys(context: Sequence[Array]) -> Array:
    """Return sort keys. `context[k]` holds the symbols that are k + 1 tokens back."""
    keys, shift = np.zeros(context[0].shape, np.uint64), 64
    for symbols, bit_count in zip(context, _HASH_BITS, strict=False):
        shift -= bit_count
        keys |= (symbols & np.uint64((1 << bit_count) - 1)) << np.uint64(shift)
    return keys


def compute_suffix_entries(tokens: Array, symbols: Array, buffer: Array) -> Array:
    """Return the unsorted entries, in the start of the unsigned 64-bit `buffer`."""
    entries = buffer[: len(tokens)]
    for block in split_blocks(len(tokens), 1 << 14):
        size = block.stop - block.start
        indices = np.arange(block.start - CONTEXT_SIZE + 1, block.stop)
        window = symbols.take(tokens.take(indices, mode="wrap"))
        context = [window[offset : offset + size] for offset in reversed(range(CONTEXT_SIZE))]
        entries[block] = compute_context_keys(context)
        entries[block] |= np.arange(block.start + 1, block.stop + 1, dtype=np.uint64)
    return entries


class SuffixIndex:
    """`entries` is sorted. Tokens with equal `symbols[token]` are treated as equal."""

    def __init__(self, tokens: Array, symbols: Array, entries: Array) -> None:
        self._tokens, self._symbols, self._entries = tokens, symbols, entries
        self.find_indices_after = lru_cache(maxsize=20_000)(self._find_indices_after)

    def _find_indices_after(self, context: tuple[int, ...]) -> Array:
        """Return every token index that the symbols in `context` precede."""
        if not context:
            return np.arange(len(self._tokens))
        key, shift = 0, 64
        for symbol, bit_count in zip(reversed(context), _HASH_BITS, strict=False):
            shift -= bit_count
            key |= (symbol & (1 << bit_count) - 1) << shift
        entries = self._entries.data
        start = bisect_right(entries, key)
        stop = bisect_right(entries, key | (1 << shift) - 1, start)
        indices = self._entries[start:stop].view(np.int64) & _TOKEN_INDEX_MASK
        if start == stop:
            return indices
        # Hashes collide, so the tokens decide.
        tokens = self._tokens.take(np.arange(-len(context), 0)[:, None] + indices, mode="clip")
        is_match = (np.array(context, np.uint64) == self._symbols.take(tokens).T).all(axis=1)
        return indices[is_match & (indices >= len(context))]

    def find_neighbors(self, keys: Array, offsets: Array) -> Array:
        """Return, for each of `keys`, the token indices at `offsets` from it in sort order.

        `offsets` has one row for each key.
        """
        # A binary search is several times faster on sorted keys.
        order, ranks = keys.argsort(), np.empty(len(keys), np.intp)
        ranks[order] = self._entries.searchsorted(keys[order])
        entries = self._entries.take(ranks[:, None] + offsets, mode="clip")
        return entries.view(np.int64) & _TOKEN_INDEX_MASK
