"""Each column's direction and limit. No test depends on the value of a weight."""

from dataclasses import replace

import numpy as np
import pytest

from engine.generation import columns
from engine.generation.batch import Batch
from engine.generation.constraints import Constraints
from engine.generation.generators.splice import build_candidate
from engine.generation.parameters import Parameters
from engine.generation.ranking import compute_terms, sum_terms
from engine.generation.stages import Stage, run_stage
from tests.support.corpora import make_context, make_request, retrieve_batch


def compute_ranks(is_humorous=False, **scores):
    scores = {name: np.array(values, float) for name, values in scores.items()}
    row_count = len(next(iter(scores.values())))
    return sum_terms(compute_terms(scores, Parameters(), is_humorous), row_count).tolist()


def rank_lengths(char_counts, **fields):
    batch = Batch(replace(retrieve_batch(), char_count=np.array(char_counts)))
    return compute_ranks(**columns.score_length(batch, make_context(make_request(**fields))))


def test_coherence_adds_less_rank_the_higher_it_is():
    gains = np.diff(compute_ranks(coherence=[-3, 0, 3, 6]))
    assert gains[0] > gains[1] > gains[2] > 0


@pytest.mark.parametrize("is_humorous", [False, True])
def test_humor_outranks_coherence_only_in_a_joke(is_humorous):
    dull, amusing = compute_ranks(is_humorous, coherence=[4, 1], humor=[-2, 2])
    assert (amusing > dull) == is_humorous


def test_length_penalty_grows_on_both_sides_of_the_target():
    tiny, short, exact, long, huge = rank_lengths([10, 30, 100, 300, 500])
    assert tiny < short < exact > long > huge


def test_target_length_is_clamped_to_the_bounds():
    assert rank_lengths([40], constraints=Constraints(max_chars=40)) == [0]
    assert rank_lengths([400], constraints=Constraints(min_chars=400)) == [0]


@pytest.mark.parametrize("scorer", [columns.score_length, columns.score_repetition])
def test_splices_and_their_candidates_get_equal_scores(scorer):
    splices, context = retrieve_batch(), make_context()
    candidates = [build_candidate(make_request(), splices, i) for i in range(len(splices))]
    context.novelty.add_sentence(candidates[0].codes)
    expected, actual = (scorer(Batch(rows), context) for rows in (splices, candidates))
    assert len(expected) == 2
    for name, values in expected.items():
        assert values.any()
        assert actual[name] == pytest.approx(values)


def test_stage_keeps_the_best_rows_with_their_scores():
    splices = retrieve_batch()
    stage = Stage([lambda batch, _: {"coherence": -batch.char_counts}], keep_count=5)
    kept = run_stage(Batch(splices), stage, make_context())
    assert sorted(kept.char_counts) == sorted(splices.char_count)[:5]
    assert (kept.scores["coherence"] == -kept.char_counts).all()
