"""Retrieves splices: the prefix of one sentence joined to the suffix of another, the donor."""

from random import Random

import numpy as np

from engine.common.arrays import Array
from engine.corpus.splices import SpliceBatch
from engine.generation.candidates import Candidate, Span
from engine.generation.generators.join_search import (
    MAX_HALF_TOKENS,
    Joins,
    PrefixRanges,
    find_context_joins,
    find_donor_joins,
    sample_donors,
)
from engine.generation.history import GenerationHistory
from engine.generation.keywords import KeywordGroup, sample_occurrences
from engine.generation.overlap import compute_max_overlaps
from engine.generation.preference_ranking import (
    SEED_HALF_TOKENS,
    compute_pool_size,
    select_preferred_halves,
)
from engine.generation.request import SentenceRequest
from engine.generation.sampling import sample_indices
from engine.text.normalization import split_words
from engine.text.segmenter import LOCKED

_MAX_SHARED_TOKENS = 6
_SUCCESSOR_COUNT = 2
_LONG_TEXT_SENTENCES = 2000


def retrieve_splices(
    request: SentenceRequest, rng: Random, seed_count: int, history: GenerationHistory | None = None
) -> SpliceBatch:
    """Sample about `seed_count` sentences, and return their splices that may satisfy `request`."""
    required_groups = request.constraints.keyword_groups
    keywords = required_groups[0] if required_groups else request.topic
    topic_joins = _join_at_keywords(request, keywords, rng, seed_count // 2) if keywords else []
    other_joins = []
    if not required_groups:
        if len(successors := _sample_successors(request, rng, seed_count // 2)):
            topic_joins += _join_prefixes(request, successors, successors, rng)
        count = seed_count // 2 if topic_joins else seed_count
        if request.feature_weights:
            history = history or GenerationHistory([request.suffix_corpus])
            other_joins = _join_preferred_seeds(request, rng, count, history)
        else:
            other_joins = _join_random_seeds(request, rng, count)
    joins = Joins(*map(np.concatenate, zip(*topic_joins, *other_joins, strict=True)))
    topic_count = sum(len(each.prefix_start) for each in topic_joins)
    return build_batch(request, joins, np.arange(len(joins.prefix_start)) < topic_count)


def build_candidate(request: SentenceRequest, batch: SpliceBatch, index: int) -> Candidate:
    literal_prefix, suffix_start = request.starts.literal_prefix, batch.suffix_start.item(index)
    return Candidate(
        *([literal_prefix] if literal_prefix else []),
        Span(batch.prefix_corpus, batch.prefix_start.item(index), batch.prefix_end.item(index)),
        Span(batch.suffix_corpus, suffix_start, batch.suffix_end.item(index)),
        capitalize=batch.prefix_corpus.is_capitalized,
        # The only locked index that a suffix can start at is the start of a sentence.
        lower_suffix=batch.suffix_corpus.nesting.item(suffix_start) == LOCKED,
    )


def _sample_successors(request: SentenceRequest, rng: Random, size: int) -> Array:
    """Sample the starts of the source sentences that follow the previous sentence's sources."""
    corpus = request.starts.corpus
    sentence_indices = [
        span.sentence_index + offset
        for span in request.previous_spans
        if span.corpus is corpus and not request.starts.start_words
        for offset in range(1, _SUCCESSOR_COUNT + 1)
        if span.sentence_index + offset < len(corpus.starts)
    ]
    starts = corpus.starts[np.array(sentence_indices, np.intp)]
    return starts[sample_indices(rng, len(starts), min(size, 8 * len(starts)))]


def _join_random_seeds(request: SentenceRequest, rng: Random, seed_count: int) -> list[Joins]:
    seeds = request.starts.sample(rng, seed_count)
    return _join_prefixes(request, seeds, seeds, rng)


def _join_preferred_seeds(
    request: SentenceRequest, rng: Random, seed_count: int, history: GenerationHistory
) -> list[Joins]:
    """Start from the prefixes, and then from the suffixes, that the preferences favour."""
    corpus, pool_size = request.starts.corpus, compute_pool_size(request, seed_count)
    starts = request.starts.sample(rng, pool_size)
    stops = corpus.stops[corpus.find_sentence_indices(starts)]
    spans = starts, np.minimum(stops, starts + SEED_HALF_TOKENS)
    seeds = starts[
        select_preferred_halves(request, corpus, spans, seed_count // 2 + 1, history, rng)
    ]

    corpus = request.suffix_corpus
    donors = sample_indices(rng, len(corpus.starts), pool_size)
    stops = corpus.stops[donors]
    spans = np.maximum(corpus.starts[donors], stops - SEED_HALF_TOKENS), stops
    stops = stops[select_preferred_halves(request, corpus, spans, seed_count // 2, history, rng)]
    return [*_join_prefixes(request, seeds, seeds, rng), _join_suffixes(request, stops - 1, rng)]


def _join_prefixes(
    request: SentenceRequest, prefix_starts: Array, kept_stops: Array, rng: Random
) -> list[Joins]:
    """Find suffixes for prefixes that must extend to `kept_stops` at least."""
    corpus, suffix_corpus = request.starts.corpus, request.suffix_corpus
    prefixes = _find_prefix_ranges(request, prefix_starts, kept_stops)
    seeds, ends, suffix_starts = find_context_joins(corpus, *prefixes[1:], suffix_corpus, rng)
    # In a long text the index alone gives many long shared contexts, at a third of the cost.
    is_long = len(suffix_corpus.starts) > _LONG_TEXT_SENTENCES and corpus is suffix_corpus
    related = prefix_starts[: max(len(prefix_starts) // 6, 16)] if is_long else prefix_starts
    prefixes = PrefixRanges(*(column[: len(related)] for column in prefixes))
    pairs = sample_donors(corpus, corpus.find_sentence_indices(related), suffix_corpus, rng)
    return [
        Joins(prefix_starts[seeds], ends, suffix_starts),
        find_donor_joins(corpus, prefixes, suffix_corpus, *pairs),
    ]


def _find_prefix_ranges(request: SentenceRequest, starts: Array, kept_stops: Array) -> PrefixRanges:
    corpus = request.starts.corpus
    min_ends = np.maximum(kept_stops, starts + max(request.starts.fixed_token_count, 2))
    sentence_stops = corpus.stops[corpus.find_sentence_indices(starts)]
    return PrefixRanges(starts, min_ends, np.minimum(starts + MAX_HALF_TOKENS, sentence_stops))


def _join_at_keywords(
    request: SentenceRequest, keywords: KeywordGroup, rng: Random, seed_count: int
) -> list[Joins]:
    """Find joins that keep one of `keywords`: first in the prefix, then in the suffix."""
    starts, corpus, suffix_corpus = request.starts, request.starts.corpus, request.suffix_corpus
    _, keyword_stops = sample_occurrences(keywords, corpus, rng, seed_count)
    # Repeating a rare keyword's occurrences gives each of them more donors.
    keyword_stops = np.resize(keyword_stops, min(seed_count, 8 * len(keyword_stops)))
    prefix_starts = corpus.starts[corpus.find_sentence_indices(keyword_stops - 1)]
    is_accepted = starts.sample_acceptance(prefix_starts, rng)
    joins = _join_prefixes(request, prefix_starts[is_accepted], keyword_stops[is_accepted], rng)

    keyword_starts, _ = sample_occurrences(keywords, suffix_corpus, rng, seed_count)
    keyword_starts = np.resize(keyword_starts, min(seed_count, 8 * len(keyword_starts)))
    joins.append(_join_suffixes(request, keyword_starts, rng))
    return [*joins, _join_keyword_donors(request, keyword_starts, rng, seed_count)]


def _join_suffixes(request: SentenceRequest, kept_starts: Array, rng: Random) -> Joins:
    """Find prefixes for suffixes that must begin at `kept_starts` or before."""
    starts, corpus, suffix_corpus = request.starts, request.starts.corpus, request.suffix_corpus
    donors = suffix_corpus.find_sentence_indices(kept_starts)
    min_starts = np.maximum(
        suffix_corpus.starts[donors] + 1, suffix_corpus.stops[donors] - MAX_HALF_TOKENS
    )
    _, suffix_starts, ends = find_context_joins(
        suffix_corpus, min_starts, kept_starts + 1, corpus, rng
    )
    prefix_starts = corpus.starts[corpus.find_sentence_indices(ends)]
    is_accepted = starts.sample_acceptance(prefix_starts, rng)
    is_accepted &= ends >= prefix_starts + starts.fixed_token_count
    return Joins(prefix_starts, ends, suffix_starts).take(is_accepted)


def _join_keyword_donors(
    request: SentenceRequest, keyword_starts: Array, rng: Random, seed_count: int
) -> Joins:
    """Join random prefixes to the sentences of `keyword_starts`, at or before a keyword."""
    corpus, keyword_starts = request.suffix_corpus, np.sort(keyword_starts)
    seeds = np.arange(seed_count if len(keyword_starts) else 0)
    starts = request.starts.sample(rng, len(seeds))
    donors = np.resize(corpus.find_sentence_indices(keyword_starts), len(seeds))
    prefixes = _find_prefix_ranges(request, starts, starts)
    joins = find_donor_joins(request.starts.corpus, prefixes, corpus, seeds, donors)
    stops = corpus.stops[corpus.find_sentence_indices(joins.suffix_start)]
    return joins.take(
        keyword_starts.searchsorted(stops) > keyword_starts.searchsorted(joins.suffix_start)
    )


def build_batch(request: SentenceRequest, joins: Joins, is_on_topic: Array) -> SpliceBatch:
    """Drop the `joins` that reproduce a source or would certainly fail a filter."""
    left, right, constraints = request.starts.corpus, request.suffix_corpus, request.constraints
    literal = request.starts.literal_prefix.text if request.starts.literal_prefix else ""
    start, end, suffix_start = joins
    prefix_words = left.remaining_words[start].astype(np.int32) - left.remaining_words[end]
    suffix_words = right.remaining_words[suffix_start].astype(np.int32)
    word_count = prefix_words + suffix_words + len(split_words(literal))
    char_count = left.remaining_chars[start].astype(np.int32) - left.remaining_chars[end]
    char_count += right.remaining_chars[suffix_start]
    char_count += len(literal) if literal else -left.has_leading_space[start].astype(np.int32)
    max_overlap = word_count
    if constraints.requires_freshness:
        max_overlap = compute_max_overlaps(word_count)
    kept = np.flatnonzero(
        (char_count >= constraints.min_chars)
        & (char_count <= constraints.max_chars)
        & (prefix_words <= max_overlap)
        & (suffix_words <= max_overlap)
        & (suffix_words > 0)
        & (left.symbols[left.tokens[end]] != right.symbols[right.tokens[suffix_start]])
    )
    start, end, suffix_start = joins.take(kept)

    shared_count, matching = np.zeros(len(kept), np.intp), np.arange(len(kept))
    for distance in range(1, _MAX_SHARED_TOKENS + 1):
        left_indices, right_indices = end[matching] - distance, suffix_start[matching] - distance
        is_equal = (
            left.symbols[left.tokens[left_indices]] == right.symbols[right.tokens[right_indices]]
        )
        matching = matching[is_equal & (left_indices >= start[matching]) & (right_indices > 0)]
        shared_count[matching] = distance
    shared_words = left.remaining_words[end - shared_count] - left.remaining_words[end]
    prefix_sentence = left.find_sentence_indices(start)
    suffix_sentence = right.find_sentence_indices(suffix_start)
    suffix_end = right.stops[suffix_sentence]
    is_feasible = suffix_words[kept] + shared_words <= max_overlap[kept]
    if left is right:
        is_feasible &= left.splice_groups[prefix_sentence] != left.splice_groups[suffix_sentence]
    if constraints.blocklist:
        for corpus, *span in ((left, start, end), (right, suffix_start, suffix_end)):
            is_feasible &= (
                corpus.sum_over_spans(constraints.blocklist.get_form_mask(corpus), *span) == 0
            )
    columns = start, end, suffix_start, suffix_end, prefix_sentence, suffix_sentence, shared_count
    batch = SpliceBatch(left, right, *columns, char_count[kept], is_on_topic[kept])
    return batch.take(np.flatnonzero(is_feasible))
