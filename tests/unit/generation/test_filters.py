from random import Random
from types import SimpleNamespace

import pytest

from engine.corpus.search import Blocklist
from engine.generation.candidates import Candidate
from engine.generation.constraints import Constraints
from engine.generation.filters import CandidateFilter, FilterResult
from engine.generation.history import ECHO_WORDS, GenerationHistory
from engine.generation.overlap import is_fresh
from tests.support.corpora import (
    SEA_TEXT,
    build_corpus,
    make_literal_candidate,
    make_request,
    make_span,
)

NEW = "Zebras graze beside the quiet river."
RATED = "Llamas sleep under the tall trees."
COPIED = "The ship left the harbour at dawn, and the wind was in the west."
GOOD = "Otters swim across the wide lake when the moon is full and the night is warm."


@pytest.fixture
def candidate_filter():
    history = GenerationHistory([build_corpus()])
    history.feedback = [build_corpus(GOOD)]
    corpora = [build_corpus(), build_corpus(SEA_TEXT), *history.feedback]
    return CandidateFilter(corpora, history, RATED.__eq__, 3, Random(1))


def make_overlapping_text(text, word_count):
    """Return a fresh sentence that starts with `word_count` words of `text`."""
    return " ".join([*text.split()[:word_count], NEW.lower()])


def classify_text(candidate_filter, text, **fields):
    [result] = candidate_filter.classify([make_literal_candidate(text)], make_request(**fields))
    return result


@pytest.mark.parametrize(
    ("text", "fields", "expected"),
    [
        (NEW, {}, "ACCEPTED"),
        (NEW, {"constraints": Constraints(max_chars=10)}, "REJECTED"),
        (NEW, {"constraints": Constraints(blocklist=Blocklist(["river"]))}, "REJECTED"),
        ("Zebras graze (beside the quiet river.", {}, "REJECTED"),
        ("?!", {"constraints": Constraints(requires_freshness=False)}, "REJECTED"),
        (COPIED, {}, "REJECTED"),
        (COPIED.upper().replace(",", ""), {}, "REJECTED"),
        (COPIED, {"constraints": Constraints(requires_freshness=False)}, "ACCEPTED"),
        (RATED, {}, "ALREADY_USED"),
        (RATED, {"constraints": Constraints(max_chars=10)}, "REJECTED"),
        ("Zebras graze here and zebras graze here.", {}, "REPETITIVE"),
        (NEW, {"preceding": ("We like the quiet river.",)}, "REPETITIVE"),
        (NEW, {"following": ("We like the quiet river.",)}, "REPETITIVE"),
        (NEW, {"preceding": ("We like a quiet river.",)}, "ACCEPTED"),
    ],
)
def test_candidate_is_classified(candidate_filter, text, fields, expected):
    assert classify_text(candidate_filter, text, **fields) is FilterResult[expected]


def test_used_sentence_is_recognized_in_any_case_and_punctuation(candidate_filter):
    candidate_filter.history.mark_used(make_literal_candidate(NEW))
    text = "ZEBRAS graze, beside the quiet river!"
    assert classify_text(candidate_filter, text) is FilterResult.ALREADY_USED


def test_disliked_join_is_accepted_with_its_probability(candidate_filter):
    request = make_request(preferences=SimpleNamespace(compute_join_acceptance=lambda _: 0.25))
    results = candidate_filter.classify([make_literal_candidate(NEW)] * 400, request)
    assert set(results) == {FilterResult.ACCEPTED, FilterResult.REPETITIVE}
    assert results.count(FilterResult.ACCEPTED) == pytest.approx(100, abs=30)


@pytest.mark.parametrize(("text", "expected"), [(NEW, True), (RATED, False), (COPIED, False)])
def test_prefetched_sentences_are_checked_again(candidate_filter, text, expected):
    texts = ["Herons fish in shallow water.", text]
    assert candidate_filter.are_still_new(texts, Constraints(), allows_echoes=False) is expected


@pytest.mark.parametrize("allows_echoes", [True, False])
def test_prefetched_sentence_is_checked_against_good_quotes(candidate_filter, allows_echoes):
    texts = [make_overlapping_text(GOOD, ECHO_WORDS)]
    assert candidate_filter.are_still_new(texts, Constraints(), allows_echoes) is allows_echoes


@pytest.mark.parametrize("origin", ["good", "shown"])
@pytest.mark.parametrize(
    ("word_count", "allows_echoes", "expected"),
    [
        (ECHO_WORDS - 1, False, "ACCEPTED"),
        (ECHO_WORDS, False, "REJECTED"),
        (ECHO_WORDS, True, "ACCEPTED"),
    ],
)
def test_echo_is_rejected_unless_allowed(
    candidate_filter, origin, word_count, allows_echoes, expected
):
    shown = "Herons fish in shallow water until the tide comes in again."
    candidate_filter.history.mark_used(make_literal_candidate(shown))
    text = make_overlapping_text(GOOD if origin == "good" else shown, word_count)
    result = classify_text(candidate_filter, text, allows_echoes=allows_echoes)
    assert result is FilterResult[expected]


@pytest.mark.parametrize(("word_count", "limit"), [(10, 7), (40, 15)])
def test_consecutive_overlap_is_limited_by_ratio_and_word_count(word_count, limit):
    words = [f"old{index}" for index in range(50)]
    corpus = build_corpus(" ".join(words) + ".")
    for overlap in (limit, limit + 1):
        new_words = [f"new{index}" for index in range(word_count - overlap)]
        candidate = make_literal_candidate(" ".join(words[:overlap] + new_words))
        assert is_fresh(candidate, [corpus]) == (overlap == limit)


def test_source_sentence_with_one_word_replaced_is_not_fresh():
    corpus = build_corpus("We rowed to the shore in the dark with a lantern. They saw a whale.")
    spans = make_span(corpus, 0, 0, 4), make_span(corpus, 1, 3, 4), make_span(corpus, 0, 5)
    candidate = Candidate(*spans, capitalize=True)
    assert candidate.text == "We rowed to the whale in the dark with a lantern."
    assert not is_fresh(candidate, [corpus])
