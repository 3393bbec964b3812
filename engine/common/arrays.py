"""Ragged arrays stored as flat numpy arrays with offsets."""

from collections.abc import Collection
from typing import Any

import numpy as np

type Array = np.ndarray[Any, np.dtype[Any]]


def compute_offsets(lengths: Array) -> Array:
    """Return the exclusive prefix sums of `lengths`, followed by the total."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def concatenate_ranges(starts: Array, lengths: Array) -> Array:
    """Return the concatenation of `range(start, start + length)` for each pair."""
    offsets = compute_offsets(lengths)
    indices = np.repeat(starts - offsets[:-1], lengths)
    indices += np.arange(offsets[-1])
    return indices


def find_distinct(hashes: Array) -> Array:
    """Return the sorted index of the first of each 64-bit hash, comparing their high bits."""
    # Packing the index into the low bits makes this one sort, not `np.unique`'s stable argsort.
    index_bits = np.uint64(len(hashes).bit_length())
    packed = np.sort(hashes >> index_bits << index_bits | np.arange(len(hashes), dtype=np.uint64))
    is_first = np.ones(len(packed), bool)
    is_first[1:] = (packed[1:] ^ packed[:-1]) >> index_bits != 0
    return np.sort(packed[is_first] & (1 << index_bits) - 1).astype(np.intp)


def find_members(values: Array, members: Collection[int]) -> Array:
    """Return `np.isin(values, members)`, which would sort `values` and import `numpy.ma`."""
    table = np.sort(np.fromiter(members, values.dtype, len(members)))
    return table.searchsorted(values) < table.searchsorted(values, "right")


def split_blocks(length: int, block_size: int = 1 << 16) -> list[slice]:
    """Return slices that cover `range(length)`, so that temporaries fit in the CPU cache."""
    return [slice(start, min(start + block_size, length)) for start in range(0, length, block_size)]


def gather_values(table: Array, keys: Array) -> Array:
    """Return `table[keys]` without converting all of `keys` to 64 bits at once."""
    values = np.empty(len(keys), table.dtype)
    for block in split_blocks(len(keys)):
        table.take(keys[block], out=values[block], mode="clip")
    return values


def expand_ragged(keys: Array, offsets: Array, *tables: Array) -> list[Array]:
    """Return, for each table, the concatenation of its `offsets[key] : offsets[key + 1]`."""
    lengths = np.diff(offsets)
    size = sum(lengths.take(keys[block]).sum() for block in split_blocks(len(keys)))
    results, write_index = [np.empty(size, table.dtype) for table in tables], 0
    for block in split_blocks(len(keys), 1 << 14):
        block_keys = keys[block].astype(np.intp)
        indices = concatenate_ranges(offsets.take(block_keys), lengths.take(block_keys))
        for table, result in zip(tables, results, strict=True):
            result[write_index : write_index + len(indices)] = table.take(indices)
        write_index += len(indices)
    return results


def count_keys(keys: Array, key_count: int) -> Array:
    """Return the number of occurrences in `keys` of each value in `range(key_count)`."""
    counts = np.zeros(key_count, np.int64)
    for block in split_blocks(len(keys), 1 << 18):
        counts += np.bincount(keys[block], minlength=key_count)
    return counts
