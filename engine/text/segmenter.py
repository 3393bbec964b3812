"""Splits tokens into sentences, each with balanced quotation marks and brackets."""

from array import array
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from engine.common.arrays import Array, concatenate_ranges, gather_values
from engine.text.boundaries import (
    MAX_LOOKAHEAD,
    find_sentence_bounds,
    merge_indices,
    skip_list_markers,
)
from engine.text.punctuation import AMBIGUOUS_QUOTE, CLOSER_OF, match_pairs
from engine.text.token_classes import TokenClass, classify_forms
from engine.text.tokenizer import Tokens

LOCKED = 255
"""The nesting code of an index where no splice is allowed, such as a sentence boundary."""

_MAX_LOCKED_TOKENS = frozendict({"“": 8, "‘": 8, "「": 8, "(": 24})
_MAX_EMBEDDED_TOKENS = 14
_NESTING_STEP = frozendict({"“": 1, "‘": 4, "(": 16})
_MAX_SENTENCE_TOKENS, _FORCED_SENTENCE_TOKENS = 250, 18


@dataclass
class SegmentedText:
    forms: list[str]
    ids: Array
    has_space: Array
    nesting: Array
    """A code for the marks that are open before each token, or `LOCKED`."""
    bounds: Array
    """Each sentence's first token index, then the token count."""
    starts: Array
    stops: Array
    """Each sentence's token range without a list marker, a dialogue dash or enclosing marks."""
    paragraph_bounds: Array
    """The index of each paragraph's first sentence."""


def split_sentences(tokens: Tokens, language: str) -> SegmentedText:
    form_classes = classify_forms(tokens.forms)
    opens, closes, is_unclosed = _pair_marks(tokens, gather_values(form_classes, tokens.ids))
    padding = np.full(MAX_LOOKAHEAD, TokenClass.OTHER, np.uint8)
    classes = np.append(gather_values(form_classes, tokens.ids), padding)

    is_locked = np.zeros(len(classes), bool)
    max_lengths = _map_marks(tokens, opens, _MAX_LOCKED_TOKENS, 16)
    is_mid_sentence = (classes[opens - 1] <= TokenClass.COLON) & ~np.isin(
        opens, tokens.paragraph_bounds, kind="table"
    )
    is_short = (closes - opens <= max_lengths) & is_mid_sentence & ~is_unclosed
    is_locked[concatenate_ranges(opens[is_short] + 1, (closes - opens)[is_short])] = True
    _lock_apostrophes(tokens, closes[~is_unclosed], is_locked)

    # A short quotation that its sentence continues after is not split: “No. Never,” he said.
    is_embedded = (closes - opens <= _MAX_EMBEDDED_TOKENS) & ~is_unclosed
    is_embedded &= classes[closes - 1] < TokenClass.PERIOD
    is_inner = is_locked.copy()
    is_inner[concatenate_ranges(opens[is_embedded] + 1, (closes - opens)[is_embedded])] = True
    is_hidden = _hide_marks(tokens, classes, opens[~is_unclosed], closes[~is_unclosed])
    bounds, abbreviation_periods = find_sentence_bounds(
        tokens, classes, language, is_hidden, is_inner
    )
    del is_hidden, is_inner
    bounds = _split_long_sentences(bounds, classes)
    is_locked[abbreviation_periods] = is_locked[abbreviation_periods + 1] = True
    marker_lengths = skip_list_markers(tokens, classes, bounds[:-1], bounds[1:]) - bounds[:-1]
    del classes
    text = _close_and_reopen(
        tokens, opens, closes, is_unclosed, is_locked[: len(tokens.ids)], bounds
    )
    _trim_starts(text, marker_lengths, form_classes)
    return text


def _hide_marks(tokens: Tokens, classes: Array, opens: Array, closes: Array) -> Array:
    """Return a mask of the emoticons and paired marks, except those of "1)" and "[1]"."""
    is_hidden = (classes >= TokenClass.CLOSER) | (classes == TokenClass.EMOTICON)
    is_hidden[np.flatnonzero(tokens.ids == tokens.forms.index(")"))] = False
    is_reference = (tokens.ids[opens] == tokens.forms.index("[")) & (closes == opens + 2)
    is_hidden[opens] = is_hidden[closes] = ~is_reference
    return is_hidden


def _trim_starts(text: SegmentedText, marker_lengths: Array, form_classes: Array) -> None:
    """Advance `text.starts` past list markers and dialogue dashes, and lock them."""
    starts = text.starts
    starts += marker_lengths * (
        (starts == text.bounds[:-1]) & (starts + marker_lengths < text.stops)
    )
    starts += (form_classes[text.ids[starts]] == TokenClass.DASH) & (text.stops - starts > 1)
    text.nesting[concatenate_ranges(text.bounds[:-1], starts + 1 - text.bounds[:-1])] = LOCKED


def _map_marks(tokens: Tokens, indices: Array, values: Mapping[str, int], default: int) -> Array:
    results = np.full(len(indices), default)
    for mark, value in values.items():
        results[tokens.ids[indices] == tokens.forms.index(mark)] = value
    return results


