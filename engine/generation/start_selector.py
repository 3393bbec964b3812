"""Chooses a sentence's start distribution from `start`, the voice's starters and the bans."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from random import Random

from engine.common.errors import ConstraintError, OptionError
from engine.corpus.collection import CorpusCollection
from engine.corpus.corpus import Corpus
from engine.corpus.search import Blocklist, collect_vocabulary, find_phrase, suggest_words
from engine.generation import starts
from engine.generation.starts import StartDistribution
from engine.preferences.distributions import StarterDistribution
from engine.scoring.model_files import is_model_language
from engine.text.normalization import normalize_case
from engine.text.tokenizer import tokenize_query
lazy from engine.corpus.build import build_text_corpus


class StartSelector:
    def __init__(
        self,
        collection: CorpusCollection,
        corpora: Sequence[Corpus],
        starters: StarterDistribution,
        blocklist: Blocklist,
        style: str,
    ) -> None:
        self._collection, self._corpora, self._style = collection, corpora, style
        self._starters, self._blocklist = starters, blocklist
        self._get_starts = cache(self._build_starts)
        self._get_literal_starts = cache(self._build_literal_starts)

    def select(
        self, corpus: Corpus, start_words: str, opens_quote: bool, match_tag_only: bool, rng: Random
    ) -> StartDistribution | None:
        """Return the starts in `corpus`, or else in another corpus.

        Args:
            start_words: The required first words, if any.
            opens_quote: Whether the voice's starters apply, unless there are `start_words`.
            match_tag_only: Continue `start_words` from any word with the same tag as their last.
        """
        if start_words and match_tag_only:
            if distribution := self._get_literal_starts(corpus, start_words, True):
                return distribution
        elif opens_quote and not start_words and self._starters.is_explicit:
            weights = self._explicit_weights
            [start_words] = rng.choices(list(weights), list(weights.values()))
        for other in (corpus, *self._corpora):
            if distribution := self._get_starts(other, start_words, opens_quote):
                return distribution
        return self._get_literal_starts(corpus, start_words, False) if start_words else None

    def _build_starts(
        self, corpus: Corpus, start_words: str, opens_quote: bool
    ) -> StartDistribution:
        if start_words:
            tokens = tokenize_query(start_words, self._collection.patterns)
            return starts.build_phrase_starts(corpus, tokens)
        if opens_quote:
            return starts.build_starter_starts(corpus, self._starters.compute_factors())
        return starts.build_uniform_starts(corpus)

    def _build_literal_starts(
        self, corpus: Corpus, text: str, match_tag_only: bool
    ) -> StartDistribution:
        collection = self._collection
        typed = build_text_corpus("start", [text], collection.language, collection.patterns)
        is_scored = (
            self._style == "smooth" and is_model_language(corpus.language) and not match_tag_only
        )
        if is_scored and (distribution := starts.build_scored_starts(corpus, typed, text)):
            return distribution
        return starts.build_literal_starts(corpus, typed, text, match_tag_only)

    @cached_property
    def _explicit_weights(self) -> dict[str, float]:
        self._validate_starters_file()
        weights = {
            word: weight
            for word, weight in self._starters.compute_weights().items()
            if not self._blocklist.matches(word)
            and any(self._get_starts(corpus, word, True) for corpus in self._corpora)
        }
        if not weights:
            raise ConstraintError(
                t"No word in starters can start a quote: each is banned or only ends sentences. "
                t"Add a word to starters, or shorten {'ban':option}."
            )
        return weights

    def _validate_starters_file(self) -> None:
        collection = self._collection
        vocabulary = collect_vocabulary(collection.corpora)
        for word in collection.config.settings.starters:
            if (normalized := normalize_case(word)) in vocabulary:
                continue
            if not find_phrase(tokenize_query(word, collection.patterns), collection.corpora):
                path = Path(collection.config.directory or "", "starters")
                raise OptionError(
                    f'{path}: the text does not contain "{word}". '
                    f"Remove or correct that line. {suggest_words(normalized, vocabulary)}",
                    "starters",
                    word,
                )
