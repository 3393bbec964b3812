"""Synthetic quotes and entries, and simulated raters."""

import re

from engine import Entry, Piece, Quote, Rating


def make_quote(*sentences, length=3):
    text = " ".join(sentences)
    return Quote(text, "A coach", sentences, length, (Piece(text, "input"),))


def make_entry(quote, rating, reason=None):
    return Entry.from_quote(quote, Rating(rating), reason)


def split_words(text):
    return re.findall(r"[\w’']+", text.lower())


def contains_word(word):
    return lambda quote: word in split_words(quote.text)


def simulate_ratings(voice, is_liked, times):
    for _ in range(times):
        quote = voice.quote()
        voice.rate(quote, "good" if is_liked(quote) else "bad")


def measure_share(voice, predicate, times=40, **options):
    return sum(predicate(voice.quote(**options)) for _ in range(times)) / times
