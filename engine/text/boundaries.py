"""Finds sentence boundaries: those of sentencex, adjusted for quoted speech, posts and lists."""

from collections.abc import Callable

import numpy as np

from engine.common.arrays import Array, count_keys
from engine.text.languages import load_lexicon
from engine.text.sentencex_adapter import SentencexAdapter
from engine.text.token_classes import TokenClass
from engine.text.tokenizer import Tokens

MAX_LOOKAHEAD = 128
"""The padding that `classes` needs after the last token."""

_MAX_RUN_TOKENS = 24
_MAX_HEADLINE_TOKENS = 40


def find_sentence_bounds(
    tokens: Tokens, classes: Array, language: str, is_hidden: Array, is_inner: Array
) -> tuple[Array, Array]:
    """Return the sorted sentence bounds, and the indices of the periods of abbreviations.

    Args:
        tokens: The text.
        classes: Each token's class.
        language: A language code.
        is_hidden: A mask of the tokens that sentencex must not see.
        is_inner: A mask of the token indices that cannot be a bound.
    """
    paragraph_bounds = tokens.paragraph_bounds
    periods = np.flatnonzero(classes == TokenClass.PERIOD)
    period_counts = np.bincount(tokens.ids[periods - 1], minlength=len(tokens.forms))
    is_word = count_keys(tokens.ids, len(tokens.forms)) > 4 * period_counts
    is_plain = np.zeros(len(classes), bool)
    is_plain[_find_plain_words(tokens, classes, language, periods, is_word)] = True
    # No abbreviation continues its sentence across a closing mark.
    is_closed = (classes[periods + 1] == TokenClass.CLOSER) & is_hidden[periods + 1]
    is_closed &= classes[periods - 1] <= TokenClass.CAPITAL
    is_plain[periods[is_closed] - 1] = True
    adapter = SentencexAdapter(tokens, classes, language, is_hidden, is_plain)
    ends = adapter.find_ends(paragraph_bounds[:-1], paragraph_bounds[1:])

    # sentencex does not split a list item, so the text after each marker is passed again.
    bounds = merge_indices(ends, paragraph_bounds)
    item_starts = skip_list_markers(tokens, classes, bounds[:-1], bounds[1:])
    is_item = (item_starts > bounds[:-1]) & (item_starts < bounds[1:])
    ends = merge_indices(ends, adapter.find_ends(item_starts[is_item], bounds[1:][is_item]))

    next_classes = np.append(classes[_skip_marks(classes, ends)], classes[:2])
    lower_count, capital_count = np.bincount(next_classes, minlength=2)[:2]
    uses_capitals = bool(3 * capital_count >= lower_count)
    is_abbreviation = _is_initial_or_ordinal(tokens, classes, language, ends)
    is_abbreviation |= _is_headline_abbreviation(tokens, classes, ends)
    if uses_capitals:
        is_abbreviation |= _is_unlisted_abbreviation(tokens, classes, ends, is_word)
    ends = ends[~is_abbreviation]
    abbreviation_periods = periods[~np.isin(periods + 1, ends, kind="table")]
    abbreviation_periods = abbreviation_periods[
        classes[abbreviation_periods - 1] <= TokenClass.CASELESS
    ]
    ends = _adjust_ends(tokens, classes, language, ends, uses_capitals)
    bounds = merge_indices(ends[~is_inner[ends]], paragraph_bounds)
    item_starts = skip_list_markers(
        tokens, classes, bounds[:-1], _find_next(paragraph_bounds, bounds[:-1])
    )
    is_marker = (item_starts >= bounds[1:]) & ~np.isin(bounds[1:], paragraph_bounds, kind="table")
    return np.delete(bounds, np.flatnonzero(is_marker) + 1), abbreviation_periods


