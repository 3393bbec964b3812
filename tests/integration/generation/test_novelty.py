"""Wording that was shown or rated is not repeated, and a used-up text is reported."""

from collections import Counter
from dataclasses import replace
from random import Random
from statistics import median

import pytest

from engine import Options, Voice
from engine.common.paths import get_cache_directory
from engine.generation.parameters import Parameters
from engine.generation.quote_generator import QuoteGenerator
from tests.support.corpora import CACHE_CORRUPTIONS, TINY_TEXT
from tests.support.invariants import SAMPLE_TEXT, SHORT_TEXT, assert_invariants, collect_ngrams


@pytest.fixture
def open_voice(voice_directory, monkeypatch):
    """Open an unseeded voice. Every run draws the same numbers, so only its history differs."""
    monkeypatch.setattr("engine.generation.quote_generator.Random", lambda seed: Random(seed or 1))
    return lambda rng=None, **options: Voice.open(
        voice_directory, options=Options(sentences=1, **options), rng=rng
    )


def generate_quotes(voice, count):
    with voice:
        return [voice.quote() for _ in range(count)]


def assert_no_overlap(quotes):
    assert not any(quote.is_exhausted for quote in quotes)
    ngrams = [ngram for quote in quotes for ngram in collect_ngrams(quote)]
    assert len(ngrams) == len(set(ngrams)) > 0


@pytest.mark.parametrize("rating", [None, "good", "bad"])
def test_recent_quotes_share_no_eight_words(open_text_voice, rating):
    voice, quotes = open_text_voice(SAMPLE_TEXT, sentences=1), []
    for _ in range(25):
        quotes.append(voice.quote())
        voice.prepare()
        if rating:
            voice.rate(quotes[-1], rating)
    assert_no_overlap(quotes)


def test_liked_phrases_seldom_recur(open_text_voice):
    voice, counts = open_text_voice(SAMPLE_TEXT, sentences=1), Counter()
    for _ in range(60):
        counts.update(collect_ngrams(quote := voice.quote(), size=5))
        voice.rate(quote, "good" if quote.coherence > 0.5 else "bad")
    assert max(counts.values()) <= 4


def test_reason_repeat_suppresses_the_phrases_of_a_quote(open_voice):
    def count_repeated_ngrams(reason):
        with open_voice(seed=1, no_taste=True) as voice:
            quotes = [voice.quote() for _ in range(30)]
            for quote in quotes:
                voice.rate(quote, "bad", reason)
            later = [voice.quote() for _ in range(30)]
            for _ in quotes:
                voice.undo()
        return len(collect_ngrams(*quotes, size=3) & collect_ngrams(*later, size=3))

    assert count_repeated_ngrams("repeat") < count_repeated_ngrams("dull")


def test_good_quote_is_not_overlapped_after_its_cooldown_expires(open_text_voice, monkeypatch):
    monkeypatch.setattr(QuoteGenerator, "parameters", Parameters(history_size=1))
    voice = open_text_voice(SAMPLE_TEXT, sentences=1)
    good = [voice.rate(voice.quote(), "good").quote for _ in range(10)]
    assert collect_ngrams(*good).isdisjoint(collect_ngrams(*(voice.quote() for _ in range(30))))


@pytest.mark.parametrize("rating", ["good", "bad"])
def test_rated_quotes_are_not_overlapped_by_a_run_with_the_same_seed(open_voice, rating):
    rated = generate_quotes(open_voice(seed=1), 10)
    with open_voice(seed=1) as voice:
        for quote in rated:
            voice.rate(quote, rating)
    assert_no_overlap(rated + generate_quotes(open_voice(seed=1, no_taste=True), 10))


def test_prefetched_quote_is_dropped_if_it_overlaps_a_new_good_quote(open_voice):
    [prefetched] = generate_quotes(open_voice(seed=1, min_chars=80), 1)
    with open_voice(seed=1, min_chars=80) as voice:
        voice.prepare()
        opening = " ".join(prefetched.text.split()[:9])
        good = voice.rate(voice.edit(prefetched, f"{opening} zebras."), "good")
        assert_no_overlap([good.quote, voice.quote()])


