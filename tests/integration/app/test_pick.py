"""The pick screen: keeping, moving on, undo, and filling in the background."""

import sqlite3
from contextlib import closing
from queue import Empty, SimpleQueue
from threading import Event

import pytest

from engine import ConstraintError, RequestCancelledError
from tests.support.app_driver import make_quote, read_ratings, run_app
from tests.support.polling import POLL_INTERVAL_SECONDS, TIMEOUT_SECONDS

QUOTES = [make_quote(f"Lap {number} is done.") for number in range(1, 40)]
TEXTS = [quote.text for quote in QUOTES]


@pytest.fixture(autouse=True)
def numbered_quotes(script_quotes):
    script_quotes(*QUOTES)


@pytest.fixture
def recorded_choices(voice, monkeypatch):
    choices, record_choices = [], voice.record_choices

    def track_choices(chosen, rejected):
        choices.extend((quote, list(rejected)) for quote in chosen)
        return record_choices(chosen, rejected)

    monkeypatch.setattr(voice, "record_choices", track_choices)
    return choices


def count_stored_choices(voice_directory):
    with closing(sqlite3.connect(voice_directory / "ratings.db")) as connection:
        return connection.execute("SELECT count(*) FROM choices").fetchone()[0]


async def open_page(driver, last_row="9 Lap 9 is done."):
    await driver.press("tab")
    await driver.wait_for_text(last_row, within="PickList")


async def test_kept_quotes_are_good_and_skipped_ones_are_only_choices(
    voice, voice_directory, recorded_choices
):
    async with run_app(voice) as driver:
        await open_page(driver)
        await driver.press("2", "9")
        await driver.wait_for_text("2 ✓ Lap 2 is done.")
        assert read_ratings(voice_directory) == [("good", TEXTS[1]), ("good", TEXTS[8])]
        await driver.press("space")
        await driver.wait_for_text("9 Lap 18 is done.")
    skipped = [QUOTES[0], *QUOTES[2:8]]
    assert recorded_choices == [(QUOTES[1], skipped), (QUOTES[8], skipped)]
    assert len(voice.history()) == 2


async def test_page_without_kept_quote_stores_nothing(voice, recorded_choices):
    async with run_app(voice) as driver:
        await open_page(driver)
        await driver.press("enter")
        await driver.wait_for_text("1 Lap 10 is done.")
    assert (voice.history(), recorded_choices) == ([], [])


async def test_quotes_that_do_not_fit_are_neither_kept_nor_skipped(voice, recorded_choices):
    async with run_app(voice, (40, 7)) as driver:
        await open_page(driver, "4 Lap 4 is done.")
        await driver.pause_until(lambda: len(driver.state.buffer.quotes) == 9)
        await driver.press("5", "1", "space")
        await driver.wait_for_text("1 Lap 5 is done.")
    assert recorded_choices == [(QUOTES[0], QUOTES[1:4])]


async def test_undo_reverts_page_turn_then_each_keep(voice, voice_directory):
    async with run_app(voice) as driver:
        await open_page(driver)
        await driver.press("2", "3", "space")
        await driver.wait_for_text("1 Lap 10 is done.")
        assert count_stored_choices(voice_directory) == 2
        await driver.press("u")
        await driver.wait_for_text("2 ✓ Lap 2 is done. 3 ✓ Lap 3 is done.")
        assert count_stored_choices(voice_directory) == 0
        await driver.press("u")
        await driver.wait_for_text("2 ✓ Lap 2 is done. 3 Lap 3 is done.")
        await driver.press("space")
        await driver.wait_for_text("1 Lap 10 is done.")
    assert read_ratings(voice_directory) == [("good", TEXTS[1])]


async def test_second_press_makes_quote_neutral_and_is_undoable(voice, voice_directory):
    async with run_app(voice) as driver:
        await open_page(driver)
        await driver.press("1", "1")
        await driver.wait_for_text("1 Lap 1 is done.")
        assert read_ratings(voice_directory) == [("neutral", TEXTS[0])]
        await driver.press("u")
        await driver.wait_for_text("1 ✓ Lap 1 is done.")


