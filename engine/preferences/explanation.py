"""Names the likes and dislikes that the ratings support."""

from collections import Counter

import numpy as np

from engine.common.arrays import Array
from engine.preferences import design_matrix as columns
from engine.preferences.concepts import CONCEPT_NAMES
from engine.preferences.design_matrix import DesignMatrix
from engine.preferences.evidence import compute_column_z_scores, prefers_incoherence
from engine.preferences.features import ATTRIBUTE_NAMES
from engine.preferences.regression import Posterior
from engine.scoring.word_vectors import DIMENSIONS
from engine.text.languages import PERSONS

_MAX_NAMES = 5
_PROBABILITIES, _MIN_Z_SCORES = (0.25, 0.6, 0.95), (3.7, 3.2, 2.5)
"""The less probable a large weight is, the more significant the correlation must be to name it."""
_CERTAIN_Z_SCORE = 4
_MIN_RATING_COUNT = 4
"""A name needs this many ratings with the feature."""
_MIN_JOIN_REASONS = _MIN_EDITS = 3
_MIN_MEMBERSHIP, _WORD_SHARE, _FUNCTION_WORD_DISCOUNT = 0.3, 0.9, 0.8
_COHERENCE_NAME = "making sense"
_ALIASES = frozendict(
    {"very long words": "long words"} | {each.lower(): f"“{each}”" for each in PERSONS}
)
_OPPOSITES = frozendict({_COHERENCE_NAME: "absurdity", "long sentences": "short sentences"})
_COLUMN_NAMES = [
    *("", _COHERENCE_NAME, "long sentences", "long words"),
    *ATTRIBUTE_NAMES * 2,
    *CONCEPT_NAMES,
    *[""] * DIMENSIONS,
]


def explain_preferences(
    design: DesignMatrix, posterior: Posterior, join_reason_count: int
) -> tuple[list[str], list[str]]:
    """Return the likes and the dislikes, the most probable first."""
    names = [_ALIASES.get(name, name) for name in (*_COLUMN_NAMES, *design.words.words)]
    z_scores = _compute_supported_z_scores(design)
    signs = _find_probable_effects(design, posterior, names, z_scores)
    signs = signs or _find_certain_style(design, names, z_scores)
    # What the user has stated repeatedly, by an edit or a reason, needs no further evidence.
    edits = design.net_insertions * design.is_content
    for index in np.flatnonzero(abs(edits) >= _MIN_EDITS).tolist():
        signs.setdefault(design.words.words[index], edits[index] > 0)
    if join_reason_count >= _MIN_JOIN_REASONS:
        signs.setdefault(_COHERENCE_NAME, True)
    signs = dict(
        (name, True) if is_liked else (_OPPOSITES.get(name, name), name in _OPPOSITES)
        for name, is_liked in signs.items()
    )
    likes, dislikes = ([name for name in signs if signs[name] == sign] for sign in (True, False))
    return likes[:_MAX_NAMES], dislikes[:_MAX_NAMES]


def _find_probable_effects(
    design: DesignMatrix, posterior: Posterior, names: list[str], z_scores: Array
) -> dict[str, bool]:
    """Map each name to whether it is liked, if it has a probably large weight and a correlation.

    The first alone may offset another feature, and the second alone may be due to another feature.
    """
    probabilities = posterior.slab_probabilities.copy()
    if not prefers_incoherence(posterior):
        probabilities[columns.COHERENCE] = max(
            probabilities[columns.COHERENCE], posterior.strictness
        )
    # Columns that measure the same thing divide its probability among themselves.
    totals, best_columns = Counter[str](), dict[str, int]()
    for index in np.argsort(-abs(probabilities), kind="stable")[: 4 * _MAX_NAMES].tolist():
        column = _find_specific_column(index, z_scores * np.sign(probabilities[index]), design)
        totals[names[column]] += probabilities.item(index)
        best_columns.setdefault(names[column], column)
    return {
        name: total > 0
        for name, total in sorted(totals.items(), key=lambda item: -abs(item[1]))
        if z_scores[best_columns[name]] * np.sign(total)
        > np.interp(abs(total), _PROBABILITIES, _MIN_Z_SCORES, left=np.inf)
    }


def _find_certain_style(design: DesignMatrix, names: list[str], z_scores: Array) -> dict[str, bool]:
    """Features that vary together leave none with a probably large weight, so name the best."""
    counts = np.count_nonzero(design.values[:, columns.STYLE], axis=0)
    is_eligible = (counts >= 2 * _MIN_RATING_COUNT) & (design.prior.slab_odds[columns.STYLE] > 0)
    scores = z_scores[columns.STYLE] * is_eligible
    index = int(abs(scores).argmax())
    is_certain = abs(scores[index]) > _CERTAIN_Z_SCORE
    return {names[columns.STYLE.start + index]: scores[index] > 0} if is_certain else {}


def _compute_supported_z_scores(design: DesignMatrix) -> Array:
    """Return 0 for a column that too few examples have for the normal approximation."""
    is_present = design.values > 0
    is_present[:, columns.CONCEPTS] = design.values[:, columns.CONCEPTS] > _MIN_MEMBERSHIP
    z_scores = compute_column_z_scores(design)
    # Function words correlate with much else.
    z_scores[columns.WORDS] *= np.where(design.is_content, 1, _FUNCTION_WORD_DISCOUNT)
    return z_scores * (is_present.sum(axis=0) >= _MIN_RATING_COUNT)


def _find_specific_column(index: int, z_scores: Array, design: DesignMatrix) -> int:
    """Return, instead of a concept, a word of it that explains the ratings about as well alone."""
    if not columns.CONCEPTS.start <= index < columns.CONCEPTS.stop:
        return index
    is_member = design.words.memberships[:, index - columns.CONCEPTS.start] > 0
    scores = z_scores[columns.WORDS] * is_member
    is_specific = scores.max(initial=0) > _WORD_SHARE * abs(z_scores[index])
    return columns.WORDS.start + int(scores.argmax()) if is_specific else index
