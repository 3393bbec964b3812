"""Finds where a prefix can be joined to a suffix: by shared context, or by a related donor."""

from random import Random
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Array, concatenate_ranges
from engine.corpus.corpus import Corpus
from engine.corpus.cuts import CAN_START_CLAUSE, describe_cuts
from engine.corpus.suffix_index import CONTEXT_SIZE, compute_context_keys
from engine.generation.freshness import MAX_OVERLAP_WORDS
from engine.generation.request import SentenceRequest
from engine.generation.sampling import sample_indices, sample_uniform
from engine.scoring.embeddings import embed_sentences
from engine.text.grammar import STATE_MASK
from engine.text.segmenter import LOCKED

MAX_SIDE_TOKENS = MAX_OVERLAP_WORDS + 4
_NEAREST_OFFSETS = np.array([-3, -2, -1, 0, 1, 2])
_FAR_OFFSET_COUNT = 4
_MAX_FAR_OFFSET = 100
_DONORS_PER_SEED = 3
_NEARBY_DISTANCES = np.array([-3, -2, -1, 1, 1, 2, 3])
_SIMILARITY_NOISE = 0.8
_LONG_TEXT_SENTENCES = 2000


class _PrefixRanges(NamedTuple):
    """Prefix n starts at `starts[n]`, and may end from `min_ends[n]` to before `max_ends[n]`."""

    starts: Array
    min_ends: Array
    max_ends: Array


class Joins(NamedTuple):
    prefix_start: Array
    prefix_end: Array
    suffix_start: Array
    humor: Array
    """The packaged humor scorer's log odds, if the search used it."""

    @classmethod
    def from_indices(cls, prefix_start: Array, prefix_end: Array, suffix_start: Array) -> Joins:
        return cls(prefix_start, prefix_end, suffix_start, np.zeros(len(prefix_start), np.float32))

    def take(self, indices: Array) -> Joins:
        return Joins(*(column.take(indices) for column in self))


