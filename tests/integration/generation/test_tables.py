"""Quotes from n-ngram count tables."""

import re
from collections import Counter
from itertools import pairwise

import pytest

from engine import ConstraintError, OptionError, SourceError, Voice
from tests.support.evaluator import split_words
from tests.support.invariants import SHORT_TEXT, assert_invariants

TOKENS = re.findall(r"[a-z]+|[.,]", SHORT_TEXT.lower())


def format_table(tokens, size):
    ngrams = Counter(zip(*(tokens[offset:] for offset in range(size)), strict=False))
    return "".join("\t".join([str(count), *ngram]) + "\n" for ngram, count in ngrams.most_common())


def test_follow_returns_the_table_counts(open_text_voice):
    voice = open_text_voice("11\ti\tconfess\tthat\n1\ti\tconfess\thow\n12\tconfess\tthat\ti\n")
    assert voice.follow("I confess") == {"that": 11, "how": 1}
    assert voice.follow("confess that") == {"i": 12}


@pytest.mark.parametrize("size", [2, 3])
def test_quote_consists_of_the_table_ngrams(open_text_voice, size):
    voice = open_text_voice(format_table(TOKENS, size))
    bigrams = set(pairwise(TOKENS))
    for _ in range(10):
        quote = voice.quote()
        assert_invariants(quote)
        assert {piece.source for piece in quote.pieces} == {"input"}
        for sentence in quote.sentences:
            assert set(pairwise(re.findall(r"[a-z]+|,", sentence.lower()))) <= bigrams


@pytest.mark.parametrize("has_terminators", [True, False])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"start": "we are"},
        {"start": "Zebras"},
        {"about": "dentist"},
        {"ban": ("the", "we")},
        {"sentences": 3},
        {"min_chars": 400, "max_chars": 500},
        {"start": "our", "about": "cannon", "ban": ("of",), "max_chars": 200},
    ],
    ids=str,
)
def test_steering_applies_to_a_table(open_text_voice, options, has_terminators):
    voice = open_text_voice(
        format_table([token for token in TOKENS if has_terminators or token.isalpha()], 3)
    )
    for _ in range(3):
        assert_invariants(voice.quote(**options), **options)


def test_start_keeps_its_capitals(open_text_voice):
    quote = open_text_voice(format_table(TOKENS, 2)).quote(start="Dear Xavier and NASA")
    assert quote.text.startswith("Dear Xavier and NASA")


def test_reply_uses_a_word_of_the_table(open_text_voice):
    assert "shuttle" in split_words(
        open_text_voice(format_table(TOKENS, 2)).quote(reply="Is the shuttle ok?").text
    )


def test_unknown_about_word_gets_suggestions(open_text_voice):
    with pytest.raises(ConstraintError, match="cannon") as error:
        open_text_voice(format_table(TOKENS, 2)).quote(about="canon")
    assert error.value.constraints["about"] == "canon"


@pytest.mark.parametrize("style", ["smooth", "classic"])
def test_styles_that_need_running_text_are_refused(open_text_voice, style):
    with pytest.raises(OptionError) as error:
        open_text_voice(format_table(TOKENS, 2)).quote(style=style)
    assert (error.value.name, error.value.value) == ("style", style)


def test_table_in_a_mashup_is_refused(tmp_path):
    (tmp_path / "counts.tsv").write_text(format_table(TOKENS, 2))
    (tmp_path / "book.txt").write_text(SHORT_TEXT, "utf-8")
    with Voice.open("book.txt", "counts.tsv") as voice, pytest.raises(SourceError) as error:
        voice.quote()
    assert error.value.source == "counts.tsv"
