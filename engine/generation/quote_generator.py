"""The package's entry point. It builds, prefetches and records quotes."""

from random import Random
from threading import Event

from engine.common.progress import ProgressCallback
from engine.common.quote import Quote
from engine.common.sanitize import sanitize_text
from engine.config.options import Options
from engine.corpus.collection import CorpusCollection
from engine.generation.assembly import assemble_quote, render_candidate
from engine.generation.builder_factory import BuilderFactory, is_english_prose, supports_scorer
from engine.generation.lengths import get_separator
from engine.generation.novelty import Novelty
from engine.generation.novelty_log import NoveltyLog
from engine.generation.parameters import Parameters
from engine.generation.prefetch_queue import PrefetchQueue
from engine.generation.quote_builder import QuoteBuilder
from engine.generation.run_cache import RunCache
from engine.preferences.state import RatingState
lazy from engine.generation.repair import QuoteRepairer

_PREFETCH_BUDGET_FRACTIONS = (0.25, 0.6, 1)
"""For each position in the queue. A user who rates quickly gets a quicker search, not a wait."""


class QuoteGenerator:
    parameters = Parameters()

    def __init__(
        self,
        collection: CorpusCollection,
        rng: Random | None,
        cancellation: Event,
        progress: ProgressCallback,
    ) -> None:
        settings = collection.config.settings
        self._collection = collection
        self._rng = rng or Random(settings.options.seed)
        self._separator = get_separator(collection.language)
        run_cache = RunCache(collection, is_seeded=(rng, settings.options.seed) != (None, None))
        self._novelty = Novelty(collection.corpora, self.parameters, run_cache.is_enabled)
        self._novelty_log = NoveltyLog(
            self._novelty, collection.corpora, run_cache, self.parameters.history_size
        )
        self._builders = BuilderFactory(
            collection, self.parameters, self._novelty, self._rng, cancellation, progress
        )
        self._queue = PrefetchQueue(run_cache, settings.starters)
        self._loaded_state: tuple[RatingState, int] | None = None
        self._has_prefetched = False

    def flush_quotes(self) -> None:
        """Move the shown and prefetched quotes to the cache."""
        self._queue.save()
        self._novelty_log.save_quotes()

    def close(self) -> None:
        self.flush_quotes()
        self._builders.close()

    def generate_quote(self, options: Options, state: RatingState, use_prefetched: bool) -> Quote:
        builder = self._get_builder(options, state)
        if use_prefetched and (quotes := self._get_prefetched(options, builder)):
            if model := builder.preference_model:
                quotes.sort(key=lambda quote: -model.score_quote(quote))
            quote = quotes.pop(0)
        else:
            # A caller that prefetches has a user who is waiting now.
            fraction = _PREFETCH_BUDGET_FRACTIONS[0] if self._has_prefetched else 1
            quote = self._build_quote(options, builder, fraction)
        self._novelty_log.record_quote(quote)
        return quote

    def prefetch_quote(self, options: Options, state: RatingState) -> bool:
        """Build a quote for `generate_quote` to return later. Return whether more would help."""
        self._has_prefetched = True
        builder = self._get_builder(options, state)
        quotes = self._get_prefetched(options, builder)
        is_quick = builder.quality == "fast" and not builder.preference_model
        fractions = (1,) if is_quick else _PREFETCH_BUDGET_FRACTIONS
        if len(quotes) < len(fractions):
            quotes.append(self._build_quote(options, builder, fractions[len(quotes)]))
        return len(quotes) < len(fractions)

    def has_prefetched_quote(self, options: Options, state: RatingState) -> bool:
        return bool(self._get_prefetched(options, self._get_builder(options, state)))

    def supports_scorer(self, options: Options) -> bool:
        return supports_scorer(options, self._collection)

    def supports_humor(self) -> bool:
        return all(map(is_english_prose, self._collection.corpora))

    def get_repairer(self, options: Options, state: RatingState) -> QuoteRepairer:
        return QuoteRepairer(self._get_builder(options, state), self._collection, self._novelty_log)

    def compute_unused_share(self, state: RatingState) -> float:
        self._load_ratings(state)
        return round(self._novelty.compute_unused_share(), 3)

    def _build_quote(
        self, options: Options, builder: QuoteBuilder, budget_fraction: float
    ) -> Quote:
        candidates, fragment_length = builder.build_quote(budget_fraction)
        metadata = builder.summarize_candidates(candidates)
        for candidate in candidates:
            self._novelty.add_sentence(candidate.codes, candidate.spans)
        sentences = [render_candidate(each, self._collection.quote_style) for each in candidates]
        byline = sanitize_text(options.byline or "")
        return assemble_quote(sentences, self._separator, byline, fragment_length, metadata)

    def _get_prefetched(self, options: Options, builder: QuoteBuilder) -> list[Quote]:
        def is_still_new(quote: Quote) -> bool:
            return builder.cascade.candidate_filter.are_still_new(
                quote.sentences[len(builder.factory.fixed_sentences) :],
                builder.factory.constraints,
                allows_overlap=quote.is_exhausted or quote.is_evasion or quote.coherence is None,
            )

        keys = [c.cache_key for c in builder.cascade.candidate_filter.corpora if c.is_guest]
        return self._queue.get_quotes(options, builder.quality, keys, is_still_new)

    def _get_builder(self, options: Options, state: RatingState) -> QuoteBuilder:
        self._load_ratings(state)
        return self._builders.get_builder(options, state)

    def _load_ratings(self, state: RatingState) -> None:
        if (state, state.revision) != self._loaded_state:
            self._novelty_log.load_entries(state.entries)
            self._loaded_state = state, state.revision
