"""Quotes that one run prefetches and the next run shows."""

import pytest

from engine import Options, Voice
from engine.common.paths import get_cache_directory
from tests.support.corpora import CACHE_CORRUPTIONS
from tests.support.guests import GUEST_TEXT, write_guest
from tests.support.invariants import SHORT_TEXT, assert_invariants


@pytest.fixture
def open_voice(voice_directory, scorer):
    defaults = {"quality": "high", "sentences": 1}
    return lambda **options: Voice.open(voice_directory, options=Options(**defaults | options))


def prefetch_quotes(voice):
    """Fill the queue of `voice` and close it. Return the number of quotes."""
    with voice:
        quote_count = 1
        while voice.prepare():
            quote_count += 1
    return quote_count


def take_prefetched_quotes(voice):
    quotes = []
    with voice:
        while voice.has_prepared_quote():
            quotes.append(voice.quote())
    return quotes


def list_cache_files():
    return list(get_cache_directory().glob("*.run"))


def test_prefetched_quotes_start_the_next_run_exactly_once(open_voice, scorer):
    quote_count = prefetch_quotes(open_voice())
    scored_texts = list(scorer.texts)
    quotes = take_prefetched_quotes(open_voice())
    assert len({quote.text for quote in quotes}) == quote_count
    assert scorer.texts == scored_texts
    for quote in quotes:
        assert_invariants(quote)
        assert quote.text in scored_texts
        assert (quote.quality, quote.byline) == ("high", "A coach")
    assert take_prefetched_quotes(open_voice()) == []


def test_unshown_quotes_return_to_the_cache(open_voice):
    quote_count = prefetch_quotes(open_voice())
    with open_voice() as voice:
        shown = voice.quote()
    remaining = take_prefetched_quotes(open_voice())
    assert len(remaining) == quote_count - 1
    assert shown not in remaining


def test_concurrent_runs_share_no_quote(open_voice):
    prefetch_quotes(open_voice())
    with open_voice() as first, open_voice() as second:
        assert [first.has_prepared_quote(), second.has_prepared_quote()] == [True, False]


def test_cache_never_changes_a_seeded_run(open_voice):
    def generate_seeded_quotes():
        with open_voice(seed=1) as voice:
            return [voice.quote() for _ in range(3)]

    expected = generate_seeded_quotes()
    prefetch_quotes(open_voice(seed=1))
    assert not list_cache_files()
    quote_count = prefetch_quotes(open_voice())
    assert generate_seeded_quotes() == expected
    assert len(take_prefetched_quotes(open_voice())) == quote_count


def test_fast_quotes_start_only_a_fast_run(open_voice):
    quote_count = prefetch_quotes(open_voice(quality="fast"))
    assert take_prefetched_quotes(open_voice()) == []
    assert len(take_prefetched_quotes(open_voice(quality="fast"))) == quote_count


@pytest.mark.parametrize(
    "options",
    [{"about": "team"}, {"ban": ("the",)}, {"byline": "Us"}, {"quality": "fast"}],
    ids=str,
)
def test_cached_quotes_are_not_used_for_other_options(open_voice, options):
    prefetch_quotes(open_voice())
    assert take_prefetched_quotes(open_voice(**options)) == []
    assert take_prefetched_quotes(open_voice(quality="auto"))


def test_cached_quotes_are_not_used_after_the_source_changes(open_voice, voice_directory):
    prefetch_quotes(open_voice())
    (voice_directory / "input").write_text(SHORT_TEXT, "utf-8")
    assert take_prefetched_quotes(open_voice()) == []


def test_cached_quote_that_was_rated_since_is_dropped(open_voice):
    quote_count = prefetch_quotes(open_voice())
    contents = {path: path.read_bytes() for path in list_cache_files()}
    with open_voice() as voice:
        rated = voice.rate(voice.quote(), "bad")
    for path, content in contents.items():
        path.write_bytes(content)
    texts = [quote.text for quote in take_prefetched_quotes(open_voice())]
    assert len(texts) == quote_count - 1
    assert rated.text not in texts


@pytest.mark.parametrize("corruption", CACHE_CORRUPTIONS)
def test_damaged_cache_file_is_ignored(open_voice, corruption):
    prefetch_quotes(open_voice())
    for path in list_cache_files():
        path.write_bytes(CACHE_CORRUPTIONS[corruption](path.read_bytes()))
    with open_voice() as voice:
        assert not voice.has_prepared_quote()
        assert_invariants(voice.quote())


def test_guest_quotes_are_prefetched_only_for_the_same_guest_text(open_voice, tmp_path):
    path = write_guest(tmp_path / "sea.txt")
    prefetch_quotes(open_voice(guest=("sea.txt",)))
    for level in ("none", "mild"):
        assert take_prefetched_quotes(open_voice(humor=level)) == []
    path.write_text(GUEST_TEXT[:5000], "utf-8")
    assert take_prefetched_quotes(open_voice(guest=("sea.txt",))) == []
    write_guest(path)
    quotes = take_prefetched_quotes(open_voice(guest=("sea.txt",)))
    assert {quote.has_guest for quote in quotes} == {True}


def test_prefetched_evasion_keeps_its_mark(open_voice):
    prefetch_quotes(open_voice(reply="lol"))
    assert {quote.is_evasion for quote in take_prefetched_quotes(open_voice(reply="lol"))} == {True}
