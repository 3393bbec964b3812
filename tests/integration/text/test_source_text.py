"""Tokenization and segmentation as seen through `Voice`."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import VoiceError
from tests.support.evaluator import split_words
from tests.support.invariants import SHORT_TEXT, normalize_text


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_whitespace_and_hard_wraps_collapse(open_text_voice, line_end):
    text = "We  walked\tto the\nold field at dawn.   It was\u00a0cold, and the\ngrass was wet.\n"
    assert list(open_text_voice(text.replace("\n", line_end)).sentences()) == [
        "We walked to the old field at dawn.",
        "It was cold, and the grass was wet.",
    ]


def test_marker_joins_words_and_prints_as_a_space(open_text_voice):
    voice = open_text_voice("We drove to North##Dakota, and then to Southern##Miss' field.")
    assert list(voice.sentences()) == [
        "We drove to North Dakota, and then to Southern Miss' field."
    ]
    assert voice.follow("to") == {"north dakota": 1, "southern miss": 1}
    assert voice.follow("North##Dakota") == {",": 1}
    assert voice.stats().words == 11


def test_marker_and_units_settings_apply(open_text_voice):
    files = {"voice.toml": "marker = '++'\nunits = ['Go! Win!']"}
    voice = open_text_voice("We sang to North++Dakota and to Go! Win! for a##b.", files)
    assert list(voice.sentences()) == ["We sang to North Dakota and to Go! Win! for a##b."]
    assert voice.follow("to") == {"north dakota": 1, "go! win!": 1}


@pytest.mark.parametrize("line", ["units = ['(']", "units = 3", 'marker = ""', 'marker = "a b"'])
def test_invalid_units_or_marker_error_names_the_setting(open_text_voice, line):
    with pytest.raises(VoiceError, match=rf"voice\.toml.*{line.split()[0]}"):
        open_text_voice("We won the game.", {"voice.toml": line})


def test_oversized_word_reaches_no_quote(open_text_voice):
    voice = open_text_voice(SHORT_TEXT.replace(" the ", f" the {'z' * 5000} "))
    assert normalize_text(" ".join(voice.sentences())) == normalize_text(SHORT_TEXT)
    assert not any("zzz" in voice.quote().text for _ in range(10))


def test_each_unpunctuated_line_is_a_sentence(open_text_voice):
    lines = [
        "never trust a quiet goose",
        "the best time to plant a tree was last week",
        "my cat has opinions",
        "all maps are wrong and some of them are pretty",
        "soup is a meal if you believe",
        "nobody reads the manual",
    ]
    sentences = open_text_voice("\n".join(lines)).sentences()
    assert [sentence.rstrip(".") for sentence in sentences] == lines


def test_unpunctuated_text_keeps_its_words_and_yields_quotes(open_text_voice):
    text = normalize_text(SHORT_TEXT)
    voice = open_text_voice(text)
    assert normalize_text(" ".join(voice.sentences())) == text
    assert len({voice.quote(max_chars=280).text for _ in range(10)}) == 10


FRAGMENTS = ["we", "Won", "it's", "Mr.", "3.5", "é", "да", *"   .,!?\"“”‘’'()[]—-…\u200b"]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40))
def test_arbitrary_punctuation_preserves_words_and_word_count(open_text_voice, fragments):
    text = f"We all went to the game and {''.join(fragments)} so we came home."
    voice = open_text_voice(text)
    sentences = list(voice.sentences())
    assert list(filter(str.isalnum, "".join(sentences))) == list(filter(str.isalnum, text))
    assert not any(unicodedata.category(char) in ("Cc", "Cf") for char in "".join(sentences))
    assert voice.stats().words == sum(len(split_words(sentence)) for sentence in sentences)
