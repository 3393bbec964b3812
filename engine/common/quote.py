"""A quote, its pieces and its rating."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class Rating(StrEnum):
    """The user's label for a quote. `NEUTRAL` is recorded but not learned from."""

    GOOD = "good"
    BAD = "bad"
    NEUTRAL = "neutral"


@dataclass(frozen=True, slots=True)
class Piece:
    """A contiguous span of a source. The pieces of a quote concatenate to its text.

    Attributes:
        text: The span, with any leading space.
        source: A file name, "good quotes", or "you" for words that the user typed.
        origin: The source sentence that contains the span. It is not stored with a rating.
        sentence: The index of the quote's sentence that contains the piece.
        is_guest: Whether a guest supplied it, or the user rewrote a quote that had such a piece.
    """

    text: str
    source: str
    origin: str = ""
    sentence: int = 0
    is_guest: bool = False


@dataclass(frozen=True, slots=True)
class Quote:
    """A generated or edited quote.

    Attributes:
        text: The whole quote on one line.
        byline: The attribution.
        sentences: The sentences of `text`.
        fragment_length: The fragment length that it was generated with.
        pieces: The source spans that it consists of.
        original: The generated text, if the user has edited it.
        quality: "high" or "fast" for a new quote. It is not stored with a rating.
        coherence: The scorer's probability that it makes sense, if it is in the smooth style.
        is_exhausted: Whether this quote reuses recent wording, or under a quarter of the text is
            unused. It is not stored with a rating.
        humor: The scorer's probability that it is worth posting, unless `humor` was none.
        scores: What each score column added to its rank. It is not stored with a rating.
        is_evasion: Whether it is non-committal, because nothing in the text addresses `reply`. It
            is not stored with a rating.
    """

    text: str
    byline: str
    sentences: tuple[str, ...]
    fragment_length: int
    pieces: tuple[Piece, ...]
    original: str | None = None
    quality: str | None = field(default=None, compare=False)
    coherence: float | None = field(default=None, compare=False)
    is_exhausted: bool = field(default=False, compare=False)
    humor: float | None = field(default=None, compare=False)
    scores: Mapping[str, float] = field(default=frozendict(), compare=False)
    is_evasion: bool = field(default=False, compare=False)

    @property
    def has_guest(self) -> bool:
        return any(piece.is_guest for piece in self.pieces)

    def __str__(self) -> str:
        return self.text

    def as_json(self) -> dict[str, Any]:
        """Return the quote as the JSON object that the command line prints."""
        return {
            "text": self.text,
            "byline": self.byline,
            "sentences": list(self.sentences),
            "fragment_length": self.fragment_length,
            "pieces": [{"text": piece.text, "source": piece.source} for piece in self.pieces],
            "quality": self.quality,
            "coherence": self.coherence,
            "humor": self.humor,
            "scores": dict(self.scores),
            "is_evasion": self.is_evasion,
        }
