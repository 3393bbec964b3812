import re
from collections import Counter
from statistics import mean

import pytest

from engine import ConstraintError, OptionError, Options, VoiceError
from tests.support.evaluator import split_words
from tests.support.invariants import (
    SAMPLE_TEXT,
    SHORT_TEXT,
    assert_invariants,
    build_freshness_evaluator,
    contains_phrase,
)

FEASIBLE_OPTIONS = [
    {},
    {"start": "we are"},
    {"start": "AT THE END OF"},
    {"start": "Zebras and llamas"},
    {"start": "nachos"},
    {"start": "dentist"},
    {"start": "Wear brown"},
    {"start": "My friends,"},
    {"about": "cannon"},
    {"about": "WINDSHIELD"},
    {"about": "fire marshal"},
    {"about": "North Dakota"},
    {"about": "Dakota"},
    {"about": "sugarcoat", "ban": ("a",)},
    {"ban": ("the",)},
    {"ban": ("We", "I", "and", "of")},
    {"sentences": 1},
    {"sentences": 6},
    {"max_chars": 280},
    {"max_chars": 50},
    {"min_chars": 400, "max_chars": 500},
    {"min_chars": 1000},
    {"min_chars": 138, "max_chars": 140},
    {"min_chars": 100, "max_chars": 100},
    {"sentences": 1, "min_chars": 180},
    {"sentences": 3, "max_chars": 180},
    {"fragment": 2},
    {"fragment": 12},
    {"start": "I have", "about": "soybean", "sentences": 1},
    {"start": "Our", "about": "dentist", "ban": ("the",), "min_chars": 150, "max_chars": 280},
]


@pytest.mark.parametrize(
    "options", FEASIBLE_OPTIONS, ids=lambda options: str(options).replace("'", "")
)
def test_feasible_options_are_satisfied_on_a_short_text(open_text_voice, style, options):
    voice = open_text_voice(SHORT_TEXT, style=style)
    evaluator = build_freshness_evaluator(voice)
    for _ in range(2):
        assert_invariants(voice.quote(**options), evaluator, **options)


def test_about_accepts_a_word_that_occurs_once(open_text_voice, style):
    voice = open_text_voice(SAMPLE_TEXT, style=style)
    counts, evaluator = Counter(split_words(SAMPLE_TEXT)), build_freshness_evaluator(voice)
    for word in [word for word, count in counts.items() if count == 1][::40]:
        assert_invariants(voice.quote(about=word), evaluator, about=word)


def test_start_of_whole_sentences_is_kept_and_continued(open_text_voice, style):
    quote = open_text_voice(SHORT_TEXT, style=style).quote(start="Hello, zebras. Good morning!")
    assert quote.sentences[:2] == ("Hello, zebras.", "Good morning!")
    assert len(quote.sentences) > 2


def test_start_that_ends_in_an_abbreviation_is_continued(open_text_voice):
    quote = open_text_voice(SHORT_TEXT).quote(start="We met Dr.", sentences=1)
    assert len(split_words(quote.text)) > 3


def test_unknown_start_words_are_attributed_to_the_user(open_text_voice, style):
    first = open_text_voice(SHORT_TEXT, style=style).quote(start="Purple zebras").pieces[0]
    assert (first.text, first.source) == ("Purple zebras", "you")


@pytest.mark.parametrize("style", ["classic", "ngram"])
def test_reply_uses_the_best_keyword(open_text_voice, style):
    voice = open_text_voice(SHORT_TEXT, style=style)
    for _ in range(5):
        quote = voice.quote(reply="What do you think about the shuttle, Xavier?", max_chars=280)
        assert_invariants(quote, about="shuttle", max_chars=280)


def test_reply_combines_with_other_steering(open_text_voice, style):
    voice = open_text_voice(SHORT_TEXT, style=style)
    options = {"start": "We", "about": "garage", "ban": ("cannon",), "max_chars": 300}
    for _ in range(4):
        quote = voice.quote(reply="Is the cannon on the shuttle?", **options)
        assert_invariants(quote, **options)
        assert contains_phrase(quote.text, "shuttle") or quote.is_evasion


@pytest.mark.parametrize(
    ("start", "pattern"),
    [("Tomorrow we shall", r" (?!the |an? |\w+(ed|ing) )\w"), ("My cat is", r" (?!is |we |I )\w")],
)
def test_unknown_start_is_completed_with_one_scored_join(open_text_voice, start, pattern):
    quotes = list(open_text_voice(SAMPLE_TEXT).generate_quotes(6, start=start, sentences=1))
    assert sum(len(quote.pieces) == 2 for quote in quotes) >= 4
    assert all(re.match(start + pattern, quote.text) for quote in quotes)


