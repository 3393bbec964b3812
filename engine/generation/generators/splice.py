"""Retrieves splices: the prefix of one sentence joined to the suffix of another, the donor."""

from collections.abc import Collection
from random import Random

import numpy as np

from engine.common.arrays import Array, find_distinct, find_members
from engine.corpus.corpus import Corpus
from engine.corpus.splices import Spans, SpliceBatch
from engine.generation.batch import Batch
from engine.generation.candidates import Candidate, Span
from engine.generation.columns import Context, rank_spans
from engine.generation.freshness import compute_max_overlaps
from engine.generation.generators.join_search import MAX_SIDE_TOKENS, Joins, JoinSearch
from engine.generation.keywords import KeywordGroup, sample_occurrences
from engine.generation.ranking import select_top
from engine.generation.request import SentenceRequest, Tolerance
from engine.generation.sampling import sample_gumbel, sample_indices
from engine.text.normalization import split_words
from engine.text.segmenter import LOCKED
lazy from engine.generation.generators.humor_search import HumorSearch

_MAX_SHARED_TOKENS = 6
_SUCCESSOR_COUNT = 2
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_MAX_SEED_REPEATS, _MAX_KEYWORD_REPEATS = 8, 40
"""A repeated seed gets more donors, which a rare keyword or a preferred sentence needs."""


