"""Finds the senders of a chat that has no known delimiter between a name and its message."""

import re
from collections import Counter

from engine.readers.formats.chat_layouts import MAX_NAME_WORDS
from engine.text.languages import detect_language, load_lexicon

_NEXT_WORD = re.compile(r"\A([ -][^\W\d]\w*+(?![’'])(?:(?<=\b\w)\.)?|)")
_DELIMITER = re.compile(r"\A[)\]*]*+(?: ?[:;,>|–—-](?![()DP]))?\s*+")


def has_senders(first_words: list[str], sample: str) -> bool:
    """The entries of a diary start with varied words, common ones, or verbs in the past tense."""
    counts = {word: count for word, count in Counter(first_words).items() if count > 1}
    common_words, inner_counts = _list_common_words(sample), Counter(sample.split())
    inner_counts.subtract(first_words)
    name_count = sum(
        count
        for word, count in counts.items()
        if word.lower() not in common_words and 2 * inner_counts[word.lower()] <= count
        if not word.endswith("ed")
    )
    is_recurring = len(set(first_words)) > 1 and 3 * sum(counts.values()) >= 2 * len(first_words)
    return is_recurring and 3 * name_count >= len(first_words)


def extend_names(entries: list[tuple[str, str]], sample: str) -> list[tuple[str, str]]:
    """Move to each name the capitalized words that often follow it, and drop the delimiter.

    A wrong guess lists one person twice, which is safer than merging two.
    """
    common_words = _list_common_words(sample)
    for _ in range(MAX_NAME_WORDS - 1):
        parts = [(name, *_NEXT_WORD.split(text, 1)[1:]) for name, text in entries if name]
        name_counts = Counter(part[0] for part in parts)
        prefixes = {
            (name, word)
            for (name, word), count in Counter(part[:2] for part in parts).items()
            if word[1:2].isupper() and word[1:].lower() not in common_words
            if count >= max(2, name_counts[name] / 4)
        }
        entries = [(n + w, text) if (n, w) in prefixes else (n, w + text) for n, w, text in parts]
    return [(name, _DELIMITER.sub("", text)) for name, text in entries]


def _list_common_words(sample: str) -> set[str]:
    lexicon = load_lexicon(detect_language([sample]))
    return {*lexicon.tag_by_word, *lexicon.connectives}
