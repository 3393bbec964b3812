import pytest

from engine.preferences.summary import summarize_ratings
from tests.support.ratings import make_entry, make_quote

GOOD, BAD, REPEAT = ("good",), ("bad",), ("bad", "repeat")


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
