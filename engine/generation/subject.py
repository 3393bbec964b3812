"""Steering by meaning: a text's embedding, and how near candidates and words are to it."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus
from engine.corpus.search import Blocklist, get_phrase
from engine.corpus.splices import Spans
from engine.generation.keywords import KeywordGroup
from engine.text.grammar import PosTag
from engine.text.normalization import normalize_case
lazy from engine.scoring.word_vectors import (
    embed_forms,
    embed_texts,
    normalize_rows,
    project_embeddings,
    score_forms,
)

type Embedder = Callable[[Sequence[str]], Array]

_MAX_KEYWORDS = 12
_MIN_RELATIVE_SCORE = 0.55


class Subject:
    def __init__(self, text: str, embed: Embedder | None) -> None:
        """`embed` is the sentence embedder. Without it, the packaged word vectors are used."""
        self.text, self.embed = text, embed
        self._vector = (embed or embed_texts)([text])[0]
        # The projection has the meaning of the whole, and the word vectors that of rare words.
        word_vector = normalize_rows(project_embeddings(self._vector) + embed_texts([text])[0])
        self._score_forms = lru_cache(maxsize=16)(lambda corpus: score_forms(corpus, word_vector))

    def score_keywords(self, corpus: Corpus) -> Array:
        """Return how near each form is to the subject, or 0 unless it is a content word."""
        # A dot product favours names, and a cosine vague words, so this is between them.
        scores = self._score_forms(corpus) / np.sqrt(embed_forms(corpus).norms + 1e-6)
        return scores * (corpus.pos_tags < PosTag.ADVERB) * (corpus.form_counts > 0)

    def find_keywords(self, corpora: Sequence[Corpus], blocklist: Blocklist) -> KeywordGroup:
        """Return the content words of `corpora` that are nearest to the subject."""
        scores: dict[str, float] = {}
        for corpus in corpora:
            form_scores = self.score_keywords(corpus)
            for form_id in np.argsort(-form_scores, kind="stable")[: 2 * _MAX_KEYWORDS].tolist():
                scores[normalize_case(corpus.forms[form_id])] = form_scores.item(form_id)
        words = [word for word in scores if scores[word] > 0 and not blocklist.matches(word)]
        words = sorted(words, key=lambda word: -scores[word])[:_MAX_KEYWORDS]
        nearest = (word for word in words if scores[word] >= _MIN_RELATIVE_SCORE * scores[words[0]])
        return tuple(get_phrase((word,)) for word in nearest)

    def score_spans(self, groups: Sequence[Spans], row_count: int) -> Array:
        """Return each row's approximate cosine similarity, from the word vectors."""
        products, squared_norms = np.zeros((2, row_count))
        for corpus, starts, stops, rows in groups:
            for totals, values in (
                (products, self._score_forms(corpus)),
                (squared_norms, embed_forms(corpus).norms ** 2),
            ):
                totals += np.bincount(rows, corpus.sum_over_spans(values, starts, stops), row_count)
        return products / np.sqrt(np.maximum(squared_norms, 0) + 1e-3)

    def score_candidates(self, groups: Sequence[Spans], texts: Sequence[str]) -> Array:
        """Return the most accurate similarity of the `texts` that consist of `groups`."""
        return self.score_texts(texts)

    def score_texts(self, texts: Sequence[str]) -> Array:
        return (self.embed or embed_texts)(texts) @ self._vector
