"""The attributes of tokens, whose counts and frequencies describe the style of a text."""

import re
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from engine.common.arrays import Array
from engine.text.languages import PERSONS, load_lexicon
from engine.text.normalization import is_unspaced, split_words

_MAX_WORD_CHARS = 24
_MARK = re.compile(r"[^\w\s'’‘-]|(?<= )-|--")
_MARK_GROUPS = frozendict(
    {
        "questions": "?？",
        "exclamations": "!！",
        "commas": ",，、",
        "semicolons and colons": ";:；：",
        "dashes": "—–-",
        "quoted speech": '"“”„«»「」',
        "brackets": "()[]（）",
    }
)
_PERSON_GROUPS = frozendict(
    {f"“{person}”": (person,) for person in PERSONS}
    | {"the first person": ("I", "we"), "pronouns": tuple(PERSONS)}
)
ATTRIBUTE_NAMES = (
    *("words", "nouns and verbs", "long words", "short words", "names", "numbers", "apostrophes"),
    *("hyphenated words", "denials", "emoji", *_PERSON_GROUPS, *_MARK_GROUPS, "punctuation"),
)
"""Of two that explain the ratings equally, the earlier is named, so the broad ones come last."""
IS_WORD, IS_CONTENT_WORD = range(2)


def split_tokens(text: str) -> list[str]:
    """Return the words of `text`, then its punctuation."""
    return split_words(text) + _MARK.findall(text)


def tabulate_attributes(forms: Sequence[str], words: Sequence[str], language: str) -> Array:
    """Return a row of flags for each of `forms`. `words` are the `forms` in normalized case."""
    lexicon, count = load_lexicon(language), len(words)
    initials, spellings = np.array(forms, "U1"), np.array(words, f"U{_MAX_WORD_CHARS}")
    lengths, is_word = np.strings.str_len(spellings), np.strings.isalnum(initials)
    is_content = is_word & ~np.fromiter(map(lexicon.tag_by_word.__contains__, words), bool, count)
    short_indices = np.flatnonzero(is_content & (lengths <= 2))
    is_content[short_indices] = list(map(is_unspaced, initials[short_indices].tolist()))
    stems = (word.partition("'")[0] for word in words)
    persons = np.fromiter(map(lexicon.persons.get, stems, repeat("")), "U4", count)
    is_negation = np.fromiter(map(lexicon.negations.__contains__, words), bool, count)
    flags = {
        "words": is_word,
        "nouns and verbs": is_content,
        "long words": is_word & (lengths >= 7),
        "short words": is_word & (lengths <= 3),
        "names": is_content & np.strings.isupper(initials),
        "numbers": np.strings.isdigit(initials),
        "apostrophes": is_word & (np.strings.find(spellings, "'") >= 0),
        "hyphenated words": is_word & (np.strings.find(spellings, "-") >= 0),
        "denials": is_negation | np.strings.endswith(spellings, "n't"),
        "emoji": ~is_word & (initials >= "\U0001f000"),
        **{name: np.isin(persons, group) for name, group in _PERSON_GROUPS.items()},
        **{name: np.isin(initials, list(marks)) for name, marks in _MARK_GROUPS.items()},
    }
    flags["punctuation"] = np.any([flags[name] for name in _MARK_GROUPS], axis=0)
    return np.column_stack([flags[name] for name in ATTRIBUTE_NAMES])
