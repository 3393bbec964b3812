"""Stage 2: decides which candidates may be shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from random import Random

from engine.corpus.corpus import Corpus
from engine.generation.candidates import Candidate, LiteralText, encode_sentence
from engine.generation.constraints import Constraints
from engine.generation.history import ECHO_WORDS, GenerationHistory
from engine.generation.overlap import is_fresh, iter_ngrams
from engine.generation.request import SentenceRequest
from engine.text.punctuation import is_balanced


class FilterResult(IntEnum):
    """Ordered from best to worst. The middle two are fallbacks for when nothing is accepted."""

    ACCEPTED = auto()
    REPETITIVE = auto()
    """It repeats a phrase of the quote, or a join that was rated bad."""
    ALREADY_USED = auto()
    REJECTED = auto()


@dataclass(frozen=True)
class CandidateFilter:
    corpora: Sequence[Corpus]
    history: GenerationHistory
    is_rated: Callable[[str], bool]
    ngram_size: int
    """The length of a phrase that must not occur twice in a quote."""
    rng: Random

    def classify(self, batch: Sequence[Candidate], request: SentenceRequest) -> list[FilterResult]:
        quote_ngrams = {
            *iter_ngrams(encode_sentence(text), self.ngram_size) for text in request.other_sentences
        }
        return [self._classify_candidate(each, request, quote_ngrams) for each in batch]

    def are_still_new(
        self, texts: Sequence[str], constraints: Constraints, allows_echoes: bool
    ) -> bool:
        """Check sentences that were accepted before the latest ratings."""
        candidates = (Candidate(LiteralText(text), capitalize=False) for text in texts)
        is_rated = any(map(self.is_rated, texts))
        return not is_rated and all(
            self._is_fresh(each, constraints)
            and (allows_echoes or not self._echoes_good_quote(each.codes))
            for each in candidates
        )

    def is_echo(self, candidate: Candidate, request: SentenceRequest) -> bool:
        # Required start words recur in every quote, so they are at most half of an echo.
        start_words = request.starts.start_words
        skip_count = len(encode_sentence(start_words)) - ECHO_WORDS // 2 if start_words else 0
        codes = candidate.codes[max(skip_count, 0) :]
        return self.history.is_echo(codes) or self._echoes_good_quote(codes)

    def _echoes_good_quote(self, codes: list[int]) -> bool:
        return any(
            corpus.ngram_index.contains_ngram(codes, ECHO_WORDS) for corpus in self.history.feedback
        )

    def _is_fresh(self, candidate: Candidate, constraints: Constraints) -> bool:
        return not constraints.requires_freshness or is_fresh(candidate, self.corpora)

    def _classify_candidate(
        self, candidate: Candidate, request: SentenceRequest, quote_ngrams: set[tuple[int, ...]]
    ) -> FilterResult:
        constraints, preferences = request.constraints, request.preferences
        if not constraints.accepts(candidate.text):
            return FilterResult.REJECTED
        if not request.allows_echoes and self.is_echo(candidate, request):
            return FilterResult.REJECTED
        is_well_formed = bool(candidate.codes) and is_balanced(candidate.text)
        if not (is_well_formed and self._is_fresh(candidate, constraints)):
            return FilterResult.REJECTED
        if self.history.is_used(candidate.codes) or self.is_rated(candidate.text):
            return FilterResult.ALREADY_USED
        ngrams = list(iter_ngrams(candidate.codes, self.ngram_size))
        if len(set(ngrams)) < len(ngrams) or not quote_ngrams.isdisjoint(ngrams):
            return FilterResult.REPETITIVE
        if preferences and self.rng.random() >= preferences.compute_join_acceptance(
            candidate.part_texts
        ):
            return FilterResult.REPETITIVE
        return FilterResult.ACCEPTED
