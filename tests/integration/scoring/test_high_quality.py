"""Generation with a stub in place of the language-model scorer."""

import re
from dataclasses import replace
from pathlib import Path
from zlib import crc32

import numpy as np
import pytest

from engine import Options, RequestCancelledError, Voice
from engine.generation.lengths import LengthPolicy
from tests.support.corpora import SEA_TEXT
from tests.support.invariants import (
    SAMPLE_TEXT,
    SHORT_TEXT,
    assert_invariants,
    build_freshness_evaluator,
)
from tests.support.ratings import contains_word, simulate_ratings
from tui.cli.dispatch import dispatch_command


def has_marked_hash(text):
    """Select a quarter of all texts, by a property that no other ranking term can detect."""
    # The scorer sees curly quotation marks, whatever the source has.
    return crc32(re.sub(r"\W", "", text).encode()) % 4 == 0


def is_pair(text):
    return bool(re.search(r"[.!?]”? [A-Z“]", text))


@pytest.fixture
def voice(open_text_voice, scorer):
    scorer.is_coherent = has_marked_hash
    return open_text_voice(SAMPLE_TEXT, quality="high")


def test_scorer_decides_the_choice_and_the_invariants_hold(voice):
    evaluator = build_freshness_evaluator(voice)
    for _ in range(8):
        quote = voice.quote(sentences=1)
        assert has_marked_hash(quote.text)
        assert_invariants(quote, evaluator)


def test_scorer_decides_the_choice_after_ratings(voice):
    simulate_ratings(voice, contains_word("we"), 6)
    assert all(has_marked_hash(voice.quote(sentences=1).text) for _ in range(5))


def test_quote_is_returned_when_no_candidate_reaches_the_threshold(voice, scorer):
    scorer.is_coherent = lambda text: False
    quote = voice.quote()
    assert_invariants(quote, sentences=1)
    assert quote.text in scorer.texts


def test_quotes_above_the_threshold_vary_within_and_between_runs(open_text_voice, scorer):
    voices = [open_text_voice(SHORT_TEXT, seed=s, quality="high", sentences=1) for s in range(8)]
    assert len({voice.quote().text for voice in voices}) >= 6
    assert len({voices[0].quote().text for _ in range(25)}) == 25


@pytest.mark.parametrize(
    "options",
    [
        {"about": "team"},
        {"start": "We"},
        {"start": "Zebras are"},
        {"ban": ("the",)},
        {"reply": "Is the shuttle late?"},
        {"min_chars": 60, "max_chars": 80},
    ],
    ids=str,
)
def test_steered_quotes_are_scored(voice, options):
    # The candidates that remain from this quote do not satisfy `options`.
    voice.quote()
    for _ in range(2):
        quote = voice.quote(sentences=1, **options)
        assert_invariants(quote, **options)
        assert has_marked_hash(quote.text)


def test_required_sentence_is_scored_with_the_one_before_it(voice):
    first, second, third = voice.quote(sentences=3).sentences
    assert all(map(has_marked_hash, [first, f"{first} {second}", f"{second} {third}"]))


@pytest.mark.parametrize(("sentence_count", "index"), [(1, 0), (2, 0), (2, 1)])
def test_reroll_is_scored_with_its_neighbor(voice, sentence_count, index):
    quote = voice.quote(sentences=sentence_count, quality="fast")
    for _ in range(3):
        quote = voice.reroll(quote, index)
        assert has_marked_hash(quote.text)
        assert quote.quality == "high"


def test_mashup_is_scored(scorer):
    scorer.is_coherent = has_marked_hash
    Path("sea.txt").write_text(SEA_TEXT, "utf-8")
    Path("sport.txt").write_text(SHORT_TEXT, "utf-8")
    options = Options(seed=1, quality="high", sentences=1)
    with Voice.open("sea.txt", "sport.txt", options=options) as voice:
        quotes = [voice.quote() for _ in range(6)]
    assert all(has_marked_hash(quote.text) for quote in quotes)
    assert {piece.source for quote in quotes for piece in quote.pieces} == {"sea.txt", "sport.txt"}


def test_export_is_scored(scorer, voice_directory, capsys):
    scorer.is_coherent = has_marked_hash
    arguments = ["--format", "text", "-n", "6", "--seed", "1", "--sentences", "1"]
    assert dispatch_command(["export", str(voice_directory), *arguments]) == 0
    texts = filter(None, capsys.readouterr().out.splitlines())
    assert list(map(has_marked_hash, texts)) == [True] * 6


