"""Samples splices of the excerpts, for pretraining, distillation and labelling."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from random import Random
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus
from engine.corpus.splices import SpliceBatch
from engine.generation.candidates import Candidate
from engine.generation.constraints import Constraints
from engine.generation.generators.splice import build_candidate, retrieve_splices
from engine.generation.history import GenerationHistory
from engine.generation.keywords import find_shared_keywords
from engine.generation.lengths import SHORT_SENTENCE_CHARS
from engine.generation.ranking import compute_length_terms
from engine.generation.request import SentenceRequest
from engine.generation.sampling import sample_uniform
from engine.generation.selection import select_top
from engine.generation.shortlist import SearchSize, generate_splices
from engine.generation.starts import build_starter_starts, build_uniform_starts
from engine.scoring.features import extract_categories, extract_tokens
from engine.scoring.packaged import LinearScorer, PackagedScorer
from engine.text.normalization import split_normalized_words
from engine.training.excerpts import get_source, get_text_name, is_from_collection
from engine.training.samples import Sample, make_sample

_MAX_EXCERPTS_PER_TEXT = 50
_MAX_SEEDS, _SEARCH_SEEDS = 1000, 500
_HALVES_PER_SENTENCE = 8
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


def retrieve_shuffled(request: SentenceRequest, rng: Random, seed_count: int) -> SpliceBatch:
    """Return distinct splices in random order."""
    batch = retrieve_splices(request, rng, seed_count)
    indices = np.unique(
        batch.prefix_end.astype(np.int64) << 32 | batch.suffix_start, return_index=True
    )[1]
    return batch.take(indices[np.argsort(sample_uniform(rng, len(indices)))])


def sample_halves(excerpts: Sequence[Corpus], rng: Random) -> Array:
    """Return the token ids of several random splices for each sentence, ordered by excerpt."""
    parts = []
    for corpus in excerpts:
        seed_count = min(len(corpus.starts), _MAX_SEEDS)
        # Informal prose is the usual input, and a small share of the training texts.
        repeat_count = 1 if is_from_collection(corpus) else 3
        for _ in range(repeat_count * (1 + len(corpus.starts) // _MAX_SEEDS)):
            batch = retrieve_shuffled(make_request(corpus, corpus), rng, seed_count)
            batch = batch.take(np.arange(min(len(batch), _HALVES_PER_SENTENCE * seed_count)))
            parts.append(extract_inputs(batch, rng.random() > _WORDLESS_SHARE).token_ids)
    return np.concatenate(parts)


def sample_singles(
    excerpts: Sequence[Corpus], rng: Random, size: int
) -> tuple[list[Sample], SpliceInputs]:
    """Return `size` splices for each excerpt from the packaged scorer's best, and their inputs."""
    samples, parts = [], []
    for request in _iter_requests(excerpts, rng):
        batch = retrieve_shuffled(request, rng, _SEARCH_SEEDS)
        if len(batch) < 4 * size:
            continue
        batch = batch.take(select_top(LinearScorer().score(batch), 40 * size))
        # A quote's usual length is rewarded as it is in ranking, or only stubs would be sampled.
        ranks = PackagedScorer().score(batch) + compute_length_terms(
            batch, request._replace(target_chars=80)
        )
        batch = batch.take(np.array(rng.sample(select_top(ranks, 4 * size).tolist(), size)))
        samples += [make_sample(build_candidate(request, batch, i)) for i in range(len(batch))]
        parts.append(extract_inputs(batch))
    return samples, concatenate_inputs(parts)


def sample_pairs(
    excerpts: Sequence[Corpus], rng: Random, first_count: int, second_count: int
) -> Iterator[Sample]:
    """Yield second sentences for each excerpt's best splices, as `sentences=2` retrieves them."""

    def search(request: SentenceRequest, count: int) -> Iterator[Candidate]:
        request = request._replace(target_chars=SHORT_SENTENCE_CHARS)
        return islice(
            generate_splices(
                request,
                SearchSize(192, 800, count),
                GenerationHistory([request.suffix_corpus]),
                rng,
            ),
            count,
        )

    for request in _iter_requests(excerpts, rng):
        corpus = request.suffix_corpus
        for first in search(request, first_count):
            second_request = make_request(corpus, request.starts.corpus)._replace(
                topic=find_shared_keywords(split_normalized_words(first.text), [corpus]),
                preceding=(first.text,),
                previous_spans=first.spans,
            )
            yield from (
                make_sample(each, first.text) for each in search(second_request, second_count)
            )


def _iter_requests(excerpts: Sequence[Corpus], rng: Random) -> Iterator[SentenceRequest]:
    """Limit each text's excerpts, so that long formal texts do not outweigh short informal ones."""
    groups = [list(group) for _, group in groupby(excerpts, lambda c: get_text_name(get_source(c)))]
    selected = [*rng.sample(group, min(len(group), _MAX_EXCERPTS_PER_TEXT)) for group in groups]
    for corpus in selected:
        donor = rng.choice(selected) if rng.random() < _MASHUP_SHARE else corpus
        yield SentenceRequest(Constraints(), build_starter_starts(corpus, {}), donor)
