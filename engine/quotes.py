"""The part of the facade that generates, repairs and filters quotes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from random import Random
from threading import Event
from typing import Any

from engine.common.errors import VoiceError
from engine.common.progress import ProgressCallback
from engine.common.quote import Quote, Rating
from engine.config.options import Options, resolve_options
from engine.storage.entry import Entry
lazy from engine.corpus.collection import CorpusCollection
lazy from engine.generation.editing import apply_edit, select_sentences
lazy from engine.generation.quote_filter import filter_quotes
lazy from engine.generation.quote_generator import QuoteGenerator
lazy from engine.generation.repair import QuoteRepairer
lazy from engine.preferences.service import RatingService


class VoiceQuotes:
    """A base class of `Voice`, which sets these attributes."""

    cancellation: Event
    _options: Options
    _collection: CorpusCollection
    _ratings: RatingService
    _rng: Random | None
    _progress: ProgressCallback

    @cached_property
    def _generator(self) -> QuoteGenerator:
        """Created on first use, so that commands that generate nothing do not import it."""
        return QuoteGenerator(self._collection, self._rng, self.cancellation, self._progress)

    def _close_generator(self) -> None:
        if generator := vars(self).pop("_generator", None):
            generator.close()

    def quote(self, **options: Any) -> Quote:
        """Return a new quote.

        Args:
            **options: Overrides for this quote, such as `about="ship"`. Bans accumulate.

        Raises:
            OptionError: An option is unknown, invalid, or fixed on opening.
            ConstraintError: No new quote satisfies the options.
        """
        return next(self.generate_quotes(1, **options))

    def generate_quotes(self, count: int, /, **options: Any) -> Iterator[Quote]:
        """Yield `count` new quotes, as that many calls of `quote` would."""
        self._collection.config.settings.check_lengths()
        resolved = resolve_options(self._options, options, is_open=True)
        use_prefetched = resolved == self._options
        self._ratings.refresh_state()
        for _ in range(count):
            yield self._generator.generate_quote(resolved, self._ratings.state, use_prefetched)

    def prepare(self) -> bool:
        """Prefetch a quote for the next `quote`, and return whether another would help."""
        # `quote` meets the same error, and reports it.
        with suppress(VoiceError):
            return self._generator.prefetch_quote(self._options, self._ratings.refresh_state())
        return False

    def supports_high_quality(self) -> bool:
        """Return whether the language model applies to this language and the style in force."""
        return self._generator.supports_scorer(self._options)

    def has_prepared_quote(self) -> bool:
        """Return whether `quote()` can return a quote from `prepare` or from an earlier run."""
        return self._generator.has_prefetched_quote(self._options, self._ratings.refresh_state())

    def foresee(self, quote: Quote) -> None:
        """Precompute the effect of rating `quote`, which makes `rate` faster. No result changes."""
        state = self._ratings.state
        for rating in (Rating.GOOD, Rating.BAD):
            state.precompute_model(Entry.from_quote(quote, rating))
            if self.cancellation.is_set():
                return
        if not quote.has_guest:
            self._collection.feedback.get_corpora([*state.good_sentences, quote.sentences])

    def reroll(self, quote: Quote, index: int) -> Quote:
        """Return `quote` with a new sentence in place of `quote.sentences[index]`.

        Raises:
            IndexError: `index` is out of range.
            ConstraintError: No new sentence satisfies the options.
        """
        return self._get_repairer().replace_sentence(quote, range(len(quote.sentences))[index])

    def append_sentence(self, quote: Quote) -> Quote:
        """Return `quote` with a following sentence. Raises like `reroll`."""
        return self._get_repairer().replace_sentence(quote, len(quote.sentences))

    def suggest_endings(self, quote: Quote, count: int = 5) -> list[Quote]:
        """Return up to `count` quotes that differ after the first piece of the last sentence.

        Raises:
            ConstraintError: The text has no other ending that satisfies the options.
        """
        return self._get_repairer().suggest_endings(quote, count)

    def suggest_openings(self, quote: Quote, count: int = 5) -> list[Quote]:
        """Return up to `count` quotes that differ before the last piece of the first sentence.

        Raises:
            ConstraintError: The text has no other opening that satisfies the options.
        """
        return self._get_repairer().suggest_openings(quote, count)

    def keep_sentence(self, quote: Quote, index: int) -> Quote:
        """Return `quote` with only `quote.sentences[index]`."""
        return select_sentences(quote, [range(len(quote.sentences))[index]], self._collection)

    def drop_sentence(self, quote: Quote, index: int) -> Quote:
        """Return `quote` without `quote.sentences[index]`.

        Raises:
            OptionError: It is the only sentence.
        """
        indices = list(range(len(quote.sentences)))
        del indices[index]
        return select_sentences(quote, indices, self._collection)

    def _get_repairer(self) -> QuoteRepairer:
        return self._generator.get_repairer(self._options, self._ratings.refresh_state())

    def edit(self, quote: Quote, text: str) -> Quote:
        """Return `quote` rewritten as `text`. Rating the result learns from the difference.

        Raises:
            VoiceError: `text` has no words.
        """
        return apply_edit(quote, text, self._collection)

    def filter_quotes(self, quotes: Iterable[Quote], options: Options | None = None) -> list[Quote]:
        """Return the `quotes` that satisfy the bounds, `ban`, `about` and `start`.

        These come from `options`, or else from the options in force.
        """
        return filter_quotes(quotes, options or self._options, self._collection)
