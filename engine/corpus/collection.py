"""All the text of a voice: the corpora of its sources, and the good quotes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial

import numpy as np

from engine.chain import TableChain
from engine.common.errors import OptionError
from engine.common.progress import ProgressCallback
from engine.common.sanitize import sanitize_text
from engine.config.sources import Source, VoiceConfig
from engine.corpus.cache import load_or_build
from engine.corpus.corpus import Corpus, hash_token
from engine.corpus.feedback import FeedbackCorpus, QuoteSentences
from engine.text.normalization import normalize_case
from engine.text.punctuation import apply_quote_style
from engine.text.tokenizer import ProtectedPatterns, tokenize_query
lazy from engine.corpus.build import build_corpus
lazy from engine.corpus.pooling import build_pools

MAX_SEPARATE_SOURCES = 12
"""With more sources than this, they are pooled, and all the pools share one cache file."""


class CorpusCollection:
    """Loads the sources of `config`. `good_quotes` parameters hold each good quote's sentences."""

    def __init__(self, config: VoiceConfig, progress: ProgressCallback) -> None:
        self.config, settings = config, config.settings
        self.patterns = ProtectedPatterns(settings.marker, settings.units)
        self._progress, self._is_pooled = progress, len(config.sources) > MAX_SEPARATE_SOURCES
        # `check_weights` reports a wrong number of weights when a quote is generated.
        weights = settings.options.weight
        self._weights = weights if len(weights) == len(config.sources) else ()
        self.corpora = self._load_corpora(self._weights)
        self._get_regrouped_corpora = lru_cache(maxsize=1)(self._load_corpora)
        self.language, self.quote_style = self.corpora[0].language, self.corpora[0].quote_style
        self.notices = [notice for corpus in self.corpora for notice in corpus.notices]
        self.speaker_aliases = tuple(sorted({*each.speaker_aliases for each in self.corpora}))
        self.files = [corpus.files[index] for _, corpus, index in _list_files(self.corpora)]
        self.word_count = sum(corpus.word_count for corpus in self.corpora)
        self.is_count_table = not self.word_count and any(c.count_rows for c in self.corpora)
        keep_contacts = bool(settings.options.keep_contacts)
        self.feedback = FeedbackCorpus(self.language, self.patterns, keep_contacts)

    def load_complete_text(self) -> CorpusCollection:
        """Return the collection without the option `exclude`, which is no part of its identity."""
        sources = self.config.sources
        if any(s.is_stream for s in sources) or not any(
            s.settings.options.exclude for s in sources
        ):
            return self
        sources = [
            Source(s.path, replace(s.settings, options=replace(s.settings.options, exclude=())))
            for s in sources
        ]
        return CorpusCollection(replace(self.config, sources=sources), self._progress)

    def get_weighted_corpora(
        self, weights: tuple[float, ...]
    ) -> tuple[list[Corpus], Sequence[float]]:
        """Return the corpora to sample and their weights, given the sources' `weights` or ()."""
        if not self._is_pooled:
            return self.corpora, weights
        pools = self.corpora if weights == self._weights else self._get_regrouped_corpora(weights)
        return pools, [
            sum(weights[index] if weights else 1 for index in set(pool.file_sources))
            for pool in pools
        ]

    @cached_property
    def count_rows(self) -> list[tuple[int, list[str]]]:
        """The rows of all count tables in lower case, with sentence markers as periods."""
        return [
            (count, list(map(_normalize_table_word, ngram)))
            for corpus in self.corpora
            for count, ngram in corpus.count_rows
        ]

    def count_starters(self) -> Counter[str]:
        """Return how many source sentences begin with each word."""
        counts = Counter[str]()
        for corpus in self.corpora:
            form_counts = np.bincount(corpus.first_word_forms, minlength=1).data
            for form_id, word in corpus.starter_words.items():
                counts[apply_quote_style(word, self.quote_style)] += form_counts[form_id]
        return counts

    def count_feedback_words(self, good_quotes: Sequence[QuoteSentences]) -> int:
        return sum(corpus.word_count for corpus in self.feedback.get_corpora(good_quotes))

    def iter_sentences(self, good_quotes: Sequence[QuoteSentences]) -> Iterator[str]:
        parts = [
            corpus.iter_file_sentences(index) for _, corpus, index in _list_files(self.corpora)
        ]
        parts += map(Corpus.iter_sentences, self.feedback.get_corpora(good_quotes))
        return (apply_quote_style(text, self.quote_style) for part in parts for text in part)

    def count_followers(self, after: str, good_quotes: Sequence[QuoteSentences]) -> Counter[str]:
        """Return how often each lower-case token follows the tokens of `after`."""
        tokens = tokenize_query(after, self.patterns)
        if not tokens:
            raise OptionError(t"{'after':option} is empty. Give a phrase.", "after", after)
        counts = TableChain(self.count_rows).followers(tokens)
        for corpus in (*self.corpora, *self.feedback.get_corpora(good_quotes)):
            indices = corpus.suffix_index.find_indices_after(tuple(map(hash_token, tokens)))
            form_ids, form_counts = np.unique(
                corpus.tokens[indices[indices < len(corpus.tokens)]], return_counts=True
            )
            for form_id, count in zip(form_ids.tolist(), form_counts.tolist(), strict=True):
                counts[apply_quote_style(corpus.forms[form_id], self.quote_style).lower()] += count
        return counts

    def _load_corpora(self, weights: Sequence[float]) -> list[Corpus]:
        sources, progress = self.config.sources, self._progress
        if self._is_pooled:
            corpora = _load_cached(
                sources, weights, partial(build_pools, sources, weights, progress)
            )
        else:
            corpora = [
                *_load_cached([source], (), partial(_build_source, source, progress))
                for source in sources
            ]
        # Duplicate file names, such as `input` in a mashup, get their directory as a prefix.
        name_counts = Counter(file.name for corpus in corpora for file in corpus.files)
        for source_index, corpus, index in _list_files(corpora):
            if name_counts[(file := corpus.files[index]).name] > 1:
                name = f"{sources[source_index].directory_name}/{file.name}"
                corpus.files[index] = replace(file, name=name)
        return corpora


def _list_files(corpora: Sequence[Corpus]) -> list[tuple[int, Corpus, int]]:
    """Return each file's source index, corpus and index in that corpus, in source order."""
    files = [
        (corpus.file_sources[index] if corpus.file_sources else corpus_index, corpus, index)
        for corpus_index, corpus in enumerate(corpora)
        for index in range(len(corpus.files))
    ]
    return sorted(files, key=lambda file: file[0])


def _load_cached(
    sources: Sequence[Source], weights: Sequence[float], build: Callable[[], list[Corpus]]
) -> list[Corpus]:
    if any(source.is_stream for source in sources):
        return build()
    return load_or_build(lambda: [weights, *map(Source.compute_fingerprint, sources)], build)


def _build_source(source: Source, progress: ProgressCallback) -> list[Corpus]:
    settings = source.settings
    patterns = ProtectedPatterns(settings.marker, settings.units)
    return [build_corpus(source.read(progress), settings.options.language, patterns, progress)]


def _normalize_table_word(word: str) -> str:
    return "." if word in ("<s>", "</s>") else normalize_case(sanitize_text(word))
