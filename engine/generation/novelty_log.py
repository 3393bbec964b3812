"""Carries novelty across runs: loads the rated and shown quotes, and saves the shown ones."""

from collections import deque
from collections.abc import Sequence
from itertools import groupby

from engine.common.quote import Quote
from engine.corpus.corpus import Corpus
from engine.generation.candidates import Span, encode_sentence
from engine.generation.novelty import Novelty
from engine.generation.run_cache import RunCache
from engine.storage.entry import Entry

type _EncodedSentence = list[list[int]]
"""Each piece's word codes. The cache holds no text, so a deleted quote cannot return to it."""

_CACHE_KEY = "shown codes"
_REPEAT_SHOWINGS = 2
"""The reason `repeat` counts as this many further showings of the quote."""


class NoveltyLog:
    def __init__(
        self, novelty: Novelty, corpora: Sequence[Corpus], cache: RunCache, size: int
    ) -> None:
        """`size` is the number of ratings, and of shown sentences, that count as recent."""
        self._novelty, self._corpora, self._cache, self._size = novelty, corpora, cache, size
        self._shown = deque[Quote](maxlen=size)
        self._loaded_entries: set[tuple[int, str, str | None]] = set()
        self._has_read_cache = False

    def load_entries(self, entries: Sequence[Entry]) -> None:
        """Add whatever the novelty has not seen yet."""
        for entry in entries[-self._size :]:
            if (key := (entry.id, entry.text, entry.reason)) not in self._loaded_entries:
                self._loaded_entries.add(key)
                for pieces in _encode_pieces(entry.quote):
                    self._add_sentence(pieces)
                for _ in range(_REPEAT_SHOWINGS * (entry.reason == "repeat")):
                    self._novelty.add_sentence(encode_sentence(entry.text))
        if not self._has_read_cache:
            self._has_read_cache = True
            for pieces in self._cache.read_rows(_CACHE_KEY):
                self._add_sentence(pieces)

    def record_quote(self, quote: Quote) -> None:
        if self._cache.is_enabled:
            self._shown.append(quote)

    def save_quotes(self) -> None:
        if self._shown:
            rows = self._cache.read_rows(_CACHE_KEY)
            rows += [*_encode_pieces(quote) for quote in self._shown]
            self._cache.write_rows(_CACHE_KEY, rows[-self._size :])
            self._shown.clear()

    def _add_sentence(self, pieces: _EncodedSentence) -> None:
        codes = [*piece for piece in pieces]
        if not self._novelty.has_sentence(codes):
            # The spans only serve the unused share, which stays near 1 in a long text.
            corpora = [each for each in self._corpora if len(each.starts) < 16 * self._size]
            self._novelty.add_sentence(codes, locate_pieces(pieces, corpora))


def locate_pieces(pieces: _EncodedSentence, corpora: Sequence[Corpus]) -> list[Span]:
    """Return the spans of those `pieces` that have three or more words of one of `corpora`."""
    found = ((corpus, corpus.find_words(piece)) for piece in pieces for corpus in corpora)
    return [Span(corpus, *bounds) for corpus, bounds in found if bounds]


def _encode_pieces(quote: Quote) -> list[_EncodedSentence]:
    sentences = groupby(quote.pieces, lambda piece: piece.sentence)
    return [[encode_sentence(piece.text) for piece in pieces] for _, pieces in sentences]
