"""Builds a quote from sentences: how many there are, and the request for each."""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from engine.common.errors import ConstraintError, OptionError
from engine.common.quote import Quote
from engine.config.options import Options
from engine.corpus.collection import CorpusCollection
from engine.corpus.corpus import Corpus
from engine.corpus.search import Phrase
from engine.generation.assembly import QuoteMetadata
from engine.generation.candidates import Candidate, LiteralText, Span
from engine.generation.constraints import (
    Constraints,
    explain_failure,
    resolve_bounds_and_bans,
    split_start,
)
from engine.generation.corpus_sampler import CorpusSampler
from engine.generation.keywords import KeywordGroup, find_shared_keywords, matches_group
from engine.generation.lengths import LengthPolicy, get_separator
from engine.generation.pipeline import SentencePipeline
from engine.generation.request import SentenceRequest
from engine.generation.selection import MIN_COHERENCE
from engine.generation.start_selector import StartSelector
from engine.generation.starts import StartDistribution
from engine.generation.steering import resolve_steering
from engine.generation.subject import Embedder
from engine.preferences.state import RatingState
from engine.preferences.weights import PreferenceWeights
from engine.text.normalization import split_normalized_words
from engine.text.punctuation import apply_quote_style

_MAX_ATTEMPTS = 10
_NO_ECHO_ATTEMPTS = 2
_SINGLE_JOIN_ATTEMPTS = 3
_STRICT_ATTEMPTS = 3
_SPARE_SEARCHES = 40
_INTERACTIVE_SENTENCES, _MIN_BULK_QUOTES = 40, 500


class Gap(NamedTuple):
    """A sentence of `quote` that is to be replaced, or added if it is past the end."""

    quote: Quote
    sentence_index: int
    start: str = ""
    ending: Phrase | None = None
    """With `start`, the part of the old sentence that the new one keeps."""
    previous_spans: tuple[Span, ...] = ()


class _Attempt(NamedTuple):
    number: int
    fragment_length: int
    preferences: PreferenceWeights | None
    budget_fraction: float = 1


