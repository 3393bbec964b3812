"""The package's entry point. It owns what outlives one quote: novelty, caches and guests."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from random import Random
from threading import Event

from engine.common.errors import OptionError, RequestCancelledError, SourceError
from engine.common.progress import ProgressCallback
from engine.common.quote import Quote
from engine.common.sanitize import sanitize_text
from engine.config.options import Options
from engine.corpus.collection import CorpusCollection
from engine.corpus.corpus import Corpus
from engine.corpus.search import EmbeddedPhrase, find_phrase
from engine.generation.assembly import assemble_quote, render_candidate
from engine.generation.cache import CandidateCache
from engine.generation.cascade import Cascade
from engine.generation.constraints import explain_failure, resolve_bounds_and_bans, tokenize_about
from engine.generation.corpus_sampler import CorpusSampler
from engine.generation.filters import CandidateFilter
from engine.generation.lengths import get_separator
from engine.generation.novelty import Novelty
from engine.generation.novelty_log import NoveltyLog
from engine.generation.parameters import Parameters
from engine.generation.prefetch_queue import PrefetchQueue
from engine.generation.quote_builder import QuoteBuilder
from engine.generation.request_factory import RequestFactory, resolve_style
from engine.generation.run_cache import RunCache
from engine.generation.steering import Steering, resolve_steering
from engine.preferences.state import RatingState
from engine.scoring.model_files import is_model_language
from engine.scoring.provider import ScorerProvider
from engine.scoring.scorer import TextScorer
from engine.text.normalization import split_normalized_words
from engine.text.punctuation import apply_quote_style
lazy from engine.corpus.guests import load_guests
lazy from engine.corpus.stemming import find_inflections
lazy from engine.generation.generators.ngram_table import NgramTable
lazy from engine.generation.repair import QuoteRepairer
lazy from engine.generation.reply_builder import ReplyBuilder

_PREFETCH_BUDGET_FRACTIONS = (0.25, 0.6, 1)
"""For each position in the queue. A user who rates quickly gets a quicker search, not a wait."""
# With more weight, a voice converges on its own quotes. In the smooth style only their short
# parts do not overlap them, and those seldom make a coherent sentence.
_MAX_FEEDBACK_RATIO, _MAX_SMOOTH_FEEDBACK_RATIO = 0.2, 0.02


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
        self._collection, self._cancellation = collection, cancellation
        self._rng = rng or Random(settings.options.seed)
        self._separator = get_separator(collection.language)
        run_cache = RunCache(collection, is_seeded=(rng, settings.options.seed) != (None, None))
        self._novelty = Novelty(collection.corpora, self.parameters, run_cache.is_enabled)
        self._novelty_log = NoveltyLog(
            self._novelty, collection.corpora, run_cache, self.parameters.history_size
        )
        self._scorers = ScorerProvider(cancellation, progress)
        self._candidate_cache = CandidateCache()
        self._queue = PrefetchQueue(run_cache, settings.starters)
        self._get_guests = lru_cache(maxsize=2)(lambda guests: load_guests(guests, progress))
        self._table = None
        if collection.is_count_table:
            self._table = NgramTable(collection.count_rows, collection.files[0].name, self._rng)
        self._builder: QuoteBuilder | None = None
        self._builder_key: object = None
        self._steering: Steering | None = None
        self._steering_key: object = None
        self._has_prefetched = False

    def flush_quotes(self) -> None:
        """Move the shown and prefetched quotes to the cache."""
        self._queue.save()
        self._novelty_log.save_quotes()

    def close(self) -> None:
        self.flush_quotes()
        self._scorers.close()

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
        is_smooth = resolve_style(options, self._collection) == "smooth"
        return is_smooth and all(is_model_language(c.language) for c in self._collection.corpora)

    def supports_humor(self) -> bool:
        return all(map(_is_english_prose, self._collection.corpora))

    def get_repairer(self, options: Options, state: RatingState) -> QuoteRepairer:
        return QuoteRepairer(self._get_builder(options, state), self._collection, self._novelty_log)

    def compute_unused_share(self, state: RatingState) -> float:
        self._novelty_log.load_entries(state.entries)
        return round(self._novelty.compute_unused_share(), 3)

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
        model = self._scorers.get_scorer(options.quality) if self.supports_scorer(options) else None
        key = options, state, state.revision, model
        if self._builder is None or key != self._builder_key:
            self._builder, self._builder_key = self._make_builder(options, state, model), key
        return self._builder

    def _make_builder(
        self, options: Options, state: RatingState, model: TextScorer | None
    ) -> QuoteBuilder:
        collection, parameters, rng = self._collection, self.parameters, self._rng
        self._novelty_log.load_entries(state.entries)
        good_quotes = collection.feedback.get_corpora(state.good_sentences)
        self._novelty.good_quotes = good_quotes
        sampler = self._build_sampler(options, good_quotes)
        candidate_filter = CandidateFilter(
            sampler.all_corpora,
            self._novelty,
            lambda text: state.is_rated(apply_quote_style(text, collection.quote_style)),
            phrase_size=3 if self._separator else 4,
        )
        cascade = Cascade(
            parameters,
            candidate_filter,
            self._novelty,
            self._candidate_cache,
            model,
            self._table.generate_candidates if self._table else None,
            rng,
            partial(_check_cancellation, self._cancellation),
        )
        steering = self._get_steering(options, sampler, model)
        factory = RequestFactory(
            options, collection, state.starters, sampler, steering, parameters, rng
        )
        builder_class = ReplyBuilder if steering.evasion else QuoteBuilder
        return builder_class(factory, cascade, state, rng)

    def _get_steering(
        self, options: Options, sampler: CorpusSampler, model: TextScorer | None
    ) -> Steering:
        """A rating keeps it, because finding the sentences that address a message is slow."""
        collection = self._collection
        if not (sampler.voice_corpora or collection.count_rows):
            raise explain_failure(Options(), collection)
        corpora = sampler.active_sources
        if options.about:
            corpora = [*sampler.voice_corpora, *sampler.guests]
        if self._steering is None or (options, corpora, model) != self._steering_key:
            embed = partial(self._scorers.embed_texts, quality=options.quality) if model else None
            blocklist = resolve_bounds_and_bans(options, collection).blocklist
            style = resolve_style(options, collection)
            self._steering = resolve_steering(options, style, collection, corpora, blocklist, embed)
            self._steering_key = options, corpora, model
        return self._steering

    def _build_sampler(self, options: Options, good_quotes: Sequence[Corpus]) -> CorpusSampler:
        self._collection.config.check_weights(options)
        corpora, weights = self._collection.get_weighted_corpora(options.weight)
        tables = [corpus for corpus in corpora if corpus.count_rows and not corpus.word_count]
        if 0 < len(tables) < len(corpora):
            name = tables[0].files[0].name
            raise SourceError(
                f"{name} is a table of counts, which has no sentences to splice. Use it alone.",
                name,
            )
        guests = self._get_guests(options.guest) if options.humor_level == "strong" else {}
        _check_humor(options, [*corpora, *guests])
        is_smooth = resolve_style(options, self._collection) == "smooth"
        ratio = _MAX_SMOOTH_FEEDBACK_RATIO if is_smooth else _MAX_FEEDBACK_RATIO
        shares = {"voice": 1, "guest": 0, "any": self.parameters.voice_opener_share}
        return CorpusSampler(
            corpora, weights, good_quotes, ratio, guests, shares[options.opener or "any"]
        )


def _check_cancellation(cancellation: Event) -> None:
    if cancellation.is_set():
        raise RequestCancelledError


def _is_english_prose(corpus: Corpus) -> bool:
    return bool(corpus.word_count) and is_model_language(corpus.language)


def _check_humor(options: Options, corpora: Sequence[Corpus]) -> None:
    if options.opener and options.humor_level != "strong":
        message = t"{'opener':option} needs a guest. Set {'humor':option} to strong, or remove it."
        raise OptionError(message, "opener", options.opener)
    for corpus in corpora if options.humor_level != "none" else ():
        if not _is_english_prose(corpus):
            kind = (
                f'in the language "{corpus.language}"' if corpus.word_count else "not running text"
            )
            remedy = (
                t"Remove {'guest':option}" if options.guest else t"Set {'humor':option} to none"
            )
            if corpus.is_guest:
                remedy = t"Use another {'guest':option}"
            elif corpus.word_count:
                remedy += t", or set {'language':option} to en if it is English"
            raise OptionError(
                t"{'humor':option} works on English prose only, and {corpus.files[0].name} is "
                t"{kind}. {remedy}.",
                "humor",
                options.humor_level,
            )
