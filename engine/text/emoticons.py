"""Patterns for emoji, emoticons and :shortcodes:, each of which is one token."""

import re

PICTOGRAPHS = "\u2300-\u23ff\u25fb-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
"""The ranges of the characters that are emoji even without a variation selector."""

_MODIFIERS = "[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*+"
_ELEMENT = f"(?:[{PICTOGRAPHS}]|[^\n](?=[\ufe0f\u20e3])){_MODIFIERS}"
EMOJI_PATTERN = f"[\U0001f1e6-\U0001f1ff]{{2}}|{_ELEMENT}(?:\u200d{_ELEMENT})*+"

EMOTICON_PATTERN = (
    r"(?:>?[:;=]['’^-]?(?:\)++|\(++)"
    # Directly after a word, these are more often code, a ratio or ordinary punctuation.
    r"|(?<![\w:])(?:[:;=]['’-]?[DPpOoSs3/|*]|:[\w+-]{1,40}:|</?3++|[\^>;-][_.][\^<;-]|\^\^++)"
    r"|(?<!\S)(?:[:;]-?[\[\]]|[()]-?:)(?!\S)|¯\\?_?\(ツ\)_?/¯)(?![\w/“‘\"])"
)
_EMOTICON = re.compile(f"{EMOJI_PATTERN}|{EMOTICON_PATTERN}")


def is_emoticon(token: str) -> bool:
    """Return whether `token` is an emoji, an emoticon or a shortcode."""
    return bool(_EMOTICON.fullmatch(token))


def is_hashtag(token: str) -> bool:
    return token[0] == "#" and token[1:2].isalpha()
