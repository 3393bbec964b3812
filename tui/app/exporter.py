"""Saves pages and cards on the worker thread, and records their paths."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from engine import ConstraintError, Options, Quote, Voice, sanitize_text
lazy from engine.export import Branding, save_card, save_gallery, save_snapshot


class GalleryResult(NamedTuple):
    path: str
    excluded_count: int


class Exporter:
    def __init__(self, voice: Voice) -> None:
        self.saved_paths: list[str] = []
        self._voice = voice
        self._initial_options = voice.options

    def save_snapshot(self, quote: Quote) -> str:
        return self._record_path(save_snapshot(quote, self._voice.language))

    def save_card(self, quote: Quote) -> str:
        branding = Branding.from_options(self._voice.options)
        return self._record_path(save_card(quote, self._voice.language, branding=branding))

    def save_each(
        self, save_quote: Callable[[Exporter, Quote], str], quotes: Sequence[Quote]
    ) -> list[str]:
        """Return the saved paths. Cancellation skips the quotes that follow the current one."""
        paths = []
        for quote in quotes:
            paths.append(save_quote(self, quote))
            if self._voice.cancellation.is_set():
                break
        return paths

    def save_gallery(self, quotes: Sequence[Quote]) -> str:
        voice, branding = self._voice, Branding.from_options(self._voice.options)
        return self._record_path(
            save_gallery(quotes, voice.byline, voice.language, branding=branding)
        )

    def save_good_quotes(self) -> GalleryResult:
        good_quotes = self._voice.good_quotes()
        quotes = self._filter_good_quotes(good_quotes)
        if not quotes:
            raise ConstraintError(
                "The bans and length bounds exclude every good quote, so no gallery was saved."
                if good_quotes
                else "The gallery shows good quotes. Rate one as good first."
            )
        return GalleryResult(self.save_gallery(quotes), len(good_quotes) - len(quotes))

    def _filter_good_quotes(self, quotes: list[Quote]) -> list[Quote]:
        """Apply the bounds and bans that the voice was opened with, and the form's bans."""
        initial, current = self._initial_options, self._voice.options
        options = Options(
            ban=tuple(dict.fromkeys(initial.ban + current.ban)),
            min_chars=initial.min_chars,
            max_chars=initial.max_chars,
            count_as=initial.count_as,
            sentences=initial.sentences,
        )
        return self._voice.filter_quotes(quotes, options)

    def _record_path(self, path: Path) -> str:
        self.saved_paths.append(sanitize_text(str(path)))
        return self.saved_paths[-1]
