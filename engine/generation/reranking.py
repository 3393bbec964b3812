"""The cascade's last stage, in which the language model scores only as much as it must."""

from collections.abc import Iterator, Sequence
from itertools import batched, islice
from random import Random

import numpy as np

from engine.generation import columns
from engine.generation.batch import Batch
from engine.generation.cache import CacheEntry
from engine.generation.candidates import Candidate
from engine.generation.columns import Context
from engine.generation.generators.splice import find_join_key
from engine.generation.stages import Ranking, Stage, run_stage

_RESCORERS = columns.score_length, columns.score_repetition, columns.score_preference
"""Their columns change from one quote to the next, so cached candidates get them anew."""


def rerank_candidates(
    candidates: Iterator[Candidate], entry: CacheEntry, context: Context, rng: Random
) -> Iterator[Candidate]:
    """Add blocks of `candidates` to `entry` until its best is sufficient, and yield its order."""
    parameters = context.parameters
    blocks = batched(candidates, parameters.block_size, strict=False)
    for number, block in enumerate(islice(blocks, _count_blocks(context)), 1):
        scored = _score_block(block, context)
        entry.scored_joins.update(map(find_join_key, block))
        entry.candidates = _rank_candidates([*entry.candidates, *scored], context)
        if number >= parameters.min_blocks and _is_sufficient(entry.candidates, context):
            break
    return iter(_rank_candidates(entry.candidates, context, rng))


def _count_blocks(context: Context) -> int:
    request, parameters = context.request, context.parameters
    count = parameters.steered_max_blocks if request.is_steered else parameters.max_blocks
    if not context.language_model:
        count = 1 if request.is_bulk else parameters.min_blocks
    return max(round(count * request.budget_fraction), 1)


def _score_block(block: Sequence[Candidate], context: Context) -> list[Candidate]:
    batch = run_stage(
        Batch.from_candidates(block),
        Stage([columns.score_with_language_model], len(block)),
        context,
    )
    if context.request.is_humorous and "offense" in batch.scores:
        batch = batch.take(
            np.flatnonzero(batch.scores["offense"] <= context.parameters.max_offense)
        )
    return _list_in_order(batch, context)


def _rank_candidates(
    candidates: Sequence[Candidate], context: Context, rng: Random | None = None
) -> list[Candidate]:
    stage = Stage(_RESCORERS, context.parameters.cache_size)
    return _list_in_order(
        run_stage(Batch.from_candidates(candidates), stage, context), context, rng
    )


def _list_in_order(batch: Batch, context: Context, rng: Random | None = None) -> list[Candidate]:
    ranking = Ranking(batch, context, rng)
    return [ranking.attach_scores(batch.candidates[row], row) for row in ranking.order.tolist()]


def _is_sufficient(ranked: Sequence[Candidate], context: Context) -> bool:
    if not ranked:
        return False
    scores, parameters = ranked[0].scores, context.parameters
    if context.request.is_humorous:
        return scores.get("humor", 0) >= parameters.sufficient_humor
    return scores.get("coherence", 0) >= parameters.sufficient_coherence
