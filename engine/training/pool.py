"""Samples splices of the excerpts, for pretraining, distillation and labelling."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from random import Random
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus
from engine.corpus.splices import SpliceBatch
from engine.generation import columns
from engine.generation.batch import Batch
from engine.generation.candidates import Candidate
from engine.generation.constraints import Constraints
from engine.generation.generators.splice import build_candidate, retrieve_splices
from engine.generation.keywords import find_shared_keywords
from engine.generation.lengths import SHORT_SENTENCE_CHARS
from engine.generation.novelty import Novelty
from engine.generation.parameters import Parameters
from engine.generation.request import SentenceRequest
from engine.generation.sampling import sample_uniform
from engine.generation.stages import Stage, run_stage
from engine.generation.starts import build_starter_starts, build_uniform_starts
from engine.scoring.features import extract_categories, extract_tokens
from engine.text.normalization import split_normalized_words
from engine.training.excerpts import get_source, get_text_name, is_from_collection
from engine.training.samples import UNLABELLED, Sample

_MAX_EXCERPTS_PER_TEXT = 50
_MAX_SEEDS, _SEARCH_SEEDS = 1000, 500
_MIN_SCORED_COUNT = 800
_EMPTY_NOVELTY = Novelty([], Parameters())
_SIDES_PER_SENTENCE = 8
_MASHUP_SHARE = 0.3
# These batches lose their words, which trains the towers for other languages and rare words.
_WORDLESS_SHARE = 0.06


class SpliceInputs(NamedTuple):
    """The packaged scorer's inputs, with one row for each splice."""

    categories: Array
    token_ids: Array
    overlaps: Array


def extract_inputs(batch: SpliceBatch, use_words: bool = True) -> SpliceInputs:
    token_ids, overlaps = extract_tokens(batch, use_words)
    categories = extract_categories(batch).astype(np.int16)
    return SpliceInputs(categories, token_ids.swapaxes(0, 1).astype(np.int16), overlaps)


def concatenate_inputs(parts: Sequence[SpliceInputs]) -> SpliceInputs:
    return SpliceInputs(*map(np.concatenate, zip(*parts, strict=True)))


def make_request(left: Corpus, right: Corpus) -> SentenceRequest:
    return SentenceRequest(Constraints(), build_uniform_starts(left), right)


def make_sample(candidate: Candidate, context: str = "") -> Sample:
    left, right = (get_source(span.corpus) for span in candidate.spans)
    return Sample(UNLABELLED, 0, left, right, context, *candidate.part_texts)


def retrieve_shuffled(
    request: SentenceRequest, rng: Random, seed_count: int, best_count: int | None = None
) -> SpliceBatch:
    """Return splices in random order: all, or the packaged scorer's `best_count` best."""
    context = columns.Context(request, Parameters(), _EMPTY_NOVELTY)
    batch: Batch = retrieve_splices(context, rng, seed_count)
    if best_count:
        # Without the length columns, only the shortest splices would be sampled.
        for stage in (
            Stage([columns.score_with_linear_model], max(10 * best_count, _MIN_SCORED_COUNT)),
            Stage([columns.score_with_packaged_model, columns.score_length], best_count),
        ):
            batch = run_stage(batch, stage, context)
    return batch.splices.take(np.argsort(sample_uniform(rng, len(batch))))


def sample_sides(excerpts: Sequence[Corpus], rng: Random) -> Array:
    """Return the token ids of several random splices for each sentence, ordered by excerpt."""
    parts = []
    for corpus in excerpts:
        seed_count = min(len(corpus.starts), _MAX_SEEDS)
        # Informal prose is the usual input, and a small share of the training texts.
        repeat_count = 1 if is_from_collection(corpus) else 3
        for _ in range(repeat_count * (1 + len(corpus.starts) // _MAX_SEEDS)):
            batch = retrieve_shuffled(make_request(corpus, corpus), rng, seed_count)
            batch = batch.take(np.arange(min(len(batch), _SIDES_PER_SENTENCE * seed_count)))
            parts.append(extract_inputs(batch, rng.random() > _WORDLESS_SHARE).token_ids)
    return np.concatenate(parts)


def sample_singles(
    excerpts: Sequence[Corpus], rng: Random, size: int
) -> tuple[list[Sample], SpliceInputs]:
    """Return `size` splices for each excerpt from the packaged scorer's best, and their inputs."""
    samples, parts = [], []
    for request in _iter_requests(excerpts, rng):
        batch = retrieve_shuffled(request._replace(target_chars=80), rng, _SEARCH_SEEDS, 4 * size)
        if len(batch) < 4 * size:
            continue
        batch = batch.take(np.arange(size))
        samples += [make_sample(build_candidate(request, batch, i)) for i in range(len(batch))]
        parts.append(extract_inputs(batch))
    return samples, concatenate_inputs(parts)


def sample_pairs(
    excerpts: Sequence[Corpus], rng: Random, first_count: int, second_count: int
) -> Iterator[Sample]:
    """Yield second sentences for each excerpt's best splices, as `sentences=2` retrieves them."""

    def search_candidates(request: SentenceRequest, count: int) -> Iterator[Candidate]:
        request = request._replace(target_chars=SHORT_SENTENCE_CHARS)
        batch = retrieve_shuffled(request, rng, _SEARCH_SEEDS, count)
        return (build_candidate(request, batch, index) for index in range(len(batch)))

    for request in _iter_requests(excerpts, rng):
        corpus = request.suffix_corpus
        for first in search_candidates(request, first_count):
            second_request = make_request(corpus, request.starts.corpus)._replace(
                topic=find_shared_keywords(split_normalized_words(first.text), [corpus]),
                preceding=(first.text,),
                previous_spans=first.spans,
            )
            yield from (
                make_sample(each, first.text)
                for each in search_candidates(second_request, second_count)
            )


def _iter_requests(excerpts: Sequence[Corpus], rng: Random) -> Iterator[SentenceRequest]:
    """Limit each text's excerpts, so that long formal texts do not outweigh short informal ones."""
    groups = [list(group) for _, group in groupby(excerpts, lambda c: get_text_name(get_source(c)))]
    selected = [*rng.sample(group, min(len(group), _MAX_EXCERPTS_PER_TEXT)) for group in groups]
    for corpus in selected:
        donor = rng.choice(selected) if rng.random() < _MASHUP_SHARE else corpus
        yield SentenceRequest(Constraints(), build_starter_starts(corpus, {}), donor)
