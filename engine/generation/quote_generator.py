"""The package's entry point. It owns what outlives one quote: history, pools and prefetches."""

from collections.abc import Iterable
from functools import partial
from random import Random
from threading import Event

from engine.common.errors import SourceError
from engine.common.progress import ProgressCallback
from engine.common.quote import Quote
from engine.common.sanitize import sanitize_text
from engine.config.options import Options
from engine.corpus.collection import CorpusCollection
from engine.corpus.search import EmbeddedPhrase, find_phrase
from engine.generation.assembly import assemble_quote, render_candidate
from engine.generation.candidate_pool import CandidatePools
from engine.generation.candidate_source import CandidateSource
from engine.generation.constraints import resolve_bounds_and_bans, tokenize_about
from engine.generation.corpus_sampler import CorpusSampler
from engine.generation.filters import CandidateFilter
from engine.generation.generators.ngram_table import NgramTable
from engine.generation.history import GenerationHistory
from engine.generation.history_loader import HistoryLoader
from engine.generation.lengths import get_separator
from engine.generation.pipeline import SentencePipeline
from engine.generation.prefetch_queue import PrefetchQueue
from engine.generation.quote_builder import QuoteBuilder, resolve_style
from engine.generation.run_cache import RunCache
from engine.preferences.state import RatingState
from engine.scoring.model_files import is_model_language
from engine.scoring.provider import ScorerProvider
from engine.text.normalization import split_normalized_words
from engine.text.punctuation import apply_quote_style
lazy from engine.corpus.stemming import find_inflections
lazy from engine.generation.repair import QuoteRepairer

_PREFETCH_BUDGET_FRACTIONS = (0.25, 0.6, 1)
"""For each position in the queue. A user who rates quickly gets a quicker search, not a wait."""
# With more weight, a voice converges on its own quotes. In the smooth style only their short
# halves are not echoes, and those seldom make a coherent sentence.
_MAX_FEEDBACK_RATIO, _MAX_SMOOTH_FEEDBACK_RATIO = 0.2, 0.02


