"""Indexes good quotes as corpora, beside the sources' own."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from engine.corpus.cache import QUOTES_SUFFIX, load_or_build
from engine.corpus.corpus import Corpus
from engine.text.tokenizer import ProtectedPatterns
lazy from engine.corpus.build import build_text_corpus
lazy from engine.readers import redact_contacts

type QuoteSentences = tuple[str, ...]

SOURCE_NAME = "good quotes"
_SEGMENT_SIZE = 50
_MIN_CACHED_QUOTES = 500


class FeedbackCorpus:
    """Indexes the newest quotes separately, so that adding one takes milliseconds."""

    def __init__(self, language: str, patterns: ProtectedPatterns, keep_contacts: bool) -> None:
        self._language, self._patterns, self._keep_contacts = language, patterns, keep_contacts
        self._get_segment = lru_cache(maxsize=6)(self._load_segment)
        self._is_starting = True

    def get_corpora(self, quotes: Sequence[QuoteSentences]) -> list[Corpus]:
        """Return at most two corpora that together contain `quotes`."""
        split_index = max(len(quotes) - 1, 0) // _SEGMENT_SIZE * _SEGMENT_SIZE
        segments = filter(None, (tuple(quotes[:split_index]), tuple(quotes[split_index:])))
        corpora = [corpus for corpus in map(self._get_segment, segments) if corpus.word_count]
        self._is_starting = False
        return corpora

    def _load_segment(self, quotes: tuple[QuoteSentences, ...]) -> Corpus:
        def build_segment() -> list[Corpus]:
            sentences = list(chain.from_iterable(quotes))
            if not self._keep_contacts:
                sentences = list(map(redact_contacts, sentences))
            return [build_text_corpus(SOURCE_NAME, sentences, self._language, self._patterns)]

        # A small segment is quick to build, but loading the code that builds it delays start-up.
        if len(quotes) < _MIN_CACHED_QUOTES and not self._is_starting:
            return build_segment()[0]
        fingerprint = [quotes, self._language, repr(self._patterns), self._keep_contacts]
        return load_or_build(lambda: fingerprint, build_segment, QUOTES_SUFFIX)[0]
