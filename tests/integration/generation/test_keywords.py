"""`about` and `reply` without the language model."""

import pytest

from tests.support.corpora import LANGUAGE_TEXTS
from tests.support.invariants import SHORT_TEXT, assert_invariants, contains_phrase

TICKET_TEXT = (
    f"{SHORT_TEXT}\n\nWe will mail a ticket to every family in the county. "
    "It is too late to ask for a refund."
).replace("tickets", "seats")
EMOJI_TEXT = SHORT_TEXT.replace(" cannon ", " cannon 🎉 ").replace(" shuttle ", " shuttle ❤️ ")


def test_keyword_matches_another_inflection(open_text_voice, style):
    voice = open_text_voice(TICKET_TEXT)
    for _ in range(3):
        assert_invariants(voice.quote(about="tickets", style=style), about="ticket")
        reply = voice.quote(reply="Tickets are too expensive", style="classic")
        assert_invariants(reply, about="ticket")


@pytest.mark.parametrize(
    ("language", "options", "expected"),
    [
        ("de", {"reply": "Die Äpfel sind zu teuer"}, "Apfel"),
        ("de", {"reply": "Wo sind denn die Hunde?"}, "Hund"),
        ("de", {"about": "Zeitungen"}, "Zeitung"),
        ("ru", {"reply": "Это всё из-за самоваров"}, "самовар"),
        ("ru", {"about": "зимой"}, "зима"),
        ("ru", {"about": "придет"}, "придёт"),
        ("ru", {"about": "рёки"}, "реки"),
    ],
)
def test_keyword_is_stemmed_in_the_language_of_the_text(
    open_text_voice, language, options, expected
):
    voice = open_text_voice(LANGUAGE_TEXTS[language], **options)
    for _ in range(3):
        assert_invariants(voice.quote(), about=expected)


@pytest.mark.parametrize("language", ["en", "de", "ru", "zh"])
def test_reply_answers_a_message_without_a_keyword(open_text_voice, style, language):
    voice = open_text_voice(LANGUAGE_TEXTS.get(language, SHORT_TEXT), style=style, max_chars=200)
    for message in ("lol", "😂", "", "?!", "is it too", "shutle xylophones"):
        assert_invariants(voice.quote(reply=message), max_chars=200)


@pytest.mark.parametrize(
    "options",
    [{"max_chars": 45}, {"ban": ("cannon",)}, {"start": "Zebras are", "max_chars": 60}],
    ids=str,
)
def test_reply_answers_when_its_keyword_conflicts_with_other_options(open_text_voice, options):
    voice = open_text_voice(SHORT_TEXT, **options)
    for message in ("cannon", "soybeans", "windshield"):
        assert_invariants(voice.quote(reply=message), **options)


@pytest.mark.parametrize("name", ["about", "reply"])
@pytest.mark.parametrize("emoji", ["🎉", "❤️"])
def test_emoji_is_a_keyword(open_text_voice, name, emoji):
    voice = open_text_voice(EMOJI_TEXT, **{name: emoji})
    assert all(emoji in voice.quote().text for _ in range(3))


def test_later_sentence_uses_another_keyword_of_the_message(open_text_voice):
    def count_quotes_with_both_keywords(**options):
        voice = open_text_voice(SHORT_TEXT, style="classic", sentences=2, **options)
        texts = [voice.quote().text for _ in range(8)]
        return sum(contains_phrase(t, "cannon") and contains_phrase(t, "shuttle") for t in texts)

    baseline_count = count_quotes_with_both_keywords(reply="Is it the cannon?")
    count = count_quotes_with_both_keywords(reply="Is the cannon on the shuttle?")
    assert count > max(baseline_count, 1)
