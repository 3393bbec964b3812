"""Decides which candidates may be shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from engine.corpus.corpus import Corpus
from engine.generation.candidates import Candidate, LiteralText, encode_sentence
from engine.generation.constraints import Constraints
from engine.generation.freshness import is_fresh, list_ngrams
from engine.generation.novelty import OVERLAP_WORDS, Novelty
from engine.generation.request import SentenceRequest, Tolerance
from engine.text.punctuation import is_balanced
lazy from engine.generation.offense import is_offensive


@dataclass(frozen=True)
class CandidateFilter:
    corpora: Sequence[Corpus]
    """Every text that a sentence must not copy."""
    novelty: Novelty
    is_rated: Callable[[str], bool]
    phrase_size: int
    """The length of a phrase that must not occur twice in a quote."""

    def accepts(self, candidate: Candidate, request: SentenceRequest) -> bool:
        text, codes, tolerance = candidate.text, candidate.codes, request.tolerance
        if not (codes and request.constraints.accepts(text)) or text in request.other_sentences:
            return False
        if tolerance < Tolerance.NGRAM_OVERLAP and self.has_overlap(candidate, request):
            return False
        if tolerance < Tolerance.REPEATED_PHRASE and self._repeats_phrase(codes, request):
            return False
        if tolerance < Tolerance.REPEATED_SENTENCE and self._is_used(candidate):
            return False
        if request.is_humorous and is_offensive(candidate, request.required_words):
            return False
        return is_balanced(text) and self._is_fresh(candidate, request.constraints)

    def has_overlap(self, candidate: Candidate, request: SentenceRequest) -> bool:
        """Return whether a smooth sentence reuses recent wording, or that of a good quote."""
        if request.style != "smooth":
            return False
        # Required start words recur in every quote, so they are at most half of an n-gram.
        start_words = request.starts.start_words
        skip_count = len(encode_sentence(start_words)) - OVERLAP_WORDS // 2 if start_words else 0
        codes = candidate.codes[max(skip_count, 0) :]
        # A punchline works once.
        if request.is_humorous and self.novelty.has_recent_ending(codes):
            return True
        return self.novelty.has_recent_ngram(codes) or self._overlaps_good_quote(codes)

    def are_still_new(
        self, texts: Sequence[str], constraints: Constraints, allows_overlap: bool
    ) -> bool:
        """Check sentences that were accepted before the latest ratings."""
        candidates = (Candidate(LiteralText(text), capitalize=False) for text in texts)
        return not any(map(self.is_rated, texts)) and all(
            self._is_fresh(each, constraints)
            and (allows_overlap or not self._overlaps_good_quote(each.codes))
            for each in candidates
        )

    def _is_used(self, candidate: Candidate) -> bool:
        return self.novelty.has_sentence(candidate.codes) or self.is_rated(candidate.text)

    def _repeats_phrase(self, codes: Sequence[int], request: SentenceRequest) -> bool:
        phrases = list_ngrams(codes, self.phrase_size)
        distinct = set(phrases)
        return len(distinct) < len(phrases) or any(
            not distinct.isdisjoint(list_ngrams(encode_sentence(text), self.phrase_size))
            for text in request.other_sentences
        )

    def _overlaps_good_quote(self, codes: list[int]) -> bool:
        return any(
            c.ngram_index.contains_ngram(codes, OVERLAP_WORDS) for c in self.novelty.good_quotes
        )

    def _is_fresh(self, candidate: Candidate, constraints: Constraints) -> bool:
        return not constraints.requires_freshness or is_fresh(candidate, self.corpora)