class JoinSearch:
    def __init__(self, request: SentenceRequest, rng: Random) -> None:
        self.request, self._rng = request, rng

    def join_prefixes(self, starts: Array, kept_stops: Array) -> list[Joins]:
        """Find suffixes for the prefixes at `starts`, which must extend to `kept_stops`."""
        corpus, other, rng = self.request.starts.corpus, self.request.suffix_corpus, self._rng
        prefixes = self._find_prefix_ranges(starts, kept_stops)
        seeds, ends, suffix_starts = _find_context_joins(corpus, *prefixes[1:], other, rng)
        # In a long text the index alone gives many long shared contexts, at a third of the cost.
        is_long = len(other.starts) > _LONG_TEXT_SENTENCES and corpus is other
        related = starts[: max(len(starts) // 6, 16)] if is_long else starts
        prefixes = _PrefixRanges(*(column[: len(related)] for column in prefixes))
        pairs = _sample_donors(corpus, corpus.find_sentence_indices(related), other, rng)
        return [
            Joins.from_indices(starts[seeds], ends, suffix_starts),
            _find_donor_joins(corpus, prefixes, other, *pairs),
        ]

    def join_suffixes(self, kept_starts: Array) -> list[Joins]:
        """Find prefixes for suffixes that must begin at `kept_starts` or before."""
        starts, other, rng = self.request.starts, self.request.suffix_corpus, self._rng
        corpus, donors = starts.corpus, other.find_sentence_indices(kept_starts)
        min_starts = np.maximum(other.starts[donors] + 1, other.stops[donors] - MAX_SIDE_TOKENS)
        _, suffix_starts, ends = _find_context_joins(
            other, min_starts, kept_starts + 1, corpus, rng
        )
        prefix_starts = corpus.starts[corpus.find_sentence_indices(ends)]
        is_accepted = starts.sample_acceptance(prefix_starts, rng)
        is_accepted &= ends >= prefix_starts + starts.fixed_token_count
        context_joins = Joins.from_indices(prefix_starts, ends, suffix_starts).take(
            np.flatnonzero(is_accepted)
        )

        # Required start words seldom precede a shared context, so each donor also gets prefixes.
        seeds = np.arange(_DONORS_PER_SEED * len(donors))
        prefix_starts, kept_starts = starts.sample(rng, len(seeds)), np.sort(kept_starts)
        prefixes = self._find_prefix_ranges(prefix_starts, prefix_starts)
        joins = _find_donor_joins(corpus, prefixes, other, seeds, np.resize(donors, len(seeds)))
        stops = other.stops[other.find_sentence_indices(joins.suffix_start)]
        is_kept = kept_starts.searchsorted(stops) > kept_starts.searchsorted(joins.suffix_start)
        return [context_joins, joins.take(np.flatnonzero(is_kept))]

    def _find_prefix_ranges(self, starts: Array, kept_stops: Array) -> _PrefixRanges:
        corpus, fixed_count = self.request.starts.corpus, self.request.starts.fixed_token_count
        min_ends = np.maximum(kept_stops, starts + max(fixed_count, 2))
        stops = corpus.stops[corpus.find_sentence_indices(starts)]
        return _PrefixRanges(starts, min_ends, np.minimum(starts + MAX_SIDE_TOKENS, stops))


def _find_context_joins(
    corpus: Corpus, starts: Array, stops: Array, other: Corpus, rng: Random
) -> tuple[Array, Array, Array]:
    """Pair each token index in each range with indices in `other` that follow the same tokens.

    Returns:
        For each pair: the index of its range, its index in `corpus` and its index in `other`.
    """
    far = (
        sample_uniform(rng, len(starts) * _FAR_OFFSET_COUNT).reshape(-1, _FAR_OFFSET_COUNT) * 2 - 1
    ) ** 3
    far_offsets = (far * _MAX_FAR_OFFSET).astype(int) + np.where(far < 0, -4, 3)
    offsets = np.hstack([np.tile(_NEAREST_OFFSETS, (len(starts), 1)), far_offsets])
    lengths = np.maximum(stops - starts, 0)
    range_indices = np.repeat(np.arange(len(starts)), lengths)
    indices = concatenate_ranges(starts, lengths)
    is_open = corpus.nesting.take(indices) != LOCKED
    range_indices, indices = range_indices[is_open], indices[is_open]
    context = corpus.take_symbols(indices - np.arange(1, CONTEXT_SIZE + 1)[:, None])
    other_indices = other.suffix_index.find_neighbors(
        compute_context_keys(list(context)), offsets.take(range_indices, axis=0)
    )
    is_match = other.nesting.take(other_indices) == corpus.nesting.take(indices)[:, None]
    differences = other.parse_states.take(other_indices) ^ corpus.parse_states[indices, None]
    is_match &= differences & STATE_MASK == 0
    is_match &= other.take_symbols(other_indices - 1) == context[0][:, None]
    cells = np.flatnonzero(is_match)
    rows = cells // offsets.shape[1]
    return range_indices.take(rows), indices.take(rows), other_indices.take(cells)


def _find_donor_joins(
    corpus: Corpus, prefixes: _PrefixRanges, other: Corpus, seeds: Array, donors: Array
) -> Joins:
    """Join prefix `seeds[n]` to sentence `donors[n]`, after a shared token or between clauses."""
    starts, min_ends, max_ends = prefixes
    columns = np.arange(MAX_SIDE_TOKENS)
    ends = np.minimum(min_ends[:, None] + columns, len(corpus.tokens) - 1)
    left_keys, ends_clause = describe_cuts(corpus, ends)
    is_allowed = ends < max_ends[:, None]
    left_keys, ends_clause = (
        np.where(is_allowed & (left_keys != 0), left_keys, -1),
        ends_clause & is_allowed,
    )

    donor_starts = other.starts[donors, None]
    suffix_starts = np.maximum(other.stops[donors, None] - 1 - columns, donor_starts)
    right_keys, starts_clause = describe_cuts(other, suffix_starts)
    # A whole sentence can be the suffix too, if its first word can lose its capital.
    is_whole = other.stops[donors, None] - 1 - columns == donor_starts
    starts_clause |= is_whole & CAN_START_CLAUSE[other.get_tags(donor_starts)]

    is_match = left_keys[seeds, :, None] == right_keys[:, None]
    is_match |= ends_clause[seeds, :, None] & starts_clause[:, None]
    pairs, left_columns, right_columns = np.unravel_index(np.flatnonzero(is_match), is_match.shape)
    rows = seeds[pairs]
    return Joins.from_indices(
        starts[rows], ends[rows, left_columns], suffix_starts[pairs, right_columns]
    )


def _sample_donors(
    corpus: Corpus, sentence_indices: Array, other: Corpus, rng: Random
) -> tuple[Array, Array]:
    """Return indices into `sentence_indices`, and for each a similar or a nearby donor."""
    seed_count, sentence_count = len(sentence_indices), len(other.starts)
    # Evenly spaced from a random offset: all of a short text, or a sample of a long one.
    pool = np.arange(min(sentence_count, 2 * seed_count + 64))
    pool = (pool * sentence_count // len(pool) + rng.randrange(sentence_count)) % sentence_count
    similarities = embed_sentences(corpus, sentence_indices) @ embed_sentences(other, pool).T
    # Without noise, a sentence of a short text would always get the same donors.
    noise = (sample_uniform(rng, size).astype(np.float32) - 0.5 for size in similarities.shape)
    similarities += _SIMILARITY_NOISE * np.outer(*noise)
    donors = []
    for _ in range(_DONORS_PER_SEED - (corpus is other)):
        best = similarities.argmax(axis=1)
        similarities[np.arange(seed_count), best] = -np.inf
        donors.append(pool[best])
    if corpus is other:
        distances = _NEARBY_DISTANCES[sample_indices(rng, len(_NEARBY_DISTANCES), seed_count)]
        donors.append((sentence_indices + distances) % sentence_count)
    return np.tile(np.arange(seed_count), len(donors)), np.concatenate(donors)