def retrieve_splices(
    context: Context, rng: Random, seed_count: int, excluded_keys: Collection[int] = ()
) -> Batch:
    """Sample about `seed_count` sentences, and return their distinct splices that may be used."""
    request = context.request
    search = JoinSearch(request, rng)
    if request.is_humorous:
        search = HumorSearch(context, rng, max(seed_count, context.parameters.search.seed_count))
    required_groups = request.constraints.keyword_groups
    keywords = required_groups[0] if required_groups else request.topic
    parts = _join_at_keywords(search, keywords, rng, seed_count // 2) if keywords else []
    if not required_groups and len(starts := _sample_successors(request, seed_count // 2)):
        parts += search.join_prefixes(starts, starts)
    topic_count = sum(len(each.prefix_start) for each in parts)
    if not required_groups:
        parts += _join_seeds(search, context, rng, seed_count // 2 if parts else seed_count)
        parts += _list_completions(request)
    joins = Joins(*map(np.concatenate, zip(*parts, strict=True)))
    splices, rows = build_splices(request, joins, excluded_keys)
    scores = {"humor": joins.humor[rows]} if request.is_humorous else {}
    if topic_count and not required_groups:
        scores["topic"] = rows < topic_count
    batch = Batch(splices, scores)
    if request.tolerance > Tolerance.NONE or request.starts.start_words:
        return batch
    return batch.take(np.flatnonzero(~context.novelty.find_likely_overlaps(splices)))


def build_candidate(request: SentenceRequest, batch: SpliceBatch, index: int) -> Candidate:
    literal_prefix, suffix_start = request.starts.literal_prefix, batch.suffix_start.item(index)
    prefix = Span(batch.prefix_corpus, batch.prefix_start.item(index), batch.prefix_end.item(index))
    suffix = Span(batch.suffix_corpus, suffix_start, batch.suffix_end.item(index))
    if literal_prefix and batch.is_contiguous[index]:
        return Candidate(
            literal_prefix,
            prefix._replace(stop=suffix.stop),
            capitalize=prefix.corpus.is_capitalized,
        )
    return Candidate(
        *([literal_prefix] if literal_prefix else []),
        prefix,
        suffix,
        capitalize=batch.prefix_corpus.is_capitalized,
        # The only locked index that a suffix can start at is the start of a sentence.
        lower_suffix=batch.suffix_corpus.nesting.item(suffix_start) == LOCKED,
    )


def find_join_key(candidate: Candidate) -> int:
    """Return the value by which `excluded_keys` excludes the splice `candidate`."""
    spans = candidate.spans
    if len(spans) == 1:
        return _compute_join_keys(spans[0].start + 1, spans[0].start + 1)
    return _compute_join_keys(spans[0].stop, spans[-1].start) if spans else 0


def _compute_join_keys[Index: (int, Array)](prefix_ends: Index, suffix_starts: Index) -> Index:
    return prefix_ends << 32 | suffix_starts


def _list_completions(request: SentenceRequest) -> list[Joins]:
    """Continue typed words with the rest of one sentence, so that theirs is the only join."""
    starts, corpus = request.starts, request.suffix_corpus
    if starts.join_log_odds is None or starts.corpus is not corpus or request.is_humorous:
        return []
    indices = starts.token_indices
    word_counts = corpus.remaining_words[indices].astype(np.int32)
    max_overlaps = compute_max_overlaps(word_counts + len(split_words(starts.start_words)))
    indices = indices[word_counts <= max_overlaps]
    return [Joins.from_indices(indices, indices + 1, indices + 1)]


def _sample_successors(request: SentenceRequest, size: int) -> Array:
    """Sample the starts of the source sentences that follow the previous sentence's sources."""
    corpus = request.starts.corpus
    sentence_indices = [
        span.sentence_index + offset
        for span in request.previous_spans
        if span.corpus is corpus and not request.starts.start_words
        for offset in range(1, _SUCCESSOR_COUNT + 1)
        if span.sentence_index + offset < len(corpus.starts)
    ]
    return _repeat_seeds(corpus.starts[np.array(sentence_indices, np.intp)], size)


def _repeat_seeds(seeds: Array, size: int, max_repeats: int = _MAX_SEED_REPEATS) -> Array:
    return np.resize(seeds, min(size, max_repeats * len(seeds)))


def _join_seeds(search: JoinSearch, context: Context, rng: Random, count: int) -> list[Joins]:
    """Start from random prefixes, or from the prefixes and suffixes that rank highest."""
    request = context.request
    # Bulk output would use up the preferred seeds, and the filters would reject their splices.
    is_fast_bulk = request.is_bulk and not context.language_model
    if not request.subject and (is_fast_bulk or not request.preferences):
        starts = request.starts.sample(rng, count)
        return search.join_prefixes(starts, starts)
    corpus, pool_size = request.starts.corpus, context.parameters.seed_pool_ratio * count
    starts = request.starts.sample(rng, pool_size)
    stops = np.minimum(corpus.stops[corpus.find_sentence_indices(starts)], starts + MAX_SIDE_TOKENS)
    starts = starts[_sample_best_spans(corpus, starts, stops, count // 2, context, rng)]

    corpus = request.suffix_corpus
    donors = sample_indices(rng, len(corpus.starts), pool_size)
    stops = corpus.stops[donors]
    suffix_starts = np.maximum(corpus.starts[donors], stops - MAX_SIDE_TOKENS)
    stops = stops[_sample_best_spans(corpus, suffix_starts, stops, count // 2, context, rng)]
    return [*search.join_prefixes(starts, starts), *search.join_suffixes(stops - 1)]


def _sample_best_spans(
    corpus: Corpus, starts: Array, stops: Array, count: int, context: Context, rng: Random
) -> Array:
    """Return `count` indices into the spans, sampled by rank. One may repeat."""
    _, indices, draw_counts = np.unique(starts, return_index=True, return_counts=True)
    spans = Spans.from_ranges(corpus, starts[indices], stops[indices])
    ranks = np.log(draw_counts) + rank_spans(spans, context)
    ranks = np.tile(ranks, 2 if context.request.is_bulk else _MAX_SEED_REPEATS)
    top = select_top(ranks + sample_gumbel(rng, len(ranks)), count)
    return indices[top % len(indices)]


def _join_at_keywords(
    search: JoinSearch, keywords: KeywordGroup, rng: Random, seed_count: int
) -> list[Joins]:
    """Find joins that keep one of `keywords`: first in the prefix, then in the suffix."""
    starts, suffix_corpus = search.request.starts, search.request.suffix_corpus
    _, stops = sample_occurrences(keywords, starts.corpus, rng, seed_count)
    stops = _repeat_seeds(stops, seed_count, _MAX_KEYWORD_REPEATS)
    prefix_starts = starts.corpus.starts[starts.corpus.find_sentence_indices(stops - 1)]
    is_accepted = starts.sample_acceptance(prefix_starts, rng)
    keyword_starts, _ = sample_occurrences(keywords, suffix_corpus, rng, seed_count)
    return [
        *search.join_prefixes(prefix_starts[is_accepted], stops[is_accepted]),
        *search.join_suffixes(_repeat_seeds(keyword_starts, seed_count, _MAX_KEYWORD_REPEATS)),
    ]


def build_splices(
    request: SentenceRequest, joins: Joins, excluded_keys: Collection[int] = ()
) -> tuple[SpliceBatch, Array]:
    """Drop the `joins` that are duplicates, reproduce a source or would certainly fail a filter.

    Returns:
        The others, and their indices in `joins`.
    """
    left, right, constraints = request.starts.corpus, request.suffix_corpus, request.constraints
    literal = request.starts.literal_prefix.text if request.starts.literal_prefix else ""
    prefix_words = left.count_words(joins.prefix_start, joins.prefix_end)
    suffix_words = right.remaining_words.take(joins.suffix_start)
    max_overlap = prefix_words + suffix_words + len(split_words(literal))
    if constraints.requires_freshness:
        max_overlap = compute_max_overlaps(max_overlap)
    # This drops most joins, so everything costlier follows it.
    kept = np.flatnonzero(
        (np.maximum(prefix_words, suffix_words) <= max_overlap) & (suffix_words > 0)
    )
    start, end, suffix_start, _ = joins.take(kept)
    # Comparing content, not indices, also merges the splices of a sentence's copies.
    hashes = np.zeros(len(kept), np.uint64)
    for column in (*_describe_rest(left, start), end - start, *_describe_rest(right, suffix_start)):
        hashes = (hashes + column.astype(np.uint64)) * _HASH_MULTIPLIER
    keys = _compute_join_keys(end.astype(np.int64), suffix_start)
    rows = find_distinct(hashes)
    kept = kept[rows[~find_members(keys[rows], excluded_keys)]]
    start, end, suffix_start, _ = joins.take(kept)

    char_count = left.remaining_chars.take(start).astype(np.int32) - left.remaining_chars.take(end)
    char_count += right.remaining_chars.take(suffix_start)
    char_count += len(literal) if literal else -left.has_leading_space[start].astype(np.int32)
    is_completion = (end == suffix_start) & (end == start + 1) & (bool(literal) and left is right)
    is_feasible = (left.take_symbols(end) != right.take_symbols(suffix_start)) | is_completion
    is_feasible &= (constraints.min_chars <= char_count) & (char_count <= constraints.max_chars)
    shared_count = _count_shared_tokens(left, start, end, right, suffix_start)
    shared_words = left.count_words(end - shared_count, end)
    is_feasible &= suffix_words[kept] + shared_words <= max_overlap[kept]
    prefix_sentence = left.find_sentence_indices(start)
    suffix_sentence = right.find_sentence_indices(suffix_start)
    suffix_end = right.stops[suffix_sentence]
    if left is right:
        groups = left.splice_groups
        is_feasible &= (groups[prefix_sentence] != groups[suffix_sentence]) | is_completion
    if constraints.blocklist:
        for corpus, *span in ((left, start, end), (right, suffix_start, suffix_end)):
            is_feasible &= (
                corpus.sum_over_spans(constraints.blocklist.get_form_mask(corpus), *span) == 0
            )
    columns = start, end, suffix_start, suffix_end, prefix_sentence, suffix_sentence, shared_count
    batch = SpliceBatch(left, right, *columns, char_count)
    return batch.take(np.flatnonzero(is_feasible)), kept[is_feasible]


def _describe_rest(corpus: Corpus, indices: Array) -> list[Array]:
    """Return the next two tokens, and the length of the rest of the sentence."""
    tokens = (corpus.tokens.take(each, mode="clip") for each in (indices, indices + 1))
    return [*tokens, corpus.remaining_chars.take(indices)]


def _count_shared_tokens(
    left: Corpus, starts: Array, ends: Array, right: Corpus, suffix_starts: Array
) -> Array:
    """Return how many equal tokens precede both `ends` and `suffix_starts`."""
    counts, rows = np.zeros(len(ends), np.intp), np.arange(len(ends))
    for distance in range(1, _MAX_SHARED_TOKENS + 1):
        left_indices, right_indices = ends[rows] - distance, suffix_starts[rows] - distance
        is_equal = left.take_symbols(left_indices) == right.take_symbols(right_indices)
        rows = rows.compress(is_equal & (left_indices >= starts[rows]) & (right_indices > 0))
        counts[rows] = distance
    return counts
