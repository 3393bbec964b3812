"""A batch of splices, as arrays."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus


class Spans(NamedTuple):
    """Tokens `starts[n]` to `stops[n]` of `corpus` are a part of sentence `rows[n]` of a batch."""

    corpus: Corpus
    starts: Array
    stops: Array
    rows: Array

    @classmethod
    def from_ranges(cls, corpus: Corpus, starts: Array, stops: Array) -> Spans:
        return cls(corpus, starts, stops, np.arange(len(starts)))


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

    def __len__(self) -> int:
        return len(self.prefix_start)

    @property
    def is_contiguous(self) -> Array:
        """A mask of the rows whose suffix is the prefix's own continuation, which is no join."""
        return (self.prefix_end == self.suffix_start) & (self.prefix_corpus is self.suffix_corpus)

    def list_spans(self) -> list[Spans]:
        """Return the prefixes and the suffixes."""
        return [
            Spans.from_ranges(self.prefix_corpus, self.prefix_start, self.prefix_end),
            Spans.from_ranges(self.suffix_corpus, self.suffix_start, self.suffix_end),
        ]

    def take(self, indices: Array) -> Self:
        columns = {k: v.take(indices) for k, v in vars(self).items() if not isinstance(v, Corpus)}
        return replace(self, **columns)
