"""Text captures of each screen. After a deliberate change, run pytest with --snapshot-update."""

from datetime import datetime
from itertools import chain, repeat
from types import SimpleNamespace

import pytest

from engine import Piece, Quote, Rating, SpeakerRequiredError, Stats
from tests.support.app_driver import make_quote, run_app, start_app

SENTENCES = (
    "We do not rebuild, and the parking lot is part of that tradition.",
    "I have never been prouder of a group of spreadsheets.",
)
QUOTE = Quote(
    text=" ".join(SENTENCES),
    byline="A coach",
    sentences=SENTENCES,
    fragment_length=4,
    pieces=(
        Piece("We do not rebuild, and the", "input", "We do not rebuild, and the fans know it."),
        Piece(" parking lot is part of that tradition.", "input", ""),
        Piece(" I have never been prouder of a group of", "good quotes", SENTENCES[1], 1),
        Piece(" spreadsheets.", "you", "", 1),
    ),
    quality="fast",
)
ENDINGS = [
    make_quote(SENTENCES[0], f"I have never been prouder of {ending}.")
    for ending in ("the mascot", "our lawyers", "this budget", "a parking permit", "anything less")
]
STATS = Stats(
    ratings={"good": 21, "bad": 12, "neutral": 3},
    lengths={2: 1, 3: 2, 4: 6, 5: 9, 6: 4, 7: 3},
    starters={"We": 61, "I": 48, "The": 20, "It": 11, "That": 9, "Our": 8, "This": 8, "If": 5},
    words=6842,
    words_added=722,
    good_share=[0.2, 0.3, 0.25, 0.4, 0.5, 0.45, 0.6, 0.7, 0.8],
    likes=["parking", "questions"],
    dislikes=["long sentences"],
    files=[],
    ledger="coach/ratings.db",
    queue_length=17,
    unused_share=0.72,
)
# Naive datetimes, so that the captures are the same in every time zone.
HISTORY = [
    SimpleNamespace(
        id=text,
        rating=rating,
        reason="dull" if rating is Rating.BAD else None,
        is_queued=rating is not Rating.GOOD,
        posted_at="2026-03-09" if rating is Rating.GOOD else None,
        text=text,
        quote=make_quote(text),
        at=datetime(2026, 3, 9, 14),
    )
    for rating, text in [
        (Rating.GOOD, "Adversity is a season ticket."),
        (Rating.BAD, "Please do not reply to all, because the mascot has asked for privacy."),
        (Rating.NEUTRAL, "我们是一家人。"),
    ]
]
SCREEN_KEYS = {
    "main": [],
    "pick": ["tab"],
    "edit": ["e"],
    "reroll": ["r"],
    "endings": ["f"],
    "steer": ["slash"],
    "pieces": ["p"],
    "history": ["h", "down"],
    "library": ["l", "down", "space"],
    "stats": ["w"],
    "help": ["question_mark"],
}
SIZES = {"40x12": (40, 12), "80x24": (80, 24), "160x50": (160, 50)}


async def capture_screen(driver):
    """Return the screen's text once two consecutive captures are equal."""
    previous = None
    while previous != (previous := driver.get_text()):
        await driver.pilot.pause(0.1)
    return "\n".join(line.rstrip() for line in previous.splitlines())


@pytest.mark.parametrize(
    ("screen", "size"),
    [(screen, size) for screen in SCREEN_KEYS for size in ("40x12", "80x24")]
    + [("main", "160x50"), ("library", "160x50")],
)
async def test_screen_matches_snapshot(voice, monkeypatch, snapshot, screen, size):
    quotes = chain([QUOTE], ENDINGS, repeat(QUOTE))
    monkeypatch.setattr(voice, "quote", lambda **_: next(quotes))
    monkeypatch.setattr(voice, "stats", lambda: STATS)
    monkeypatch.setattr(voice, "history", lambda *_, **__: list(HISTORY))
    monkeypatch.setattr(voice, "list_library", lambda *_: list(HISTORY))
    monkeypatch.setattr(voice, "suggest_endings", lambda _: ENDINGS)
    voice.set_steering(about="parking")
    async with run_app(voice, SIZES[size]) as driver:
        await driver.press(*SCREEN_KEYS[screen])
        assert await capture_screen(driver) == snapshot


@pytest.mark.parametrize("size", ["40x12", "80x24"])
async def test_speaker_picker_matches_snapshot(snapshot, size):
    def open_voice(**_):
        speakers = {"[Ann]\x1b[31m": 1200, **{f"Sender {count}": count for count in range(1, 13)}}
        raise SpeakerRequiredError("Select a sender.", "mail/inbox.mbox", speakers)

    async with start_app(open_voice, SIZES[size]) as driver:
        await driver.wait_for_text("everyone")
        assert await capture_screen(driver) == snapshot
