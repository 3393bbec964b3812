"""The batch that passes through the cascade: sentences, and a column for each of their scores."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus
from engine.corpus.splices import Spans, SpliceBatch
from engine.generation.candidates import Candidate

type Scores = Mapping[str, Array]


@dataclass(frozen=True)
class Batch:
    rows: SpliceBatch | Sequence[Candidate]
    """Arrays in the early stages, where there are too many sentences to build as text."""
    scores: Scores = field(default_factory=dict)

    @classmethod
    def from_candidates(cls, candidates: Sequence[Candidate]) -> Batch:
        names = dict.fromkeys(name for each in candidates for name in each.scores)
        columns = {n: np.array([each.scores.get(n, 0) for each in candidates]) for n in names}
        return cls(candidates, columns)

    def __len__(self) -> int:
        return len(self.rows)

    def add_scores(self, scores: Scores) -> Batch:
        """A column replaces an earlier one of its name."""
        return Batch(self.rows, {**self.scores, **scores}) if scores else self

    def take(self, indices: Array) -> Batch:
        scores = {name: values[indices] for name, values in self.scores.items()}
        if isinstance(self.rows, SpliceBatch):
            return Batch(self.rows.take(indices), scores)
        return Batch([self.rows[index] for index in indices.tolist()], scores)

    @property
    def splices(self) -> SpliceBatch:
        assert isinstance(self.rows, SpliceBatch)
        return self.rows

    @property
    def candidates(self) -> Sequence[Candidate]:
        assert not isinstance(self.rows, SpliceBatch)
        return self.rows

    @property
    def char_counts(self) -> Array:
        if isinstance(self.rows, SpliceBatch):
            return self.rows.char_count
        return np.array([len(each.text) for each in self.rows])

    @cached_property
    def spans(self) -> list[Spans]:
        if isinstance(self.rows, SpliceBatch):
            return self.rows.list_spans()
        groups = defaultdict[Corpus, list[tuple[int, int, int]]](list)
        for row, candidate in enumerate(self.rows):
            for corpus, start, stop in candidate.spans:
                groups[corpus].append((start, stop, row))
        return [Spans(corpus, *np.array(group).T) for corpus, group in groups.items()]
