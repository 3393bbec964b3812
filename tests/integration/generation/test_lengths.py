"""The length of a quote when no option sets it."""

from statistics import mean, median

import pytest

from tests.support.invariants import SAMPLE_TEXT


def test_smooth_quote_is_one_sentence(open_text_voice):
    voice = open_text_voice(SAMPLE_TEXT)
    assert {len(voice.quote().sentences) for _ in range(20)} == {1}


@pytest.mark.parametrize("style", ["classic", "ngram"])
def test_classic_and_ngram_quotes_are_about_200_characters(open_text_voice, style):
    voice = open_text_voice(SAMPLE_TEXT, style=style)
    assert 160 <= mean(len(voice.quote().text) for _ in range(30)) <= 260


@pytest.mark.parametrize(("max_sentence_chars", "sentence_count"), [(60, 1), (85, 3)])
def test_posts_give_quotes_of_their_usual_length(
    open_text_voice, max_sentence_chars, sentence_count
):
    sentences = open_text_voice(SAMPLE_TEXT).sentences()
    sentences = [text for text in sentences if len(text) <= max_sentence_chars]
    starts = range(len(sentences) - sentence_count)
    posts = [" ".join(sentences[start : start + sentence_count]) for start in starts]
    voice = open_text_voice("\n\n".join(posts))
    quote_chars = median(len(voice.quote().text) for _ in range(15))
    assert quote_chars == pytest.approx(median(map(len, posts)), rel=0.35)