class QuoteBuilder:
    """Valid for one set of options and one rating state. Infeasible options raise at once."""

    def __init__(
        self,
        options: Options,
        collection: CorpusCollection,
        state: RatingState,
        sampler: CorpusSampler,
        pipeline: SentencePipeline,
        embed: Embedder | None,
        rng: Random,
    ) -> None:
        self._options, self._collection, self._state = options, collection, state
        self._sampler, self.pipeline, self._rng = sampler, pipeline, rng
        self._style = resolve_style(options, collection)
        corpora = sampler.active_corpora
        if not (corpora or collection.count_rows):
            raise explain_failure(Options(), collection)
        bounds = resolve_bounds_and_bans(options, collection)
        self._steering = resolve_steering(options, collection, corpora, bounds.blocklist, embed)
        self.constraints = bounds._replace(keyword_groups=self._steering.required)
        self.fixed_sentences, self._start = split_start(options, collection, self.constraints)
        self._start_selector = StartSelector(
            collection, corpora, state.starters, self.constraints.blocklist
        )
        self._lengths = LengthPolicy(self.constraints, self._style, collection.language, sampler)
        self.preference_model = None if options.no_taste else state.fit_model()
        self._search_count = self._sentence_count = self._bulk_count = 0

    def build_quote(self, quote_count: int, budget_fraction: float) -> tuple[list[Candidate], int]:
        """Return the sentences, and the fragment length that they were generated with.

        `quote_count` is the number of quotes that the caller asked for together.
        """
        if quote_count >= _MIN_BULK_QUOTES:
            self._bulk_count = quote_count
        else:
            is_bulk = self._sentence_count >= _INTERACTIVE_SENTENCES
            self._bulk_count = _INTERACTIVE_SENTENCES if is_bulk else 0
        model = self.preference_model
        # Exploring is of no use in bulk output, which is not rated.
        preferences = (
            model.sample_weights(self._rng, explore=not self._bulk_count) if model else None
        )
        expected_count = self._options.sentences or self._lengths.estimate_sentence_count()
        self._search_count, index = 0, 0
        # The search budget keeps the time to refuse linear in the number of sentences.
        while index < _MAX_ATTEMPTS and self._search_count < _SPARE_SEARCHES + 2 * expected_count:
            if self._search_count > _SPARE_SEARCHES / 2:
                index = max(index, _STRICT_ATTEMPTS)
            fragment_length = self._options.fragment or self._state.lengths.sample(self._rng)
            attempt = _Attempt(index, fragment_length, preferences, budget_fraction)
            candidates = self._try_quote(attempt)
            if candidates and self._accepts_length([each.text for each in candidates]):
                self._sentence_count += len(candidates)
                return candidates, fragment_length
            index += 1
        raise explain_failure(self._options, self._collection)

    def fill_gap(self, gap: Gap, count: int) -> list[Candidate]:
        """Return from 1 to `count` sentences with which the quote meets the constraints."""
        sentences, index = gap.quote.sentences, gap.sentence_index
        if sentences[index : index + 1] == tuple(self.fixed_sentences[index : index + 1]) != ():
            message = t"{'start':option} fixes sentence {index + 1}, so it cannot be replaced."
            raise ConstraintError(message, start=self._options.start)
        preceding, following = sentences[:index], sentences[index + 1 :]
        used_chars = self._lengths.count_used_chars(preceding + following)
        groups = self._find_unmatched_groups(preceding + following)
        needs_period = self._lengths.is_posts and bool(following)
        constraints = self.constraints._replace(
            min_chars=self.constraints.min_chars - used_chars,
            max_chars=self.constraints.max_chars - used_chars - needs_period,
            keyword_groups=((gap.ending,), *groups) if gap.ending else groups,
        )
        preferences = self.preference_model.posterior_mean if self.preference_model else None
        results: dict[str, Candidate] = {}
        for number in range(_MAX_ATTEMPTS):
            attempt = _Attempt(number, gap.quote.fragment_length, preferences)
            allow_fallback = number >= _STRICT_ATTEMPTS and not results
            request = self._make_request(
                constraints,
                attempt,
                allow_fallback,
                preceding,
                following,
                gap.previous_spans,
                gap.start,
            )
            if gap.start or gap.ending:
                # The half that is kept is an echo of the quote that it is kept from.
                request = request._replace(style="smooth", allows_echoes=True)
                candidates = self.pipeline.generate_alternatives(request, count)
            else:
                sentence = self.pipeline.generate_sentence(request, allow_fallback)
                candidates = [sentence] if sentence else []
            for candidate in candidates:
                if needs_period:
                    candidate.terminate()
                text = apply_quote_style(candidate.text, self._collection.quote_style)
                if text not in sentences and self._accepts_length([*preceding, text, *following]):
                    results.setdefault(candidate.text, candidate)
            if len(results) >= count or (results and number >= _SINGLE_JOIN_ATTEMPTS):
                return list(results.values())[:count]
        raise explain_failure(self._options, self._collection)

    def describe(self, candidates: Sequence[Candidate]) -> QuoteMetadata:
        """Call this before the history records `candidates`."""
        quality = "high" if self.pipeline.scorer else "fast"
        generated = [each for each in candidates if each.spans]
        if self._style != "smooth" or not generated:
            return QuoteMetadata(quality, None)
        coherence = min(each.coherence for each in generated)
        is_reused = any(each.is_reused for each in generated)
        is_exhausted = is_reused or self.pipeline.history.is_depleted()
        return QuoteMetadata(quality, round(1 / (1 + math.exp(-coherence)), 3), is_exhausted)

    def _accepts_length(self, sentences: Sequence[str]) -> bool:
        separator = get_separator(self._collection.language)
        return self.constraints.accepts_length(separator.join(sentences))

    def _try_quote(self, attempt: _Attempt) -> list[Candidate] | None:
        lengths, required_count = self._lengths, self._options.sentences
        candidates = [
            Candidate(LiteralText(text), capitalize=True) for text in self.fixed_sentences
        ]
        while True:
            texts = tuple([candidate.text for candidate in candidates])
            unmatched = self._find_unmatched_groups(texts)
            is_first = len(texts) == len(self.fixed_sentences)
            needs_start = is_first and bool(self._start)
            is_complete = not unmatched and not needs_start and lengths.is_within_bounds(texts)
            if required_count and len(texts) >= required_count:
                return candidates if is_complete and len(texts) == required_count else None
            is_full = lengths.is_full(texts)
            can_stop = is_complete and not required_count and (is_full or not is_first)
            must_follow = can_stop and lengths.is_prose
            if can_stop and (is_full or lengths.has_target_length(texts, attempt.preferences)):
                return candidates
            if can_stop and not texts[-1].endswith((".", "!", "?")) and lengths.is_posts:
                return candidates
            if lengths.is_posts and candidates and candidates[-1].terminate():
                continue
            # Only the language model can tell whether a sentence follows from another.
            if must_follow and not self.pipeline.scorer:
                return candidates

            if required_count:
                is_last = len(texts) + 1 == required_count
            else:
                is_last = lengths.should_combine_keywords(texts, attempt.number)
            groups = unmatched if is_last else () if needs_start else unmatched[:1]
            remaining_count = required_count and required_count - len(texts)
            min_chars, max_chars = lengths.compute_bounds(
                texts, remaining_count, has_later_keywords=len(unmatched) > len(groups)
            )
            constraints = self.constraints._replace(
                min_chars=min_chars, max_chars=max_chars, keyword_groups=groups
            )
            allow_fallback = attempt.number >= _STRICT_ATTEMPTS and not can_stop
            spans = candidates[-1].spans if candidates else ()
            request = self._make_request(constraints, attempt, allow_fallback, texts, (), spans)
            self._search_count += 1
            candidate = self.pipeline.generate_sentence(request, allow_fallback)
            if candidate is None or (must_follow and candidate.coherence < MIN_COHERENCE):
                return candidates if can_stop else None
            candidates.append(candidate)

    def _make_request(
        self,
        constraints: Constraints,
        attempt: _Attempt,
        allow_fallback: bool,
        preceding: tuple[str, ...],
        following: tuple[str, ...],
        previous_spans: tuple[Span, ...],
        kept_start: str = "",
    ) -> SentenceRequest:
        is_first = len(preceding) == len(self.fixed_sentences)
        starts, suffix_corpus = self._sample_corpora(
            kept_start or (self._start if is_first else ""),
            not preceding,
            constraints,
            allow_fallback,
        )
        others = preceding + following
        is_alone = not others and (self._options.sentences or 1) == 1
        return SentenceRequest(
            constraints,
            starts,
            suffix_corpus,
            self._style,
            attempt.fragment_length,
            self._options.order,
            self._lengths.compute_target_chars(is_alone, attempt.preferences),
            topic=self._find_topic(others),
            preceding=preceding,
            following=following,
            previous_spans=previous_spans,
            subject=self._steering.subject,
            allows_echoes=self._style != "smooth" or attempt.number >= _NO_ECHO_ATTEMPTS,
            preferences=attempt.preferences,
            allows_walks=attempt.number >= _SINGLE_JOIN_ATTEMPTS,
            budget_fraction=attempt.budget_fraction,
            bulk_count=self._bulk_count,
        )

    def _sample_corpora(
        self, start_words: str, opens_quote: bool, constraints: Constraints, allow_fallback: bool
    ) -> tuple[StartDistribution, Corpus]:
        if self._collection.is_count_table:
            table, empty = self._collection.corpora[0], np.zeros(0)
            return StartDistribution(table, empty, empty, start_words), table
        prefix_corpus, suffix_corpus = self._sampler.sample_pair(self._rng)
        match_tag_only = allow_fallback and self._rng.random() < 0.5
        starts = self._start_selector.select(
            prefix_corpus, start_words, opens_quote, match_tag_only, self._rng
        )
        if not starts:
            raise explain_failure(Options(), self._collection)
        if starts.corpus is suffix_corpus:
            suffix_corpus = prefix_corpus
        for group in constraints.keyword_groups:
            matching_corpora = [
                corpus
                for corpus in self._sampler.active_corpora
                if any(phrase.count_occurrences([corpus]) for phrase in group)
            ]
            if (
                matching_corpora
                and starts.corpus not in matching_corpora
                and suffix_corpus not in matching_corpora
            ):
                suffix_corpus = matching_corpora[0]
        return starts, suffix_corpus

    def _find_unmatched_groups(self, texts: Sequence[str]) -> tuple[KeywordGroup, ...]:
        groups = self.constraints.keyword_groups
        return tuple([each for each in groups if not any(matches_group(t, each) for t in texts)])

    def _find_topic(self, texts: Sequence[str]) -> KeywordGroup:
        """Return the steering's unused keywords, or else those of the last two of `texts`."""
        if not texts or self._collection.is_count_table:
            return ()
        if unused := [p for p in self._steering.optional if not any(map(p.occurs_in, texts))]:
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
