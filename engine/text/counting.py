"""Counts the length of a post as each service does."""

import re
import unicodedata
from collections.abc import Callable

_SHORTENED_LINK = "x" * 23
_LINK = r"https?://[^\s<>]*[\w/]"
# X also links a bare domain. These are the commonest of its top-level domains.
_X_LINK = rf"(?i){_LINK}|(?<![\w@.-])(?:[a-z\d-]+\.)+(?:com|org|net|edu|gov|io|co)\b(?:/\S*[\w/])?"
_X_DOUBLE_WIDTH = "[^\0-\u10ff\u2000-\u200d\u2010-\u201f\u2032-\u2037]"
_EMOJI = "[\ufe0f\u20e3\u2600-\u27bf\U0001f000-\U0001faff]"


def count_chars(text: str, service: str | None) -> int:
    """Return the length of `text` on `service`, or its number of code points for None."""
    return _COUNTERS[service](text) if service else len(text)


def _count_for_x(text: str) -> int:
    text = re.sub(_X_LINK, _SHORTENED_LINK, unicodedata.normalize("NFC", text))
    if text.isascii():
        return len(text)
    return sum(
        2
        if re.search(_EMOJI, cluster)
        else len(cluster) + len(re.findall(_X_DOUBLE_WIDTH, cluster))
        for cluster in map(str, unicodedata.iter_graphemes(text))
    )


def _count_for_mastodon(text: str) -> int:
    text = re.sub(_LINK, _SHORTENED_LINK, text)
    # The server of a remote account is not counted.
    return _count_graphemes(re.sub(r"(?<!\w)(@\w+)@[\w.-]*\w", r"\1", text))


def _count_graphemes(text: str) -> int:
    return len(text) if text.isascii() else len(list(unicodedata.iter_graphemes(text)))


_COUNTERS: frozendict[str, Callable[[str], int]] = frozendict(
    x=_count_for_x, mastodon=_count_for_mastodon, bluesky=_count_graphemes
)