def _pair_marks(tokens: Tokens, classes: Array) -> tuple[Array, Array, Array]:
    """Return each pair's opening and closing index, and whether only its paragraph closes it."""
    forms, ids = tokens.forms, tokens.ids
    indices = np.flatnonzero(classes >= TokenClass.CLOSER)
    marks = tuple([forms[mark] for mark in ids[indices].data])
    # Most paragraphs have one of a few sequences of marks.
    match_cached = cache(lambda sequence: list(match_pairs(list(sequence))))
    positions, paragraph_bounds = indices.data, tokens.paragraph_bounds.data
    pairs = array("q")
    for paragraph, (first, last) in enumerate(
        pairwise(indices.searchsorted(paragraph_bounds).data)
    ):
        for opener, closer in match_cached(marks[first:last]) if first < last else ():
            index, mark = positions[first + opener], marks[first + opener]
            if closer is not None:
                pairs.extend((index, positions[first + closer], False))
            elif mark in '"“' or (mark == "‘" and index == paragraph_bounds[paragraph]):
                # Speech that runs over several paragraphs is closed only in the last.
                if index + 1 < paragraph_bounds[paragraph + 1]:
                    pairs.extend((index, paragraph_bounds[paragraph + 1], True))
            elif mark == "‘":
                ids[index] = forms.index("’")
    rows = np.array(pairs, np.int64).reshape(-1, 3)
    opens, closes, is_unclosed = rows[rows[:, 0].argsort()].T
    closer_indices = closes[is_unclosed == 0]
    for mark_indices, mark in ((opens, "“"), (closer_indices, "”")):
        ids[mark_indices[ids[mark_indices] == forms.index(AMBIGUOUS_QUOTE)]] = forms.index(mark)
    tokens.has_space[opens + 1] = tokens.has_space[closer_indices] = False
    return opens, closes, is_unclosed == 1


def _lock_apostrophes(tokens: Tokens, closers: Array, is_locked: Array) -> None:
    """Forbid a splice between a word and its apostrophe, as in dogs’ and ’tis."""
    is_apostrophe = tokens.ids == tokens.forms.index("’")
    is_apostrophe[closers] = False
    apostrophes = np.flatnonzero(is_apostrophe)
    adjacent_indices = np.minimum(np.append(apostrophes, apostrophes + 1), len(tokens.ids) - 1)
    is_locked[adjacent_indices[~tokens.has_space[adjacent_indices]]] = True


def _split_long_sentences(bounds: Array, classes: Array) -> Array:
    """Add bounds at fixed intervals in unpunctuated text, so that generation can terminate."""
    oversized = np.flatnonzero(np.diff(bounds) > _MAX_SENTENCE_TOKENS)
    if not len(oversized):
        return bounds
    ranges = (np.arange(bounds[n], bounds[n + 1] - 5, _FORCED_SENTENCE_TOKENS) for n in oversized)
    splits = np.concatenate([indices[1:] for indices in ranges])
    for _ in range(3):
        splits += classes[splits] > TokenClass.CASELESS
    return merge_indices(bounds, splits)


def _close_and_reopen(
    tokens: Tokens, opens: Array, closes: Array, is_unclosed: Array, is_locked: Array, bounds: Array
) -> SegmentedText:
    """Rewrite “One. Two.” as “One.” “Two.”, so that each sentence of a quotation is balanced."""
    openers = tokens.ids[opens]
    closer_ids = {opener: tokens.forms.index(closer) for opener, closer in CLOSER_OF.items()}
    closers = _map_marks(tokens, opens, closer_ids, 0)
    steps = _map_marks(tokens, opens, _NESTING_STEP, 64).astype(np.uint8)
    deltas = np.zeros(len(tokens.ids), np.uint8)
    deltas[opens] = steps
    deltas[closes[~is_unclosed]] = -steps[~is_unclosed]

    first = bounds.searchsorted(opens, "right")
    split_counts = bounds.searchsorted(closes, "right") - first
    pair_ids = np.repeat(np.arange(len(opens)), split_counts)
    splits = bounds[concatenate_ranges(first, split_counts)]
    is_reopened = ~(is_unclosed[pair_ids] & (splits == closes[pair_ids]))
    # At one split, inner marks close first, and then outer marks reopen first.
    positions = np.concatenate([splits[::-1], splits[is_reopened]])
    order = positions.argsort(kind="stable")

    def insert_marks(values: Array, closing: Array, opening: Array) -> Array:
        inserted = np.concatenate([closing[::-1], opening[is_reopened]])
        return np.insert(values, positions[order], inserted[order])

    all_false = np.zeros(len(pair_ids), bool)
    tokens.has_space[splits[is_reopened]] = False
    # Each array is replaced in `tokens`, so that the old one is freed at once.
    ids = tokens.ids = insert_marks(tokens.ids, closers[pair_ids], openers[pair_ids])
    deltas = insert_marks(deltas, -steps[pair_ids], steps[pair_ids])
    has_space = tokens.has_space = insert_marks(tokens.has_space, all_false, all_false)
    is_locked = insert_marks(is_locked, all_false, all_false)
    paragraph_bounds = bounds.searchsorted(tokens.paragraph_bounds)
    closer_counts = np.sort(splits).searchsorted(bounds, "right")
    bounds = bounds + closer_counts + np.sort(splits[is_reopened]).searchsorted(bounds, "left")

    nesting = np.cumsum(deltas, dtype=np.uint8)
    nesting -= deltas
    starts, lengths = bounds[:-1], np.diff(bounds)
    # `reduceat` copies its input in the result type. `_MAX_SENTENCE_TOKENS` fits in 8 bits.
    is_outer = (nesting == 0).view(np.uint8)
    outer_counts = np.add.reduceat(is_outer, starts, dtype=np.uint8) if len(ids) else lengths
    is_enclosed = (outer_counts == 1) & (lengths > 2)
    nesting -= np.repeat(deltas[starts] * is_enclosed, lengths)
    starts, stops = starts + is_enclosed, bounds[1:] - is_enclosed
    nesting = np.append(nesting, np.uint8(LOCKED))
    nesting[:-1][is_locked] = nesting[bounds] = nesting[stops] = LOCKED
    return SegmentedText(
        tokens.forms, ids, has_space, nesting, bounds, starts, stops, paragraph_bounds
    )
