"""Many quotes from one request."""

from itertools import islice

import pytest

from engine import OptionError
from tests.support.invariants import SAMPLE_TEXT, assert_invariants, build_freshness_evaluator


def test_small_batch_equals_separate_quotes(open_text_voice):
    voice, other = (open_text_voice(SAMPLE_TEXT, seed=3) for _ in range(2))
    expected = [other.quote(max_chars=80).text for _ in range(5)]
    assert [quote.text for quote in voice.generate_quotes(5, max_chars=80)] == expected


def test_longer_run_starts_with_the_same_quotes(open_text_voice):
    short_run, long_run = (
        open_text_voice(SAMPLE_TEXT, byline="A").generate_quotes(n) for n in (50, 5000)
    )
    assert list(short_run) == list(islice(long_run, 50))


def test_count_is_not_an_option(open_text_voice):
    with pytest.raises(OptionError, match='"count" is not an option'):
        open_text_voice(SAMPLE_TEXT).quote(count=3)


def test_bulk_quotes_are_distinct_and_keep_the_invariants(open_text_voice):
    voice = open_text_voice(SAMPLE_TEXT, sentences=1)
    quotes, evaluator = list(voice.generate_quotes(500)), build_freshness_evaluator(voice)
    assert len({quote.text for quote in quotes}) == 500
    for quote in quotes[::10]:
        assert_invariants(quote, evaluator)
