"""Numbers the distinct whitespace-separated chunks of a text.

Creating and hashing a string for each chunk would be a quarter of a cold start. A direct-mapped
cache in numpy, keyed by a chunk's bytes, answers nine lookups in ten without one.
"""

from collections import defaultdict
from itertools import batched, count

import numpy as np

from engine.common.arrays import Array

PARAGRAPH_BREAK = "\0"
"""The chunk with id 0. No other chunk may contain this character, which pads the keys."""

_SPACE_BY_ASCII_WHITESPACE = bytes.maketrans(b"\t\n\v\f\r\x1c\x1d\x1e\x1f", b" " * 9)
_OTHER_WHITESPACE = "\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_SLOT_BITS = 17
_KEY_BYTES = 16
# Row n selects the first n bytes of a key, as two 64-bit words.
_KEY_MASKS = (np.tri(_KEY_BYTES + 1, _KEY_BYTES, -1, np.uint8) * 0xFF).view(np.uint64)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class ChunkIndex:
    """Ids are in order of first occurrence."""

    def __init__(self) -> None:
        self._id_by_chunk = defaultdict(count(1).__next__, {b"": 0})
        self._cached_keys = np.zeros(1 << _SLOT_BITS, f"V{_KEY_BYTES}")
        self._cached_ids = np.zeros(1 << _SLOT_BITS, np.intc)

    def add_text(self, text: str) -> Array:
        """Return the id of each chunk in `text.split()`."""
        for character in "" if text.isascii() else _OTHER_WHITESPACE:
            text = text.replace(character, " ")
        data = f" {text}{' ' * _KEY_BYTES}".encode(errors="surrogatepass")
        data = data.translate(_SPACE_BY_ASCII_WHITESPACE)
        is_space = np.frombuffer(data, np.uint8) == ord(" ")
        edges = np.flatnonzero(is_space[1:] != is_space[:-1]) + 1
        starts, stops = edges[::2], edges[1::2]

        lengths = np.minimum(stops - starts, _KEY_BYTES)
        keys = np.ndarray(len(data) - _KEY_BYTES, f"V{_KEY_BYTES}", data, strides=(1,))[starts]
        words = keys.view(np.uint64)
        words &= _KEY_MASKS.take(lengths, axis=0).ravel()
        hashes = (words[::2] + words[1::2] * _MULTIPLIER) * _MULTIPLIER
        slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        differs = self._cached_keys.take(slots).view(np.uint64) != words
        misses = np.flatnonzero(differs[::2] | differs[1::2] | (lengths == _KEY_BYTES))

        chunks = keys[misses].view(f"S{_KEY_BYTES}").tolist()
        for row in np.flatnonzero(lengths[misses] == _KEY_BYTES).tolist():
            chunks[row] = data[starts[misses[row]] : stops[misses[row]]]
        ids = self._cached_ids.take(slots)
        ids[misses] = np.fromiter(map(self._id_by_chunk.__getitem__, chunks), np.intc, len(chunks))
        self._cached_keys[slots[misses]] = keys[misses]
        self._cached_ids[slots[misses]] = ids[misses]
        return ids

    def join_chunks(self, block_size: int) -> list[str]:
        """Return the chunks in id order, one a line, in blocks of `block_size`. Chunk 0 is ""."""
        return [
            b"\n".join(block).decode(errors="surrogatepass")
            for block in batched(self._id_by_chunk, block_size, strict=False)
        ]
