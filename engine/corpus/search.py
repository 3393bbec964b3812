"""Finds words and phrases in corpora and in text, in any letter case."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
lazy from difflib import get_close_matches

import numpy as np

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus, hash_token
from engine.text.normalization import (
    is_unspaced,
    normalize_case,
    split_normalized_words,
    split_words,
)

_QUOTATION_MARKS = str.maketrans("“”„«»‘’‚", '"""""\'\'\'')
_ALPHANUMERIC_RUN = re.compile(r"[^\W_]+")


class Phrase:
    """A sequence of normalized tokens."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.text = " ".join(tokens)
        self.symbols = tuple(map(hash_token, tokens))
        self.words = split_normalized_words(self.text)
        self.token_count = len(tokens)

    def find_stops(self, corpus: Corpus) -> Array:
        """Return the token index after each occurrence."""
        return corpus.suffix_index.find_indices_after(self.symbols)

    def count_occurrences(self, corpora: Iterable[Corpus]) -> int:
        return sum(len(self.find_stops(corpus)) for corpus in corpora)

    def occurs_in(self, text: str) -> bool:
        if not self.words:
            return self.text in text
        return f" {' '.join(self.words)} " in f" {' '.join(split_normalized_words(text))} "


class EmbeddedPhrase(Phrase):
    """Text that may be part of a token, such as "dakota" in the token "North Dakota"."""

    def __init__(self, text: str) -> None:
        super().__init__([text])
        self._pattern = re.compile(_format_whole_word_pattern(text))
        self._stops: dict[Corpus, Array] = {}

    def find_stops(self, corpus: Corpus) -> Array:
        if corpus not in self._stops:
            is_match = np.isin(corpus.tokens, corpus.find_forms(self._pattern))
            self._stops[corpus] = np.flatnonzero(is_match) + 1
        return self._stops[corpus]

    def occurs_in(self, text: str) -> bool:
        return bool(self._pattern.search(normalize_case(text)))


class Blocklist:
    """Matches words, phrases and symbols, also inside "word's", "catch-word" or "@name".

    A `*` at either end of an entry stands for the rest of a word: "boat*" matches "boats".
    """

    def __init__(self, entries: Iterable[str]) -> None:
        normalized = {_normalize_for_blocklist(" ".join(entry.split())) for entry in entries} - {""}
        # A set lookup keeps thousands of plain words as fast as one.
        self._words = {each for each in normalized if each.isalnum() and each.isascii()}
        patterns = map(_format_ban_pattern, sorted(normalized - self._words))
        self._pattern = re.compile("|".join(patterns) or "(?!)")
        self._is_empty = not normalized
        self.get_form_mask = lru_cache(maxsize=16)(self._compute_form_mask)

    def __bool__(self) -> bool:
        return not self._is_empty

    def matches(self, text: str) -> bool:
        return not self._is_empty and self._matches_normalized(_normalize_for_blocklist(text))

    def _matches_normalized(self, text: str) -> bool:
        if text.isalnum() and text.isascii():
            return text in self._words
        words = _ALPHANUMERIC_RUN.findall(" ".join(split_words(text)))
        return not self._words.isdisjoint(words) or bool(self._pattern.search(text))

    def _compute_form_mask(self, corpus: Corpus) -> Array:
        forms = _normalize_for_blocklist(corpus.vocabulary).split("\n")
        return np.fromiter(map(self._matches_normalized, forms), bool, len(forms))


@lru_cache(maxsize=20_000)
def get_phrase(tokens: tuple[str, ...]) -> Phrase:
    return Phrase(tokens)


def find_phrase(tokens: Sequence[str], corpora: Sequence[Corpus]) -> Phrase | None:
    """Return `tokens` as a phrase that occurs in `corpora`, as whole tokens if possible."""
    phrases = (Phrase(tokens), EmbeddedPhrase(" ".join(tokens))) if tokens else ()
    return next((phrase for phrase in phrases if phrase.count_occurrences(corpora)), None)


def collect_vocabulary(corpora: Sequence[Corpus]) -> set[str]:
    return {*corpus.vocabulary.split("\n") for corpus in corpora}


def suggest_words(word: str, vocabulary: Iterable[str]) -> str:
    """Return a sentence, for an error message, that lists similar words in `vocabulary`."""
    similar = sorted(
        other
        for other in vocabulary
        if abs(len(other) - len(word)) < 4 and (other[:1] == word[:1] or other[-2:] == word[-2:])
        if split_normalized_words(other)
    )
    matches = get_close_matches(word, similar, n=4, cutoff=0.5)
    return f"Similar words: {', '.join(matches)}." if matches else "Try another word."


def _normalize_for_blocklist(text: str) -> str:
    # Candidates have curly quotation marks whatever the source has, so all marks are one.
    return (
        text.lower()
        if text.isascii()
        else normalize_case(unicodedata.normalize("NFC", text)).translate(_QUOTATION_MARKS)
    )


def _format_ban_pattern(entry: str) -> str:
    # A run of asterisks, as in "f***", is literal.
    if not (match := re.fullmatch(r"(\*?)([^*\s](?:.*[^*\s])?)(\*?)", entry)):
        return _format_whole_word_pattern(entry)
    return _format_whole_word_pattern(match[2], is_suffix=bool(match[1]), is_prefix=bool(match[3]))


def _format_whole_word_pattern(text: str, is_suffix: bool = False, is_prefix: bool = False) -> str:
    """Require a word boundary at each end of `text` that is a letter or digit."""
    starts_word, ends_word = (c.isalnum() and not is_unspaced(c) for c in (text[0], text[-1]))
    # A pattern that begins with its literal is searched many times faster.
    start_boundary = rf"(?<![^\W_].{{{len(text)}}})" if starts_word and not is_suffix else ""
    return re.escape(text) + start_boundary + (r"(?![^\W_])" if ends_word and not is_prefix else "")
