"""Replies by meaning: finds the sentences of a text that address a message."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple, override

import numpy as np

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus
from engine.corpus.search import Blocklist, Phrase
from engine.corpus.splices import Spans
from engine.corpus.stemming import find_inflections
from engine.generation.candidates import Candidate
from engine.generation.keywords import KeywordGroup
from engine.generation.ranking import select_top
from engine.generation.subject import Embedder, Subject
from engine.text.grammar import PosTag
from engine.text.normalization import normalize_case, split_normalized_words

_NEAREST_COUNT, _SHARED_WORD_COUNT = 32, 12
"""The sentences that are shortlisted by the word vectors, and by a word of the message."""
_MAX_MESSAGE_WORDS = 200
_SENTENCE_COUNT, _SIMILARITY_MARGIN = 4, 0.1
"""Limit the source sentences, which share the language model's budget, to those near the best."""


class _Thresholds(NamedTuple):
    """The cosines from which a text addresses a message. Chosen on model-labelled pairs."""

    sentence: float
    """For the nearest source sentence."""
    splice: float
    """For the reply, and for the other sentences that it may come from."""


_EMBEDDER_THRESHOLDS, _WORD_VECTOR_THRESHOLDS = _Thresholds(0.42, 0.35), _Thresholds(0.45, 0.45)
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
        self._thresholds = _EMBEDDER_THRESHOLDS if embed else _WORD_VECTOR_THRESHOLDS

    def is_addressed_by(self, candidate: Candidate) -> bool:
        """Only the voice's own words count: a guest's or typed ones would dilute them."""
        spans = [span for span in candidate.spans if not span.corpus.is_guest]
        # The packaged scorer's coherence is too weak a signal, and a joke need not be coherent.
        is_scored = self.embed and len(spans) == len(candidate.spans)
        if is_scored and candidate.scores.get("coherence", 0) < _MIN_COHERENCE:
            return False
        text = "".join(corpus.get_text(start, stop) for corpus, start, stop in spans)
        return bool(self.score_texts([text])[0] >= self._thresholds.splice)

    def locate_keywords(self, corpora: Sequence[Corpus], blocklist: Blocklist) -> KeywordGroup:
        """Return the most relevant word of each of the sentences that address the message best."""
        # The embedder is too slow for a whole text, so it reads a shortlist.
        token_indices = self._locate_nearest_words(corpora) | self._locate_shared_words(corpora)
        words = [_LocatedWord(corpus, index) for (corpus, _), index in token_indices.items()]
        similarities = self.score_texts([c.get_sentence(index) for c, index in token_indices])
        rows = np.argsort(-similarities, kind="stable")
        if (best := similarities.max(initial=0)) < self._thresholds.sentence:
            return ()
        minimum = max(best - _SIMILARITY_MARGIN, self._thresholds.splice)
        nearest = (words[row] for row in rows if similarities[row] >= minimum)
        return tuple(word for word in nearest if not blocklist.matches(word.text))[:_SENTENCE_COUNT]

    def _locate_nearest_words(self, corpora: Sequence[Corpus]) -> dict[tuple[Corpus, int], int]:
        """Return the index of the nearest word, by each of the nearest sentences."""
        rows, token_indices = [], {}
        for corpus in corpora:
            spans = Spans.from_ranges(corpus, corpus.starts, corpus.stops)
            scores = self.score_spans([spans], len(corpus.starts))
            rows += [(scores[i], corpus, i) for i in select_top(scores, _NEAREST_COUNT).tolist()]
        form_scores = {corpus: self.score_keywords(corpus) for corpus in corpora}
        for _, corpus, index in sorted(rows, key=lambda row: -row[0])[:_NEAREST_COUNT]:
            start, stop = corpus.starts.item(index), corpus.stops.item(index)
            if (scores := form_scores[corpus][corpus.tokens[start:stop]]).max() > 0:
                token_indices[corpus, index] = start + int(scores.argmax())
        return token_indices

    def _locate_shared_words(self, corpora: Sequence[Corpus]) -> dict[tuple[Corpus, int], int]:
        """The same for the message's rarest nouns in any inflection, which may have no vector."""
        words = dict.fromkeys(split_normalized_words(self.text)[:_MAX_MESSAGE_WORDS])
        phrases = [*find_inflections(word, corpora) for word in words]
        occurrences = (
            (corpus, stop - 1)
            for phrase in sorted(phrases, key=lambda each: each.count_occurrences(corpora))
            for corpus in corpora
            for stop in phrase.find_stops(corpus)[:_SHARED_WORD_COUNT].tolist()
            if corpus.pos_tags[corpus.tokens[stop - 1]] <= PosTag.NAME
        )
        rarest_last = list(islice(occurrences, _SHARED_WORD_COUNT))[::-1]
        return {(corpus, corpus.find_sentence_index(index)): index for corpus, index in rarest_last}