def test_coherence_includes_the_join_after_an_unknown_start(open_text_voice):
    def measure_coherence(start):
        quotes = open_text_voice(SAMPLE_TEXT).generate_quotes(5, start=start, sentences=1)
        return mean(quote.coherence for quote in quotes)

    assert measure_coherence("My grandmother said") > 1.5 * measure_coherence("Of if zebra")


def test_ban_matches_inside_compounds_and_units(open_text_voice, style):
    voice = open_text_voice(SHORT_TEXT, style=style)
    for _ in range(5):
        assert_invariants(voice.quote(about="students", ban="year"), ban=["year"])
        assert_invariants(voice.quote(about="opponents", ban="dakota"), ban=["dakota"])


def test_ban_does_not_match_longer_words(open_text_voice):
    assert_invariants(
        open_text_voice(SHORT_TEXT).quote(about="parking", ban="park"),
        about="parking",
        ban=["park"],
    )


def test_overrides_apply_to_one_quote(open_text_voice):
    voice = open_text_voice(SHORT_TEXT, about="cannon")
    assert_invariants(voice.quote(about="shuttle", start="Zebras"), about="shuttle")
    next_quote = voice.quote()
    assert_invariants(next_quote, about="cannon")
    assert "Zebras" not in next_quote.text


@pytest.mark.parametrize(
    ("symbol", "forms"), [("@", "@"), ("#", "#"), (",", ","), ('"', '"“”')], ids=str
)
def test_symbol_can_be_banned(open_text_voice, style, symbol, forms):
    text = SHORT_TEXT.replace(" of ", " of @ann ").replace(" to ", " to #win ")
    text = text.replace(" a ", " a “real” ")
    voice = open_text_voice(text, style=style, keep_contacts=True)
    assert any(set(forms) & set(voice.quote().text) for _ in range(30))
    for _ in range(5):
        assert set(forms).isdisjoint(voice.quote(ban=symbol).text)


@pytest.mark.parametrize(
    "options",
    [
        {"about": "canon"},
        {"about": "cannon", "ban": ("Cannon",)},
        {"start": "The cannon", "ban": ("cannon",)},
        {"start": "We have always believed", "max_chars": 10},
        {"max_chars": 3},
        {"sentences": 9, "max_chars": 40},
        {"sentences": 100, "max_chars": 1000},
    ],
    ids=str,
)
def test_infeasible_options_are_refused_and_the_voice_stays_usable(open_text_voice, style, options):
    voice = open_text_voice(SHORT_TEXT, style=style)
    with pytest.raises(ConstraintError) as error:
        voice.quote(**options)
    assert error.value.constraints == options
    assert_invariants(voice.quote())


@pytest.mark.parametrize(
    ("name", "value"), [("about", "?!"), ("start", "..."), ("weight", (1, 2)), ("seed", 2)]
)
def test_inapplicable_option_is_refused_and_the_voice_stays_usable(open_text_voice, name, value):
    voice = open_text_voice(SHORT_TEXT)
    with pytest.raises(OptionError) as error:
        voice.quote(**{name: value})
    assert (error.value.name, error.value.value) == (name, value)
    assert_invariants(voice.quote())


@pytest.mark.parametrize(
    "options",
    [
        {"min_chars": 300, "max_chars": 200},
        {"max_chars": 0},
        {"sentences": 0},
        {"sentences": "2"},
        {"fragment": 1},
        {"order": 0},
        {"style": "wild"},
        {"weight": (0, 0)},
        {"weight": (-1, 2)},
        {"weight": (float("nan"), 1)},
        {"ban": (3,)},
    ],
    ids=str,
)
def test_invalid_option_is_named(options):
    with pytest.raises(OptionError) as error:
        Options(**options)
    assert error.value.name == next(iter(options))


@pytest.mark.parametrize("text", ["Hello.", "We won the game.", "We won the game. " * 40], ids=len)
def test_short_text_is_refused_unless_copies_are_allowed(open_text_voice, style, text):
    voice = open_text_voice(text, style=style)
    with pytest.raises(ConstraintError, match=r"input.*too short.*allow_copies"):
        voice.quote()
    assert set(voice.quote(allow_copies=True).sentences) == set(voice.sentences())


def test_text_without_words_is_refused(open_text_voice):
    with pytest.raises(VoiceError, match="input"):
        open_text_voice(".").quote()
