"""Rated quotes supply pieces to new quotes, but are not repeated."""

import pytest

from tests.support.ratings import make_quote, split_words

ZEBRA_SENTENCES = (
    "I believe that the zebra in the weight room is a credit to the whole department.",
    "We are proud of the zebra and of the young people who feed it in the morning.",
)


def find_ngrams(text, length):
    words = split_words(text)
    return {tuple(words[start : start + length]) for start in range(len(words) - length + 1)}


def test_good_quotes_supply_pieces_to_new_quotes(voice):
    voice.rate(make_quote(*ZEBRA_SENTENCES), "good")
    quote = voice.quote(about="zebra")
    assert "zebra" in split_words(quote.text)
    assert "good quotes" in {piece.source for piece in quote.pieces}


def test_new_sentences_do_not_overlap_good_quotes(voice):
    good = []
    for _ in range(40):
        quote = voice.quote()
        for sentence in quote.sentences:
            overlap_limit = min(15, round(0.7 * len(split_words(sentence)))) + 1
            assert not any(
                find_ngrams(sentence, overlap_limit) & find_ngrams(previous, overlap_limit)
                for previous in good
            )
        voice.rate(quote, "good")
        good += quote.sentences


@pytest.mark.parametrize("rating", ["good", "bad", "neutral"])
def test_rated_sentence_is_not_repeated_after_reopening(reopen, rating):
    """Every run has the same seed, so without the ratings it would repeat the previous run."""
    rated = set()
    for _ in range(3):
        voice = reopen(seed=1)
        for quote in [voice.quote() for _ in range(5)]:
            assert rated.isdisjoint(quote.sentences)
            rated.update(quote.sentences)
            voice.rate(quote, rating)


def test_sentence_removed_by_edit_is_not_repeated(reopen):
    voice = reopen(seed=1)
    quote = voice.quote()
    voice.rate(voice.edit(quote, "Something else entirely."), "neutral")
    assert set(quote.sentences).isdisjoint(reopen(seed=1).quote().sentences)
