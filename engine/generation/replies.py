"""Replies by meaning: finds the sentences of a text that address a message."""

from collections.abc import Sequence
from typing import override

import numpy as np

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus
from engine.corpus.search import Blocklist, Phrase
from engine.corpus.splices import Spans
from engine.generation.candidates import Candidate
from engine.generation.keywords import KeywordGroup
from engine.generation.ranking import select_top
from engine.generation.subject import Embedder, Subject
from engine.text.normalization import normalize_case

_SHORTLIST_SIZE, _SENTENCE_COUNT = 32, 6
_MIN_EMBEDDER_SIMILARITY, _MIN_WORD_VECTOR_SIMILARITY = 0.4, 0.45
"""The cosine from which a text addresses a message. Chosen on model-labelled pairs."""
_MIN_COHERENCE = -0.8
"""In log odds. Chosen on the same labels."""


class _LocatedWord(Phrase):
    """One occurrence of a word, so that retrieval starts from the word in that sense only."""

    def __init__(self, corpus: Corpus, token_index: int) -> None:
        super().__init__([normalize_case(corpus.forms[corpus.tokens[token_index]])])
        self._corpus, self._stops = corpus, np.array([token_index + 1])

    @override
    def find_stops(self, corpus: Corpus) -> Array:
        return self._stops if corpus is self._corpus else self._stops[:0]


class Message(Subject):
    def __init__(self, text: str, embed: Embedder | None) -> None:
        super().__init__(text, embed)
        self._min_similarity = _MIN_EMBEDDER_SIMILARITY if embed else _MIN_WORD_VECTOR_SIMILARITY

    def is_addressed_by(self, candidate: Candidate) -> bool:
        """Only the voice's own words count: a guest's or typed ones would dilute them."""
        spans = [span for span in candidate.spans if not span.corpus.is_guest]
        # The packaged scorer's coherence is too weak a signal, and a joke need not be coherent.
        is_scored = self.embed and len(spans) == len(candidate.spans)
        if is_scored and candidate.scores.get("coherence", 0) < _MIN_COHERENCE:
            return False
        text = "".join(corpus.get_text(start, stop) for corpus, start, stop in spans)
        return bool(self.score_texts([text])[0] >= self._min_similarity)

    def locate_keywords(self, corpora: Sequence[Corpus], blocklist: Blocklist) -> KeywordGroup:
        """Return the most relevant word of each of the sentences that address the message best."""
        shortlist = self._list_nearest_sentences(corpora)
        similarities = self.score_texts([corpus.get_sentence(index) for corpus, index in shortlist])
        keywords: list[Phrase] = []
        for row in np.argsort(-similarities, kind="stable").tolist():
            if similarities[row] < self._min_similarity or len(keywords) == _SENTENCE_COUNT:
                break
            corpus, index = shortlist[row]
            start, stop = corpus.starts[index], corpus.stops[index]
            scores = self.score_keywords(corpus)[corpus.tokens[start:stop]]
            keyword = _LocatedWord(corpus, int(start + scores.argmax()))
            if scores.max() > 0 and not blocklist.matches(keyword.text):
                keywords.append(keyword)
        return tuple(keywords)

    def _list_nearest_sentences(self, corpora: Sequence[Corpus]) -> list[tuple[Corpus, int]]:
        """Shortlist by the word vectors, because the embedder is too slow for a whole text."""
        rows = []
        for corpus in corpora:
            spans = Spans.from_ranges(corpus, corpus.starts, corpus.stops)
            scores = self.score_spans([spans], len(corpus.starts))
            rows += [(scores[i], corpus, i) for i in select_top(scores, _SHORTLIST_SIZE).tolist()]
        rows.sort(key=lambda row: -row[0])
        return [(corpus, index) for _, corpus, index in rows[:_SHORTLIST_SIZE]]
