"""The candidates that the language model has scored, kept for later requests of the same kind."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from engine.generation.candidates import Candidate
from engine.generation.request import SentenceRequest

_MAX_ENTRIES = 64


@dataclass
class CacheEntry:
    candidates: list[Candidate] = field(default_factory=list)
    """The best ones. Whatever depends on the ratings or the history is scored again on reuse."""
    scored_joins: set[int] = field(default_factory=set)
    """The join key of every splice that was scored, so that none is retrieved again."""


class CandidateCache:
    def __init__(self) -> None:
        self._entries: dict[Hashable, CacheEntry] = {}

    def get_entry(self, request: SentenceRequest) -> CacheEntry:
        """Return the entry for `request`, which the caller updates in place."""
        # A score that depends on another sentence is of no use to the next quote.
        if request.other_sentences:
            return CacheEntry()
        constraints, starts = request.constraints, request.starts
        key = (
            (starts.corpus, request.suffix_corpus, request.is_humorous, request.post_style),
            (starts.start_words, request.subject and request.subject.text),
            tuple(phrase.text for group in constraints.keyword_groups for phrase in group),
            (constraints.min_chars, constraints.max_chars),
        )
        # Reinserting keeps the least recently used entry first.
        self._entries[key] = self._entries.pop(key, CacheEntry())
        if len(self._entries) > _MAX_ENTRIES:
            del self._entries[next(iter(self._entries))]
        return self._entries[key]
