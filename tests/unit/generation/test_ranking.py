"""Each term's direction and cap. No test depends on the value of a weight."""

from dataclasses import replace

import numpy as np
import pytest

from engine.generation import ranking
from engine.generation.constraints import Constraints
from engine.generation.generators.splice import build_candidate
from engine.generation.history import GenerationHistory
from engine.generation.ranking import MAX_COHERENCE, WEIGHTS
from tests.support.corpora import build_corpus, make_literal_candidate, make_request, retrieve_batch


@pytest.fixture
def history():
    return GenerationHistory([build_corpus()])


@pytest.fixture
def batch():
    return retrieve_batch()


def rank_candidates(candidates, history):
    coherence = ranking.discount_candidates(candidates, history)
    return ranking.rank_candidates(candidates, coherence, history)


def compute_length_terms(batch, char_counts, **fields):
    batch = replace(batch, char_count=np.array(char_counts))
    return ranking.compute_length_terms(batch, make_request(**fields)).tolist()


def test_rank_rises_with_coherence_up_to_its_cap(history):
    candidates = [make_literal_candidate("We won.", MAX_COHERENCE + step) for step in (-1, 0, 5)]
    below, at_cap, above = rank_candidates(candidates, history)
    assert below < at_cap == above


def test_rank_includes_the_prior(history):
    candidates = [make_literal_candidate("We won.", prior=prior) for prior in (0, 2)]
    low, high = rank_candidates(candidates, history)
    assert high - low == pytest.approx(2 * WEIGHTS["prior"])


def test_splices_and_their_candidates_rank_equally(batch, history):
    candidates = [build_candidate(make_request(), batch, index) for index in range(len(batch))]
    history.mark_used(candidates[0])
    coherence, priors = np.random.default_rng(1).normal(0, 3, (2, len(batch)))
    for candidate, *values in zip(candidates, coherence, priors, strict=True):
        candidate.coherence, candidate.prior = values
    repetition = history.repetition.measure_sentences([each.codes for each in candidates])
    coherence = ranking.discount_coherence(coherence, repetition)
    expected = ranking.rank_splices(batch, coherence, priors, history)
    assert rank_candidates(candidates, history) == pytest.approx(expected)


def test_only_splices_of_recently_used_sentences_are_penalized(batch, history):
    history.mark_used(build_candidate(make_request(), batch, 0))
    used = [batch.prefix_sentence[0], batch.suffix_sentence[0]]
    is_reused = np.isin(batch.prefix_sentence, used) | np.isin(batch.suffix_sentence, used)
    ranks = ranking.rank_splices(batch, *np.zeros((2, len(batch))), history)
    assert (ranks[is_reused] < 0).all()
    assert (ranks[~is_reused] == 0).all()


def test_length_penalty_grows_on_both_sides_of_the_target(batch):
    tiny, short, exact, long, huge = compute_length_terms(batch, [10, 30, 100, 300, 500])
    assert tiny < short < exact > long > huge


def test_target_length_is_clamped_to_the_bounds(batch):
    assert compute_length_terms(batch, [40], constraints=Constraints(max_chars=40)) == [0]
    assert compute_length_terms(batch, [400], constraints=Constraints(min_chars=400)) == [0]


def test_on_topic_splices_get_a_higher_prior(batch, history):
    off_topic, on_topic = (
        ranking.compute_priors(
            replace(batch, is_on_topic=np.full(len(batch), value)), make_request(), history
        )
        for value in (False, True)
    )
    assert (on_topic > off_topic).all()


def test_recently_used_words_lower_the_prior(batch, history):
    before = ranking.compute_priors(batch, make_request(), history)
    history.mark_used(build_candidate(make_request(), batch, 0))
    assert ranking.compute_priors(batch, make_request(), history)[0] < before[0]
