"""Distributions over the token indices at which a sentence may start."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

import numpy as np

from engine.common.arrays import Array, find_members
from engine.corpus.corpus import Corpus, cache_per_corpus, hash_token
from engine.corpus.search import EmbeddedPhrase, Phrase
from engine.corpus.splices import SpliceBatch
from engine.generation.candidates import LiteralText
from engine.generation.post_style import has_post_style
from engine.generation.sampling import sample_uniform, sample_weighted
from engine.scoring.packaged import score_coherence
from engine.text.grammar import CLAUSE_MASK, STATE_MASK, PosTag
from engine.text.languages import load_lexicon
from engine.text.normalization import normalize_case

# These openings refer to an earlier sentence, which the first sentence of a quote lacks.
_CONNECTIVE_WEIGHT = 0.01
_ANAPHOR_WEIGHT = 0.3
_ANAPHORS = frozenset({"he", "she", "they", "his", "her", "their", "this", "these", "that"})
_MAX_SCANNED_TOKENS = 200_000
_MAX_SCORED_STARTS = 3000
_JOIN_SHARPNESS = 3
"""A start's weight is the odds of its join to this power."""


@dataclass(eq=False)
class StartDistribution:
    corpus: Corpus
    token_indices: Array
    """Sorted."""
    weights: Array
    start_words: str = ""
    """The words that every sentence starts with, if any."""
    fixed_token_count: int = 0
    """The number of tokens to copy before the first join."""
    literal_prefix: LiteralText | None = None
    """Text that precedes the start, because the corpus does not contain it."""
    join_log_odds: Array | None = None
    """For each start, the packaged scorer's estimate that it continues `literal_prefix`."""

    @cached_property
    def _cumulative_weights(self) -> Array:
        return np.cumsum(self.weights)

    @cached_property
    def _has_weight(self) -> bool:
        return bool(self.weights.any())

    def __bool__(self) -> bool:
        return self._has_weight

    def sample(self, rng: Random, size: int) -> Array:
        return self.token_indices[sample_weighted(rng, self._cumulative_weights, size)]

    def get_weights(self, token_indices: Array) -> Array:
        """Return 0 for an index at which no sentence may start."""
        rows = self.token_indices.searchsorted(token_indices)
        is_start = self.token_indices.take(rows, mode="clip") == token_indices
        return self.weights.take(rows, mode="clip") * is_start

    def add_first_join(self, splices: SpliceBatch, log_odds: Array) -> Array:
        """Return the log odds of all joins of each splice, given those of its own join."""
        if self.join_log_odds is None:
            return log_odds
        first = self.join_log_odds[self.token_indices.searchsorted(splices.prefix_start)]
        # The probabilities multiply.
        both = -np.log(np.exp(-first) + np.exp(-log_odds) + np.exp(-first - log_odds))
        return np.where(splices.is_contiguous, first, both)

    def sample_acceptance(self, token_indices: Array, rng: Random) -> Array:
        """Return a mask that accepts each of `token_indices` with its weight as probability."""
        return sample_uniform(rng, len(token_indices)) < self.get_weights(token_indices)


def build_uniform_starts(corpus: Corpus) -> StartDistribution:
    return StartDistribution(corpus, corpus.starts, (corpus.first_word_forms > 0).astype(float))


def build_starter_starts(corpus: Corpus, factors: Mapping[str, float]) -> StartDistribution:
    """Weight each sentence start by its word's rating `factors` and its need for context."""
    form_factors = np.ones(len(corpus.forms))
    for word, factor in factors.items():
        form_factors[_group_starter_forms(corpus).get(word, [])] = factor
    weights = _weigh_openings(corpus) * form_factors.take(corpus.first_word_forms)
    return StartDistribution(corpus, corpus.starts, weights)


@cache_per_corpus
def _group_starter_forms(corpus: Corpus) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for form_id, word in corpus.starter_words.items():
        groups.setdefault(normalize_case(word), []).append(form_id)
    return groups


@cache_per_corpus
def _weigh_openings(corpus: Corpus) -> Array:
    """Return each sentence's weight as the first of a quote."""
    form_ids, is_prose = corpus.starter_forms, not has_post_style(corpus)
    is_connective, is_anaphor = (
        find_members(corpus.symbols[form_ids], list(map(hash_token, words)))
        for words in (load_lexicon(corpus.language).connectives, _ANAPHORS)
    )
    if is_prose and corpus.is_capitalized:
        is_connective |= np.array([corpus.forms[each][0].islower() for each in form_ids], bool)
    form_weights = np.zeros(len(corpus.forms))
    form_weights[form_ids] = np.select(
        [is_connective, is_anaphor], [_CONNECTIVE_WEIGHT, _ANAPHOR_WEIGHT], 1.0
    )
    starts_with_mark = corpus.tokens.take(corpus.starts) != corpus.first_word_forms
    weights = form_weights.take(corpus.first_word_forms)
    return weights * np.where(starts_with_mark & is_prose, _CONNECTIVE_WEIGHT, 1)


