"""Cuts: the token indices at which a sentence can be split, and which cuts can be joined."""

from typing import NamedTuple

import numpy as np

from engine.common.arrays import Array, concatenate_ranges
from engine.corpus.corpus import Corpus
from engine.text.grammar import STATE_MASK, PosTag
from engine.text.segmenter import LOCKED

# Masks indexed by tag.
_LINKS_CLAUSES = np.array(
    [PosTag.CONJUNCTION <= t <= PosTag.DASH and t != PosTag.RELATIVE for t in PosTag]
)
_IS_SUBJECT = np.array(
    [PosTag.SUBJECT <= t <= PosTag.SUBJECT_AND_MODAL and t != PosTag.OBJECT for t in PosTag]
)
CAN_START_CLAUSE = np.array(
    [PosTag.DETERMINER <= t <= PosTag.SUBJECT_AND_MODAL or t == PosTag.NOUN for t in PosTag]
)
_CLAUSE_KEY = 1


class Cuts(NamedTuple):
    """Two cuts can be joined if they have the same nonzero key of either kind."""

    starts: Array
    indices: Array
    token_keys: Array
    """A hash of the previous token and the parse state."""
    phrase_keys: Array
    """The kind of phrase that follows: a clause, a noun phrase or a gerund."""
    prefix_words: Array
    suffix_words: Array

    def take(self, rows: Array) -> Cuts:
        return Cuts(*(column[rows] for column in self))


def describe_cuts(corpus: Corpus, token_indices: Array) -> tuple[Array, Array]:
    """Return a hash of each previous token and state, or 0, and a mask of the clause starts."""
    previous_tokens, nesting = corpus.tokens[token_indices - 1], corpus.nesting[token_indices]
    keys = corpus.symbols[previous_tokens].astype(np.int32)
    keys ^= corpus.parse_states[token_indices] & STATE_MASK
    keys ^= nesting.astype(np.int32) << 8
    starts_clause = _LINKS_CLAUSES[corpus.pos_tags[previous_tokens]]
    starts_clause &= _IS_SUBJECT[corpus.get_tags(token_indices)]
    return keys * (nesting != LOCKED), starts_clause & (nesting == 0)


def list_cuts(corpus: Corpus, starts: Array, min_cuts: Array, max_cuts: Array) -> Cuts:
    """Return the cuts from `min_cuts` to before `max_cuts` of the sentences at `starts`.

    They are outside brackets. A cut at a sentence's start makes all of it the suffix.
    """
    lengths = np.maximum(max_cuts.astype(np.intp) - min_cuts, 0)
    indices, starts = concatenate_ranges(min_cuts.astype(np.intp), lengths), starts.repeat(lengths)
    token_keys, starts_clause = describe_cuts(corpus, indices)
    previous_tags, tags = corpus.get_tags(indices - 1), corpus.get_tags(indices)
    starts_phrase = (tags == PosTag.DETERMINER) & (previous_tags < PosTag.CONJUNCTION)
    starts_phrase |= (tags == PosTag.GERUND) & (previous_tags == PosTag.PREPOSITION)
    states = (corpus.parse_states[indices] & STATE_MASK).astype(np.int32)
    phrase_keys = (states * len(PosTag) + tags) * starts_phrase
    is_whole = (indices == starts) & CAN_START_CLAUSE[tags]
    phrase_keys[starts_clause | is_whole] = _CLAUSE_KEY
    suffix_words = corpus.remaining_words[indices].astype(np.int32)
    prefix_words = corpus.remaining_words[starts] - suffix_words
    # Two texts seldom share a content word, so a cut after one would cost time and find nothing.
    is_inner = (previous_tags >= PosTag.ADVERB) | starts_phrase
    is_cut = is_whole | is_inner & (corpus.nesting[indices] == 0) & (suffix_words > 0)
    return Cuts(starts, indices, token_keys, phrase_keys, prefix_words, suffix_words).take(is_cut)


def find_joinable(prefixes: Cuts, suffixes: Cuts) -> tuple[Array, Array]:
    """Return the rows in `prefixes` and in `suffixes` of each pair that can be joined."""
    pairs = (
        _match_keys(prefixes.token_keys, suffixes.token_keys),
        _match_keys(prefixes.phrase_keys, suffixes.phrase_keys),
    )
    rows, columns = np.concatenate(pairs, axis=1)
    return rows, columns


def _match_keys(left: Array, right: Array) -> tuple[Array, Array]:
    order = right.argsort(kind="stable")
    first, last = (right[order].searchsorted(left, side) for side in ("left", "right"))
    counts = (last - first) * (left != 0)
    return np.arange(len(left)).repeat(counts), order[concatenate_ranges(first, counts)]
