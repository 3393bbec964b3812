"""A rated quote."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Self

from engine.common.quote import Piece, Quote, Rating

COHERENCE_REASONS = "grammar", "sense"
REASONS: tuple[str, ...] = (*COHERENCE_REASONS, "repeat", "dull")


def get_timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass
class Entry:
    """A rated quote. Thousands load at start-up, so `quote` is built on first use.

    Attributes:
        id: Identifies the entry in its database. Later entries have higher ids.
        rated_at: The time of rating, in ISO 8601 and UTC.
        rating: The current rating.
        text, sentences, fragment_length, byline, original, coherence, humor, has_guest: As in
            `Quote`.
        reason: One of `REASONS` for a bad rating, or None.
        queue_position: The sort key of the library and the queue.
        posted_at: The time of posting, in the format of `rated_at`, or None.
        is_skipped: Whether it was moved out of the queue unposted. An edit queues it again.
    """

    id: int
    rated_at: str
    rating: Rating
    text: str
    sentences: tuple[str, ...]
    fragment_length: int
    byline: str
    original: str | None
    _load_pieces: Callable[[], tuple[Piece, ...]] = field(repr=False, compare=False)
    reason: str | None = None
    coherence: float | None = None
    queue_position: int = 0
    posted_at: str | None = None
    humor: float | None = None
    has_guest: bool = False
    is_skipped: bool = False

    @classmethod
    def from_quote(cls, quote: Quote, rating: Rating, reason: str | None = None) -> Self:
        """Return an unsaved entry, with id 0, that rates `quote` now."""
        values = quote.text, tuple(quote.sentences), quote.fragment_length, quote.byline
        entry = cls(0, get_timestamp(), rating, *values, quote.original, lambda: quote.pieces)
        entry.reason, entry.coherence, entry.quote = reason, quote.coherence, quote
        entry.humor, entry.has_guest = quote.humor, quote.has_guest
        return entry

    def describe_edit(self, quote: Quote) -> dict[str, Any]:
        """Return the field values that replace this entry's text with that of `quote`."""
        original = self.original or self.text
        return {
            "text": quote.text,
            "sentences": tuple(quote.sentences),
            "original": None if quote.text == original else original,
            "coherence": quote.coherence,
            "humor": quote.humor,
            "has_guest": quote.has_guest,
            "_load_pieces": lambda: quote.pieces,
        }

    @property
    def key(self) -> tuple[str, str]:
        """Identifies the entry across edits and copies of its database."""
        return self.rated_at, self.original or self.text

    @property
    def is_queued(self) -> bool:
        """Whether the quote is good, and neither posted nor skipped."""
        return self.rating is Rating.GOOD and not (self.posted_at or self.is_skipped)

    @property
    def is_coherence_rejection(self) -> bool:
        """Whether the quote was rated bad for its join, and not for its starter or subject."""
        return self.reason in COHERENCE_REASONS

    @property
    def is_merged(self) -> bool:
        """Whether the voice's `input`, `starters` and `lengths` already include this rating."""
        return self.id < 0

    @property
    def at(self) -> datetime:
        """`rated_at` as a datetime."""
        return datetime.fromisoformat(self.rated_at)

    @cached_property
    def quote(self) -> Quote:
        """The quote as it was rated."""
        values = self.text, self.byline, self.sentences, self.fragment_length
        pieces = self._load_pieces()
        return Quote(*values, pieces, self.original, coherence=self.coherence, humor=self.humor)
