"""Each rating has a symbol as well as a colour, so that it is readable without colour."""

from textual.content import Content

from engine import Rating
from tui.app.themes import MUTED

_SYMBOLS = frozendict(
    {
        Rating.GOOD: ("✓", "$success"),
        Rating.BAD: ("✗", "$error"),
        Rating.NEUTRAL: ("○", MUTED),
    }
)


def format_rating_label(rating: Rating, text: str) -> Content:
    """Return `text` prefixed with the symbol of `rating`."""
    return Content.assemble(_SYMBOLS[rating], f" {text}")
