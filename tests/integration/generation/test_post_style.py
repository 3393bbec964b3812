"""Quotes from posts keep the source's letter case, terminators, emoji and hashtags."""

from statistics import mean

import pytest

from tests.support.invariants import SAMPLE_TEXT


@pytest.fixture
def posts(open_text_voice):
    sentences = [text for text in open_text_voice(SAMPLE_TEXT).sentences() if text.endswith(".")]
    endings = [" 😂", " #goals", "", ""]
    return [
        (text.lower() if index % 3 else text)[:-1] + endings[index % len(endings)]
        for index, text in enumerate(sentences)
    ]


def test_quotes_have_the_rates_of_the_posts(open_text_voice, posts):
    voice = open_text_voice("\n\n".join(posts))
    texts = [voice.quote().text for _ in range(120)]
    assert mean("😂" in text for text in texts) == pytest.approx(0.25, abs=0.13)
    assert mean("#goals" in text for text in texts) == pytest.approx(0.25, abs=0.13)
    assert mean(text[0].islower() for text in texts) == pytest.approx(0.67, abs=0.15)


def test_period_is_added_only_between_sentences(open_text_voice, posts, style):
    voice = open_text_voice("\n\n".join(posts), style=style, sentences=2, max_chars=160)
    for quote in (voice.quote() for _ in range(10)):
        first, last = quote.sentences
        assert first.endswith((".", "😂"))
        assert not last.endswith(".")
        assert len(quote.text) <= 160
