"""After any operations, the learned state equals a replay of the ratings database."""

import shutil
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Voice, VoiceError
from tests.support.ratings import contains_word, make_quote, simulate_ratings

RATINGS = st.sampled_from(["good", "bad", "neutral"])
SENTENCES = st.sampled_from(["We won it.", "Our zebra lost.", "Zebras win!", "Why not, I ask?"])
QUOTES = st.builds(
    lambda sentences, length: make_quote(*sentences, length=length),
    st.lists(SENTENCES, min_size=1, max_size=2),
    st.integers(2, 4),
)
STEPS = st.one_of(
    st.tuples(st.just("rate"), QUOTES, RATINGS),
    st.tuples(st.just("edit"), QUOTES, RATINGS),
    st.tuples(st.just("rerate"), st.integers(0, 20), RATINGS),
    st.tuples(st.sampled_from(["undo", "restart"]), st.none(), st.none()),
)


def get_state(voice):
    return voice.stats(), list(voice.sentences()), voice.history(), voice.follow("zebra")


def score_quotes(voice, quotes):
    return list(map(voice._ratings.refresh_state().fit_model().score_quote, quotes))


def test_foresee_changes_no_result(voice_directory, tmp_path):
    def run_session(use_foresee):
        directory = shutil.copytree(voice_directory, tmp_path / str(use_foresee))
        with Voice.open(directory, rng=Random(1)) as voice:
            for index, rating in enumerate(["good", "bad", "neutral", "good", "bad"] * 3):
                quote = voice.quote()
                if use_foresee:
                    voice.foresee(quote)
                voice.rate(voice.edit(quote, "Zebras win.") if index == 3 else quote, rating)
                yield quote, voice.stats().likes

    assert list(run_session(use_foresee=True)) == list(run_session(use_foresee=False))


@settings(max_examples=30)
@given(st.lists(STEPS, min_size=5, max_size=25))
def test_any_operation_sequence_equals_replay(voice_directory, steps):
    (voice_directory / "ratings.db").unlink(missing_ok=True)
    (voice_directory / "input").write_text("We won the game. Our team lost the match. We ask why.")
    (voice_directory / "lengths").write_text("2\n3\n4\n")
    voice, expected, undo_stack = Voice.open(voice_directory), [], []
    for step, argument, rating in steps:
        if step in ("rate", "edit"):
            quote = voice.edit(argument, "Giraffes won it.") if step == "edit" else argument
            voice.rate(quote, rating)
            undo_stack.append(expected)
            expected = [(quote.text, rating), *expected]
        elif step == "rerate" and expected:
            index = argument % len(expected)
            voice.rerate(voice.history()[index], rating)
            undo_stack.append(expected)
            expected = [*expected[:index], (expected[index][0], rating), *expected[index + 1 :]]
        elif step == "undo":
            assert (voice.undo() is not None) == bool(expected)
            expected = undo_stack.pop() if undo_stack else expected[1:]
        elif step == "restart":
            voice.close()
            voice, undo_stack = Voice.open(voice_directory), []
        with Voice.open(voice_directory) as restarted:
            assert get_state(voice) == get_state(restarted)
        assert [(entry.text, entry.rating) for entry in voice.history()] == expected
    voice.close()


def test_undo_restores_each_state_including_length_reset(voice):
    states = []
    for length, rating in zip([2, 2, *range(2, 8)], ["good", *["bad"] * 7], strict=True):
        quote = make_quote(f"We have {length} zebras.", length=length)
        states.append((quote, get_state(voice)))
        voice.rate(quote, rating)
    for quote, before in reversed(states):
        assert voice.undo().quote == quote
        assert get_state(voice) == before
    assert voice.undo() is None


def test_rerate_equals_original_rating(voice):
    first, second = make_quote("We have zebras.", length=2), make_quote("We have none.", length=2)
    entry = voice.rate(first, "bad")
    voice.rate(second, "bad")
    voice.rerate(entry, "good")
    corrected = voice.stats(), list(voice.sentences())
    while voice.undo():
        pass
    voice.rate(first, "good")
    voice.rate(second, "bad")
    assert (voice.stats(), list(voice.sentences())) == corrected


def test_learned_state_after_undo_equals_state_after_restart(voice_directory, reopen):
    """Their quotes may differ, since the generation history keeps an undone rating's wording."""
    quote_source = reopen()
    with Voice.open(voice_directory) as voice:
        for number in range(30):
            quote = quote_source.quote()
            entry = voice.rate(quote, "good" if contains_word("we")(quote) else "bad")
            voice.stats()
            if number % 7 == 0:
                voice.undo()
            elif number % 5 == 0:
                voice.rerate(entry, "good")
        restarted, quotes = reopen(), [quote_source.quote() for _ in range(5)]
        (stats, *rest), (restarted_stats, *restarted_rest) = map(get_state, (voice, restarted))
        assert replace(stats, unused_share=0) == replace(restarted_stats, unused_share=0)
        assert rest == restarted_rest
        assert score_quotes(voice, quotes) == score_quotes(restarted, quotes)


def test_two_open_voices_converge(reopen):
    voice, other_voice = reopen(), reopen()
    voice.rate(make_quote("We go."), "good")
    other_voice.rate(make_quote("Our turn."), "bad")
    other_voice.rerate(other_voice.history()[1], "neutral")
    voice.rate(make_quote("We stay."), "good")
    assert voice.stats().ratings == {"good": 1, "bad": 1, "neutral": 1}
    assert get_state(voice) == get_state(reopen())


def test_externally_undone_rating_cannot_be_rerated(reopen):
    voice, other_voice = reopen(), reopen()
    entry = voice.rate(make_quote("We go."), "good")
    other_voice.undo()
    with pytest.raises(VoiceError, match="undone"):
        voice.rerate(entry, "bad")
    assert reopen().history() == []


def test_deleting_cache_changes_no_result(voice, reopen, isolated_home):
    simulate_ratings(voice, contains_word("we"), 20)

    def get_results():
        restarted = reopen(seed=2)
        return get_state(restarted), [restarted.quote() for _ in range(5)]

    cached = get_results()
    shutil.rmtree(isolated_home / "cache")
    assert get_results() == cached
