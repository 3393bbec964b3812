"""Stage 3: the one weighted sum, of a scorer's coherence and everything else that matters."""

from collections.abc import Sequence

import numpy as np

from engine.common.arrays import Array
from engine.corpus.splices import SpliceBatch
from engine.generation.candidates import Candidate
from engine.generation.history import GenerationHistory
from engine.generation.request import SentenceRequest
from engine.scoring.model_files import is_model_language
from engine.text.grammar import PosTag

WEIGHTS = frozendict(
    coherence=1.0,
    repetition=-0.4,
    prior=1.0,
    too_short=-7.0,
    too_long=-2.0,
    on_topic=0.7,
    similarity=8.0,
    new_words=1.5,
    reused_sentences=-0.4,
    preference=14.0,
    shared_tokens=0.5,
    clause_boundary=2.0,
    rated_starter=0.25,
)
"""Each term's weight, in log odds of coherence."""

# Without this cap, the most certain candidates, which are the blandest, always rank first.
MAX_COHERENCE = 3.0
_SUFFICIENT_SIMILARITY = 0.5
_UNNOTICED_REPETITION = 0.5
_MAX_LENGTH_RATIO = 1.3
_SUFFICIENT_SHARED_TOKENS = 4


def sum_terms(**terms: Array) -> Array:
    return np.asarray(sum(WEIGHTS[name] * values for name, values in terms.items()))


def compute_priors(
    batch: SpliceBatch, request: SentenceRequest, history: GenerationHistory
) -> Array:
    """Return the part of each splice's rank that is fixed when it is retrieved."""
    halves = batch.list_halves()
    token_counts = sum(stops - starts for _, starts, stops in halves)
    new_words = np.zeros(len(batch))
    for corpus, starts, stops in halves:
        is_new = (corpus.pos_tags < PosTag.ADVERB) & ~history.find_recent_forms(corpus)
        new_words += corpus.sum_over_spans(is_new, starts, stops) / token_counts
    cosines = request.subject.score_splices(batch) if request.subject else np.ones(1)
    return compute_splice_terms(batch, request) + sum_terms(
        similarity=compute_similarity(cosines), new_words=new_words - new_words.mean()
    )


def compute_splice_terms(batch: SpliceBatch, request: SentenceRequest) -> Array:
    """Return the part of the prior that is cheap enough for every retrieved splice."""
    terms = compute_length_terms(batch, request) + sum_terms(on_topic=batch.is_on_topic)
    if is_model_language(batch.prefix_corpus.language):
        return terms
    # The scorers know only English words, so they cannot tell where other clauses are complete.
    shared_count = np.minimum(batch.shared_count, _SUFFICIENT_SHARED_TOKENS)
    tags = batch.prefix_corpus.get_tags(batch.prefix_end - np.array([[1], [2]]))
    ends_with_mark, has_mark_before = (tags == PosTag.COMMA) | (tags == PosTag.BREAK)
    is_boundary = ends_with_mark | has_mark_before & (shared_count >= 2)
    return terms + sum_terms(
        shared_tokens=shared_count - _SUFFICIENT_SHARED_TOKENS, clause_boundary=is_boundary
    )


def compute_similarity(cosines: Array) -> Array:
    """Return how far `cosines` fall short of clearly on the subject, as a negative number."""
    return np.minimum(cosines - _SUFFICIENT_SIMILARITY, 0)


def compute_length_terms(batch: SpliceBatch, request: SentenceRequest) -> Array:
    bounds = request.constraints
    target_chars = max(min(request.target_chars, 0.85 * bounds.max_chars), bounds.min_chars, 1)
    ratios = batch.char_count / target_chars
    return sum_terms(
        too_short=np.maximum(1 - ratios, 0), too_long=np.maximum(ratios - _MAX_LENGTH_RATIO, 0)
    )


def discount_coherence(coherence: Array, repetition: Array) -> Array:
    """Return the log odds that a sentence makes sense and is not taken for a repeat.

    Preferences and selection use this for coherence, so that no taste can outweigh a repeat.
    """
    excess = np.maximum(repetition - _UNNOTICED_REPETITION, 0)
    return sum_terms(coherence=np.minimum(coherence, MAX_COHERENCE), repetition=excess)


def discount_candidates(candidates: Sequence[Candidate], history: GenerationHistory) -> Array:
    repetition = history.repetition.measure_sentences([each.codes for each in candidates])
    return discount_coherence(np.array([each.coherence for each in candidates]), repetition)


def rank_splices(
    batch: SpliceBatch, coherence: Array, priors: Array, history: GenerationHistory
) -> Array:
    reuse = history.compute_recency(batch.prefix_corpus, batch.prefix_sentence)
    reuse += history.compute_recency(batch.suffix_corpus, batch.suffix_sentence)
    return sum_terms(
        coherence=np.minimum(coherence, MAX_COHERENCE), prior=priors, reused_sentences=reuse
    )


def rank_candidates(
    candidates: Sequence[Candidate], coherence: Array, history: GenerationHistory
) -> Array:
    """`coherence` is the result of `discount_candidates`."""
    reuse = [
        sum(history.compute_recency(span.corpus, span.sentence_index) for span in each.spans)
        for each in candidates
    ]
    return sum_terms(
        coherence=coherence,
        prior=np.array([each.prior for each in candidates]),
        # A walk has many spans, and must not lose for that alone.
        reused_sentences=2 * np.array(reuse) / [len(each.parts) for each in candidates],
    )
