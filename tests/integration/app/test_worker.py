"""The worker thread: prefetching, slow requests, cancellation and storage errors."""

import os
import sqlite3
import threading
from contextlib import closing

import pytest

from engine import RequestCancelledError, Voice
from tests.support.app_driver import make_quote, read_ratings, run_app
from tests.support.polling import TIMEOUT_SECONDS


@pytest.fixture
def block_until_cancelled(voice, monkeypatch):
    """Make a method of `voice` block until `voice.cancellation` is set."""

    def wait_for_cancellation(*_):
        assert voice.cancellation.wait(TIMEOUT_SECONDS)
        raise RequestCancelledError

    return lambda method_name: monkeypatch.setattr(voice, method_name, wait_for_cancellation)


async def test_voice_is_used_only_by_worker_thread(voice, monkeypatch):
    threads = set()

    def record_access(self, name):
        threads.add(threading.current_thread())
        return object.__getattribute__(self, name)

    voice.set_steering(sentences=2)
    monkeypatch.setattr(Voice, "__getattribute__", record_access)
    async with run_app(voice) as driver:
        await driver.press("g", "s", "x", "r", "1", "e", "a", "enter", "b", "u", "p", "escape")
        await driver.press("h", "enter", "b", "escape", "question_mark", "escape", "escape")
        await driver.press("slash", "enter")
    assert [thread.name for thread in threads] == ["voice"]


async def test_rating_interrupts_prefetch_and_prefetch_resumes(voice, monkeypatch):
    interruptions = []

    def prepare():
        interruptions.append(None)
        interruptions[-1] = voice.cancellation.wait(TIMEOUT_SECONDS)
        return False

    monkeypatch.setattr(voice, "prepare", prepare)
    async with run_app(voice) as driver:
        await driver.pause_until(lambda: interruptions == [None])
        await driver.press("g")
        await driver.wait_for_text("Saved as good")
        await driver.wait_for_quote()
        await driver.pause_until(lambda: interruptions == [True, None])


async def test_prefetch_stops_when_prepare_returns_false(voice, monkeypatch):
    results = [False, True, True]
    # A fourth call raises IndexError, which ends the app.
    monkeypatch.setattr(voice, "prepare", results.pop)
    async with run_app(voice) as driver:
        await driver.pause_until(lambda: not results)
        await driver.pilot.pause(0.3)


async def test_unexpected_prefetch_exception_ends_app(voice, monkeypatch):
    monkeypatch.setattr(voice, "prepare", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        async with run_app(voice) as driver:
            await driver.pause_until(lambda: driver.app.return_code == 1)


async def test_escape_cancels_slow_steering_and_keeps_form(voice, block_until_cancelled):
    async with run_app(voice) as driver:
        state = driver.state
        block_until_cancelled("quote")
        await driver.press("slash", "tab", *"team", "enter", wait=False)
        await driver.wait_for_text("Working", within="#frame")
        await driver.press("escape")
        await driver.wait_for_text("cancelled", within="#frame")
        await driver.press("escape")
        await driver.wait_for_quote()
        assert "Working" not in driver.get_text()
        assert (driver.quote, voice.options) == (state.quote, state.options)


@pytest.mark.parametrize("config", ["", '[keys]\nunsteer = "z"'], ids=["default", "remapped"])
async def test_slow_reroll_ignores_ratings_and_escape_keeps_steering(
    voice, block_until_cancelled, config_path, config
):
    config_path.write_text(config)
    voice.set_steering(sentences=1)
    block_until_cancelled("reroll")
    async with run_app(voice) as driver:
        quote = driver.quote
        await driver.press("r", wait=False)
        await driver.wait_for_text("Working")
        await driver.press("g", "u", "e", "escape", wait=False)
        await driver.wait_for_text("cancelled")
        assert (driver.quote, driver.state.options.sentences) == (quote, 1)
    assert voice.history() == []


async def test_rating_is_stored_before_slow_generation_and_survives_cancellation(
    voice, voice_directory, block_until_cancelled, monkeypatch
):
    generate_quote = voice.quote
    async with run_app(voice) as driver:
        expected = [("good", driver.quote.text)]
        block_until_cancelled("quote")
        await driver.press("g", wait=False)
        await driver.pause_until(lambda: read_ratings(voice_directory) == expected)
        await driver.press("escape")
        await driver.wait_for_text("Your ratings are saved")
        monkeypatch.setattr(voice, "quote", generate_quote)
        await driver.press("b")
        await driver.wait_for_quote()
        assert read_ratings(voice_directory) == expected


async def test_locked_database_shows_error_and_keys_still_work(voice, voice_directory, monkeypatch):
    monkeypatch.setattr("engine.storage.database.LOCK_TIMEOUT_SECONDS", 2)
    voice.rate(make_quote("The gnus won."), "good")
    async with run_app(voice) as driver:
        with closing(sqlite3.connect(voice_directory / "ratings.db")) as connection:
            connection.execute("BEGIN EXCLUSIVE")
            # The engine reads the database only if the file has changed.
            os.utime(voice_directory / "ratings.db", (0, 0))
            await driver.press("h", wait=False)
            await driver.wait_for_text("Working")
            await driver.press(*"gnus", wait=False)
            await driver.wait_for_text("gnus", within="LineField")
            await driver.wait_for_text("locked", within="StatusLine")
        await driver.press("backspace")
        await driver.wait_for_text("1 found")


@pytest.mark.parametrize("key", ["h", "g", "u", "x"])
async def test_damaged_database_shows_error_and_keeps_quote(voice, voice_directory, key):
    voice.rate(make_quote("The gnus won."), "good")
    async with run_app(voice) as driver:
        quote = driver.quote
        # Prefetching would restore the ratings if it read the file while that is truncated.
        with (voice_directory / "ratings.db").open("r+b") as database:
            database.write(b"not a database" * 1000)
        await driver.press(key)
        await driver.wait_for_text("damaged", within="StatusLine")
        await driver.press("escape", "question_mark", "escape", "s", "slash", "escape")
        await driver.wait_for_quote()
        assert driver.quote == quote
