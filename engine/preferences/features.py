"""The attributes of tokens, whose counts and frequencies describe the style of a text."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import repeat

import numpy as np

from engine.common.arrays import Array
from engine.preferences.context import FeatureContext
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
_TAG_GROUPS = frozendict(
    {
        "the past tense": "past be_past",
        "the present tense": "present be_present",
        "“will”, “can” and “must”": "modal_present modal_past",
        "“-ing” words": "gerund",
        "adverbs": "adverb",
        "“the” and “a”": "determiner",
        "prepositions": "preposition to",
        "“and” and “but”": "conjunction",
        "subordinate clauses": "subordinator relative that",
    }
)
_PERSON_GROUPS = {person: f"“{person}”" for person in PERSONS}
_GROUP_BY_MARK = {mark: name for name, marks in _MARK_GROUPS.items() for mark in marks}
_GROUP_BY_TAG = {tag: name for name, tags in _TAG_GROUPS.items() for tag in tags.split()}

_PRIORS = frozendict(
    {
        **dict.fromkeys(["words", "nouns and verbs"], 0.2),
        **dict.fromkeys(["long words", "very long words", "short words", "names", "numbers"], 1.0),
        **dict.fromkeys(["apostrophes", "hyphenated words", "emoji", "punctuation"], 0.5),
        **dict.fromkeys(["pronouns", "the first person", *_PERSON_GROUPS.values()], 1.0),
        **dict.fromkeys(["stock words", "denials", *_MARK_GROUPS], 1.0),
        **dict.fromkeys(_TAG_GROUPS, 0.2),
    }
)
"""The token attributes, each with the relative prior probability that it affects ratings."""
ATTRIBUTE_NAMES, ATTRIBUTE_PRIORS = list(_PRIORS), np.array(list(_PRIORS.values()))
_BIT_BY_NAME = {name: 1 << index for index, name in enumerate(_PRIORS)}
WORDS, CONTENT_WORDS, STOCK_WORDS = map(
    ATTRIBUTE_NAMES.index, ("words", "nouns and verbs", "stock words")
)


def split_tokens(text: str) -> list[str]:
    """Return the words of `text`, then its punctuation."""
    return split_words(text) + _MARK.findall(text)


def tabulate_attributes(
    forms: Sequence[str], words: Sequence[str], context: FeatureContext
) -> Array:
    """Return a row for each of `forms`, with 1 for each of its `ATTRIBUTE_NAMES`, and else 0.

    `words` are the `forms` in normalized case.
    """
    lexicon, count = load_lexicon(context.language), len(words)
    lengths = np.fromiter(map(len, words), int, count)
    initials, spellings = np.array(forms, "U1"), np.array(words, f"U{_MAX_WORD_CHARS}")
    is_word = np.strings.isalnum(initials)
    is_content = is_word & ~np.fromiter(map(lexicon.tag_by_word.__contains__, words), bool, count)
    short_indices = np.flatnonzero(is_content & (lengths <= 2))
    is_content[short_indices] = list(map(is_unspaced, initials[short_indices].tolist()))
    mask_by_word = _build_lexicon_masks(context.language)
    masks = np.fromiter(map(mask_by_word.get, words, repeat(0)), "<i8", count)
    has_apostrophe = is_word & (np.strings.find(spellings, "'") >= 0)
    for index in np.flatnonzero(has_apostrophe).tolist():
        masks[index] |= _compute_word_mask(words[index], context.language)
    for index in np.flatnonzero(~is_word & (lengths > 0)).tolist():
        masks[index] = _compute_mark_mask(words[index][0])
    flags = {
        "words": is_word,
        "nouns and verbs": is_content,
        "stock words": np.fromiter(map(context.common_words.__contains__, words), bool, count),
        "long words": lengths >= 7,
        "very long words": lengths >= 9,
        "short words": lengths <= 3,
        "names": np.strings.isupper(initials) & is_content,
        "numbers": np.strings.isdigit(initials),
        "apostrophes": has_apostrophe,
        "hyphenated words": np.strings.find(spellings, "-") >= 0,
    }
    for suffix, tag in lexicon.tag_by_suffix.items():
        if tag in _GROUP_BY_TAG:
            has_suffix = is_content & (lengths > 3) & np.strings.endswith(spellings, suffix)
            masks |= _BIT_BY_NAME[_GROUP_BY_TAG[tag]] * has_suffix
    for name, is_set in flags.items():
        masks |= _BIT_BY_NAME[name] * (is_set & is_word)
    return np.unpackbits(masks[:, None].view(np.uint8), 1, len(_PRIORS), "little")


@cache
def _build_lexicon_masks(language: str) -> dict[str, int]:
    lexicon = load_lexicon(language)
    words = {*lexicon.tag_by_word, *lexicon.persons, *lexicon.negations}
    return {word: _compute_word_mask(word, language) for word in words}


def _compute_word_mask(word: str, language: str) -> int:
    """Return the bits of the attributes that the lexicon of `language` gives `word`."""
    lexicon = load_lexicon(language)
    mask = _BIT_BY_NAME.get(_GROUP_BY_TAG.get(lexicon.tag_by_word.get(word, ""), ""), 0)
    if word in lexicon.negations or word.endswith("n't"):
        mask |= _BIT_BY_NAME["denials"]
    if person := lexicon.persons.get(word.partition("'")[0]):
        mask |= _BIT_BY_NAME["pronouns"] | _BIT_BY_NAME[_PERSON_GROUPS[person]]
        mask |= _BIT_BY_NAME["the first person"] * (person in ("I", "we"))
    return mask


def _compute_mark_mask(mark: str) -> int:
    group = _GROUP_BY_MARK.get(mark, "emoji" if mark >= "\U0001f000" else None)
    return _BIT_BY_NAME[group] | _BIT_BY_NAME["punctuation"] if group else 0
