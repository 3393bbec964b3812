"""How long a quote should be, and how its characters are divided among its sentences."""

from collections.abc import Sequence

from engine.generation.constraints import UNLIMITED_CHARS, Constraints
from engine.generation.corpus_sampler import CorpusSampler
from engine.generation.post_style import estimate_post_chars, has_post_style
from engine.text.languages import has_spaces

_SENTENCE_CHARS = 90
SHORT_SENTENCE_CHARS = 60
_MIN_SENTENCE_CHARS = 45
_WALK_QUOTE_CHARS = 200
"""The target for the classic and ngram styles."""
_SUFFICIENT_TARGET_SHARE = 0.6
_UNSPACED_SCALE = 0.4
"""Chinese and Japanese need this share of the characters for the same content."""


def get_separator(language: str) -> str:
    return " " if has_spaces(language) else ""


def get_length_scale(language: str) -> float:
    return 1 if has_spaces(language) else _UNSPACED_SCALE


class LengthPolicy:
    """`texts` are the sentences that the quote has so far."""

    def __init__(
        self, constraints: Constraints, style: str, language: str, sampler: CorpusSampler
    ) -> None:
        self._min_chars, self._max_chars = constraints.min_chars, constraints.max_chars
        self._separator_chars, self._scale = (
            len(get_separator(language)),
            get_length_scale(language),
        )
        self._is_smooth = style == "smooth"
        self._min_sentence_chars = round(_MIN_SENTENCE_CHARS * self._scale)
        self._sentence_chars = _SENTENCE_CHARS * self._scale
        post_lengths = list(map(estimate_post_chars, sampler.active_sources))
        self.is_posts = any(map(has_post_style, sampler.active_sources))
        self.is_prose = self._is_smooth and not all(post_lengths)
        """Whether a sentence that no constraint requires must follow from the one before it."""
        lengths = [length or self._sentence_chars for length in post_lengths or [None]]
        self._target_chars = sum(lengths) / len(lengths)

    def estimate_sentence_count(self) -> int:
        return 1 + self._min_chars // self._min_sentence_chars

    def count_used_chars(self, texts: Sequence[str]) -> int:
        """Count a separator after every sentence, including the last."""
        return sum(map(len, texts)) + len(texts) * self._separator_chars

    def is_within_bounds(self, texts: Sequence[str]) -> bool:
        char_count = self.count_used_chars(texts) - self._separator_chars
        return self._min_chars <= char_count <= self._max_chars

    def is_full(self, texts: Sequence[str]) -> bool:
        remaining_chars = self._max_chars - self.count_used_chars(texts)
        return bool(texts) and remaining_chars < self._min_sentence_chars

    def has_target_length(self, texts: Sequence[str]) -> bool:
        if self._is_smooth or self.is_posts:
            sufficient_chars = _SUFFICIENT_TARGET_SHARE * self._target_chars
        else:
            sufficient_chars = round(_WALK_QUOTE_CHARS * self._scale) - self._min_sentence_chars
        return self.count_used_chars(texts) - self._separator_chars >= sufficient_chars

    def compute_target_chars(self, is_alone: bool) -> int:
        """Return one sentence's preferred length. Short ones are more often coherent."""
        if is_alone:
            return round(self._target_chars)
        return round(min(self._target_chars, SHORT_SENTENCE_CHARS * self._scale))

    def should_combine_keywords(self, texts: Sequence[str], attempt_index: int) -> bool:
        """Return whether the next sentence must have all the keywords that are still missing.

        Attempts alternate. The smooth style starts with one sentence, which is more often coherent.
        """
        remaining_chars = self._max_chars - self.count_used_chars(texts)
        return (
            attempt_index % 2 != self._is_smooth or remaining_chars < 2 * self._sentence_chars - 60
        )

    def compute_bounds(
        self, texts: Sequence[str], remaining_count: int | None, has_later_keywords: bool
    ) -> tuple[int, int]:
        """Return the next sentence's bounds, which leave characters for those that follow it."""
        used_chars, is_unlimited = self.count_used_chars(texts), self._max_chars == UNLIMITED_CHARS
        missing_chars = max(self._min_chars - used_chars, 0)
        max_chars = UNLIMITED_CHARS if is_unlimited else self._max_chars - used_chars
        if remaining_count == 1:
            return missing_chars, max_chars
        if remaining_count:
            share = max_chars if is_unlimited else round(1.15 * max_chars / remaining_count)
            return round(0.85 * missing_chars / remaining_count), share
        if not has_later_keywords and missing_chars <= self._sentence_chars:
            return missing_chars, max_chars
        return 0, max_chars - self._min_sentence_chars