def test_unseeded_runs_do_not_overlap_each_other(open_voice):
    assert_no_overlap([quote for _ in range(6) for quote in generate_quotes(open_voice(), 3)])


def test_overlapping_runs_are_both_recorded(open_voice):
    with open_voice(about="cannon") as voice:
        first = voice.quote()
        [second] = generate_quotes(open_voice(about="shuttle"), 1)
    assert generate_quotes(open_voice(about="cannon"), 1) != [first]
    assert generate_quotes(open_voice(about="shuttle"), 1) != [second]


@pytest.mark.parametrize("argument", ["seed", "rng"])
def test_seeded_run_neither_reads_nor_writes_the_shown_quotes(open_voice, argument):
    def generate_seeded_quotes():
        return generate_quotes(open_voice(**{argument: 1 if argument == "seed" else Random(1)}), 3)

    expected = generate_seeded_quotes()
    assert not list(get_cache_directory().glob("*.run"))
    with open_voice() as voice:
        for quote in expected:
            voice.quote(start=" ".join(quote.text.split()[:4]))
    assert list(get_cache_directory().glob("*.run"))
    assert generate_seeded_quotes() == expected


@pytest.mark.parametrize("corruption", CACHE_CORRUPTIONS)
def test_damaged_cache_is_ignored_and_replaced(open_voice, corruption):
    expected = generate_quotes(open_voice(), 1)
    [path] = get_cache_directory().glob("*.run")
    path.write_bytes(CACHE_CORRUPTIONS[corruption](path.read_bytes()))
    assert generate_quotes(open_voice(), 1) == expected
    assert generate_quotes(open_voice(), 1) != expected


def test_unreadable_and_unwritable_cache_is_ignored(open_voice):
    expected = generate_quotes(open_voice(), 1)
    [path] = get_cache_directory().glob("*.run")
    path.unlink()
    path.mkdir()
    assert generate_quotes(open_voice(), 1) == expected


def test_unused_share_falls_with_each_quote_and_persists(open_voice):
    with open_voice() as voice:
        shares = [voice.stats().unused_share]
        for _ in range(3):
            for _ in range(4):
                voice.quote()
            shares.append(voice.stats().unused_share)
    assert 1 == shares[0] > shares[1] > shares[2] > shares[3] > 0
    with open_voice() as voice:
        # A short piece can be located in another sentence that has the same words.
        assert voice.stats().unused_share == pytest.approx(shares[3], abs=(1 - shares[3]) / 4)


def test_every_repeated_quote_of_a_used_up_text_is_exhausted(open_text_voice):
    voice = open_text_voice(TINY_TEXT, sentences=1)
    quotes = [voice.quote() for _ in range(12)]
    repeated = [quote for index, quote in enumerate(quotes) if quote in quotes[:index]]
    assert not quotes[0].is_exhausted
    assert repeated
    assert voice.stats().unused_share == 0
    for quote in repeated:
        assert quote.is_exhausted
        assert_invariants(quote)


def test_short_text_is_reported_as_used_up_only_when_little_of_it_is_unused(open_text_voice):
    voice, texts = open_text_voice(SHORT_TEXT, sentences=1), []
    while not (quote := voice.quote()).is_exhausted:
        texts.append(quote.text)
    assert len(set(texts)) == len(texts) > 10
    assert voice.stats().unused_share < 0.3


def test_quotes_do_not_shrink_late_in_a_session(open_text_voice):
    voice = open_text_voice(SAMPLE_TEXT)
    lengths = [len(voice.rate(voice.quote(), "neutral").text) for _ in range(120)]
    assert median(lengths[-30:]) > 0.85 * median(lengths[:30])


def test_typed_start_of_eight_words_is_not_exhaustion(open_text_voice):
    voice = open_text_voice(SAMPLE_TEXT, sentences=1)
    voice.options = replace(voice.options, start="Zebras and llamas and otters all agree that we")
    assert not any(voice.quote().is_exhausted for _ in range(3))
