"""Turns a voice's options into the request for one sentence."""

from collections.abc import Sequence
from copy import copy
from random import Random
from typing import NamedTuple, Self

import numpy as np

from engine.common.errors import OptionError
from engine.config.options import Options
from engine.corpus.collection import CorpusCollection
from engine.corpus.corpus import Corpus
from engine.corpus.search import Phrase
from engine.generation.candidates import Span
from engine.generation.constraints import (
    Constraints,
    explain_failure,
    resolve_bounds_and_bans,
    split_start,
)
from engine.generation.corpus_sampler import CorpusSampler
from engine.generation.keywords import KeywordGroup, find_shared_keywords
from engine.generation.lengths import LengthPolicy
from engine.generation.parameters import Parameters
from engine.generation.post_style import sample_post_style
from engine.generation.request import Preferences, SentenceRequest, Tolerance
from engine.generation.start_selector import StartSelector
from engine.generation.starts import StartDistribution
from engine.generation.steering import Steering
from engine.preferences.distributions import StarterDistribution
from engine.text.normalization import split_normalized_words

_TOLERANCES = Tolerance.NONE, *Tolerance

_COMPLETION_CHARS = 30
"""The target length after typed words that the text lacks. A longer one needs a second join."""


class Attempt(NamedTuple):
    """What the sentences of one attempt at a quote have in common."""

    number: int
    fragment_length: int
    preferences: Preferences
    budget_fraction: float = 1
    is_bulk: bool = False

    @property
    def tolerance(self) -> Tolerance:
        """The first two attempts tolerate nothing, and each later one a level more."""
        return _TOLERANCES[min(self.number, len(Tolerance))]


class RequestFactory:
    """Valid for one set of options and one rating state. Infeasible options raise at once."""

    def __init__(
        self,
        options: Options,
        collection: CorpusCollection,
        starters: StarterDistribution,
        sampler: CorpusSampler,
        steering: Steering,
        parameters: Parameters,
        rng: Random,
    ) -> None:
        self.options, self.collection = options, collection
        self._sampler, self._rng = sampler, rng
        self.style, self.steering = resolve_style(options, collection), steering
        self._corpora = [*sampler.voice_corpora, *sampler.guests]
        bounds = resolve_bounds_and_bans(options, collection)
        self.constraints = bounds._replace(keyword_groups=self.steering.required)
        self.fixed_sentences, self.start = split_start(options, collection, self.constraints)
        self.lengths = LengthPolicy(self.constraints, self.style, collection.language, sampler)
        self._start_selector = StartSelector(
            collection, self._corpora, starters, bounds.blocklist, self.style
        )
        self._temperature = (
            parameters.temperature / (options.fragment - 1) if options.fragment else 0
        )

    def replace_steering(self, steering: Steering) -> Self:
        factory = copy(self)
        factory.steering = steering
        factory.constraints = self.constraints._replace(keyword_groups=steering.required)
        return factory

    def make_request(
        self,
        constraints: Constraints,
        attempt: Attempt,
        preceding: tuple[str, ...],
        following: tuple[str, ...],
        previous_spans: tuple[Span, ...],
        kept_start: str = "",
        kept_ending: Phrase | None = None,
    ) -> SentenceRequest:
        options, others, preferences = self.options, preceding + following, attempt.preferences
        start_words = kept_start or (
            self.start if len(preceding) == len(self.fixed_sentences) else ""
        )
        starts, suffix_corpus = self._sample_corpora(
            start_words, kept_ending, not preceding, constraints, attempt
        )
        is_alone = not others and (options.sentences or 1) == 1
        is_smooth, is_humorous = self.style == "smooth", options.humor_level != "none"
        has_post_style = is_smooth and self.lengths.is_posts and not self._sampler.guests
        target_chars = self.lengths.compute_target_chars(is_alone)
        if starts.join_log_odds is not None and not is_humorous:
            target_chars = min(target_chars, len(start_words) + _COMPLETION_CHARS)
        return SentenceRequest(
            constraints,
            starts,
            suffix_corpus,
            self.style,
            is_humorous,
            attempt.fragment_length,
            options.order,
            target_chars,
            sample_post_style((starts.corpus, suffix_corpus), self._rng)
            if has_post_style
            else None,
            self._find_topic(others),
            preceding,
            following,
            previous_spans,
            self.steering.subject,
            preferences if preferences and preferences.is_active else None,
            attempt.tolerance,
            self._temperature if is_smooth else 0,
            attempt.budget_fraction,
            attempt.is_bulk,
        )

    def _sample_corpora(
        self,
        start_words: str,
        ending: Phrase | None,
        opens_quote: bool,
        constraints: Constraints,
        attempt: Attempt,
    ) -> tuple[StartDistribution, Corpus]:
        if self.collection.is_count_table:
            table, empty = self.collection.corpora[0], np.zeros(0)
            return StartDistribution(table, empty, empty, start_words), table
        sampler, rng = self._sampler, self._rng
        prefix_corpus, suffix_corpus = sampler.sample_pair(rng, attempt.preferences)
        # A keyword near the end of its sentence fits only in a suffix, which the voice seldom is.
        is_retry = attempt.number % 2 and constraints.keyword_groups
        if is_retry and suffix_corpus.is_guest and self.options.opener != "voice":
            prefix_corpus, suffix_corpus = suffix_corpus, prefix_corpus
        # No join can follow `ending`, so the corpus that has it must supply the suffix.
        if ending and not ending.count_occurrences([suffix_corpus]):
            donor = next((c for c in self._corpora if ending.count_occurrences([c])), suffix_corpus)
            if not sampler.can_join(prefix_corpus, donor):
                prefix_corpus = suffix_corpus
            suffix_corpus = donor
        match_tag_only = attempt.tolerance >= Tolerance.REPEATED_PHRASE and rng.random() < 0.5
        starts = self._start_selector.select(
            prefix_corpus, start_words, opens_quote, match_tag_only, rng
        )
        if not starts:
            raise explain_failure(Options(), self.collection)
        if not sampler.can_join(starts.corpus, suffix_corpus):
            suffix_corpus = prefix_corpus
        for group in constraints.keyword_groups:
            matching = [c for c in self._corpora if any(p.count_occurrences([c]) for p in group)]
            if starts.corpus in matching or suffix_corpus in matching:
                continue
            suffix_corpus = next(
                (c for c in matching if sampler.can_join(starts.corpus, c)), suffix_corpus
            )
        return starts, suffix_corpus

    def _find_topic(self, texts: Sequence[str]) -> KeywordGroup:
        """Return the steering's unused keywords, or else those of the last two of `texts`."""
        if not texts or self.collection.is_count_table:
            return ()
        if unused := [p for p in self.steering.optional if not any(map(p.occurs_in, texts))]:
            return tuple(unused)
        words = split_normalized_words(" ".join(texts[-2:]))
        shared = find_shared_keywords(words, self._sampler.active_sources)
        return tuple(p for p in shared if not self.constraints.blocklist.matches(p.text))


def resolve_style(options: Options, collection: CorpusCollection) -> str:
    is_table = collection.is_count_table
    style = options.style or ("ngram" if is_table or options.order else "smooth")
    if is_table and style != "ngram":
        raise OptionError(
            t"{'style':option} {style} needs running text, and this is a table of counts. "
            t"Use {'style':option} ngram.",
            "style",
            style,
        )
    return style
