"""Lays out examples as the design matrix and the prior of the regression."""

from collections.abc import Sequence

import numpy as np

from engine.common.arrays import Array
from engine.common.quote import Quote
from engine.preferences.attributes import ATTRIBUTE_NAMES, IS_CONTENT_WORD, IS_WORD
from engine.preferences.concepts import CONCEPT_NAMES
from engine.preferences.encoding import encode_texts
from engine.preferences.examples import Example
from engine.preferences.parameters import Parameters
from engine.scoring.word_vectors import DIMENSIONS
from engine.storage.entry import COHERENCE_REASONS

INTERCEPT, HUMOR, COHERENCE, SENTENCE_LENGTH, WORD_LENGTH, RARITY, GUEST_OPENS = range(7)
SCORES = slice(HUMOR, COHERENCE + 1)
FREQUENCIES = slice(GUEST_OPENS + 1, GUEST_OPENS + 1 + len(ATTRIBUTE_NAMES))
COUNTS = slice(FREQUENCIES.stop, FREQUENCIES.stop + len(ATTRIBUTE_NAMES))
CONCEPTS = slice(COUNTS.stop, COUNTS.stop + len(CONCEPT_NAMES))
EMBEDDING = slice(CONCEPTS.stop, CONCEPTS.stop + DIMENSIONS)
"""The fixed columns. An attribute has a frequency per word, and a count. Rarity is the mean
norm of the word vectors."""
EPSILON = 1e-3
_MIN_FREQUENCY = 0.04


class DesignMatrix:
    """A row for each example. After the fixed columns come the examples' guests and words.

    Attributes:
        values: The features in their own units.
        matrix: `values`, less `means`, times `scales`.
        symbols: The sorted symbols of `words`.
    """

    def __init__(self, examples: Sequence[Example], language: str, parameters: Parameters) -> None:
        self.language, quotes = language, [each.quote for each in examples]
        self.is_good = np.array([each.is_good for each in examples])
        self.sample_weights = np.array([each.weight for each in examples], np.float32)
        # The pieces of an edited quote no longer name its guest.
        guests = [{p.source for p in q.pieces if p.is_guest and not q.original} for q in quotes]
        self.guests = sorted(set().union(*guests))
        self.guest_columns = slice(EMBEDDING.stop, EMBEDDING.stop + len(self.guests))
        self.word_columns = slice(self.guest_columns.stop, None)
        self.values = values = self._compute_text_values(quotes, parameters)
        for row, quote, names in zip(values, quotes, guests, strict=True):
            row[SCORES] = np.array([quote.humor, quote.coherence], float)
            row[GUEST_OPENS] = quote.pieces[0].is_guest if names else np.nan
            row[self.guest_columns] = [name in names for name in self.guests]

        # A reason says which features are not to blame. They count as missing, and so as average.
        values[[each.reason in COHERENCE_REASONS for each in examples], SENTENCE_LENGTH:] = np.nan
        values[[each.reason == "dull" for each in examples], COHERENCE] = np.nan
        is_known = ~np.isnan(values)
        values[~is_known] = 0
        self.means = self.sample_weights @ values / (self.sample_weights @ is_known + EPSILON)
        self.scales = self._compute_scales(parameters) * is_known.any(axis=0)
        self.matrix = (values - self.means) * self.scales * is_known
        self.matrix[:, INTERCEPT] = 1
        self.spike_variances, self.slab_odds = self._build_prior(parameters)

    def _compute_text_values(self, quotes: Sequence[Quote], parameters: Parameters) -> Array:
        forms, tokens, rows = encode_texts([quote.text for quote in quotes], self.language)
        form_counts = _count_pairs(rows, tokens, len(quotes), len(forms.words))
        symbols, form_ids, columns = np.unique(forms.symbols, True, True)
        word_values = _count_pairs(rows, columns[tokens], len(quotes), len(symbols))
        is_kept = np.count_nonzero(word_values, 0) >= parameters.min_word_examples
        is_kept &= forms.lengths[form_ids] > 0
        self.symbols = symbols[is_kept]
        self.words = [forms.words[form_id] for form_id in form_ids[is_kept].tolist()]

        values = np.zeros((len(quotes), self.word_columns.start + len(self.words)), np.float32)
        values[:, COUNTS] = counts = form_counts @ forms.attributes.astype(np.float32)
        word_counts = np.maximum(counts[:, IS_WORD], 1)
        values[:, SENTENCE_LENGTH] = np.log(word_counts / [len(q.sentences) or 1 for q in quotes])
        values[:, WORD_LENGTH] = form_counts @ forms.lengths / word_counts
        values[:, FREQUENCIES] = counts / word_counts[:, None]
        values[:, CONCEPTS] = form_counts @ forms.memberships
        codes, scales, norms = forms.vectors
        values[:, RARITY] = form_counts @ norms / word_counts
        text_norms = np.sqrt(form_counts @ norms**2 + EPSILON)
        values[:, EMBEDDING] = form_counts @ (codes * scales[:, None]) / text_norms[:, None]
        values[:, self.word_columns] = word_values[:, is_kept]
        return values

    def _compute_scales(self, parameters: Parameters) -> Array:
        """The standard deviation of a count grows with the square root of its mean."""
        scales = np.full_like(self.means, parameters.count_scale)
        scales[INTERCEPT] = scales[EMBEDDING] = 1
        scales[SCORES] = scales[SENTENCE_LENGTH] = scales[FREQUENCIES] = parameters.broad_scale
        scales[CONCEPTS] = scales[self.guest_columns] = parameters.concept_scale
        scales[FREQUENCIES] /= np.sqrt(self.means[FREQUENCIES] + _MIN_FREQUENCY)
        scales[COUNTS] /= np.sqrt(self.means[COUNTS] + 1)
        scales[COUNTS][[IS_WORD, IS_CONTENT_WORD]] = 0  # `SENTENCE_LENGTH` measures these
        return scales

    def _build_prior(self, parameters: Parameters) -> tuple[Array, Array]:
        variances = np.full_like(self.means, parameters.spike_variance)
        variances[INTERCEPT] = parameters.intercept_variance
        variances[SCORES] = parameters.score_variance
        variances[SENTENCE_LENGTH] = parameters.length_variance
        variances[EMBEDDING] = parameters.embedding_variance
        odds = np.full_like(self.means, parameters.narrow_odds)
        odds[: FREQUENCIES.start] = odds[self.guest_columns] = parameters.broad_odds
        odds[INTERCEPT] = odds[EMBEDDING] = 0
        word_odds = parameters.word_odds * np.count_nonzero(self.values[:, self.word_columns], 0)
        odds[self.word_columns] = np.minimum(word_odds, parameters.broad_odds / 2)
        return variances, odds


def _count_pairs(rows: Array, columns: Array, row_count: int, column_count: int) -> Array:
    counts = np.zeros(row_count * column_count, np.float32)
    np.add.at(counts, rows * column_count + columns, np.float32(1))
    return counts.reshape(row_count, column_count)
