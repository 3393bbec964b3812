from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import OptionError


def test_followers_are_counted(open_text_voice):
    voice = open_text_voice("the cat the dog the guinea pig")
    assert voice.follow("the") == {"cat": 1, "dog": 1, "guinea": 1}
    assert voice.follow("the guinea") == {"pig": 1}
    assert voice.follow("the pig") == voice.follow("zebra") == {}


def test_case_is_ignored_and_followers_are_sorted_by_count(open_text_voice):
    voice = open_text_voice("I confess how it was. I CONFESS That I ran. Now i confess that, too.")
    assert list(voice.follow("i Confess").items()) == [("that", 2), ("how", 1)]


def test_punctuation_is_a_token(open_text_voice):
    voice = open_text_voice("We won, and we won. We won again!")
    assert voice.follow("we won") == {",": 1, ".": 1, "again": 1}
    assert voice.follow("won,") == {"and": 1}


@pytest.mark.parametrize("query", ["don't", "don’t"])
@pytest.mark.parametrize("source", ["don't", "don’t"])
def test_straight_and_curly_apostrophes_match(open_text_voice, query, source):
    assert open_text_voice(f"We {source} lose at home.").follow(query) == {"lose": 1}


@pytest.mark.parametrize("after", ["", "  ", "\x07"])
def test_empty_phrase_is_an_error(open_text_voice, after):
    with pytest.raises(OptionError) as caught:
        open_text_voice("We won the game.").follow(after)
    assert (caught.value.name, caught.value.value) == ("after", after)


_WORDS = st.sampled_from(["we", "won", "the", "game"])


@given(st.lists(_WORDS, min_size=5, max_size=60), st.lists(_WORDS, min_size=1, max_size=5))
def test_counts_match_a_linear_scan(open_text_voice, text, after):
    tokens = [*text, "."]
    indices = range(len(after), len(tokens))
    expected = Counter(
        tokens[index] for index in indices if tokens[index - len(after) : index] == after
    )
    assert open_text_voice(" ".join(text) + ".").follow(" ".join(after)) == expected
