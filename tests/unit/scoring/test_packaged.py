"""Properties that hold for any trained weights."""

import numpy as np
import pytest

from engine.scoring.packaged import estimate_coherence, score_coherence


@pytest.fixture(params=[estimate_coherence, score_coherence])
def scorer(request):
    return request.param


def copy_arrays(*owners):
    values = (value for owner in owners for value in vars(owner).values())
    return [value.tobytes() for value in values if isinstance(value, np.ndarray)]


def test_each_splice_gets_a_finite_score(scorer, batch):
    scores = scorer(batch)
    assert scores.shape == (len(batch),)
    assert np.isfinite(scores).all()
    assert scores.std() > 0


def test_empty_batch_gets_no_scores(scorer, batch):
    assert scorer(batch.take(np.arange(0))).shape == (0,)


def test_score_does_not_depend_on_the_batch(scorer, batch):
    scores = scorer(batch)
    shuffled = np.random.default_rng(1).integers(len(batch), size=700)
    for indices in (shuffled, shuffled[:1], shuffled[:7]):
        batch.prefix_corpus.derived_values.clear()
        assert scorer(batch.take(indices)) == pytest.approx(scores[indices], abs=1e-4)


def test_score_does_not_depend_on_which_cuts_are_cached(batch, monkeypatch):
    expected = score_coherence(batch)
    for max_count in (len(batch), 5):
        monkeypatch.setattr("engine.scoring.packaged._MAX_CACHED_CUTS", max_count)
        batch.prefix_corpus.derived_values.clear()
        score_coherence(batch.take(np.arange(0, len(batch), 3)))
        assert score_coherence(batch) == pytest.approx(expected, abs=1e-4)


def test_scoring_mutates_nothing(scorer, batch):
    owners = batch, batch.prefix_corpus, batch.suffix_corpus
    arrays = copy_arrays(*owners)
    scores = scorer(batch)
    expected = scores.tolist()
    scores[:] = 0
    assert scorer(batch).tolist() == expected
    assert copy_arrays(*owners) == arrays
