"""Guests and humor levels, with the packaged scorers."""

from pathlib import Path

import pytest

from engine import OptionError, Options, Rating, Voice, list_guests
from engine.config.guests import GUESTS_DIRECTORY
from tests.support.corpora import LANGUAGE_TEXTS, SEA_TEXT
from tests.support.evaluator import FreshnessEvaluator, split_words
from tests.support.invariants import SAMPLE_TEXT, SHORT_TEXT, assert_invariants
from tests.support.processes import SAMPLE_PATH

GUEST_NAMES = {guest.name for guest in list_guests()}


@pytest.fixture
def voice(open_text_voice):
    return open_text_voice(SAMPLE_TEXT, humor="strong")


def list_guest_sources(quotes):
    return [piece.source for quote in quotes for piece in quote.pieces if piece.is_guest]


def test_each_packaged_guest_has_a_text_of_about_6000_words():
    word_counts = {p.stem: len(p.read_text("utf-8").split()) for p in GUESTS_DIRECTORY.iterdir()}
    assert word_counts.keys() == GUEST_NAMES
    assert min(word_counts.values()) > 5000


def test_strong_quote_is_a_fresh_splice_of_the_voice_and_one_guest(voice):
    with Voice.open(GUESTS_DIRECTORY) as guests:
        evaluator = FreshnessEvaluator([*voice.sentences(), *guests.sentences()])
    quotes = list(voice.generate_quotes(20))
    for quote in quotes:
        assert_invariants(quote, evaluator)
        assert sorted(piece.is_guest for piece in quote.pieces) == [False, True]
        assert all(piece.text.strip().lower() in piece.origin.lower() for piece in quote.pieces)
        assert 0 < quote.as_json()["humor"] < 1
        assert quote.byline == voice.byline
    assert len(sources := set(list_guest_sources(quotes))) >= 5
    assert sources <= GUEST_NAMES


def test_mild_ranks_by_humor_without_a_guest_and_none_does_neither(voice):
    mild, plain = voice.quote(humor="mild"), voice.quote(humor="none")
    assert not (mild.has_guest or plain.has_guest)
    assert "humor" in mild.scores
    assert plain.humor is None
    assert "humor" not in plain.scores


def test_guest_is_a_packaged_name_or_a_file_and_implies_strong(open_text_voice):
    Path("sea.txt").write_text(SEA_TEXT, "utf-8")
    voice = open_text_voice(SAMPLE_TEXT, guest=("saga", "sea.txt"))
    assert set(list_guest_sources(voice.generate_quotes(12))) == {"saga", "sea.txt"}


def test_guest_path_in_settings_is_relative_to_the_voice(open_text_voice):
    files = {"voice.toml": 'guest = "sea.txt"', "sea.txt": SEA_TEXT}
    voice = open_text_voice(SAMPLE_TEXT, files)
    assert list_guest_sources([voice.quote()]) == ["sea.txt"]
    assert not voice.quote(humor="none").has_guest
    assert not voice.quote(style="classic").has_guest


@pytest.mark.parametrize(
    ("opener", "expected"), [("voice", {False}), ("guest", {True}), ("any", {False, True})]
)
def test_opener_decides_who_starts(voice, opener, expected):
    assert {q.pieces[0].is_guest for q in voice.generate_quotes(20, opener=opener)} == expected


@pytest.mark.parametrize(
    "options",
    [
        {"about": "parking"},
        {"start": "I want to"},
        {"start": "Zebras are"},
        {"ban": ("the", "a")},
        {"max_chars": 60},
        {"min_chars": 150},
        {"sentences": 2},
    ],
    ids=str,
)
def test_constraints_hold_with_a_guest(voice, options):
    for quote in voice.generate_quotes(3, **options):
        assert_invariants(quote, **options)
        assert quote.has_guest


def test_short_text_gives_200_jokes_with_different_endings(open_text_voice):
    quotes = list(open_text_voice(SHORT_TEXT, humor="strong").generate_quotes(200))
    assert len({tuple(split_words(quote.text)[-3:]) for quote in quotes}) == 200


def test_other_endings_come_from_different_guests(voice):
    quote = voice.quote(opener="voice")
    alternatives = voice.suggest_endings(quote)
    assert all(each.text.startswith(quote.pieces[0].text) for each in alternatives)
    assert len(set(list_guest_sources(alternatives))) >= 4


def test_other_openings_keep_the_guest_punchline(voice):
    quote = voice.quote(opener="voice")
    # Each call samples the side that opens anew.
    for each in (each for _ in range(12) for each in voice.suggest_openings(quote)):
        assert each.text.endswith(quote.pieces[-1].text)
        assert [piece.is_guest for piece in each.pieces] == [False, True]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"guest": "pirate"}, "neither a file nor a packaged guest.*ships-log"),
        ({"guest": "saga", "humor": "mild"}, "contradicts"),
        ({"humor": "strong", "style": "classic"}, "only to style smooth"),
        ({"opener": "guest"}, "needs a guest"),
    ],
)
def test_inapplicable_humor_option_is_refused(open_text_voice, options, message):
    with pytest.raises(OptionError, match=message):
        open_text_voice(SHORT_TEXT).quote(**options)


@pytest.mark.parametrize("humor", ["mild", "strong"])
def test_other_language_is_refused_by_name(open_text_voice, humor):
    with pytest.raises(OptionError, match=r'English prose only.*"de"'):
        open_text_voice(LANGUAGE_TEXTS["de"]).quote(humor=humor)


def test_language_error_names_a_remedy_that_applies_with_guests(open_text_voice, voice):
    with pytest.raises(OptionError, match=r'"de". Remove guest, or set language'):
        open_text_voice(LANGUAGE_TEXTS["de"]).quote(guest="saga")
    Path("brief.txt").write_text(LANGUAGE_TEXTS["de"], "utf-8")
    with pytest.raises(OptionError, match=r'brief.txt .*"de". Use another guest.$'):
        voice.quote(guest="brief.txt")


@pytest.mark.parametrize(
    ("text", "expected"), [(SAMPLE_TEXT, True), (LANGUAGE_TEXTS["de"], False)], ids=["en", "de"]
)
def test_dull_ratings_suggest_humor_only_where_it_applies(open_text_voice, text, expected):
    voice = open_text_voice(text)
    for _ in range(3):
        voice.rate(voice.quote(), Rating.BAD, "dull")
    assert ("humor level" in voice.stats().summary) == expected


def test_about_may_name_a_word_that_only_a_guest_has(open_text_voice):
    voice = open_text_voice(SEA_TEXT)
    assert "goat" not in SEA_TEXT
    quote = voice.quote(about="goat", humor="strong")
    assert any("goat" in piece.text and piece.is_guest for piece in quote.pieces)


def test_seeds_start_with_different_mild_jokes():
    def generate_first_joke(seed):
        with Voice.open(SAMPLE_PATH, options=Options(seed=seed, humor="mild")) as voice:
            return voice.quote().text

    assert len(set(map(generate_first_joke, range(12)))) >= 9
