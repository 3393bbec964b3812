"""Extracts keywords from text, and samples their occurrences."""

import math
from collections.abc import Sequence
from itertools import pairwise
from random import Random

import numpy as np

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus
from engine.corpus.search import Phrase, get_phrase
from engine.generation.sampling import sample_indices
from engine.text.grammar import PosTag
from engine.text.normalization import is_unspaced

type KeywordGroup = tuple[Phrase, ...]
"""A text matches a group if it contains any of its phrases."""


def matches_group(text: str, group: KeywordGroup) -> bool:
    return any(phrase.occurs_in(text) for phrase in group)


def rank_keywords(tokens: Sequence[str], corpora: Sequence[Corpus]) -> list[tuple[float, Phrase]]:
    """Return the words of `tokens` that occur in `corpora`, with their scores, best first.

    A content word that is not frequent scores above 0.
    """
    # Most words of an unspaced script are two characters long.
    pairs = [pair for pair in pairwise(tokens) if all(is_unspaced(token[0]) for token in pair)]
    phrases = map(get_phrase, dict.fromkeys([*pairs, *((token,) for token in tokens)]))
    scored = [(_compute_keyword_score(each, corpora), each) for each in phrases if each.words]
    return sorted((pair for pair in scored if pair[0] > -math.inf), key=lambda pair: -pair[0])


def find_shared_keywords(words: Sequence[str], corpora: Sequence[Corpus]) -> KeywordGroup:
    """Return the best keywords among `words` that other sentences of `corpora` contain too."""
    ranked = rank_keywords(words, corpora)
    return tuple([p for score, p in ranked if score > 0 and p.count_occurrences(corpora) > 2][:4])


def sample_occurrences(
    group: KeywordGroup, corpus: Corpus, rng: Random, size: int
) -> tuple[Array, Array]:
    """Return the starts and stops of about `size` occurrences, shared among the phrases."""
    starts, stops, phrase_limit = [], [], math.ceil(size / len(group))
    for phrase in group:
        phrase_stops = phrase.find_stops(corpus)
        if len(phrase_stops) > phrase_limit:
            phrase_stops = phrase_stops[sample_indices(rng, len(phrase_stops), phrase_limit)]
        starts.append(phrase_stops - phrase.token_count)
        stops.append(phrase_stops)
    return np.concatenate(starts), np.concatenate(stops)


def _compute_keyword_score(phrase: Phrase, corpora: Sequence[Corpus]) -> float:
    for corpus in corpora:
        if len(stops := phrase.find_stops(corpus)):
            tag = corpus.pos_tags[corpus.tokens[stops[0] - 1]]
            rarity = math.log(corpus.word_count / len(stops) + 1)
            if tag >= PosTag.ADVERB:
                return rarity - 100
            if tag in (PosTag.NOUN, PosTag.NAME) or phrase.token_count > 1:
                return rarity - 1.5
            return rarity - (4.5 if tag == PosTag.WORD else 6)
    return -math.inf
