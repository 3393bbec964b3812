"""Keeps the style of posts: their rates of emoticons, hashtags, lowercase starts and terminators.

The scorers are trained on prose, and would otherwise select the splices that have none of these.
"""

from functools import lru_cache
from random import Random

import numpy as np

from engine.common.arrays import Array, count_keys
from engine.corpus.corpus import Corpus
from engine.corpus.splices import SpliceBatch
from engine.generation.sampling import sample_uniform
from engine.text.emoticons import is_emoticon, is_hashtag
from engine.text.token_classes import TokenClass, classify_forms

_SAMPLE_SENTENCES = 250
_MAX_STRATUM_SENTENCES = 20_000
_MIN_SHARE_IN_POSTS, _MIN_SHARE, _MAX_SHARE_IN_PROSE = 0.15, 0.4, 0.04
_MIN_TAGS_PER_SENTENCE = 0.03
_MAX_COUNT = 2
_STRATUM_SHAPE = (_MAX_COUNT + 1, _MAX_COUNT + 1, 2, 2)

type _Spans = tuple[Corpus, Array, Array]


@lru_cache(maxsize=16)
def has_post_style(corpus: Corpus) -> bool:
    """Return whether many sentences lack a terminator, or have a hashtag or an emoticon."""
    stops = corpus.stops[:: len(corpus.stops) // _SAMPLE_SENTENCES + 1]
    forms = [corpus.forms[form_id] for form_id in corpus.tokens[stops - 1].tolist()]
    count = sum(form[0].isalnum() or is_hashtag(form) or is_emoticon(form) for form in forms)
    if count > len(forms) * (_MIN_SHARE_IN_POSTS if corpus.post_chars else _MIN_SHARE):
        return True
    # This spares a large book the classification of all its forms.
    if not corpus.post_chars and count <= len(forms) * _MAX_SHARE_IN_PROSE:
        return False
    is_tag = np.isin(_classify_forms(corpus), (TokenClass.EMOTICON, TokenClass.HASHTAG))
    return bool(corpus.form_counts[is_tag].sum() > _MIN_TAGS_PER_SENTENCE * len(corpus.stops))


def estimate_post_chars(corpus: Corpus) -> int | None:
    """Return the typical length of a post, or None if `corpus` is prose."""
    if corpus.post_chars or not has_post_style(corpus):
        return corpus.post_chars
    return round(corpus.remaining_chars[corpus.starts].mean())


def stratify_ranks(batch: SpliceBatch, ranks: Array, rng: Random) -> Array:
    """Permute `ranks` so that each stratum has its share in the source among the highest ranks.

    The order within a stratum does not change. Each stratum's splices arrive as a Poisson process
    whose rate is that share, and the earliest arrival gets the highest rank.
    """
    corpora = [each for each in (batch.prefix_corpus, batch.suffix_corpus) if has_post_style(each)]
    if not corpora:
        return ranks
    shares = (_compute_shares(batch.prefix_corpus) + _compute_shares(batch.suffix_corpus)) / 2
    strata = _compute_strata(
        (batch.prefix_corpus, batch.prefix_start, batch.prefix_end),
        (batch.suffix_corpus, batch.suffix_start, batch.suffix_end),
    )
    order = np.argsort(-ranks, kind="stable")
    strata, times = strata[order], -np.log1p(-sample_uniform(rng, len(ranks)))
    for stratum in np.flatnonzero(np.bincount(strata)).tolist():
        times[strata == stratum] = times[strata == stratum].cumsum() / shares[stratum]
    result = np.empty_like(ranks)
    result[order[times.argsort()]] = ranks[order]
    return result


@lru_cache(maxsize=16)
def _classify_forms(corpus: Corpus) -> Array:
    return classify_forms(corpus.forms)


@lru_cache(maxsize=16)
def _compute_shares(corpus: Corpus) -> Array:
    step = len(corpus.starts) // _MAX_STRATUM_SENTENCES + 1
    strata = _compute_strata((corpus, corpus.starts[::step], corpus.stops[::step]))
    counts = count_keys(strata, int(np.prod(_STRATUM_SHAPE))) + 0.01
    return counts / counts.sum()


def _compute_strata(*parts: _Spans) -> Array:
    """Return the stratum of each sentence that is a concatenation of `parts`."""
    emoticon_counts, hashtag_counts = (
        sum(c.sum_over_spans(_classify_forms(c) == token_class, *span) for c, *span in parts)
        for token_class in (TokenClass.EMOTICON, TokenClass.HASHTAG)
    )
    (first, starts, _), (last, _, stops) = parts[0], parts[-1]
    is_lowercase = _classify_forms(first)[first.tokens[starts]] == TokenClass.LOWER
    is_terminated = _classify_forms(last)[last.tokens[stops - 1]] >= TokenClass.PERIOD
    features = emoticon_counts, hashtag_counts, is_lowercase, is_terminated
    return np.ravel_multi_index(features, _STRATUM_SHAPE, mode="clip")
