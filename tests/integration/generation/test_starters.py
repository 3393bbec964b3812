from collections import Counter

import pytest

from engine import ConstraintError, OptionError
from tests.support.evaluator import split_words
from tests.support.invariants import SAMPLE_TEXT, SHORT_TEXT, assert_invariants


def count_first_words(voice, count, **options):
    return Counter(split_words(voice.quote(**options).text)[0] for _ in range(count))


def test_first_word_also_starts_a_source_sentence(open_text_voice, style):
    voice = open_text_voice(SHORT_TEXT, style=style)
    first_words = count_first_words(voice, 30)
    assert len(first_words) > 4
    assert set(first_words) <= {split_words(sentence)[0] for sentence in voice.sentences()}


def test_first_word_is_seldom_a_connective(open_text_voice, style):
    voice = open_text_voice(
        SAMPLE_TEXT.replace(". I ", ". But I ").replace(". We ", ". And we "), style=style
    )
    first_words = count_first_words(voice, 60, sentences=1)
    assert first_words["but"] + first_words["and"] <= 3


def test_repeated_starter_has_a_higher_weight(open_text_voice):
    voice = open_text_voice(SAMPLE_TEXT, {"starters": "Our\nOur\nOur\nI\n"}, style="classic")
    first_words = count_first_words(voice, 150, sentences=1)
    assert set(first_words) == {"our", "i"}
    assert first_words["our"] / 150 == pytest.approx(0.75, abs=0.12)


@pytest.mark.parametrize("options", [{}, {"about": "dentist"}, {"min_chars": 400}], ids=str)
def test_starter_need_not_start_a_source_sentence(open_text_voice, style, options):
    voice = open_text_voice(SHORT_TEXT, {"starters": "character\n"}, style=style)
    for _ in range(2):
        quote = voice.quote(**options)
        assert_invariants(quote, **options)
        assert quote.text.startswith("Character")


def test_starter_with_a_marker_keeps_both_words(open_text_voice, style):
    voice = open_text_voice(SHORT_TEXT, {"starters": "North##Dakota\n"}, style=style)
    assert voice.quote().text.startswith("North Dakota")


def test_start_and_ban_override_starters(open_text_voice):
    voice = open_text_voice(SHORT_TEXT, {"starters": "Our\nWe\n"})
    assert set(count_first_words(voice, 8, start="I")) == {"i"}
    assert set(count_first_words(voice, 8, ban="we")) == {"our"}
    with pytest.raises(ConstraintError, match="starters"):
        voice.quote(ban=("we", "our"))


def test_unknown_starter_is_reported_when_generating(open_text_voice):
    voice = open_text_voice(SHORT_TEXT, {"starters": "We\nCanon\n"})
    with pytest.raises(OptionError, match="cannon") as error:
        voice.quote()
    assert (error.value.name, error.value.value) == ("starters", "Canon")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, dict.fromkeys(range(2, 8), 1 / 6)),
        ({"lengths": "3\n3\n3\n9\n"}, {3: 0.75, 9: 0.25}),
        ({"voice.toml": "length_range = [4, 5]"}, {4: 0.5, 5: 0.5}),
    ],
)
def test_fragment_lengths_are_sampled_by_weight(open_text_voice, files, expected):
    voice = open_text_voice(SAMPLE_TEXT, files, style="classic", sentences=1)
    counts = Counter(voice.quote().fragment_length for _ in range(200))
    assert {length: count / 200 for length, count in counts.items()} == pytest.approx(
        expected, abs=0.11
    )
