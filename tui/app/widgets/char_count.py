"""A quote's length against its limit."""

from textual.content import Content

from tui.app.themes import MUTED

# The usual limit of a post. It is only displayed, and constrains nothing.
DEFAULT_CHAR_LIMIT = 280


def format_char_count(char_count: int, max_chars: int | None) -> Content:
    limit = max_chars or DEFAULT_CHAR_LIMIT
    if char_count > limit:
        return Content.styled(f"!{char_count}/{limit} chars", "bold $error")
    return Content.styled(f"{char_count}/{limit} chars", MUTED)
