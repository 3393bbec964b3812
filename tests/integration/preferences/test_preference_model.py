"""Simulated raters with simple preferences receive more of what they like, by wide margins."""

from dataclasses import replace
from statistics import mean

import pytest

from engine import Options, Piece, Voice
from tests.support.processes import make_voice_directory, run_command, run_json_command
from tests.support.ratings import (
    contains_word,
    make_quote,
    measure_share,
    split_words,
)

LIKED, OTHER, COMMON = "team", "campus", "we"


def measure_sentence_length(quote):
    return len(split_words(quote.text)) / len(quote.sentences)


def rate_mentions(voice, liked, disliked, round_count=6):
    """Rate quotes that share no wording with the text, which would otherwise be used up."""
    for index in range(round_count):
        for nouns, rating in ((liked, "good"), (disliked, "bad")):
            for noun in nouns:
                text = f"Somebody drew a picture of that {noun} on page {index} of a long report."
                voice.rate(make_quote(text), rating)


@pytest.fixture
def trained_voice(voice):
    rate_mentions(voice, [LIKED], [OTHER, "game", "player"], 10)
    return voice


def test_liked_word_is_learned_and_reported(voice_directory, trained_voice):
    assert measure_share(trained_voice, contains_word(LIKED), 10) >= 0.4  # 0.1 without ratings
    assert LIKED in trained_voice.stats().likes
    assert LIKED in next(
        line for line in run_command("stats", voice_directory).splitlines() if "likes:" in line
    )


def test_disliked_word_is_avoided_and_reported(voice):
    # Liked words that were all longer would make word length the simpler explanation.
    rate_mentions(voice, ["ladder", "cup"], [LIKED], 10)
    assert measure_share(voice, contains_word(LIKED), 30) == 0
    assert LIKED in voice.stats().dislikes


def test_preference_for_short_sentences_is_learned_and_reported(voice):
    quotes = [voice.quote() for _ in range(35)]
    limit = sorted(map(measure_sentence_length, quotes))[8]
    for quote in quotes:
        voice.rate(quote, "good" if measure_sentence_length(quote) <= limit else "bad")
    assert measure_share(voice, lambda quote: measure_sentence_length(quote) <= limit, 20) > 0.55
    assert voice.stats().likes[0].startswith("short sentences")


def test_subject_steers_retrieval_to_words_that_were_never_rated(tmp_path):
    directory = make_voice_directory(tmp_path / "subject")
    with (directory / "input").open("a") as file:
        for food in ("sandwiches", "sausages", "pancakes"):
            file.write(f"\n\nWe ate {food} for supper, and I think that it was a tasty meal.")
    with Voice.open(directory, options=Options(seed=1)) as voice:
        foods = ["soup", "cheese", "bacon", "pudding", "butter", "salad", "cake", "beef"]
        others = ["ladder", "senator", "violin", "engine", "cousin", "river", "pencil", "horse"]
        for food, other in zip(foods, others, strict=True):
            rate_mentions(voice, [food], [other], 1)
        words = {word for _ in range(3) for word in split_words(voice.quote().text)}
        assert words & {"supper", "meal"}
        # A name needs more evidence than a score does.
        rate_mentions(voice, foods, others, 1)
        assert "food and drink" in voice.stats().likes


def test_model_tolerates_two_mislabeled_ratings(trained_voice):
    rate_mentions(trained_voice, [OTHER], [LIKED], 1)
    assert measure_share(trained_voice, contains_word(LIKED), 10) >= 0.4


def test_model_adapts_to_a_changed_preference(voice):
    rate_mentions(voice, [LIKED] * 4, [OTHER])
    rate_mentions(voice, [], [LIKED], 15)
    rate_mentions(voice, [OTHER], [LIKED, "student", "college"], 10)
    quotes = [voice.quote() for _ in range(6)]
    assert sum(map(contains_word(OTHER), quotes)) >= 2
    assert not any(map(contains_word(LIKED), quotes))


def test_trained_voice_repeats_no_sentence_and_varies_its_openings(trained_voice):
    quotes = [trained_voice.quote() for _ in range(40)]
    sentences = [sentence for quote in quotes for sentence in quote.sentences]
    assert len(set(sentences)) == len(sentences)
    assert len({tuple(split_words(quote.text)[:3]) for quote in quotes}) > 15


def test_say_uses_the_model_unless_no_taste_is_set(voice_directory, reopen):
    voice = reopen()
    for _ in range(12):
        voice.rate(voice.quote(about=COMMON), "bad")
        voice.rate(voice.quote(ban=COMMON), "good")

    def count_matches(*options):
        quotes = run_json_command("say", voice_directory, "-n", 30, "--seed", 1, *options)
        return sum(COMMON in split_words(quote["text"]) for quote in quotes)

    assert count_matches() < count_matches("--no-taste") / 2


def test_neutral_ratings_do_not_change_the_model(trained_voice, reopen):
    before = trained_voice.stats()
    for index in range(30):
        quote = make_quote(f"Our {LIKED} has {index} zebras.")
        trained_voice.rate(trained_voice.edit(quote, f"Our {OTHER} has {index} zebras."), "neutral")
    after = reopen().stats()
    assert (after.likes, after.dislikes) == (before.likes, before.dislikes)
    assert LIKED in after.likes


def test_edit_penalizes_deleted_words_and_rewards_inserted_words(voice, tmp_path):
    with Voice.open(make_voice_directory(tmp_path / "unedited"), options=voice.options) as unedited:
        for verb in ("sings", "waits", "wins", "rests"):
            edited = voice.edit(make_quote(f"The {LIKED} {verb}."), f"The {OTHER} {verb}.")
            voice.rate(edited, "good")
            unedited.rate(replace(edited, original=None), "good")
        assert measure_share(voice, contains_word(OTHER), 40) > measure_share(
            unedited, contains_word(OTHER), 40
        )
    assert OTHER in voice.stats().likes
    assert LIKED in voice.stats().dislikes


def test_good_share_is_in_chronological_order(voice):
    assert voice.stats().good_share == []
    for index, rating in enumerate(["bad"] * 20 + ["good"] * 20):
        voice.rate(make_quote(f"We have {index} zebras."), rating)
    trend = voice.stats().good_share
    assert trend == sorted(trend)
    assert (trend[0], mean(trend), trend[-1]) == (0, 0.5, 1)


def test_liked_guest_and_opening_side_are_drawn_more_often_after_reopening(voice, reopen):
    for index, guest in enumerate(["saga", "detective", "recipe-book"] * 12):
        pieces = [Piece("We need", "input"), Piece(f" the {index} reports.", "input")]
        pieces[index % 2] = replace(pieces[index % 2], source=guest, is_guest=True)
        quote = replace(make_quote(f"We need the {index} reports."), pieces=tuple(pieces))
        voice.rate(quote, "good" if guest == "saga" and index % 2 == 0 else "bad")

    def is_liked(quote):
        return quote.pieces[0].source == "saga"

    assert measure_share(reopen(), is_liked, 12, humor="strong") >= 0.4  # 0.01 without ratings
