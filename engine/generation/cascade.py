"""Selects sentences: each stage scores a batch, and passes the best to a costlier one."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from random import Random

from engine.common.arrays import Array
from engine.corpus.splices import SpliceBatch
from engine.generation import columns
from engine.generation.cache import CacheEntry, CandidateCache
from engine.generation.candidates import Candidate
from engine.generation.columns import Context
from engine.generation.filters import CandidateFilter
from engine.generation.generators.splice import build_candidate, find_join_key, retrieve_splices
from engine.generation.novelty import Novelty
from engine.generation.parameters import Parameters, SearchSize
from engine.generation.request import SentenceRequest, Tolerance
from engine.generation.stages import Ranking, Stage, run_stage
from engine.scoring.scorer import TextScorer
lazy from engine.generation.generators.random_walk import generate_walks
lazy from engine.generation.reranking import rerank_candidates

_MAX_SEARCHES = 3
_FEW_SENTENCES = 4
_SENTENCES_PER_FIRST_SEED = 70


def build_stages(scored_count: int, parameters: Parameters) -> list[Stage]:
    """Return the stages for splices. The language model follows them, in `reranking`."""
    join_scorers = columns.score_with_linear_model, columns.score_join, columns.score_post_style
    return [
        Stage([*join_scorers, columns.score_length], parameters.prefilter_ratio * scored_count),
        Stage(
            [columns.score_repetition, columns.score_preference, columns.score_similarity],
            scored_count,
        ),
        Stage(
            [columns.score_with_packaged_model, columns.score_preference, columns.score_starter],
            scored_count,
        ),
    ]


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
    generate_from_table: Callable[[SentenceRequest], Iterator[Candidate]] | None
    """Replaces the search if the source is a table of counts."""
    rng: Random
    check_cancellation: Callable[[], None]
    _bulk_searches: dict[SentenceRequest, _BulkSearch] = field(default_factory=dict)

    def iter_sentences(self, request: SentenceRequest) -> Iterator[Candidate]:
        """Yield a bounded number of sentences that pass the filters, best first."""
        context = Context(
            request, self.parameters, self.novelty, self.language_model, self.check_cancellation
        )
        entry = self.cache.get_entry(request) if self.language_model else CacheEntry()
        is_accepted = partial(self.candidate_filter.accepts, request=request)
        candidates = filter(is_accepted, self._generate_candidates(context, entry))
        # Splices arrive in order of rank, and walks in random order.
        if self.language_model or (request.preferences and request.style != "smooth"):
            entry.candidates = list(filter(is_accepted, entry.candidates))
            return rerank_candidates(candidates, entry, context, self.rng)
        return candidates

    def _generate_candidates(self, context: Context, entry: CacheEntry) -> Iterator[Candidate]:
        request = context.request
        self.check_cancellation()
        if self.generate_from_table:
            yield from self.generate_from_table(request)
            return
        for _ in range(_MAX_SEARCHES if request.style == "smooth" else 0):
            if request.is_bulk and not (self.language_model or request.other_sentences):
                yield from self._continue_bulk_search(context)
                continue
            size = self._choose_size(request)
            candidates = self._search_splices(context, size, entry.scored_joins)
            # After an empty search another seldom succeeds, and the next attempt retries anyway.
            if not (first := next(candidates, None)):
                break
            yield from chain([first], candidates)
        if request.style != "smooth" or request.tolerance >= Tolerance.SEVERAL_JOINS:
            yield from generate_walks(request, self.rng)

    def _choose_size(self, request: SentenceRequest) -> SearchSize:
        parameters = self.parameters
        size = parameters.sequel_search if request.other_sentences else parameters.search
        size = parameters.model_search if self.language_model else size
        if request.constraints.keyword_groups:
            # A keyword may be in a single sentence, which must then supply a whole block.
            return replace(size, max_uses=parameters.block_size // 2)
        has_guest = request.starts.corpus.is_guest or request.suffix_corpus.is_guest
        if not self.novelty.is_blank or request.is_steered or has_guest:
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
            parameters.search.seed_count + count, parameters.search.scored_count + 2 * count
        )
        # Building them in one loop is faster than between quotes, which evict the CPU's caches.
        candidates = self._search_splices(context, size, search.used_joins)
        search.candidates = iter(list(islice(candidates, count)))

    def _search_splices(
        self, context: Context, size: SearchSize, excluded_joins: Collection[int]
    ) -> Iterator[Candidate]:
        batch = retrieve_splices(context, self.rng, size.seed_count, excluded_joins)
        for stage in build_stages(size.scored_count, self.parameters):
            batch = run_stage(batch, stage, context)
        ranking = Ranking(batch, context, None if self.language_model else self.rng)
        for index in _iter_diverse(batch.splices, ranking.order, size.max_uses):
            yield ranking.attach_scores(
                build_candidate(context.request, batch.splices, index), index
            )


def _iter_diverse(batch: SpliceBatch, order: Array, max_uses: int) -> Iterator[int]:
    """Yield `order`, using a sentence at most `max_uses` times a side.

    A side that steering confines to a few sentences has no limit.
    """
    sides = (
        batch.prefix_sentence[order].tolist(),
        batch.suffix_sentence[order].tolist(),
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
