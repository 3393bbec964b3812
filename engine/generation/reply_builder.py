"""Builds a quote that addresses a message, or else an evasion."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import override

from engine.common.errors import ConstraintError
from engine.generation.assembly import QuoteMetadata
from engine.generation.candidates import Candidate
from engine.generation.cascade import Cascade
from engine.generation.quote_builder import Gap, QuoteBuilder
from engine.generation.request import Tolerance
from engine.generation.request_factory import RequestFactory
from engine.preferences.state import RatingState


class _BriefBuilder(QuoteBuilder):
    @override
    def _needs_sequel(self, texts: Sequence[str]) -> bool:
        """An optional sentence would double the cost, and seldom stays on the subject."""
        return False


class _AnswerBuilder(_BriefBuilder):
    # An evasion is better than a sentence with several joins.
    attempt_numbers = range(Tolerance.SEVERAL_JOINS)


class ReplyBuilder(_BriefBuilder):
    """Its own `factory` requests evasions, which meet every option except `reply`."""

    # A text has only a few non-committal phrases, so they may recur.
    attempt_numbers = range(Tolerance.NGRAM_OVERLAP, QuoteBuilder.attempt_numbers.stop)

    def __init__(
        self, factory: RequestFactory, cascade: Cascade, state: RatingState, rng: Random
    ) -> None:
        assert factory.steering.evasion
        super().__init__(factory.replace_steering(factory.steering.evasion), cascade, state, rng)
        self._answer_builder = _AnswerBuilder(factory, cascade, state, rng)
        self._message = factory.steering.message

    @override
    def build_quote(self, budget_fraction: float) -> tuple[list[Candidate], int]:
        if self._message:
            with suppress(ConstraintError):
                candidates, length = self._answer_builder.build_quote(budget_fraction)
                if any(map(self._message.is_addressed_by, candidates)):
                    return candidates, length
        candidates, length = super().build_quote(budget_fraction)
        return _mark_evasions(candidates), length

    @override
    def fill_gap(self, gap: Gap, count: int) -> list[Candidate]:
        if self._message and not gap.quote.is_evasion:
            with suppress(ConstraintError):
                return self._answer_builder.fill_gap(gap, count)
        return _mark_evasions(super().fill_gap(gap, count))

    @override
    def summarize_candidates(self, candidates: Sequence[Candidate]) -> QuoteMetadata:
        is_evasion = any(each.is_evasion for each in candidates)
        return super().summarize_candidates(candidates)._replace(is_evasion=is_evasion)


def _mark_evasions(candidates: list[Candidate]) -> list[Candidate]:
    for candidate in candidates:
        candidate.is_evasion, candidate.has_overlap = True, False
    return candidates
