"""The distributions of starters and fragment lengths, which ratings adjust."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property
from random import Random

from engine.config.options import MAX_FRAGMENT_LENGTH, MIN_FRAGMENT_LENGTH
from engine.text.normalization import normalize_case

# The weight of an item whose count reached 0, so that one wrong rating is never final.
_MIN_WEIGHT = 0.05


class StarterDistribution:
    """Case-insensitive counts of opening words. `is_explicit` if a `starters` file lists them.

    `count_initial` is called on first use, which an unrated voice's quotes do not need.
    """

    def __init__(self, count_initial: Callable[[], Mapping[str, int]], is_explicit: bool) -> None:
        self._count_initial, self.is_explicit = count_initial, is_explicit
        self._rated_words: set[str] = set()

    @cached_property
    def _initial(self) -> Counter[str]:
        counts, spellings = Counter[str](), dict[str, str]()
        for word, count in sorted(self._count_initial().items(), key=lambda item: -item[1]):
            counts[spellings.setdefault(normalize_case(word), word)] += count
        return counts

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {normalize_case(word): word for word in self._initial}

    @cached_property
    def counts(self) -> Counter[str]:
        return self._initial.copy()

    @cached_property
    def _total(self) -> int:
        return self._initial.total()

    def add(self, word: str) -> None:
        self._adjust_count(self._spellings.setdefault(normalize_case(word), word), 1)

    def remove(self, word: str) -> None:
        word = self._spellings.get(normalize_case(word), word)
        if self.counts[word] and self._total > 1:
            self._adjust_count(word, -1)

    def rank_words(self) -> dict[str, int]:
        """Return the positive counts, highest first."""
        ranked = self.counts.most_common()
        while ranked and not ranked[-1][1]:
            ranked.pop()
        return dict(ranked)

    def compute_weights(self) -> dict[str, float]:
        return {word: count or _MIN_WEIGHT for word, count in self.counts.items()}

    def compute_factors(self) -> dict[str, float]:
        """Return the ratio of current to initial weight for each rated word, in lower case."""
        return {
            normalize_case(word): (self.counts[word] or _MIN_WEIGHT) / (self._initial[word] or 1)
            for word in self._rated_words
        }

    def _adjust_count(self, word: str, delta: int) -> None:
        self.counts[word] += delta
        self._total += delta
        self._rated_words.add(word)


class LengthDistribution:
    """Counts of fragment lengths, which reset to `initial` when only one remains."""

    def __init__(self, initial: Mapping[int, int]) -> None:
        self._initial = Counter(initial)
        self.counts = self._initial.copy()

    def add(self, length: int) -> None:
        # Stored ratings may have a length beyond the limits.
        if MIN_FRAGMENT_LENGTH <= length <= MAX_FRAGMENT_LENGTH:
            self.counts[length] += 1

    def remove(self, length: int) -> None:
        if self.counts[length]:
            self.counts[length] -= 1
        if self.counts.total() <= 1:
            self.counts = self._initial.copy()

    def sample(self, rng: Random) -> int:
        weights = [count or _MIN_WEIGHT for count in self.counts.values()]
        return rng.choices(list(self.counts), weights)[0]
