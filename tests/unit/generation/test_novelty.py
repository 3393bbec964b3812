import numpy as np
import pytest

from engine.generation.batch import Batch
from engine.generation.candidates import Candidate, encode_sentence
from engine.generation.novelty import OVERLAP_WORDS, Novelty
from engine.generation.parameters import Parameters
from tests.support.corpora import SEA_TEXT, build_corpus, make_span, retrieve_batch

HISTORY_SIZE = Parameters().history_size


@pytest.fixture
def candidate():
    corpus = build_corpus(SEA_TEXT)
    return Candidate(make_span(corpus, 0, 0, 4), make_span(corpus, 2, 5), capitalize=True)


def make_novelty(text=SEA_TEXT):
    return Novelty([build_corpus(text)], Parameters())


def advance_novelty(novelty, sentence_count):
    for _ in range(sentence_count):
        novelty.add_sentence(encode_sentence("Zebras graze."))


def measure_pairs(novelty, *spans):
    batch = Batch([Candidate(span, capitalize=True) for span in spans])
    return novelty.measure_repetition(batch.spans, len(batch))["repeated_pairs"].tolist()


def test_repetition_counts_each_showing_and_halves_over_the_history_size():
    corpus, novelty = build_corpus(SEA_TEXT), make_novelty()
    spans = make_span(corpus, 4), make_span(corpus, 7)
    novelty.add_sentence(corpus.get_sentence_codes(4))
    once, other = measure_pairs(novelty, *spans)
    assert once > 5 > other == 0
    novelty.add_sentence(corpus.get_sentence_codes(4))
    assert measure_pairs(novelty, *spans)[0] == pytest.approx(2 * once, rel=0.01)
    advance_novelty(novelty, HISTORY_SIZE)
    assert measure_pairs(novelty, *spans)[0] == pytest.approx(once, rel=0.01)


def test_repetition_does_not_favour_a_short_sentence():
    corpus, novelty = build_corpus(SEA_TEXT), make_novelty()
    novelty.add_sentence(corpus.get_sentence_codes(4))
    short, long = measure_pairs(novelty, make_span(corpus, 4, 8), make_span(corpus, 4, 2))
    assert short == pytest.approx(long, rel=0.15)


def test_ngram_cooldown_is_shorter_in_a_short_text(candidate):
    long, short = (make_novelty("Lions sleep. " * count) for count in (2000, 100))
    for novelty in (long, short):
        novelty.add_sentence(candidate.codes)
        assert novelty.has_recent_ngram([0, *candidate.codes[-OVERLAP_WORDS:]])
        assert not novelty.has_recent_ngram([0, *candidate.codes[1 - OVERLAP_WORDS :]])
        advance_novelty(novelty, HISTORY_SIZE - 1)
    assert long.has_recent_ngram(candidate.codes)
    assert not short.has_recent_ngram(candidate.codes)
    advance_novelty(long, 1)
    assert not long.has_recent_ngram(candidate.codes)
    assert long.has_sentence(candidate.codes)


def test_unused_share_counts_source_sentences_and_recovers(candidate):
    novelty, sentence_count = make_novelty(), len(build_corpus(SEA_TEXT).starts)
    novelty.add_sentence(candidate.codes, candidate.spans)
    assert novelty.compute_unused_share() == pytest.approx(1 - 2 / sentence_count)
    advance_novelty(novelty, HISTORY_SIZE)
    assert novelty.compute_unused_share() == 1


def test_sentence_that_opens_a_good_quote_is_a_likely_overlap_while_the_quote_is_good():
    batch, corpus, novelty = retrieve_batch(), build_corpus(), make_novelty()
    is_long = batch.prefix_end - batch.prefix_start > OVERLAP_WORDS + 2
    sentence_index = np.bincount(batch.prefix_sentence[is_long]).argmax()
    opening = corpus.get_sentence(sentence_index).split()[: OVERLAP_WORDS + 1]
    novelty.good_quotes = [build_corpus(" ".join([*opening, "zebras graze."]))]
    assert set(batch.prefix_sentence[novelty.find_likely_overlaps(batch)]) == {sentence_index}
    novelty.good_quotes = []
    assert not novelty.find_likely_overlaps(batch).any()
