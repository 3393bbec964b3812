"""Two searches for the positions at which a prefix can be joined to a suffix."""

from random import Random
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Array, concatenate_ranges
from engine.corpus.corpus import Corpus
from engine.corpus.suffix_index import CONTEXT_SIZE, compute_context_keys
from engine.generation.overlap import MAX_OVERLAP_WORDS
from engine.generation.sampling import sample_indices, sample_uniform
from engine.scoring.embeddings import embed_sentences
from engine.text.grammar import STATE_MASK, PosTag
from engine.text.segmenter import LOCKED

MAX_HALF_TOKENS = MAX_OVERLAP_WORDS + 4
_NEAREST_OFFSETS = np.array([-3, -2, -1, 0, 1, 2])
_FAR_OFFSET_COUNT = 4
_MAX_FAR_OFFSET = 100
_DONORS_PER_SEED = 3
_NEARBY_DISTANCES = np.array([-3, -2, -1, 1, 1, 2, 3])
_SIMILARITY_NOISE = 0.8

# Masks indexed by tag.
_LINKS_CLAUSES = np.array(
    [PosTag.CONJUNCTION <= t <= PosTag.DASH and t != PosTag.RELATIVE for t in PosTag]
)
_IS_SUBJECT = np.array(
    [PosTag.SUBJECT <= t <= PosTag.SUBJECT_AND_MODAL and t != PosTag.OBJECT for t in PosTag]
)
_CAN_START_CLAUSE = np.array(
    [PosTag.DETERMINER <= t <= PosTag.SUBJECT_AND_MODAL or t == PosTag.NOUN for t in PosTag]
)


class PrefixRanges(NamedTuple):
    """Prefix n starts at `starts[n]`, and may end from `min_ends[n]` to before `max_ends[n]`."""

    starts: Array
    min_ends: Array
    max_ends: Array


class Joins(NamedTuple):
    prefix_start: Array
    prefix_end: Array
    suffix_start: Array

    def take(self, indices: Array) -> Joins:
        return Joins(*(column[indices] for column in self))


def find_context_joins(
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
    distances = np.arange(1, CONTEXT_SIZE + 1)[:, None]
    context = corpus.symbols[corpus.tokens.take(indices - distances, mode="wrap")]
    other_indices = other.suffix_index.find_neighbors(
        compute_context_keys(list(context)), offsets[range_indices]
    )
    nesting = corpus.nesting[indices][:, None]
    is_match = (other.nesting[other_indices] == nesting) & (nesting != LOCKED)
    is_match &= (
        other.parse_states[other_indices] ^ corpus.parse_states[indices][:, None]
    ) & STATE_MASK == 0
    is_match &= other.symbols[other.tokens[other_indices - 1]] == context[0][:, None]
    rows = is_match.nonzero()[0]
    return range_indices[rows], indices[rows], other_indices[is_match]


def find_donor_joins(
    corpus: Corpus, prefixes: PrefixRanges, other: Corpus, seeds: Array, donors: Array
) -> Joins:
    """Join prefix `seeds[n]` to sentence `donors[n]`, after a shared token or between clauses."""
    starts, min_ends, max_ends = prefixes
    columns = np.arange(MAX_HALF_TOKENS)
    ends = np.minimum(min_ends[:, None] + columns, len(corpus.tokens) - 1)
    left_keys, ends_clause = _describe_positions(corpus, ends)
    is_allowed = ends < max_ends[:, None]
    left_keys, ends_clause = (
        np.where(is_allowed & (left_keys != 0), left_keys, -1),
        ends_clause & is_allowed,
    )

    donor_starts = other.starts[donors, None]
    suffix_starts = np.maximum(other.stops[donors, None] - 1 - columns, donor_starts)
    right_keys, starts_clause = _describe_positions(other, suffix_starts)
    # A whole sentence can be the suffix too, if its first word can lose its capital.
    is_whole = other.stops[donors, None] - 1 - columns == donor_starts
    starts_clause |= is_whole & _CAN_START_CLAUSE[other.get_tags(donor_starts)]

    is_match = left_keys[seeds, :, None] == right_keys[:, None]
    is_match |= ends_clause[seeds, :, None] & starts_clause[:, None]
    pairs, left_columns, right_columns = np.unravel_index(np.flatnonzero(is_match), is_match.shape)
    rows = seeds[pairs]
    return Joins(starts[rows], ends[rows, left_columns], suffix_starts[pairs, right_columns])


def sample_donors(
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


def _describe_positions(corpus: Corpus, token_indices: Array) -> tuple[Array, Array]:
    """Return a hash of each last token and state, or 0, and a mask of the clause starts."""
    previous_tokens, nesting = corpus.tokens[token_indices - 1], corpus.nesting[token_indices]
    keys = (
        corpus.symbols[previous_tokens].astype(np.int32)
        ^ corpus.parse_states[token_indices] & STATE_MASK
    )
    keys ^= nesting.astype(np.int32) << 8
    starts_clause = (
        _LINKS_CLAUSES[corpus.pos_tags[previous_tokens]]
        & _IS_SUBJECT[corpus.get_tags(token_indices)]
    )
    return keys * (nesting != LOCKED), starts_clause & (nesting == 0)