class QuoteGenerator:
    def __init__(
        self,
        collection: CorpusCollection,
        rng: Random | None,
        cancellation: Event,
        progress: ProgressCallback,
    ) -> None:
        seed = collection.config.settings.options.seed
        self._collection = collection
        self._rng = rng or Random(seed)
        self._separator = get_separator(collection.language)
        cache = RunCache(collection, is_seeded=rng is not None or seed is not None)
        self._history = GenerationHistory(collection.corpora, cache.is_enabled)
        self._history_loader = HistoryLoader(self._history, collection.corpora, cache)
        self._scorers = ScorerProvider(cancellation, progress)
        self._pools = CandidatePools()
        self._queue = PrefetchQueue(cache, collection.config.settings.starters)
        table = None
        if collection.is_count_table:
            table = NgramTable(collection.count_rows, collection.files[0].name, self._rng)
        self._source = CandidateSource(table, self._history, self._rng, cancellation)
        self._builder: QuoteBuilder | None = None
        self._builder_key: object = None
        self._has_prefetched = False

    def flush_quotes(self) -> None:
        """Move the shown and prefetched quotes to the cache."""
        self._queue.save()
        self._history_loader.save()

    def close(self) -> None:
        self.flush_quotes()
        self._scorers.close()

    def generate_quote(
        self, options: Options, state: RatingState, use_prefetched: bool, quote_count: int = 1
    ) -> Quote:
        """`quote_count` is the number of quotes that the caller asked for together."""
        builder = self._get_builder(options, state)
        if use_prefetched and (quotes := self._get_prefetched(options, builder)):
            if model := builder.preference_model:
                quotes.sort(key=lambda quote: -model.score_quote(quote))
            quote = quotes.pop(0)
        else:
            # A caller that prefetches has a user who is waiting now.
            fraction = _PREFETCH_BUDGET_FRACTIONS[0] if self._has_prefetched else 1
            quote = self._build_quote(options, builder, quote_count, fraction)
        self._history_loader.record(quote)
        return quote

    def prefetch_quote(self, options: Options, state: RatingState) -> bool:
        """Build a quote for `generate_quote` to return later. Return whether more would help."""
        self._has_prefetched = True
        builder = self._get_builder(options, state)
        quotes = self._get_prefetched(options, builder)
        limit = (
            len(_PREFETCH_BUDGET_FRACTIONS)
            if builder.preference_model or builder.pipeline.scorer
            else 1
        )
        if len(quotes) < limit:
            quotes.append(
                self._build_quote(options, builder, 1, _PREFETCH_BUDGET_FRACTIONS[len(quotes)])
            )
        return len(quotes) < limit

    def has_prefetched_quote(self, options: Options, state: RatingState) -> bool:
        return bool(self._get_prefetched(options, self._get_builder(options, state)))

    def supports_scorer(self, options: Options) -> bool:
        is_smooth = resolve_style(options, self._collection) == "smooth"
        return is_smooth and all(is_model_language(c.language) for c in self._collection.corpora)

    def get_repairer(self, options: Options, state: RatingState) -> QuoteRepairer:
        return QuoteRepairer(
            self._get_builder(options, state), self._collection, self._history_loader
        )

    def compute_unused_share(self, state: RatingState) -> float:
        self._history_loader.load(state.entries)
        return round(self._history.compute_unused_share(self._collection.corpora), 3)

    def filter_quotes(self, quotes: Iterable[Quote], options: Options) -> list[Quote]:
        """Return the `quotes` that satisfy the bounds, `ban`, `about` and `start` of `options`."""
        constraints = resolve_bounds_and_bans(options, self._collection)
        if about := " ".join(tokenize_about(options.about or "", self._collection)):
            # As in generation, other inflections count only if the text lacks the word itself.
            corpora = self._collection.corpora
            inflections = (
                () if find_phrase(about.split(), corpora) else find_inflections(about, corpora)
            )
            constraints = constraints._replace(
                keyword_groups=((EmbeddedPhrase(about), *inflections),)
            )
        start_words = split_normalized_words(options.start or "")
        return [
            quote
            for quote in quotes
            if constraints.accepts_quote(quote.text)
            and options.sentences in (None, len(quote.sentences))
            if not start_words
            or split_normalized_words(quote.text)[: len(start_words)] == start_words
        ]

    def _build_quote(
        self, options: Options, builder: QuoteBuilder, quote_count: int, budget_fraction: float
    ) -> Quote:
        candidates, fragment_length = builder.build_quote(quote_count, budget_fraction)
        metadata = builder.describe(candidates)
        for candidate in candidates:
            self._history.mark_used(candidate)
        sentences = [render_candidate(each, self._collection.quote_style) for each in candidates]
        byline = sanitize_text(options.byline or "")
        return assemble_quote(sentences, self._separator, byline, fragment_length, metadata)

    def _get_prefetched(self, options: Options, builder: QuoteBuilder) -> list[Quote]:
        def is_still_new(quote: Quote) -> bool:
            texts = quote.sentences[len(builder.fixed_sentences) :]
            allows_echoes = quote.is_exhausted or quote.coherence is None
            return builder.pipeline.candidate_filter.are_still_new(
                texts, builder.constraints, allows_echoes
            )

        quality = "high" if builder.pipeline.scorer else "fast"
        return self._queue.get_quotes(options, quality, is_still_new)

    def _get_builder(self, options: Options, state: RatingState) -> QuoteBuilder:
        collection = self._collection
        scorer = (
            self._scorers.get_scorer(options.quality) if self.supports_scorer(options) else None
        )
        key = options, state, len(state.entries), scorer
        if self._builder is None or key != self._builder_key:
            self._history_loader.load(state.entries)
            if scorer:
                self._history_loader.load_scores()
            sampler = self._build_sampler(options, state)
            self._history.feedback = sampler.feedback
            candidate_filter = CandidateFilter(
                sampler.all_corpora,
                self._history,
                lambda text: state.is_rated(apply_quote_style(text, collection.quote_style)),
                3 if self._separator else 4,
                self._rng,
            )
            pipeline = SentencePipeline(
                self._source,
                candidate_filter,
                scorer,
                self._pools,
                self._history,
                self._rng,
            )
            embed = partial(self._scorers.embed_texts, quality=options.quality) if scorer else None
            self._builder = QuoteBuilder(
                options, collection, state, sampler, pipeline, embed, self._rng
            )
            self._builder_key = key
        return self._builder

    def _build_sampler(self, options: Options, state: RatingState) -> CorpusSampler:
        self._collection.config.check_weights(options)
        corpora, weights = self._collection.get_weighted_corpora(options.weight)
        tables = [corpus for corpus in corpora if corpus.count_rows and not corpus.word_count]
        if 0 < len(tables) < len(corpora):
            name = tables[0].files[0].name
            raise SourceError(
                f"{name} is a table of counts, which has no sentences to splice. Use it alone.",
                name,
            )
        feedback = self._collection.feedback.get_corpora(state.good_sentences)
        is_smooth = resolve_style(options, self._collection) == "smooth"
        ratio = _MAX_SMOOTH_FEEDBACK_RATIO if is_smooth else _MAX_FEEDBACK_RATIO
        return CorpusSampler(corpora, weights, feedback, ratio)
