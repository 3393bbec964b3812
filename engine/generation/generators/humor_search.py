"""Finds the joins that the packaged humor scorer rates highest among all pairs of two samples."""

from random import Random
from typing import override

import numpy as np

from engine.common.arrays import Array, split_blocks
from engine.corpus.corpus import Corpus
from engine.corpus.cuts import Cuts, find_joinable, list_cuts
from engine.corpus.splices import Spans
from engine.generation.columns import Context, rank_spans
from engine.generation.freshness import MAX_OVERLAP_RATIO, MAX_OVERLAP_WORDS
from engine.generation.generators.join_search import Joins, JoinSearch
from engine.generation.ranking import select_top
from engine.generation.sampling import sample_indices
from engine.scoring.humor import PREFIX, SUFFIX, encode_spans
from engine.text.normalization import split_words

_MIN_WORDS, _MIN_PREFIX_WORDS = 10, 2
"""The scorer is not trained on shorter splices."""
_MIN_SPLICES = 600
_MIN_CHARS_PER_WORD = 8
_BLOCK_SIZE = 2048


class HumorSearch(JoinSearch):
    """Gives each cut on either side its best partner, so that the results are varied."""

    def __init__(self, context: Context, rng: Random, partner_count: int) -> None:
        super().__init__(context.request, rng)
        self._context, self._partner_count = context, partner_count

    @override
    def join_prefixes(self, starts: Array, kept_stops: Array) -> list[Joins]:
        corpus = self.request.suffix_corpus
        if corpus.is_guest and not self.request.is_steered:
            donors = self._context.novelty.list_guest_sentences(corpus, self._rng)
        else:
            donors = sample_indices(self._rng, len(corpus.starts), self._partner_count)
        return self._join_ranges(starts, kept_stops, corpus.stops[donors] - 1)

    @override
    def join_suffixes(self, kept_starts: Array) -> list[Joins]:
        starts = self.request.starts.sample(self._rng, self._partner_count)
        return self._join_ranges(starts, starts, kept_starts)

    def _join_ranges(self, starts: Array, kept_stops: Array, kept_starts: Array) -> list[Joins]:
        request = self.request
        left, right = request.starts.corpus, request.suffix_corpus
        starts, rows = np.unique(starts, return_index=True)
        min_ends = np.maximum(kept_stops[rows], starts + request.starts.fixed_token_count)
        stops = left.stops[left.find_sentence_indices(starts)]
        prefixes = list_cuts(left, starts, np.maximum(min_ends, starts + 1), stops)
        literal = request.starts.literal_prefix
        words = prefixes.prefix_words + len(split_words(literal.text) if literal else ())
        is_usable = (words >= _MIN_PREFIX_WORDS) & (prefixes.prefix_words <= MAX_OVERLAP_WORDS)
        prefixes = prefixes._replace(prefix_words=words).take(is_usable)

        kept_starts = np.array(sorted(set(kept_starts.tolist())), np.intp)
        donor_starts = right.starts[right.find_sentence_indices(kept_starts)]
        suffixes = list_cuts(right, donor_starts, donor_starts, kept_starts + 1)
        suffixes = suffixes.take(suffixes.suffix_words < MAX_OVERLAP_WORDS)
        if not len(prefixes.indices) or not len(suffixes.indices):
            return [Joins.from_indices(*np.zeros((3, 0), np.intp))]
        return [self._join_cuts(prefixes, suffixes)]

    def _join_cuts(self, prefixes: Cuts, suffixes: Cuts) -> Joins:
        left, right = self.request.starts.corpus, self.request.suffix_corpus
        rows, columns = find_joinable(prefixes, suffixes)
        is_feasible = self._check_lengths(prefixes, suffixes, rows, columns)
        rows, columns = rows[is_feasible], columns[is_feasible]
        suffix_stops = right.stops[right.find_sentence_indices(suffixes.indices)]
        (prefix_vectors, prefix_ranks), (suffix_vectors, suffix_ranks) = (
            self._score_side(left, prefixes.starts, prefixes.indices, PREFIX),
            self._score_side(right, suffixes.indices, suffix_stops, SUFFIX),
        )
        # Only about one pair in a hundred can be joined, so a matrix product would be slower.
        humor = np.empty(len(rows), np.float32)
        for block in split_blocks(len(rows), _BLOCK_SIZE):
            sides = prefix_vectors.take(rows[block], 0), suffix_vectors.take(columns[block], 0)
            humor[block] = np.einsum("ij,ij->i", *sides)
        ranks = humor + (prefix_ranks[rows] + suffix_ranks[columns]) / 2
        is_best = _find_group_maxima(ranks, rows) | _find_group_maxima(ranks, columns)
        if is_best.sum() < _MIN_SPLICES:
            is_best[select_top(ranks, _MIN_SPLICES)] = True
        best = np.flatnonzero(is_best)
        rows, columns = rows[best], columns[best]
        return Joins(
            prefixes.starts[rows], prefixes.indices[rows], suffixes.indices[columns], humor[best]
        )

    def _score_side(
        self, corpus: Corpus, starts: Array, stops: Array, side: int
    ) -> tuple[Array, Array]:
        self._context.check_cancellation()
        ranks = rank_spans(Spans.from_ranges(corpus, starts, stops), self._context)
        return encode_spans(corpus, starts, stops, side), ranks

    def _check_lengths(self, prefixes: Cuts, suffixes: Cuts, rows: Array, columns: Array) -> Array:
        """Exclude what `build_splices` would drop, so that it is not a cut's best partner."""
        left, right = self.request.starts.corpus, self.request.suffix_corpus
        constraints = self.request.constraints
        prefix_chars = (
            left.remaining_chars[prefixes.starts] - left.remaining_chars[prefixes.indices]
        )
        char_counts = prefix_chars[rows] + right.remaining_chars[suffixes.indices][columns]
        prefix_words, suffix_words = prefixes.prefix_words[rows], suffixes.suffix_words[columns]
        word_counts = prefix_words + suffix_words
        is_feasible = (
            np.maximum(prefix_words, suffix_words + 1) <= MAX_OVERLAP_RATIO * word_counts + 0.5
        )
        is_feasible &= word_counts >= min(_MIN_WORDS, constraints.max_chars // _MIN_CHARS_PER_WORD)
        return (
            is_feasible
            & (constraints.min_chars <= char_counts)
            & (char_counts <= constraints.max_chars)
        )


def _find_group_maxima(values: Array, groups: Array) -> Array:
    """Return a mask of the `values` that are the highest of their group."""
    maxima = np.full(groups.max(initial=0) + 1, -np.inf)
    np.maximum.at(maxima, groups, values)
    return values == maxima[groups]
