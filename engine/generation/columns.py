"""The score columns. Each function returns those that apply to a request, and mutates nothing."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Array
from engine.corpus.splices import Spans
from engine.generation.batch import Batch, Scores
from engine.generation.novelty import Novelty
from engine.generation.parameters import Parameters
from engine.generation.post_style import count_style_differences
from engine.generation.ranking import compute_terms, sum_terms
from engine.generation.request import SentenceRequest
from engine.scoring.model_files import is_model_language
from engine.scoring.packaged import estimate_coherence, score_coherence
from engine.scoring.scorer import TextScorer
from engine.text.grammar import PosTag

_PACKAGED_COLUMNS = "coherence", "grammar"
"""Only the language model can tell these apart."""
_SUFFICIENT_SHARED_TOKENS = 4
_MAX_TARGET_SHARE = 0.85
"""Of `max_chars`. A target at the bound would leave only the splices that just fit."""


class Context(NamedTuple):
    request: SentenceRequest
    parameters: Parameters
    novelty: Novelty
    language_model: TextScorer | None = None
    check_cancellation: Callable[[], None] = lambda: None

    def compute_terms(self, scores: Scores) -> Scores:
        return compute_terms(scores, self.parameters, self.request.is_humorous)


type Scorer = Callable[[Batch, Context], Scores]


def score_with_linear_model(batch: Batch, context: Context) -> Scores:
    return dict.fromkeys(_PACKAGED_COLUMNS, estimate_coherence(batch.splices))


def score_with_packaged_model(batch: Batch, context: Context) -> Scores:
    scores = score_coherence(batch.splices, context.check_cancellation)
    scores = context.request.starts.add_first_join(batch.splices, scores)
    return dict.fromkeys(_PACKAGED_COLUMNS, scores)


def score_with_language_model(batch: Batch, context: Context) -> Scores:
    if not context.language_model:
        return {}
    # The model reads two sentences at most: this one, and the one before or else after.
    request, texts = context.request, [each.text for each in batch.candidates]
    before = request.preceding[-1:]
    after = () if before else request.following[:1]
    scores = context.language_model.score([" ".join((*before, text, *after)) for text in texts])
    if not request.subject:
        return scores
    return {**scores, "similarity": request.subject.score_candidates(batch.spans, texts)}


def score_join(batch: Batch, context: Context) -> Scores:
    """Prefer long shared contexts and commas where the models do not know the language."""
    splices = batch.splices
    if is_model_language(splices.prefix_corpus.language):
        return {}
    tags = splices.prefix_corpus.get_tags(splices.prefix_end - np.array([[1], [2]]))
    ends_with_mark, has_mark_before = (tags == PosTag.COMMA) | (tags == PosTag.BREAK)
    is_boundary = ends_with_mark | has_mark_before & (splices.shared_count > 1)
    shared_count = np.minimum(splices.shared_count, _SUFFICIENT_SHARED_TOKENS)
    return {"join": shared_count + _SUFFICIENT_SHARED_TOKENS * (is_boundary - 1)}


def score_starter(batch: Batch, context: Context) -> Scores:
    """Sampling alone cannot favour a starter: a search of a short text finds most sentences."""
    weights = context.request.starts.get_weights(batch.splices.prefix_start)
    return {"starter": np.log(np.maximum(weights, 1))} if weights.max() > 1 else {}


def score_post_style(batch: Batch, context: Context) -> Scores:
    style = context.request.post_style
    return {"post_style": count_style_differences(batch.spans, style)} if style else {}


def score_length(batch: Batch, context: Context) -> Scores:
    request, bounds = context.request, context.request.constraints
    if request.style != "smooth":
        return {}
    target_chars = min(request.target_chars, _MAX_TARGET_SHARE * bounds.max_chars)
    ratios = batch.char_counts / max(target_chars, bounds.min_chars, 1)
    return {
        "too_short": np.maximum(1 - ratios, 0),
        "too_long": np.maximum(ratios - context.parameters.max_length_ratio, 0),
    }


def score_repetition(batch: Batch, context: Context) -> Scores:
    return context.novelty.measure_repetition(batch.spans, len(batch))


def score_similarity(batch: Batch, context: Context) -> Scores:
    subject = context.request.subject
    return {"similarity": subject.score_spans(batch.spans, len(batch))} if subject else {}


def score_preference(batch: Batch, context: Context) -> Scores:
    request = context.request
    # A requested topic or reply outweighs what was learned.
    if not request.preferences or request.subject:
        return {}
    scorer, others = request.preferences, request.other_sentences
    if batch.spans:
        return {"preference": scorer.score_spans(batch.spans, len(batch), others, batch.scores)}
    texts = [each.text for each in batch.candidates]
    return {"preference": scorer.score_texts(texts, others, batch.scores)}


def rank_spans(spans: Spans, context: Context) -> Array:
    """Rank parts of sentences by the columns that do not depend on the join, for retrieval."""
    request, row_count = context.request, len(spans.starts)
    groups: Sequence[Spans] = [spans]
    scores = {**context.novelty.measure_repetition(groups, row_count)}
    if request.subject:
        scores["similarity"] = request.subject.score_spans(groups, row_count)
    elif request.preferences:
        others = request.other_sentences
        scores["preference"] = request.preferences.score_spans(groups, row_count, others)
    return sum_terms(context.compute_terms(scores), row_count)
