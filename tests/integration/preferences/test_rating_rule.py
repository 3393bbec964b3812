"""The effect of each rating on the corpus, the starters and the lengths."""

from collections import Counter
from random import Random

import pytest

from engine import VoiceError
from engine.preferences.distributions import LengthDistribution, StarterDistribution
from tests.support.ratings import make_quote, measure_share, split_words

QUOTE = make_quote("We paint zebras daily.", "Our zebras object.", "We persist.", length=4)
DEFAULT_LENGTHS = dict.fromkeys(range(2, 8), 1)


def starts_with(word):
    return lambda quote: split_words(quote.text)[0] == word


def test_good_rating_adds_quote_to_corpus(voice):
    before, word_count = list(voice.sentences()), voice.stats().words
    voice.rate(QUOTE, "good")
    assert list(voice.sentences()) == [*before, *QUOTE.sentences]
    assert voice.stats().words == word_count + 9
    assert voice.follow("zebras") == {"daily": 1, "object": 1}


def test_good_rating_increments_starter_of_each_sentence(voice):
    before = Counter(voice.stats().starters)
    voice.rate(QUOTE, "good")
    assert voice.stats().starters == before + Counter(We=2, Our=1)


def test_good_rating_increments_fragment_length(voice):
    voice.rate(QUOTE, "good")
    assert voice.stats().lengths == DEFAULT_LENGTHS | {4: 2}


def test_good_rating_uses_edited_text(voice):
    before, starters = list(voice.sentences()), Counter(voice.stats().starters)
    voice.rate(voice.edit(QUOTE, "Giraffes object. We relent."), "good")
    assert list(voice.sentences()) == [*before, "Giraffes object.", "We relent."]
    assert voice.stats().starters == starters + Counter(Giraffes=1, We=1)


@pytest.mark.parametrize("rating", ["bad", "neutral"])
def test_other_ratings_leave_corpus_unchanged(voice, rating):
    before = list(voice.sentences()), voice.stats().words
    voice.rate(QUOTE, rating)
    assert (list(voice.sentences()), voice.stats().words) == before


def test_bad_rating_decrements_first_starter(voice):
    before = Counter(voice.stats().starters)
    voice.rate(QUOTE, "bad")
    assert voice.stats().starters == before - Counter(We=1)


def test_bad_rating_keeps_last_starter(voice_directory, reopen):
    (voice_directory / "starters").write_text("We\nWe\nOur\n")
    voice = reopen()
    for text in ("Our turn.", "Our go.", "We go.", "We went.", "We stay."):
        voice.rate(make_quote(text), "bad")
    assert voice.stats().starters == {"We": 1}


def test_bad_rating_decrements_fragment_length(voice_directory, reopen):
    (voice_directory / "lengths").write_text("4\n4\n5\n6\n")
    voice = reopen()
    for expected in ({4: 1, 5: 1, 6: 1}, {5: 1, 6: 1}, {5: 1, 6: 1}):
        voice.rate(QUOTE, "bad")
        assert voice.stats().lengths == expected


@pytest.mark.parametrize("initial_lengths", [range(2, 8), (3, 3, 9)])
def test_lengths_reset_when_one_entry_remains(voice_directory, reopen, initial_lengths):
    (voice_directory / "lengths").write_text("\n".join(map(str, initial_lengths)))
    voice = reopen()
    for length in initial_lengths[2:]:
        voice.rate(make_quote("We go.", length=length), "bad")
    assert voice.stats().lengths == Counter(initial_lengths[:2])
    voice.rate(make_quote("We go.", length=initial_lengths[0]), "bad")
    assert voice.stats().lengths == Counter(initial_lengths)


def test_neutral_rating_changes_only_count(voice):
    before = voice.stats()
    voice.rate(QUOTE, "neutral")
    after = voice.stats()
    assert after.ratings == {"good": 0, "bad": 0, "neutral": 1}
    assert (after.starters, after.lengths) == (before.starters, before.lengths)


@pytest.mark.parametrize("opening", ["North##Dakota", "Mr. Lee", "“Well,” Lee", "Don’t", "3.5"])
def test_rating_updates_starter_of_compound_token(voice_directory, reopen, opening):
    (voice_directory / "input").write_text(f"{opening} won the game. We lost the game.")
    voice = reopen()
    before = voice.stats().starters
    voice.rate(make_quote(next(voice.sentences())), "good")
    assert voice.stats().starters == {word: 1 if word == "We" else 2 for word in before}


def test_unknown_rating_is_refused(voice):
    with pytest.raises(VoiceError, match="splendid"):
        voice.rate(QUOTE, "splendid")
    assert voice.history() == []


def test_starters_and_lengths_files_define_distributions(voice_directory, reopen):
    (voice_directory / "starters").write_text("We\n" * 9 + "Our\n")
    (voice_directory / "lengths").write_text("3\n" * 9 + "5\n")
    voice = reopen()
    quotes = [voice.quote() for _ in range(100)]
    starters = Counter(split_words(quote.text)[0] for quote in quotes)
    lengths = Counter(quote.fragment_length for quote in quotes)
    assert starters.keys() == {"we", "our"}
    assert lengths.keys() == {3, 5}
    assert starters["we"] > 2 * starters["our"]
    assert lengths[3] > 2 * lengths[5]


def test_good_rating_extends_explicit_distributions(voice_directory, reopen):
    (voice_directory / "starters").write_text("We\n")
    (voice_directory / "lengths").write_text("3\n")
    voice = reopen()
    voice.rate(make_quote("Our team is here.", length=6), "good")
    assert measure_share(voice, starts_with("our")) > 0.1
    assert measure_share(voice, lambda quote: quote.fragment_length == 6) > 0.1
    assert (voice_directory / "starters").read_text() == "We\n"
    assert (voice_directory / "lengths").read_text() == "3\n"


def test_ratings_shift_default_starters(voice):
    before = measure_share(voice, starts_with("our"), no_taste=True)
    for number in range(40):
        voice.rate(make_quote(*[f"Our {number} wins."] * 10), "good")
    assert measure_share(voice, starts_with("our"), no_taste=True) > before + 0.15


def test_removed_starter_keeps_small_probability(voice_directory, reopen):
    (voice_directory / "starters").write_text("We\nOur\n")
    voice = reopen()
    voice.rate(make_quote("Our team is here."), "bad")
    assert voice.stats().starters == {"We": 1}
    assert 0 < measure_share(voice, starts_with("our"), 250, sentences=1, no_taste=True) < 0.3


def test_removed_length_keeps_small_probability():
    lengths, rng = LengthDistribution({2: 1, 3: 1, 4: 1}), Random(1)
    lengths.remove(2)
    lengths.remove(9)
    sampled = Counter(lengths.sample(rng) for _ in range(2000))
    assert 0 < sampled[2] < 200
    assert sampled.keys() == {2, 3, 4}


def test_bad_rating_does_not_add_unlisted_starter():
    starters = StarterDistribution(lambda: {"We": 2}, is_explicit=True)
    starters.remove("Our")
    assert starters.compute_weights().keys() == {"We"}
