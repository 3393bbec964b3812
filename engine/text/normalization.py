"""Word splitting and case normalization, shared by overlap checks, search and preferences."""

import re

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
"""Character ranges of Chinese and Japanese, in which each character counts as a word."""

_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
_CJK_CANDIDATE = re.compile(r"[^\0-\u303f]")


def is_unspaced(character: str) -> bool:
    # The comparison spares most texts the milliseconds that compiling the pattern takes.
    return character >= "\u3040" and bool(re.match(f"[{UNSPACED}]", character))


def has_unspaced(text: str) -> bool:
    return not text.isascii() and any(is_unspaced(m[0]) for m in _CJK_CANDIDATE.finditer(text))


def normalize_case(text: str) -> str:
    """Return `text` in lower case with straight apostrophes and е for ё, for comparison."""
    if text.isascii():
        return text.lower()
    return text.lower().replace("’", "'").replace("ё", "е")


def split_words(text: str) -> list[str]:
    """Return the words of `text` in their original case."""
    if has_unspaced(text):
        text = re.sub(f"[{UNSPACED}]", r" \g<0> ", text)
    return _WORD.findall(text)


def split_normalized_words(text: str) -> list[str]:
    return split_words(normalize_case(text))


def find_first_word(text: str) -> str:
    if text.isascii() and text.isalnum():
        return text
    match = _WORD.search(text)
    if match is None:
        return ""
    return match[0] if match[0].isascii() else split_words(match[0])[0]
