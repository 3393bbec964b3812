"""Selects sentences: each stage scores a batch, and passes the best to a costlier one."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import batched, islice
from random import Random
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Array
from engine.generation import columns
from engine.generation.batch import Batch
from engine.generation.cache import CacheEntry, CandidateCache
from engine.generation.candidates import Candidate
from engine.generation.columns import Context, Scorer
from engine.generation.filters import CandidateFilter
from engine.generation.generators.splice import build_candidate, find_join_key, retrieve_splices
from engine.generation.novelty import Novelty
from engine.generation.parameters import Parameters, SearchSize
from engine.generation.ranking import select_top, sum_terms
from engine.generation.request import SentenceRequest, Tolerance
from engine.generation.sampling import sample_gumbel
from engine.scoring.scorer import TextScorer
lazy from engine.generation.generators.ngram_table import NgramTable
lazy from engine.generation.generators.random_walk import generate_walks

_MAX_SEARCHES = 3
_FEW_SENTENCES = 4
_SENTENCES_PER_FIRST_SEED = 70
_CHEAP_SCORERS = columns.score_length, columns.score_repetition
_RESCORERS = *_CHEAP_SCORERS, columns.score_preference
"""Their columns change from one quote to the next, so cached candidates get them anew."""


class Stage(NamedTuple):
    scorers: Sequence[Scorer]
    keep_count: int


def build_stages(scored_count: int, parameters: Parameters) -> list[Stage]:
    """Return the stages for splices. The language model follows them, in `Cascade._rerank`."""
    join_scorers = columns.score_with_linear_model, columns.score_join, columns.score_post_style
    return [
        Stage([*join_scorers, *_CHEAP_SCORERS], parameters.prefilter_ratio * scored_count),
        Stage([columns.score_preference, columns.score_similarity], scored_count),
        Stage(
            [columns.score_with_packaged_model, columns.score_preference, columns.score_starter],
            scored_count,
        ),
    ]


def run_stage(batch: Batch, stage: Stage, context: Context) -> Batch:
    for scorer in stage.scorers if len(batch) else ():
        context.check_cancellation()
        batch = batch.add_scores(scorer(batch, context))
    if len(batch) <= stage.keep_count:
        return batch
    ranks = sum_terms(context.compute_terms(batch.scores), len(batch))
    return batch.take(select_top(ranks, stage.keep_count))


@dataclass
class _BulkSearch:
    candidates: Iterator[Candidate] = field(default_factory=lambda: iter(()))
    used_joins: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class Cascade:
    """Valid for one set of options and one rating state."""

    parameters: Parameters
    candidate_filter: CandidateFilter
    novelty: Novelty
    cache: CandidateCache
    language_model: TextScorer | None
    table: NgramTable | None
    rng: Random
    check_cancellation: Callable[[], None]
    _bulk_searches: dict[SentenceRequest, _BulkSearch] = field(default_factory=dict)

    def iter_sentences(self, request: SentenceRequest) -> Iterator[Candidate]:
        """Yield a bounded number of sentences that pass the filters, best first."""
        context = Context(
            request, self.parameters, self.novelty, self.language_model, self.check_cancellation
        )
        entry = self.cache.get_entry(request) if self.language_model else CacheEntry()
        candidates = (
            each
            for each in self._generate_candidates(context, entry)
            if self.candidate_filter.accepts(each, request)
        )
        # Splices arrive in order of rank, and walks in random order.
        if self.language_model or (request.preferences and request.style != "smooth"):
            return self._rerank(candidates, context, entry)
        return candidates

    def _generate_candidates(self, context: Context, entry: CacheEntry) -> Iterator[Candidate]:
        request = context.request
        self.check_cancellation()
        if self.table:
            yield from self.table.generate_candidates(request)
            return
        for _ in range(_MAX_SEARCHES if request.style == "smooth" else 0):
            if request.is_bulk and not (self.language_model or request.other_sentences):
                yield from self._continue_bulk_search(context)
            else:
                yield from self._search_splices(
                    context, self._choose_size(request), entry.scored_joins
                )
        if request.style != "smooth" or request.tolerance >= Tolerance.SEVERAL_JOINS:
            yield from generate_walks(request, self.rng)

    def _choose_size(self, request: SentenceRequest) -> SearchSize:
        parameters = self.parameters
        size = parameters.sequel_search if request.other_sentences else parameters.search
        size = parameters.model_search if self.language_model else size
        if not self.novelty.is_blank or request.is_steered or request.is_humorous:
            return size
        # If each seed's run searched most of a short text, all would start with the same quote.
        limit = size.max_uses * (len(request.starts.corpus.starts) // _SENTENCES_PER_FIRST_SEED + 4)
        return replace(size, seed_count=min(size.seed_count, limit))

    def _continue_bulk_search(self, context: Context) -> Iterator[Candidate]:
        """Equal requests share one search, which is what makes bulk output fast.

        Its size depends only on what came before, so a longer run starts with the same quotes.
        """
        key, parameters = context.request._replace(fragment_length=0), self.parameters
        if (search := self._bulk_searches.get(key)) is None:
            search = self._bulk_searches[key] = _BulkSearch()
        # `yield from` would close the shared iterator when the caller drops this one.
        while candidate := next(search.candidates, None):
            search.used_joins.add(find_join_key(candidate))
            yield candidate
        count = parameters.bulk_growth * (parameters.interactive_count + len(search.used_joins))
        count = min(round(count), parameters.max_bulk_count)
        size = SearchSize(
            parameters.search.seed_count + 2 * count, parameters.search.scored_count + count
        )
        search.candidates = islice(self._search_splices(context, size, search.used_joins), count)

    def _search_splices(
        self, context: Context, size: SearchSize, excluded_joins: Collection[int]
    ) -> Iterator[Candidate]:
        batch = retrieve_splices(context, self.rng, size.seed_count, excluded_joins)
        for stage in build_stages(size.scored_count, self.parameters):
            batch = run_stage(batch, stage, context)
        order, set_scores = self._sample_order(batch, context, is_final=not self.language_model)
        for index in _iter_diverse(batch, order, size.max_uses):
            yield set_scores(build_candidate(context.request, batch.splices, index), index)

    def _rerank(
        self, candidates: Iterator[Candidate], context: Context, entry: CacheEntry
    ) -> Iterator[Candidate]:
        """Score blocks of `candidates` until the best, cached ones included, is sufficient."""
        request, parameters = context.request, self.parameters
        block_count = parameters.steered_max_blocks if request.is_steered else parameters.max_blocks
        if not self.language_model:
            block_count = 1 if request.is_bulk else parameters.min_blocks
        block_count = max(round(block_count * request.budget_fraction), 1)
        blocks = islice(batched(candidates, parameters.block_size, strict=False), block_count)
        entry.candidates = [
            c for c in entry.candidates if self.candidate_filter.accepts(c, request)
        ]
        for number, block in enumerate(blocks, 1):
            batch = Batch.from_candidates(block)
            batch = batch.add_scores(columns.score_with_language_model(batch, context))
            entry.scored_joins.update(map(find_join_key, block))
            entry.candidates += self._list_ranked(batch, context)
            entry.candidates = self._rank_again(entry.candidates, context)
            if number >= parameters.min_blocks and self._is_sufficient(entry.candidates, request):
                break
        return iter(self._rank_again(entry.candidates, context, is_final=True))

    def _rank_again(
        self, candidates: Sequence[Candidate], context: Context, is_final: bool = False
    ) -> list[Candidate]:
        stage = Stage(_RESCORERS, self.parameters.cache_size)
        batch = run_stage(Batch.from_candidates(candidates), stage, context)
        return self._list_ranked(batch, context, is_final)

    def _list_ranked(
        self, batch: Batch, context: Context, is_final: bool = False
    ) -> list[Candidate]:
        order, set_scores = self._sample_order(batch, context, is_final)
        if context.request.is_humorous and "offense" in batch.scores:
            order = order[batch.scores["offense"][order] <= self.parameters.max_offense]
        return [set_scores(batch.candidates[index], index) for index in order.tolist()]

    def _is_sufficient(self, ranked: Sequence[Candidate], request: SentenceRequest) -> bool:
        terms = ranked[0].terms if ranked else {"coherence": -np.inf}
        rank = sum(terms.values()) - terms.get("preference", 0) - terms.get("similarity", 0)
        parameters = self.parameters
        return rank >= (
            parameters.sufficient_humor_rank if request.is_humorous else parameters.sufficient_rank
        )

    def _sample_order(
        self, batch: Batch, context: Context, is_final: bool
    ) -> tuple[Array, Callable[[Candidate, int], Candidate]]:
        """Return the row indices by descending rank, and a function that stores a row's scores."""
        terms = {**context.compute_terms(batch.scores)}
        if is_final and context.request.temperature:
            terms["chance"] = context.request.temperature * sample_gumbel(self.rng, len(batch))
        score_rows = np.array(list(batch.scores.values())).T
        term_rows = np.array(list(terms.values())).T.round(2) + 0.0

        def set_scores(candidate: Candidate, index: int) -> Candidate:
            if terms:
                candidate.scores = dict(zip(batch.scores, score_rows[index].tolist(), strict=True))
                candidate.terms = dict(zip(terms, term_rows[index].tolist(), strict=True))
            return candidate

        return np.argsort(-sum_terms(terms, len(batch)), kind="stable"), set_scores


def _iter_diverse(batch: Batch, order: Array, max_uses: int) -> Iterator[int]:
    """Yield `order`, using a sentence at most `max_uses` times a side.

    A side that steering confines to a few sentences has no limit.
    """
    sides = (
        batch.splices.prefix_sentence[order].tolist(),
        batch.splices.suffix_sentence[order].tolist(),
    )
    prefix_limit, suffix_limit = (
        max_uses if len(set(side)) > _FEW_SENTENCES else len(batch) for side in sides
    )
    prefix_uses, suffix_uses = Counter[int](), Counter[int]()
    for index, prefix, suffix in zip(order.tolist(), *sides, strict=True):
        if prefix_uses[prefix] < prefix_limit and suffix_uses[suffix] < suffix_limit:
            prefix_uses[prefix] += 1
            suffix_uses[suffix] += 1
            yield index
