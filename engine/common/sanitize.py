"""Removes the characters with which untrusted text could control a terminal."""

import re

UNPRINTABLE_PATTERN = (
    r"\x1b\[[0-9;?]*[ -/]*[@-~]"  # a whole CSI sequence, so that no "[31m" remains
    r"|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]"
    r"|[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]"  # bidirectional controls
    r"|[\xad\u200b\u2060\ufeff\ud800-\udfff]"  # zero-width characters and lone surrogates
)
_UNPRINTABLE = re.compile(UNPRINTABLE_PATTERN)


def sanitize_text(text: str) -> str:
    """Return `text` on one line, with single spaces and no control characters."""
    return " ".join(_UNPRINTABLE.sub("", text).split())
