"""Runs sentencex on tokens.

The text that it receives has no quotation marks or brackets, because it never splits between them,
and only the tokens near punctuation, because no others affect its result.
"""

import numpy as np
lazy import sentencex

from engine.common.arrays import Array, compute_offsets, concatenate_ranges
from engine.text.punctuation import TERMINATORS
from engine.text.token_classes import TokenClass
from engine.text.tokenizer import Tokens

_TOKENS_BEFORE, _TOKENS_AFTER = 3, 2
_BLOCK_TOKENS = 1 << 16
_PLAIN_WORD = "word"
_PARAGRAPH_BREAK = "\n\n"
# The capitalized word makes sentencex decide whether a final period belongs to an abbreviation.
_RANGE_END = f"Xx{_PARAGRAPH_BREAK}"
# sentencex is faster on ASCII, pairs "<" and "`", ignores "…", and splits words only at " ./".
_REPLACEMENTS = frozendict.fromkeys("—–<`", "/") | {"’": "'", "…": "...", " ": "_"}


class SentencexAdapter:
    """`is_hidden` masks the tokens to omit. `is_plain` masks words that are no abbreviations."""

    def __init__(
        self, tokens: Tokens, classes: Array, language: str, is_hidden: Array, is_plain: Array
    ) -> None:
        self._tokens, self._classes, self._language = tokens, classes, language
        self._is_hidden, self._is_plain = is_hidden, is_plain
        labels = ["", *tokens.forms, _PLAIN_WORD, _RANGE_END, ""]
        text = "\0".join(labels)
        for old, new in _REPLACEMENTS.items():
            text = text.replace(old, new)
        self._characters = characters = np.frombuffer(bytearray(text, "utf-32-le"), "<u4")
        separators = np.flatnonzero(characters == 0)
        characters[separators] = ord(" ")
        self._offsets, self._lengths = separators[:-1] + 1, np.diff(separators) - 1
        # A unit such as "Yahoo!" ends no sentence.
        terminators, last = [*map(ord, TERMINATORS)], separators[1:] - 1
        is_word = ~np.isin(characters[self._offsets], terminators)
        characters[last[is_word & np.isin(characters[last], terminators)]] = ord("_")

    def find_ends(self, starts: Array, stops: Array) -> Array:
        """Return the token index after each sentence that ends within one of the sorted ranges."""
        if (stops - starts).max(initial=0) > 2 * _BLOCK_TOKENS:
            starts, stops = self._split_ranges(starts, stops)
        cuts = np.flatnonzero(np.diff(compute_offsets(stops - starts)[:-1] // _BLOCK_TOKENS)) + 1
        blocks = zip(np.split(starts, cuts), np.split(stops, cuts), strict=True)
        return np.concatenate([self._find_block_ends(*block) for block in blocks])

    def _split_ranges(self, starts: Array, stops: Array) -> tuple[Array, Array]:
        """Split the ranges after the first certain sentence end in each block, to bound memory."""
        indices = np.flatnonzero(self._is_plain) + 2
        indices = indices[self._classes[indices] == TokenClass.CAPITAL]
        indices = indices[np.diff(indices // _BLOCK_TOKENS, prepend=0) > 0]
        indices = indices[starts.searchsorted(indices) > stops.searchsorted(indices, "right")]
        return np.sort(np.append(starts, indices)), np.sort(np.append(stops, indices))

    def _find_block_ends(self, starts: Array, stops: Array) -> Array:
        indices = self._select_context(concatenate_ranges(starts, stops - starts))
        if not len(indices):
            return indices
        ids, has_space = self._tokens.ids[indices].astype(np.intp), self._tokens.has_space[indices]
        has_space[1:] |= self._tokens.has_space[indices[:-1] + 1]  # the space before omitted tokens
        ids[self._is_plain[indices]] = len(self._lengths) - 2
        breaks = indices.searchsorted(stops)
        ids, has_space = (
            np.insert(ids, breaks, len(self._lengths) - 1),
            np.insert(has_space, breaks, 1),
        )
        ends = np.insert(indices + 1, breaks, 0)

        lengths = self._lengths[ids] + has_space
        characters = self._characters.take(
            concatenate_ranges(self._offsets[ids] - has_space, lengths)
        )
        sentences = sentencex.segment(self._language, str(characters.data, "utf-32-le"))
        # sentencex omits some paragraph breaks from its result, so offsets count none.
        boundaries = np.cumsum([len(each) for each in sentences if each != _PARAGRAPH_BREAK])
        lengths[ends == 0] -= len(_PARAGRAPH_BREAK)
        offsets = compute_offsets(lengths)
        following = offsets[1:-1].searchsorted(boundaries, "right")
        is_between_tokens = (following > 0) & (
            boundaries - offsets[following] <= has_space[following]
        )
        ends = ends[following[is_between_tokens] - 1]
        return ends[ends > 0]

    def _select_context(self, indices: Array) -> Array:
        indices = indices[~self._is_hidden[indices]]
        classes = self._classes[indices]
        is_mark = (classes >= TokenClass.OTHER) & (classes != TokenClass.COMMA)
        is_context = is_mark.copy()
        for distance in range(1, _TOKENS_BEFORE + 1):
            is_context[:-distance] |= is_mark[distance:]
        for distance in range(1, _TOKENS_AFTER + 1):
            is_context[distance:] |= is_mark[:-distance]
        return indices[is_context]
