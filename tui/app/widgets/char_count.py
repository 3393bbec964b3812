"""A quote's length against its limit."""

from textual.content import Content

from engine import Options, internal
from tui.app.themes import MUTED

# The usual limit of a post. It is only displayed, and constrains nothing.
DEFAULT_CHAR_LIMIT = 280


def _measure_text(text: str, options: Options) -> tuple[int, int]:
    """Return the length of `text` and its limit, as `options.count_as` counts them."""
    if service := options.count_as:
        limit = options.max_chars or internal.CHAR_LIMITS[service]
        return internal.count_chars(text, service), limit
    return len(text), options.max_chars or DEFAULT_CHAR_LIMIT


def is_too_long(text: str, options: Options) -> bool:
    char_count, limit = _measure_text(text, options)
    return char_count > limit


def format_char_count(text: str, options: Options) -> Content:
    char_count, limit = _measure_text(text, options)
    label = f"{char_count}/{limit} chars"
    if char_count > limit:
        return Content.styled(f"!{label}", "bold $error")
    return Content.styled(label, MUTED)
