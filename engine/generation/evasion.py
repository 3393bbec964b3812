"""The subject of an evasion: both parts of it acknowledge a message and name nothing specific."""

from collections.abc import Sequence
from typing import override

import numpy as np

from engine.common.arrays import Array, split_blocks
from engine.corpus.corpus import Corpus, cache_per_corpus
from engine.corpus.splices import Spans
from engine.generation.subject import Subject
from engine.scoring.word_vectors import DIMENSIONS, embed_forms, embed_texts, normalize_rows
from engine.text.normalization import split_normalized_words

_EXAMPLES = (
    *("That is a fair question", "It deserves an honest answer", "I cannot say more at the moment"),
    *("I hear you, and I understand how you feel", "Thank you for writing to me", "I am sorry"),
    *("I do not know yet", "I will think about it", "We take this seriously", "Time will tell"),
    *("I appreciate your concern", "You are probably right", "We will do our best"),
    *("We will look into it", "I am grateful for your patience", "I know that this is difficult"),
    *("We have a lot to learn", "We must look to the future", "I am always ready to listen"),
)
"""Never printed. They define the meanings to be near, and the words that are not specific."""
_COSINE_WEIGHT, _SPECIFICITY_WEIGHT = 0.45, 0.13
"""They scale the score of two parts to the range of a cosine."""
_BLOCK_SIZE = 64


class Evasion(Subject):
    """It uses the word vectors at every quality, because it scores each part separately."""

    def __init__(self) -> None:
        super().__init__(". ".join(_EXAMPLES), None)
        self._example_vectors = embed_texts(_EXAMPLES)

    @override
    def score_spans(self, groups: Sequence[Spans], row_count: int) -> Array:
        totals = np.zeros(row_count)
        # A guest's specific words are the joke.
        for corpus, starts, stops, rows in (each for each in groups if not each.corpus.is_guest):
            keys = starts.astype(np.int64) << 32 | stops
            _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
            scores = self._score_parts(corpus, starts[firsts], stops[firsts])
            totals += np.bincount(rows, scores[inverse], row_count)
        return totals

    @override
    def score_candidates(self, groups: Sequence[Spans], texts: Sequence[str]) -> Array:
        return self.score_spans(groups, len(texts))

    def _score_parts(self, corpus: Corpus, starts: Array, stops: Array) -> Array:
        (codes, scales, _), sums = embed_forms(corpus), np.empty((len(starts), DIMENSIONS))
        for block in split_blocks(len(starts), _BLOCK_SIZE):
            indices = starts[block, None] + np.arange((stops - starts)[block].max())
            forms = corpus.tokens.take(indices, mode="clip")
            weights = (scales[forms] * (indices < stops[block, None])).astype(np.float32)
            sums[block] = (weights[:, None] @ codes.take(forms, 0).astype(np.float32))[:, 0]
        cosines = (normalize_rows(sums) @ self._example_vectors.T).max(axis=1)
        specificities = corpus.sum_over_spans(_measure_specificities(corpus), starts, stops)
        return _COSINE_WEIGHT * cosines - _SPECIFICITY_WEIGHT * specificities


@cache_per_corpus
def _measure_specificities(corpus: Corpus) -> Array:
    """A form is specific if its vector is long, and unlike that of every word of the examples."""
    vectors, words = embed_forms(corpus), split_normalized_words(" ".join(_EXAMPLES))
    return (vectors.norms - vectors.multiply(embed_texts(words).T).max(axis=1)) ** 2
