"""Serializes quotes as JSON, plain text and fortune files."""

import json
import textwrap
from collections.abc import Iterable

from engine.common.quote import Quote
from engine.common.sanitize import sanitize_text

_FORTUNE_WIDTH = 72
_FORTUNE_DELIMITER = "%"


def format_json(quotes: Iterable[Quote]) -> str:
    """Return `quotes` as one JSON array of `Quote.as_json` objects."""
    return json.dumps([quote.as_json() for quote in quotes], ensure_ascii=False, indent=2) + "\n"


def format_text(quotes: Iterable[Quote]) -> str:
    """Return the text of `quotes`, one per line, without bylines."""
    return "".join(f"{sanitize_text(quote.text)}\n" for quote in quotes)


def format_fortune(quotes: Iterable[Quote]) -> str:
    """Return `quotes` with their bylines, in the format of strfile(1) and fortune(6)."""
    return "".join(f"{_format_fortune_entry(quote)}\n{_FORTUNE_DELIMITER}\n" for quote in quotes)


def _format_fortune_entry(quote: Quote) -> str:
    wrapped = textwrap.wrap(
        sanitize_text(quote.text), _FORTUNE_WIDTH, break_long_words=False, break_on_hyphens=False
    )
    # The format has no escapes, but a delimiter is recognized only in the first column.
    lines = [f" {line}" if line == _FORTUNE_DELIMITER else line for line in wrapped]
    if byline := sanitize_text(quote.byline):
        lines.append(f"\t\t-- {byline}")
    return "\n".join(lines)