def build_phrase_starts(corpus: Corpus, tokens: Sequence[str]) -> StartDistribution:
    """Start at `tokens`, preferably where they begin a sentence or a clause."""
    return _build_phrase_starts(corpus, Phrase(tokens)) or _build_phrase_starts(
        corpus, EmbeddedPhrase(" ".join(tokens))
    )


def build_literal_starts(
    corpus: Corpus, typed: Corpus, text: str, match_tag_only: bool
) -> StartDistribution:
    """Start where `corpus` can continue `text`, whose tokens are the last sentence of `typed`."""
    start, stop = int(typed.starts[-1]), int(typed.stops[-1])
    indices = _find_indices_after_ending(corpus, typed.get_symbols(start, stop))
    if match_tag_only or not len(indices):
        indices = _find_indices_after_tag(corpus, PosTag(typed.pos_tags[typed.tokens[stop - 1]]))
    difference = corpus.parse_states[indices] ^ typed.parse_states[stop]
    weights = np.where(difference == 0, 1, np.where(difference & CLAUSE_MASK, 0.002, 0.1))
    return StartDistribution(corpus, indices, weights, text, literal_prefix=LiteralText(text))


def build_scored_starts(corpus: Corpus, typed: Corpus, text: str) -> StartDistribution:
    """Start wherever `corpus` is in the parse state of `text`, weighted by the join's score."""
    start, stop = int(typed.starts[-1]), int(typed.stops[-1])
    after_word = _find_indices_after_ending(corpus, typed.get_symbols(stop - 1, stop))
    others = np.flatnonzero(_can_continue(corpus, slice(_MAX_SCANNED_TOKENS)))
    indices = np.concatenate([after_word, np.setdiff1d(others, after_word)]).astype(np.intp)
    is_match = (corpus.parse_states[indices] ^ typed.parse_states[stop]) & STATE_MASK == 0
    indices = np.sort(indices[is_match][:_MAX_SCORED_STARTS])
    sentences, ones = corpus.find_sentence_indices(indices), np.ones_like(indices)
    shared_counts = np.isin(indices, after_word).astype(np.intp)
    sides = start * ones, stop * ones, indices, corpus.stops[sentences]
    log_odds = score_coherence(
        SpliceBatch(
            typed, corpus, *sides, (len(typed.starts) - 1) * ones, sentences, shared_counts, ones
        )
    )
    weights = np.exp(_JOIN_SHARPNESS * (log_odds - log_odds.max(initial=-np.inf)))
    return StartDistribution(corpus, indices, weights, text, 0, LiteralText(text), log_odds)


def _build_phrase_starts(corpus: Corpus, phrase: Phrase) -> StartDistribution:
    stops = np.sort(phrase.find_stops(corpus))
    starts = stops - phrase.token_count
    sentence_indices = corpus.find_sentence_indices(starts)
    starts_sentence = corpus.starts[sentence_indices] == starts
    # A start inside a quotation would leave its closing mark unmatched.
    is_usable = starts_sentence | (corpus.nesting[starts] == 0)
    is_usable &= (stops < corpus.stops[sentence_indices]) & (corpus.remaining_words[stops] > 0)
    starts_clause = corpus.pos_tags[corpus.tokens[starts - 1]] >= PosTag.CONJUNCTION
    weights = np.where(starts_sentence, 1, np.where(starts_clause, 0.05, 0.001))
    if isinstance(phrase, EmbeddedPhrase):
        forms = (normalize_case(corpus.forms[token]) for token in corpus.tokens[starts].tolist())
        is_usable &= np.fromiter((form.startswith(phrase.text + " ") for form in forms), bool)
    return StartDistribution(
        corpus, starts[is_usable], weights[is_usable], phrase.text, phrase.token_count
    )


def _can_continue(corpus: Corpus, token_indices: Array | slice) -> Array:
    return (corpus.nesting[token_indices] == 0) & (corpus.remaining_words[token_indices] > 0)


def _find_indices_after_ending(corpus: Corpus, symbols: Sequence[int]) -> Array:
    for length in range(min(len(symbols), 3), 0, -1):
        indices = corpus.suffix_index.find_indices_after(tuple(symbols[-length:]))
        indices = np.sort(indices[_can_continue(corpus, indices)])
        if len(indices) > (0 if length == 1 else 3):
            return indices
    return np.zeros(0, np.int64)


def _find_indices_after_tag(corpus: Corpus, tag: PosTag) -> Array:
    # An unknown word is most often a noun.
    tags = [PosTag.NOUN, PosTag.NAME] if tag <= PosTag.NAME else [tag]
    indices = np.flatnonzero(_can_continue(corpus, slice(_MAX_SCANNED_TOKENS)))
    matches = indices[np.isin(corpus.pos_tags[corpus.tokens[indices - 1]], tags)]
    return matches if len(matches) else indices