def skip_list_markers(tokens: Tokens, classes: Array, starts: Array, stops: Array) -> Array:
    """Return `starts`, advanced past a bullet and a "1.", "1)" or "a)" that text follows."""
    starts = starts + ((classes[starts] == TokenClass.BULLET) & (starts + 1 < stops))
    rows = np.flatnonzero(np.isin(classes[starts + 1], (TokenClass.PERIOD, TokenClass.CLOSER)))
    first = starts[rows]
    ends = first + 1 + (classes[first + 1] == TokenClass.PERIOD)
    has_parenthesis = _test_forms(tokens, ends, ")".__eq__)
    ends += has_parenthesis
    is_marker = _test_forms(tokens, first, _is_list_number) & (ends > first + 1)
    is_marker &= has_parenthesis | (classes[ends] != TokenClass.NUMBER)
    is_marker &= ends < stops[rows]
    starts[rows[is_marker]] = ends[is_marker]
    return starts


def _is_list_number(form: str) -> bool:
    return (len(form) < 3 and form.isdigit()) or (len(form) == 1 and "a" <= form <= "h")


def _find_plain_words(
    tokens: Tokens, classes: Array, language: str, periods: Array, is_word: Array
) -> Array:
    """Return the indices of words such as "me" and "ill", which sentencex takes for Maine, etc."""
    tag_by_word = load_lexicon(language).tag_by_word
    indices = periods[(classes[periods + 1] != TokenClass.NUMBER) & (periods > 0)] - 1
    is_plain = is_word[tokens.ids[indices]] & (classes[indices] == TokenClass.LOWER)
    is_plain |= _test_forms(tokens, indices, lambda form: form.lower() in tag_by_word)
    is_plain &= _test_forms(tokens, indices, lambda form: len(form) > 1)
    is_pronoun = _test_forms(tokens, indices, ("I", "i").__contains__) & (language[:2] == "en")
    return indices[is_plain | (is_pronoun & (classes[indices - 1] != TokenClass.CAPITAL))]


def _is_initial_or_ordinal(tokens: Tokens, classes: Array, language: str, ends: Array) -> Array:
    """sentencex splits "Б. Пастернак" and "im 19. Jahrhundert"."""
    lexicon = load_lexicon(language)

    def is_abbreviation(form: str) -> bool:
        is_ordinal = lexicon.has_dotted_ordinals and len(form) < 3 and form.isdigit()
        return is_ordinal or (len(form) == 1 and form.isupper() and form not in "IЯ")

    is_match = _test_forms(tokens, ends - 2, is_abbreviation)
    is_match &= (classes[ends - 1] == TokenClass.PERIOD) & (classes[ends] <= TokenClass.CAPITAL)
    rows = np.flatnonzero(is_match & (classes[ends + 1] != TokenClass.PERIOD))
    is_match[rows] = ~_test_forms(
        tokens, ends[rows], lambda form: form[0].isupper() and form.lower() in lexicon.tag_by_word
    )
    return is_match


def _is_headline_abbreviation(tokens: Tokens, classes: Array, ends: Array) -> Array:
    """In title case, the capital after "U.S." or "Gov." does not show that a sentence starts."""
    is_match = (classes[ends - 1] == TokenClass.PERIOD) & (classes[ends] == TokenClass.CAPITAL)
    is_match &= classes[ends - 2] == TokenClass.CAPITAL
    rows = np.flatnonzero(is_match)
    paragraphs = tokens.paragraph_bounds.searchsorted(ends[rows] - 1, "right")
    starts, stops = tokens.paragraph_bounds[paragraphs - 1], tokens.paragraph_bounds[paragraphs]
    is_acronym = _test_forms(tokens, ends[rows] - 2, lambda form: "." in form)
    is_short = _test_forms(tokens, ends[rows] - 2, lambda form: len(form) <= 4)
    is_candidate = is_acronym | (is_short & (classes[stops - 1] <= TokenClass.CASELESS))
    is_candidate &= stops - starts <= _MAX_HEADLINE_TOKENS
    for index in np.flatnonzero(is_candidate).tolist():
        counts = np.bincount(classes[starts[index] : stops[index]], minlength=2)
        is_candidate[index] = counts[TokenClass.CAPITAL] > 1.5 * counts[TokenClass.LOWER]
    is_match[rows] = is_candidate | (is_acronym & (ends[rows] - 2 == starts))
    return is_match


