"""Keeps the style of posts: their rates of emoticons, hashtags, lowercase starts and terminators.

The scorers are trained on prose, and would otherwise select the splices that have none of these.
"""

from collections.abc import Sequence
from random import Random

import numpy as np

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus, cache_per_corpus
from engine.corpus.splices import Spans
from engine.text.emoticons import is_emoticon, is_hashtag
from engine.text.token_classes import TokenClass, classify_forms

type PostStyle = tuple[int, ...]
"""A sentence's emoticons and hashtags, and whether it starts in lower case and is terminated."""

_SAMPLE_SENTENCES = 250
_MIN_SHARE_IN_POSTS, _MIN_SHARE, _MAX_SHARE_IN_PROSE = 0.15, 0.4, 0.04
_MIN_TAGS_PER_SENTENCE = 0.03
_MAX_COUNT = 2


@cache_per_corpus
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


def sample_post_style(corpora: Sequence[Corpus], rng: Random) -> PostStyle:
    """Return the style of a random sentence."""
    styles = _tabulate_styles(rng.choice(corpora))
    return tuple(styles[rng.randrange(len(styles))].tolist())


def count_style_differences(parts: Sequence[Spans], style: PostStyle) -> Array:
    """Compare `style` with that of each sentence that is a concatenation of `parts`."""
    return (_compute_styles(parts) != style).sum(axis=1)


@cache_per_corpus
def _classify_forms(corpus: Corpus) -> Array:
    return classify_forms(corpus.forms)


@cache_per_corpus
def _tabulate_styles(corpus: Corpus) -> Array:
    return _compute_styles([Spans.from_ranges(corpus, corpus.starts, corpus.stops)])


def _compute_styles(parts: Sequence[Spans]) -> Array:
    emoticon_counts, hashtag_counts = (
        sum(c.sum_over_spans(_classify_forms(c) == token_class, a, b) for c, a, b, _ in parts)
        for token_class in (TokenClass.EMOTICON, TokenClass.HASHTAG)
    )
    (first, starts, *_), (last, _, stops, _) = parts[0], parts[-1]
    is_lowercase = _classify_forms(first)[first.tokens[starts]] == TokenClass.LOWER
    is_terminated = _classify_forms(last)[last.tokens[stops - 1]] >= TokenClass.PERIOD
    features = emoticon_counts, hashtag_counts, is_lowercase, is_terminated
    return np.column_stack(features).clip(max=_MAX_COUNT)
