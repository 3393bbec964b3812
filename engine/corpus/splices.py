"""A batch of splices, as arrays."""

from dataclasses import dataclass, replace
from typing import Self

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus


@dataclass(frozen=True)
class SpliceBatch:
    """Splice n is a prefix of one sentence followed by a suffix of another.

    The prefix is tokens `prefix_start[n]` to `prefix_end[n]` of `prefix_corpus`, and the suffix is
    tokens `suffix_start[n]` to `suffix_end[n]` of `suffix_corpus`.
    """

    prefix_corpus: Corpus
    suffix_corpus: Corpus
    prefix_start: Array
    prefix_end: Array
    suffix_start: Array
    suffix_end: Array
    prefix_sentence: Array
    suffix_sentence: Array
    shared_count: Array
    """The number of equal tokens that precede both `prefix_end` and `suffix_start`."""
    char_count: Array
    is_on_topic: Array

    def __len__(self) -> int:
        return len(self.prefix_start)

    def list_halves(self) -> list[tuple[Corpus, Array, Array]]:
        """Return the corpus, starts and stops of the prefixes, and those of the suffixes."""
        return [
            (self.prefix_corpus, self.prefix_start, self.prefix_end),
            (self.suffix_corpus, self.suffix_start, self.suffix_end),
        ]

    def count_words(self) -> tuple[Array, Array]:
        """Return the number of words in each prefix, and in each suffix."""
        left, right = self.prefix_corpus.remaining_words, self.suffix_corpus.remaining_words
        return left[self.prefix_start] - left[self.prefix_end], right[self.suffix_start]

    def take(self, indices: Array) -> Self:
        columns = {k: v[indices] for k, v in vars(self).items() if not isinstance(v, Corpus)}
        return replace(self, **columns)
