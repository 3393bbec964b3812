"""Builds a quote from sentences: how many there are, and the constraints on each."""

from collections.abc import Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from engine.common.errors import ConstraintError
from engine.common.quote import Quote
from engine.corpus.search import Phrase
from engine.generation.assembly import QuoteMetadata, summarize_scores
from engine.generation.candidates import Candidate, LiteralText, Span
from engine.generation.cascade import Cascade
from engine.generation.constraints import Constraints, explain_failure
from engine.generation.keywords import KeywordGroup, matches_group
from engine.generation.lengths import get_separator
from engine.generation.request import SentenceRequest, Tolerance
from engine.generation.request_factory import Attempt, RequestFactory
from engine.preferences.state import RatingState
from engine.text.punctuation import apply_quote_style

_SPARE_SEARCHES = 40
_ALTERNATIVE_POOL_RATIO = 4


class Gap(NamedTuple):
    """A sentence of `quote` that is to be replaced, or added if it is past the end."""

    quote: Quote
    sentence_index: int
    start: str = ""
    ending: Phrase | None = None
    """With `start`, the part of the old sentence that the new one keeps."""
    previous_spans: tuple[Span, ...] = ()


class QuoteBuilder:
    """Valid for one set of options and one rating state."""

    attempt_numbers = range(12)

    def __init__(
        self, factory: RequestFactory, cascade: Cascade, state: RatingState, rng: Random
    ) -> None:
        self.factory, self.cascade, self._state, self._rng = factory, cascade, state, rng
        self._options, self._lengths = factory.options, factory.lengths
        self.preference_model = None if self._options.no_taste else state.fit_model()
        self._preferences = self.preference_model.scorer if self.preference_model else None
        self.quality = "high" if cascade.language_model else "fast"
        self._search_count = self._sentence_count = 0

    def build_quote(self, budget_fraction: float) -> tuple[list[Candidate], int]:
        """Return the sentences, and the fragment length that they were generated with."""
        is_bulk = self._sentence_count >= self.cascade.parameters.interactive_count
        expected_count = self._options.sentences or self._lengths.estimate_sentence_count()
        self._search_count, number = 0, self.attempt_numbers.start
        # The search budget keeps the time to refuse linear in the number of sentences.
        while (
            number in self.attempt_numbers
            and self._search_count < _SPARE_SEARCHES + 2 * expected_count
        ):
            if self._search_count > _SPARE_SEARCHES / 2:
                number = max(number, len(Tolerance))
            fragment_length = self._options.fragment or self._state.lengths.sample(self._rng)
            attempt = Attempt(number, fragment_length, self._preferences, budget_fraction, is_bulk)
            candidates = self._try_quote(attempt)
            if candidates and self._accepts_length([each.text for each in candidates]):
                self._sentence_count += len(candidates)
                return candidates, fragment_length
            number += 1
        raise explain_failure(self._options, self.factory.collection)

    def fill_gap(self, gap: Gap, count: int) -> list[Candidate]:
        """Return from 1 to `count` sentences with which the quote meets the constraints."""
        factory, sentences, index = self.factory, gap.quote.sentences, gap.sentence_index
        if sentences[index : index + 1] == tuple(factory.fixed_sentences[index : index + 1]) != ():
            message = t"{'start':option} fixes sentence {index + 1}, so it cannot be replaced."
            raise ConstraintError(message, start=self._options.start)
        preceding, following = sentences[:index], sentences[index + 1 :]
        needs_period = self._lengths.is_posts and bool(following)
        constraints = self._constrain_gap(gap, preceding + following, needs_period)
        results: dict[str, Candidate] = {}
        # The part that is kept overlaps the quote that it is kept from.
        first_number = Tolerance.NGRAM_OVERLAP if gap.start or gap.ending else 0
        for number in range(first_number, self.attempt_numbers.stop):
            attempt = Attempt(number, gap.quote.fragment_length, self._preferences)
            request = factory.make_request(
                constraints,
                attempt,
                preceding,
                following,
                gap.previous_spans,
                gap.start,
                gap.ending,
            )
            if first_number:
                request = request._replace(style="smooth")
            for candidate in self._select_sentences(request, count):
                if needs_period:
                    candidate.terminate()
                text = apply_quote_style(candidate.text, factory.collection.quote_style)
                if text not in sentences and self._accepts_length([*preceding, text, *following]):
                    results.setdefault(text, candidate)
            if len(results) >= count or (results and number >= Tolerance.SEVERAL_JOINS):
                return list(results.values())[:count]
        raise explain_failure(self._options, factory.collection)

    def summarize_candidates(self, candidates: Sequence[Candidate]) -> QuoteMetadata:
        generated = [each for each in candidates if each.spans]
        if self.factory.style != "smooth" or not generated:
            return QuoteMetadata(self.quality)
        # With guests, a sentence of the voice gives a new joke each time.
        is_depleted = self._options.humor_level != "strong" and self.cascade.novelty.is_depleted()
        return summarize_scores(generated, self.quality, is_depleted)

    def _accepts_length(self, sentences: Sequence[str]) -> bool:
        separator = get_separator(self.factory.collection.language)
        return self.factory.constraints.accepts_length(separator.join(sentences))

    def _constrain_gap(self, gap: Gap, others: Sequence[str], needs_period: bool) -> Constraints:
        constraints, used_chars = self.factory.constraints, self._lengths.count_used_chars(others)
        groups = self._find_unmatched_groups(others)
        return constraints._replace(
            min_chars=constraints.min_chars - used_chars,
            max_chars=constraints.max_chars - used_chars - needs_period,
            keyword_groups=((gap.ending,), *groups) if gap.ending else groups,
        )

    def _select_sentences(self, request: SentenceRequest, count: int) -> list[Candidate]:
        """Return up to `count` sentences, from different guests or else different sentences."""
        pool_size = 1 if count == 1 else _ALTERNATIVE_POOL_RATIO * count
        pool = list(islice(self.cascade.iter_sentences(request), pool_size))
        if count > 1:
            pool = _order_by_variety(pool)[:count]
        for each in pool if request.tolerance > Tolerance.NONE else ():
            each.has_overlap = self.cascade.candidate_filter.has_overlap(each, request)
        return pool

    def _try_quote(self, attempt: Attempt) -> list[Candidate] | None:
        factory, lengths, required_count = self.factory, self._lengths, self._options.sentences
        candidates = [
            Candidate(LiteralText(text), capitalize=True) for text in factory.fixed_sentences
        ]
        while True:
            texts = tuple([candidate.text for candidate in candidates])
            unmatched = self._find_unmatched_groups(texts)
            is_first = len(texts) == len(factory.fixed_sentences)
            needs_start = is_first and bool(factory.start)
            is_complete = not unmatched and not needs_start and lengths.is_within_bounds(texts)
            if required_count and len(texts) >= required_count:
                return candidates if is_complete and len(texts) == required_count else None
            is_full = lengths.is_full(texts)
            can_stop = is_complete and not required_count and (is_full or not is_first)
            if can_stop and (is_full or not self._needs_sequel(texts)):
                return candidates
            if lengths.is_posts and candidates and candidates[-1].terminate():
                continue

            if required_count:
                is_last = len(texts) + 1 == required_count
            else:
                is_last = lengths.should_combine_keywords(texts, attempt.number)
            groups = unmatched if is_last else () if needs_start else unmatched[:1]
            remaining_count = required_count and required_count - len(texts)
            min_chars, max_chars = lengths.compute_bounds(
                texts, remaining_count, has_later_keywords=len(unmatched) > len(groups)
            )
            constraints = factory.constraints._replace(
                min_chars=min_chars, max_chars=max_chars, keyword_groups=groups
            )
            # An optional sentence is not worth a repetition.
            own_attempt = attempt._replace(number=0) if can_stop else attempt
            spans = candidates[-1].spans if candidates else ()
            request = factory.make_request(constraints, own_attempt, texts, (), spans)
            self._search_count += 1
            selected = self._select_sentences(request, 1)
            if not selected or (
                can_stop and lengths.is_prose and not self._is_coherent_sequel(selected[0])
            ):
                return candidates if can_stop else None
            candidates += selected

    def _needs_sequel(self, texts: Sequence[str]) -> bool:
        """Return whether a quote that meets its constraints should get another sentence."""
        lengths = self._lengths
        # Nothing may follow a punchline, or a post without a terminator.
        if self._options.humor_level != "none" or (lengths.is_posts and texts[-1][-1] not in ".!?"):
            return False
        # Only the language model can tell whether a sentence follows from another.
        # A completed `start` is short by design, and its sequel would take most of the time.
        if lengths.is_prose and (self.factory.start or not self.cascade.language_model):
            return False
        return not lengths.has_target_length(texts)

    def _is_coherent_sequel(self, candidate: Candidate) -> bool:
        return candidate.scores["coherence"] >= self.cascade.parameters.sufficient_coherence

    def _find_unmatched_groups(self, texts: Sequence[str]) -> tuple[KeywordGroup, ...]:
        groups = self.factory.constraints.keyword_groups
        return tuple([each for each in groups if not any(matches_group(t, each) for t in texts)])


def _order_by_variety(ranked: Sequence[Candidate]) -> list[Candidate]:
    """Keep the best of each pair of source sentences, and put each pair of files' best first."""
    by_sentences: dict[tuple[int, ...], Candidate] = {}
    by_files: dict[tuple[str, ...], Candidate] = {}
    for each in ranked:
        by_sentences.setdefault(tuple(span.sentence_index for span in each.spans), each)
        files = (s.corpus.get_file_name(s.sentence_index) for s in each.spans if s.corpus.is_guest)
        by_files.setdefault(tuple(files), each)
    return list(dict.fromkeys([*by_files.values(), *by_sentences.values()]))
