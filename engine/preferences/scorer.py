"""The `preference` score column: all that generation uses of the preference model.

The log odds of a text are a function of a few sums over its tokens, its totals. The totals of a
text's parts add up to its own, so a splice is scored without building its text.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.common.arrays import Array, compute_offsets, concatenate_ranges
from engine.corpus.corpus import Corpus
from engine.corpus.splices import Spans
from engine.preferences import features
from engine.preferences.attributes import IS_WORD
from engine.preferences.encoding import FormTable, encode_corpus, encode_texts
from engine.preferences.parameters import Parameters
from engine.preferences.regression import compute_sigmoid

type Scores = Mapping[str, Array]

SCORE_COLUMNS = frozendict(humor=features.HUMOR, coherence=features.COHERENCE)
_WORD_COUNT, _PER_WORD_TERMS, _ADDITIVE_TERMS, _PRODUCTS, _SQUARED_NORMS = _TOTALS = range(5)
_MAX_PRESUMMED_TOKENS = 1 << 17
"""One search sums about this many tokens, so prefix sums over no more are never slower."""


@dataclass(eq=False)
class PreferenceScorer:
    design: features.DesignMatrix
    weights: Array
    """For each column of `design.values`."""
    parameters: Parameters
    is_active: bool
    """Whether the scores vary enough to be worth their time."""
    _tables: dict[Corpus, Array] = field(default_factory=dict)
    """The totals of each form, or in a short corpus their prefix sums over its tokens."""

    def score_spans(
        self,
        groups: Sequence[Spans],
        row_count: int,
        other_sentences: Sequence[str],
        scores: Scores = frozendict(),
    ) -> Array:
        """Score each row as one quote with `other_sentences`. `scores` are in log odds."""
        totals = np.zeros((len(_TOTALS), row_count))
        for corpus, starts, stops, rows in groups:
            for total, values in zip(totals, self._sum_spans(corpus, starts, stops), strict=True):
                total += np.bincount(rows, values, row_count)
            if corpus.is_guest:
                sentences = corpus.find_sentence_indices(starts)
                terms = self._get_guest_weights(corpus)[corpus.find_file_indices(sentences)]
                terms += self.guest_opener_weight * (starts == corpus.starts[sentences])
                totals[_ADDITIVE_TERMS] += np.bincount(rows, terms, row_count)
        return self._score_totals(totals, other_sentences, scores)

    def score_texts(
        self, texts: Sequence[str], other_sentences: Sequence[str], scores: Scores = frozendict()
    ) -> Array:
        return self._score_totals(self._sum_texts(texts), other_sentences, scores)

    @property
    def guest_opener_weight(self) -> float:
        """The log odds that a quote gains if a guest opens it."""
        return self.weights.item(features.GUEST_OPENS)

    def compute_guest_odds(self, corpus: Corpus) -> float:
        """Return the factor by which the guests in `corpus` change the odds of a good rating."""
        return float(np.exp(self._get_guest_weights(corpus)).mean())

    def _get_guest_weights(self, corpus: Corpus) -> Array:
        weights = dict(
            zip(self.design.guests, self.weights[self.design.guest_columns], strict=True)
        )
        return np.array([weights.get(file.name, 0) for file in corpus.files], float)

    def _sum_spans(self, corpus: Corpus, starts: Array, stops: Array) -> Array:
        is_short = len(corpus.tokens) <= _MAX_PRESUMMED_TOKENS
        if (table := self._tables.get(corpus)) is None:
            table = self._tabulate_totals(encode_corpus(corpus, self.design.language))
            if is_short:
                table = _accumulate_totals(table, corpus.tokens)
            self._tables[corpus] = table
        if is_short:
            return table.take(stops, 1) - table.take(starts, 1)
        tokens = corpus.tokens.take(concatenate_ranges(starts, stops - starts))
        return _sum_runs(table, tokens, stops - starts)

    def _sum_texts(self, texts: Sequence[str]) -> Array:
        forms, tokens, rows = encode_texts(texts, self.design.language)
        return _sum_runs(self._tabulate_totals(forms), tokens, np.bincount(rows, None, len(texts)))

    def _score_totals(self, totals: Array, others: Sequence[str], scores: Scores) -> Array:
        """Return a score that is 0 for a quote as good as the average example."""
        if others:
            totals = totals + self._sum_texts([" ".join(others)])
        weights, word_counts = self.weights, np.maximum(totals[_WORD_COUNT], 1)
        means = self.design.means
        log_odds = (
            weights[features.SENTENCE_LENGTH] * np.log(word_counts / (len(others) + 1))
            + totals[_PER_WORD_TERMS] / word_counts
            + totals[_ADDITIVE_TERMS]
            + totals[_PRODUCTS] / np.sqrt(totals[_SQUARED_NORMS] + features.EPSILON)
            - weights @ means
        )
        for name, column in SCORE_COLUMNS.items():
            values = compute_sigmoid(scores[name]) if name in scores else means[column]
            log_odds += weights[column] * values
        intercept = weights[features.INTERCEPT]
        probabilities = compute_sigmoid(np.append(intercept, intercept + log_odds))
        probabilities = np.minimum(probabilities, self.parameters.sufficient_probability)
        logarithms = np.log(probabilities + self.parameters.probability_offset)
        return logarithms[1:] - logarithms[0]

    def _tabulate_totals(self, forms: FormTable) -> Array:
        """Return a column of totals for each of `forms`."""
        weights, attributes = self.weights, forms.attributes.astype(np.float32)
        symbols = np.pad(self.design.symbols, (1, 0))
        indices = symbols.searchsorted(forms.symbols, "right") - 1
        word_weights = np.pad(weights[self.design.word_columns], (1, 0))[indices]
        totals = (
            attributes[:, IS_WORD],
            attributes @ weights[features.FREQUENCIES]
            + weights[features.WORD_LENGTH] * forms.lengths
            + weights[features.RARITY] * forms.vectors.norms,
            attributes @ weights[features.COUNTS]
            + forms.memberships @ weights[features.CONCEPTS]
            + word_weights * (symbols[indices] == forms.symbols),
            forms.vectors.multiply(weights[features.EMBEDDING]),
            forms.vectors.norms**2,
        )
        return np.array(totals, float)


def _accumulate_totals(form_totals: Array, tokens: Array) -> Array:
    """Return the totals of `tokens[:n]` in column n."""
    sums = np.zeros((len(form_totals), len(tokens) + 1))
    np.cumsum(form_totals.take(tokens, 1), axis=1, out=sums[:, 1:])
    return sums


def _sum_runs(form_totals: Array, tokens: Array, lengths: Array) -> Array:
    """Return the totals of each of the consecutive runs of `tokens` that have `lengths`."""
    return np.diff(_accumulate_totals(form_totals, tokens).take(compute_offsets(lengths), 1))
