"""Names the likes and dislikes that the ratings support."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from engine.config.guests import format_guest
from engine.preferences import features
from engine.preferences.attributes import ATTRIBUTE_NAMES
from engine.preferences.concepts import CONCEPT_NAMES
from engine.preferences.encoding import encode_texts
from engine.preferences.examples import Example
from engine.preferences.parameters import Parameters
from engine.preferences.regression import compute_correlations
from engine.scoring.word_vectors import DIMENSIONS
from engine.storage.entry import COHERENCE_REASONS
from engine.text.languages import PERSONS, load_lexicon
from engine.text.normalization import split_normalized_words

_MAX_NAMES, _MIN_ENDING_SHARE = 5, 0.8
_HUMOR_NAME, _COHERENCE_NAME = "the likeliest jokes", "making sense"
SCORE_NAMES = frozenset({_HUMOR_NAME, _COHERENCE_NAME})
"""Likes that nearly every user has."""
_FIXED_NAMES = (
    *("", _HUMOR_NAME, _COHERENCE_NAME, "long sentences", "long words", "rare words"),
    "the guest opening",
    *ATTRIBUTE_NAMES * 2,
    *CONCEPT_NAMES,
    *[""] * DIMENSIONS,
)
_ALIASES = frozendict({each.lower(): f"“{each}”" for each in PERSONS})
_OPPOSITES = frozendict(
    {"long sentences": "short sentences", "the guest opening": "the voice opening"}
)


def explain_preferences(
    examples: Sequence[Example], design: features.DesignMatrix, parameters: Parameters
) -> tuple[list[str], list[str]]:
    """Return the names of the likes and of the dislikes, the best supported first."""
    guests = map(format_guest, design.guests)
    names = [_ALIASES.get(name, name) for name in (*_FIXED_NAMES, *guests, *design.words)]
    # As in the model, a score cannot be disliked.
    selected = _select_columns(design, parameters)
    signs = {
        names[column]: sign for column, sign in selected if sign or column > features.COHERENCE
    }
    for name, count in _count_statements(examples, design.language).items():
        if abs(count) >= parameters.min_name_count:
            signs.setdefault(name, count > 0)

    likes, dislikes = list[str](), list[str]()
    for name, is_liked in signs.items():
        if is_liked:
            likes.append(_locate_concept(name, examples, design.language))
        else:
            (likes if name in _OPPOSITES else dislikes).append(_OPPOSITES.get(name, name))
    return likes[:_MAX_NAMES], dislikes[:_MAX_NAMES]


def _select_columns(
    design: features.DesignMatrix, parameters: Parameters
) -> Iterator[tuple[int, bool]]:
    """Yield each column that explains what the earlier ones do not, and whether it is liked.

    The posterior cannot choose names: it divides one effect among all correlated columns.
    """
    is_frequent = np.count_nonzero(design.values, 0) > parameters.min_name_count
    columns = np.flatnonzero(is_frequent & (design.slab_odds > 0))
    controls: list[int] = [features.INTERCEPT]
    while len(columns) and len(controls) <= _MAX_NAMES:
        correlations = compute_correlations(design, design.matrix[:, columns], controls)
        log_odds = -design.sample_weights.sum() / 2 * np.log1p(-(correlations**2))
        log_odds += np.log(design.slab_odds[columns])
        if log_odds[best := log_odds.argmax()] < parameters.min_name_log_odds:
            return
        controls.append(columns.item(best))
        yield controls[-1], correlations.item(best) > 0


def _count_statements(examples: Sequence[Example], language: str) -> Counter[str]:
    """Count what the user said outright: reasons, and words that edits inserted or deleted."""
    counts, lexicon = Counter[str](), load_lexicon(language)
    for each in examples:
        counts[_COHERENCE_NAME] += each.reason in COHERENCE_REASONS
        if each.is_good and each.quote.original:
            for text, sign in ((each.quote.text, 1), (each.quote.original, -1)):
                words = set(split_normalized_words(text)) - lexicon.tag_by_word.keys()
                counts.update(dict.fromkeys(sorted(words), sign))
    return counts


def _locate_concept(name: str, examples: Sequence[Example], language: str) -> str:
    """Say "endings about `name`" if it is a concept that good quotes have in their last piece."""
    if name not in CONCEPT_NAMES:
        return name
    quotes = [each.quote for each in examples if each.is_good and len(each.quote.pieces) > 1]
    texts = [quote.pieces[-1].text for quote in quotes] + [quote.text for quote in quotes]
    forms, tokens, rows = encode_texts(texts, language)
    memberships = forms.memberships[tokens, CONCEPT_NAMES.index(name)]
    in_endings, total = np.bincount(rows >= len(quotes), memberships, 2)
    return f"endings about {name}" if in_endings > _MIN_ENDING_SHARE * total else name
