"""`reply` in the smooth style in English, with the packaged word vectors."""

from unittest.mock import patch

import pytest

from engine.generation.replies import Message
from tests.support.corpora import LANGUAGE_TEXTS
from tests.support.invariants import SAMPLE_TEXT, assert_invariants, contains_phrase

UNRELATED_MESSAGE = "Any thoughts on the election?"


@pytest.fixture
def voice(open_text_voice):
    return open_text_voice(SAMPLE_TEXT)


@pytest.mark.parametrize("humor", ["none", "strong"])
@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("Parking was a nightmare", ["parking", "parked"]),
        ("The new mascot scares my kids", ["mascot"]),
        ("A goose attacked my dad", ["geese"]),
    ],
)
def test_reply_addresses_the_meaning_of_the_message(voice, humor, message, words):
    quote = voice.quote(reply=message, humor=humor)
    assert any(contains_phrase(quote.text, word) for word in words), quote.text
    assert quote.as_json()["is_evasion"] is False
    assert quote.has_guest == (humor == "strong")


def test_word_in_another_sense_is_not_required(voice):
    for quote in voice.generate_quotes(5, reply="Why did we lose by 50 points?"):
        assert "grade point" not in quote.text.lower()
        assert "point of contact" not in quote.text


@pytest.mark.parametrize("humor", ["none", "strong"])
def test_unrelated_message_gets_a_marked_evasion_in_the_words_of_the_text(voice, humor):
    quotes = list(voice.generate_quotes(4, reply=UNRELATED_MESSAGE, humor=humor))
    assert all(quote.as_json()["is_evasion"] for quote in quotes)
    pieces = [piece for quote in quotes for piece in quote.pieces]
    assert all(piece.text.strip().lower() in piece.origin.lower() for piece in pieces)
    assert any("fair question" in quote.text or "honest answer" in quote.text for quote in quotes)


def test_reply_is_an_evasion_if_the_options_exclude_every_answer(voice):
    quote = voice.quote(reply="Parking was a nightmare", ban=("park*", "lot", "vehicles"))
    assert quote.is_evasion


@pytest.mark.parametrize(
    "options",
    [{"about": "cannon"}, {"start": "Zebras are"}, {"sentences": 2}, {"max_chars": 60}],
    ids=str,
)
def test_evasion_meets_the_other_options(voice, options):
    quote = voice.quote(reply=UNRELATED_MESSAGE, **options)
    assert_invariants(quote, **options)
    assert quote.is_evasion


def test_repair_keeps_the_mark(open_text_voice):
    for message, expected in ((UNRELATED_MESSAGE, True), ("Parking was a nightmare", False)):
        voice = open_text_voice(SAMPLE_TEXT, reply=message)
        assert voice.reroll(voice.quote(), 0).is_evasion is expected


def test_other_quotes_are_never_evasions(voice, open_text_voice):
    german_voice = open_text_voice(LANGUAGE_TEXTS["de"])
    assert not german_voice.quote(reply=UNRELATED_MESSAGE).is_evasion
    assert not voice.quote(reply=UNRELATED_MESSAGE, style="classic").is_evasion
    assert not voice.quote().is_evasion


def test_rating_does_not_search_for_the_message_again(voice):
    message = "Where can I park?"
    with patch.object(
        Message, "locate_keywords", autospec=True, side_effect=Message.locate_keywords
    ) as locate_keywords:
        voice.rate(voice.quote(reply=message), "good")
        voice.quote(reply=message)
        assert locate_keywords.call_count == 1
        voice.quote(reply="Who is the new coach?")
        assert locate_keywords.call_count == 2
