"""Quotes that are built but not yet shown. They are cached between runs."""

from collections.abc import Callable, Mapping
from dataclasses import astuple, replace
from typing import Any

from engine.common.quote import Piece, Quote
from engine.config.options import Options
from engine.generation.run_cache import RunCache
from engine.scoring.model_files import get_model_status


class PrefetchQueue:
    def __init__(self, cache: RunCache, starters: Mapping[str, int]) -> None:
        self._cache, self._starters = cache, starters
        self._request: tuple[Options, str, object] | None = None
        self._quotes: list[Quote] = []

    def get_quotes(
        self, options: Options, quality: str, guest_keys: object, is_usable: Callable[[Quote], bool]
    ) -> list[Quote]:
        """Return the usable quotes for `options`, as a list that the caller updates in place.

        `guest_keys` identify the guests' texts, which their paths in `options` do not.
        """
        if (options, quality, guest_keys) != self._request:
            self.save()
            self._request = options, quality, guest_keys
            rows = self._cache.read_rows(key, remove=True) if (key := self._get_cache_key()) else []
            self._quotes = list(map(_decode_quote, rows))
        self._quotes = list(filter(is_usable, self._quotes))
        return self._quotes

    def save(self) -> None:
        """Move the quotes to the cache, so that the next launch does not wait for a search."""
        if key := self._get_cache_key():
            self._cache.write_rows(key, list(map(_encode_quote, self._quotes)))
        self._request, self._quotes = None, []

    def _get_cache_key(self) -> object:
        if self._request is None:
            return None
        options = replace(self._request[0], quality=self._request[1])
        return get_model_status().directory.name, repr(options), self._request[2], self._starters


def _encode_quote(quote: Quote) -> list[Any]:
    return list(astuple(replace(quote, scores=dict(quote.scores))))


def _decode_quote(row: list[Any]) -> Quote:
    text, byline, sentences, length, piece_rows, *rest = row
    pieces = tuple(Piece(*each) for each in piece_rows)
    quote = Quote(text, byline, tuple(sentences), length, pieces, *rest)
    return replace(quote, scores=frozendict(quote.scores))
