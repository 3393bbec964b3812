import pytest

from engine.corpus.search import Blocklist
from engine.generation.candidates import Candidate
from engine.generation.constraints import Constraints
from engine.generation.filters import CandidateFilter
from engine.generation.freshness import is_fresh
from engine.generation.novelty import OVERLAP_WORDS, Novelty
from engine.generation.parameters import Parameters
from engine.generation.request import Tolerance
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
    novelty = Novelty([build_corpus()], Parameters())
    novelty.good_quotes = [build_corpus(GOOD)]
    corpora = [build_corpus(), build_corpus(SEA_TEXT), *novelty.good_quotes]
    return CandidateFilter(corpora, novelty, RATED.__eq__, 3)


def make_overlapping_text(text, word_count):
    """Return a fresh sentence that starts with `word_count` words of `text`."""
    return " ".join([*text.split()[:word_count], NEW.lower()])


def find_tolerance(candidate_filter, text, **fields):
    """Return the name of the lowest tolerance that accepts `text`, or None."""
    candidate, request = make_literal_candidate(text), make_request(**fields)
    accepting = (
        t for t in Tolerance if candidate_filter.accepts(candidate, request._replace(tolerance=t))
    )
    return next((tolerance.name for tolerance in accepting), None)


@pytest.mark.parametrize(
    ("text", "fields", "expected"),
    [
        (NEW, {}, "NONE"),
        (NEW, {"constraints": Constraints(max_chars=10)}, None),
        (NEW, {"constraints": Constraints(blocklist=Blocklist(["river"]))}, None),
        ("Zebras graze (beside the quiet river.", {}, None),
        ("?!", {"constraints": Constraints(requires_freshness=False)}, None),
        (COPIED, {}, None),
        (COPIED.upper().replace(",", ""), {}, None),
        (COPIED, {"constraints": Constraints(requires_freshness=False)}, "NONE"),
        (RATED, {}, "REPEATED_SENTENCE"),
        ("Zebras graze here and zebras graze here.", {}, "REPEATED_PHRASE"),
        (NEW, {"preceding": ("We like the quiet river.",)}, "REPEATED_PHRASE"),
        (NEW, {"following": ("We like the quiet river.",)}, "REPEATED_PHRASE"),
        (NEW, {"preceding": ("We like a quiet river.",)}, "NONE"),
        (NEW, {"preceding": (NEW,)}, None),
    ],
)
def test_candidate_needs_the_tolerance_of_its_fault(candidate_filter, text, fields, expected):
    assert find_tolerance(candidate_filter, text, **fields) == expected


def test_used_sentence_is_recognized_in_any_case_and_punctuation(candidate_filter):
    candidate_filter.novelty.add_sentence(make_literal_candidate(NEW).codes)
    text = "ZEBRAS graze, beside the quiet river!"
    assert find_tolerance(candidate_filter, text) == "REPEATED_SENTENCE"


@pytest.mark.parametrize(("is_humorous", "expected"), [(False, "NONE"), (True, "NGRAM_OVERLAP")])
def test_only_a_joke_needs_a_new_ending(candidate_filter, is_humorous, expected):
    candidate_filter.novelty.add_sentence(make_literal_candidate(NEW).codes)
    text = "Herons fish in the quiet river."
    assert find_tolerance(candidate_filter, text, is_humorous=is_humorous) == expected


@pytest.mark.parametrize(("text", "expected"), [(NEW, True), (RATED, False), (COPIED, False)])
def test_prefetched_sentences_are_checked_again(candidate_filter, text, expected):
    texts = ["Herons fish in shallow water.", text]
    assert candidate_filter.are_still_new(texts, Constraints(), allows_overlap=False) is expected


@pytest.mark.parametrize("allows_overlap", [True, False])
def test_prefetched_sentence_is_checked_against_good_quotes(candidate_filter, allows_overlap):
    texts = [make_overlapping_text(GOOD, OVERLAP_WORDS)]
    assert candidate_filter.are_still_new(texts, Constraints(), allows_overlap) is allows_overlap


@pytest.mark.parametrize("origin", ["good", "shown"])
@pytest.mark.parametrize(
    ("word_count", "expected"), [(OVERLAP_WORDS - 1, "NONE"), (OVERLAP_WORDS, "NGRAM_OVERLAP")]
)
def test_eight_shared_words_are_an_overlap(candidate_filter, origin, word_count, expected):
    shown = "Herons fish in shallow water while the tide is out and the gulls are asleep."
    candidate_filter.novelty.add_sentence(make_literal_candidate(shown).codes)
    text = make_overlapping_text(GOOD if origin == "good" else shown, word_count)
    assert find_tolerance(candidate_filter, text) == expected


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
