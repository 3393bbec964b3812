from dataclasses import replace

import pytest

from engine import Piece
from engine.preferences.summary import suggest_humor, summarize_guests, summarize_ratings
from tests.support.ratings import make_entry, make_quote

GOOD, BAD, REPEAT, DULL = ("good",), ("bad",), ("bad", "repeat"), ("bad", "dull")


@pytest.mark.parametrize(
    ("ratings", "expected"),
    [
        ([], "It needs good and bad ratings"),
        ([GOOD, ("neutral",)], "It needs bad ratings"),
        ([BAD] * 30 + [GOOD] * 12, "12 of the last 20 good."),
        ([GOOD, REPEAT, BAD, REPEAT], "2 of the last 3 bad quotes were repeats."),
        ([GOOD, REPEAT, REPEAT, BAD, BAD, BAD], "1 of the last 6 good."),
    ],
)
def test_summary_counts_the_latest_ratings(ratings, expected):
    assert expected in summarize_ratings([make_entry(make_quote("Go."), *each) for each in ratings])


@pytest.mark.parametrize(
    ("ratings", "level", "is_suggested"),
    [
        ([DULL, GOOD, DULL, DULL], "none", True),
        ([DULL, DULL, DULL], "strong", False),
        ([DULL, BAD, DULL, DULL], "none", False),
    ],
)
def test_run_of_dull_ratings_suggests_humor(ratings, level, is_suggested):
    entries = [make_entry(make_quote("Go."), *each) for each in ratings]
    assert ("level mild" in suggest_humor(entries, level)) == is_suggested


def test_guest_is_named_with_its_counts_if_it_is_mostly_rated_good():
    ratings = {"ships-log": "gggb", "saga": "gggbbbb", "detective": "gg"}
    entries = [
        make_entry(replace(make_quote("Go."), pieces=(Piece("Go.", name, is_guest=True),)), rating)
        for name, keys in ratings.items()
        for rating in ("good" if key == "g" else "bad" for key in keys)
    ]
    assert summarize_guests(entries) == "Best guests so far: the ship’s log (3 of 4 good)."
    assert summarize_guests(entries[4:]) == ""