def _is_unlisted_abbreviation(tokens: Tokens, classes: Array, ends: Array, is_word: Array) -> Array:
    """A short form that mostly has a period is an abbreviation if a lowercase word follows."""
    is_match = (classes[ends - 1] == TokenClass.PERIOD) & (classes[ends] == TokenClass.LOWER)
    rows = np.flatnonzero(is_match)
    is_match[rows] = ~is_word[tokens.ids[ends[rows] - 2]] & _test_forms(
        tokens, ends[rows] - 2, lambda form: form[0].isalpha() and (len(form) <= 4 or "." in form)
    )
    return is_match


def _adjust_ends(
    tokens: Tokens, classes: Array, language: str, ends: Array, uses_capitals: bool
) -> Array:
    """Extend `ends` over closing marks and emoticons, and drop those where a sentence continues."""
    last, terminators = len(tokens.ids) - 1, classes[ends - 1]
    paragraph_stops, unadjusted = _find_next(tokens.paragraph_bounds, ends - 1), ends

    def is_trailing(indices: Array) -> Array:
        is_mark = (classes[indices] >= TokenClass.PERIOD) & (classes[indices] <= TokenClass.CLOSER)
        is_attached = is_mark & ~tokens.has_space[np.minimum(indices, last)]
        return is_attached | (classes[indices] == TokenClass.EMOTICON)

    ends = np.minimum(_skip_while(ends, is_trailing), paragraph_stops)
    is_quoted = (ends > unadjusted) & (classes[ends - 1] == TokenClass.CLOSER)
    next_words = _skip_marks(classes, ends)
    next_classes, is_period = classes[next_words], terminators == TokenClass.PERIOD
    # “Is it far?” she asked. / Alas! poor Yorick. / “Is it far?” Tom asked.
    is_continued = (next_classes == TokenClass.LOWER) & (is_quoted | (~is_period & uses_capitals))
    rows, speech_verbs = np.flatnonzero(is_quoted & ~is_period), load_lexicon(language).speech_verbs
    is_continued[rows] |= _test_forms(tokens, next_words[rows] + 1, speech_verbs.__contains__)
    is_continued |= np.isin(classes[ends], (TokenClass.COMMA, TokenClass.COLON))
    is_continued |= terminators == TokenClass.COMMA
    is_unspaced = ~tokens.has_space[np.minimum(ends, last)]
    is_unspaced &= classes[unadjusted - 2] != TokenClass.WIDE_STOP
    is_continued |= is_unspaced & np.isin(terminators, (TokenClass.PERIOD, TokenClass.STOP))
    tags = TokenClass.HASHTAG, TokenClass.EMOTICON
    is_continued |= _skip_while(ends, lambda each: np.isin(classes[each], tags)) >= paragraph_stops
    return ends[~is_continued]


def _skip_marks(classes: Array, indices: Array) -> Array:
    marks = TokenClass.OPENER, TokenClass.DASH, TokenClass.CLOSER
    return _skip_while(indices, lambda each: np.isin(classes[each], marks))


def _skip_while(indices: Array, predicate: Callable[[Array], Array]) -> Array:
    indices, rows = indices.copy(), np.arange(len(indices))
    for _ in range(_MAX_RUN_TOKENS):
        if not len(rows := rows[predicate(indices[rows])]):
            break
        indices[rows] += 1
    return indices


def _test_forms(tokens: Tokens, indices: Array, predicate: Callable[[str], bool]) -> Array:
    """Return `predicate` of the token at each of `indices`, evaluated once for each form."""
    ids, results = tokens.ids.take(indices, mode="clip"), np.zeros(len(tokens.forms), bool)
    results[ids] = True
    form_ids = np.flatnonzero(results)
    results[form_ids] = [predicate(tokens.forms[form_id]) for form_id in form_ids.tolist()]
    return results[ids]


def _find_next(bounds: Array, indices: Array) -> Array:
    return bounds.take(bounds.searchsorted(indices, "right"), mode="clip")


def merge_indices(first: Array, second: Array) -> Array:
    """Return the sorted union. On sorted input this is ten times faster than `np.union1d`."""
    merged = np.sort(np.append(first, second), kind="stable")
    return merged[np.diff(merged, prepend=-1) > 0]
