"""Sets up a `QuoteBuilder` for the options and ratings in force, from the parts that outlive it."""

from collections.abc import Sequence
from functools import lru_cache, partial
from random import Random
from threading import Event

from engine.common.errors import OptionError, RequestCancelledError, SourceError
from engine.common.progress import ProgressCallback
from engine.config.options import Options
from engine.corpus.collection import CorpusCollection
from engine.corpus.corpus import Corpus
from engine.generation.cache import CandidateCache
from engine.generation.cascade import Cascade
from engine.generation.constraints import explain_failure, resolve_bounds_and_bans
from engine.generation.corpus_sampler import CorpusSampler
from engine.generation.filters import CandidateFilter
from engine.generation.novelty import Novelty
from engine.generation.parameters import Parameters
from engine.generation.quote_builder import QuoteBuilder
from engine.generation.request_factory import RequestFactory, resolve_style
from engine.generation.steering import Steering, resolve_steering
from engine.preferences.state import RatingState
from engine.scoring.model_files import is_model_language
from engine.scoring.provider import ScorerProvider
from engine.scoring.scorer import TextScorer
from engine.text.languages import has_spaces
from engine.text.punctuation import apply_quote_style
lazy from engine.corpus.guests import load_guests
lazy from engine.generation.generators.ngram_table import NgramTable
lazy from engine.generation.reply_builder import ReplyBuilder

# With more weight, a voice converges on its own quotes. In the smooth style only their short
# parts do not overlap them, and those seldom make a coherent sentence.
_MAX_FEEDBACK_RATIO, _MAX_SMOOTH_FEEDBACK_RATIO = 0.2, 0.02


class BuilderFactory:
    def __init__(
        self,
        collection: CorpusCollection,
        parameters: Parameters,
        novelty: Novelty,
        rng: Random,
        cancellation: Event,
        progress: ProgressCallback,
    ) -> None:
        self._collection, self._parameters, self._novelty = collection, parameters, novelty
        self._rng, self._cancellation = rng, cancellation
        self._scorers = ScorerProvider(cancellation, progress)
        self._candidate_cache = CandidateCache()
        self._get_guests = lru_cache(maxsize=2)(lambda guests: load_guests(guests, progress))
        self._table = None
        if collection.is_count_table:
            self._table = NgramTable(collection.count_rows, collection.files[0].name, self._rng)
        self._builder: QuoteBuilder | None = None
        self._builder_key: object = None
        self._steering: Steering | None = None
        self._steering_key: object = None

    def close(self) -> None:
        self._scorers.close()

    def get_builder(self, options: Options, state: RatingState) -> QuoteBuilder:
        is_supported = supports_scorer(options, self._collection)
        model = self._scorers.get_scorer(options.quality) if is_supported else None
        key = options, state, state.revision, model
        if self._builder is None or key != self._builder_key:
            self._builder, self._builder_key = self._make_builder(options, state, model), key
        return self._builder

    def _make_builder(
        self, options: Options, state: RatingState, model: TextScorer | None
    ) -> QuoteBuilder:
        collection, parameters, rng = self._collection, self._parameters, self._rng
        good_quotes = collection.feedback.get_corpora(state.good_sentences)
        self._novelty.good_quotes = good_quotes
        sampler = self._build_sampler(options, good_quotes)
        candidate_filter = CandidateFilter(
            sampler.all_corpora,
            self._novelty,
            lambda text: state.is_rated(apply_quote_style(text, collection.quote_style)),
            phrase_size=3 if has_spaces(collection.language) else 4,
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
        shares = {"voice": 1, "guest": 0, "any": self._parameters.voice_opener_share}
        return CorpusSampler(
            corpora, weights, good_quotes, ratio, guests, shares[options.opener or "any"]
        )


def supports_scorer(options: Options, collection: CorpusCollection) -> bool:
    is_smooth = resolve_style(options, collection) == "smooth"
    return is_smooth and all(is_model_language(each.language) for each in collection.corpora)


def _check_cancellation(cancellation: Event) -> None:
    if cancellation.is_set():
        raise RequestCancelledError


def is_english_prose(corpus: Corpus) -> bool:
    return bool(corpus.word_count) and is_model_language(corpus.language)


def _check_humor(options: Options, corpora: Sequence[Corpus]) -> None:
    if options.opener and options.humor_level != "strong":
        message = t"{'opener':option} needs a guest. Set {'humor':option} to strong, or remove it."
        raise OptionError(message, "opener", options.opener)
    for corpus in corpora if options.humor_level != "none" else ():
        if not is_english_prose(corpus):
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