async def test_click_keeps_quote(voice):
    async with run_app(voice) as driver:
        await open_page(driver)
        await driver.pilot.click("PickList", offset=(10, 3))
        await driver.wait_for_text("2 ✓ Lap 2 is done.")


@pytest.mark.parametrize("key", ["tab", "escape"])
async def test_main_screen_continues_with_unkept_quotes(voice, recorded_choices, key):
    async with run_app(voice) as driver:
        await open_page(driver)
        await driver.press("1", "3", key)
        for expected in (TEXTS[1], TEXTS[3]):
            await driver.wait_for_text(expected, within="QuoteView")
            await driver.press("n")
    assert recorded_choices == []


async def test_sidebar_does_not_ask_for_bad_ratings_after_picking(voice):
    async with run_app(voice) as driver:
        await open_page(driver)
        await driver.press(*"123456", "space", "tab")
        await driver.wait_for_text("good 6", within="Sidebar")
        assert "needs" not in driver.get_text("Sidebar")
        assert "Good share" not in driver.get_text("Sidebar")


async def test_undo_continues_across_screens(voice):
    async with run_app(voice) as driver:
        await driver.press("e", "x", "enter")
        await open_page(driver)
        await driver.press("1", "2", "space", "tab", "g", "u", "u", "u", "u")
        assert driver.quote.text == f"{TEXTS[0]}x"
        await driver.press("u")
        assert (driver.quote, voice.history()) == (QUOTES[0], [])


async def test_keys_work_while_page_fills(voice, monkeypatch):
    arrivals = SimpleQueue()

    def wait_for_quote():
        while not voice.cancellation.wait(POLL_INTERVAL_SECONDS):
            try:
                return arrivals.get_nowait()
            except Empty:
                continue
        raise RequestCancelledError

    async with run_app(voice) as driver:
        monkeypatch.setattr(voice, "quote", wait_for_quote)
        await open_page(driver, "1 Lap 1 is done. Generating…")
        await driver.press("2", "1")
        arrivals.put(QUOTES[1])
        await driver.wait_for_text("1 ✓ Lap 1 is done. 2 Lap 2 is done. Generating…")
    assert [entry.text for entry in voice.history()] == [TEXTS[0]]


async def test_humor_key_does_not_cancel_start_of_picking(voice, monkeypatch):
    is_blocked, is_released = Event(), Event()

    def block_prefetch(_):
        is_blocked.set()
        is_released.wait(TIMEOUT_SECONDS)

    monkeypatch.setattr(voice, "foresee", block_prefetch)
    async with run_app(voice) as driver:
        await driver.pause_until(is_blocked.is_set)
        await driver.press("tab", "j", wait=False)
        is_released.set()
        await driver.wait_for_text("9 Lap 10 is done.")


async def test_generation_error_is_shown_and_page_stays_usable(voice, monkeypatch):
    def fail_generation():
        raise ConstraintError("No candidates remain.")

    async with run_app(voice) as driver:
        monkeypatch.setattr(voice, "quote", fail_generation)
        await driver.press("tab")
        await driver.wait_for_text("No candidates remain.", within="StatusLine")
        await driver.press("1", "space", "u")
        await driver.wait_for_text("1 ✓ Lap 1 is done.")


async def test_failed_choice_keeps_page_and_stores_no_part(voice, voice_directory):
    voice.rate(make_quote("We won."), "neutral")
    with closing(sqlite3.connect(voice_directory / "ratings.db")) as connection:
        connection.execute("""
            CREATE TRIGGER refuse AFTER INSERT ON choices WHEN new.id = 2
            BEGIN SELECT raise(ABORT, 'no'); END
        """)
    async with run_app(voice) as driver:
        await open_page(driver)
        await driver.press("1", "2", "space")
        await driver.wait_for_text("Not saved.")
        await driver.wait_for_text("2 ✓ Lap 2 is done.")
    assert count_stored_choices(voice_directory) == 0


async def test_config_that_assigns_pick_keys_relocates_them(voice, config_path):
    config_path.write_text('[keys]\nundo = "1"\nedit = "tab"\n')
    async with run_app(voice) as driver:
        await driver.press("f2")
        await driver.wait_for_text("f1 Lap 1 is done.")
        await driver.press("f1")
        await driver.wait_for_text("Saved 1 as good")