@pytest.mark.parametrize("follows", [True, False])
def test_second_sentence_is_added_only_if_it_follows(voice, scorer, monkeypatch, follows):
    # Otherwise the first sentence's length, which depends on the ranking, could end the quote.
    monkeypatch.setattr(LengthPolicy, "has_target_length", lambda self, texts: len(texts) > 1)
    scorer.is_coherent = lambda text: follows or not is_pair(text)
    quotes = [voice.quote() for _ in range(3)]
    assert any(map(is_pair, scorer.texts))
    assert [len(quote.sentences) > 1 for quote in quotes] == [follows] * 3


def test_completed_start_is_not_followed_by_an_optional_sentence(voice, scorer, monkeypatch):
    monkeypatch.setattr(LengthPolicy, "has_target_length", lambda self, texts: len(texts) > 1)
    scorer.is_coherent = lambda text: True
    assert len(voice.quote(start="I have no idea").sentences) == 1
    assert len(voice.quote().sentences) == 2


def test_required_sentence_is_added_even_if_none_follows(voice, scorer):
    scorer.is_coherent = lambda text: not is_pair(text)
    assert_invariants(voice.quote(sentences=2), sentences=2)
    assert_invariants(voice.quote(min_chars=250), min_chars=250)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "fast"),
        ({"quality": "fast"}, "fast"),
        ({"quality": "auto"}, "high"),
        ({"quality": "high"}, "high"),
        ({"quality": "high", "language": "en-GB"}, "high"),
        ({"quality": "high", "language": "de"}, "fast"),
        ({"quality": "high", "style": "classic"}, "fast"),
        ({"quality": "high", "order": 2}, "fast"),
    ],
    ids=str,
)
def test_quote_names_the_quality_that_produced_it(open_text_voice, scorer, options, expected):
    quote = open_text_voice(SHORT_TEXT, **options).quote()
    assert quote.quality == quote.as_json()["quality"] == expected
    assert bool(scorer.texts) == (expected == "high")


def test_prefetched_fast_quote_is_not_used_for_high_quality(open_text_voice, scorer):
    voice = open_text_voice(SHORT_TEXT)
    voice.prepare()
    voice.options = replace(voice.options, quality="high")
    assert voice.quote().quality == "high"


def test_cancellation_stops_a_request_that_scored_candidates_could_satisfy(open_text_voice, scorer):
    voice = open_text_voice(SHORT_TEXT, quality="high", sentences=1)
    voice.quote()
    voice.cancellation.set()
    with pytest.raises(RequestCancelledError):
        voice.quote()


def test_no_splice_is_scored_twice_in_a_run(voice, scorer):
    scorer.is_coherent = lambda text: False
    for _ in range(4):
        voice.quote(sentences=1)
    # Two joins of the same sentences can give the same text.
    assert len(set(scorer.texts)) > 0.9 * len(scorer.texts) > 200


def test_steering_scores_at_most_twice_as_many_candidates_as_an_easy_request(voice, scorer):
    counts = []
    for is_coherent, options in ((True, {}), (False, {"start": "We"}), (False, {"reply": "lol"})):
        scorer.is_coherent, scorer.texts = lambda text, result=is_coherent: result, []
        voice.quote(sentences=1, **options)
        counts.append(len(scorer.texts))
    assert 0 < max(counts[1:]) <= 2 * counts[0]


def test_prefetching_scores_fewer_candidates_while_the_queue_is_short(voice, scorer):
    scorer.is_coherent = lambda text: False
    counts = []
    for _ in range(3):
        voice.prepare()
        counts.append(len(scorer.texts))
        scorer.texts.clear()
    assert counts[0] < counts[1] < counts[2]


@pytest.mark.parametrize("head", ["humor", "offense"])
def test_heads_decide_the_joke(voice, scorer, monkeypatch, head):
    def score_heads(texts):
        values = np.where(list(map(has_marked_hash, texts)), 5.0, -5.0)
        heads = {"coherence": 0 * values, "grammar": 0 * values, "humor": values}
        return heads | {"offense": values if head == "offense" else 0 * values - 9}

    monkeypatch.setattr(scorer, "score", score_heads)
    quotes = voice.generate_quotes(4, humor="strong")
    assert {has_marked_hash(quote.text) for quote in quotes} == {head == "humor"}
