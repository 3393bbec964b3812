import pytest

from engine import Rating
from tests.support.app_driver import make_quote, run_app


@pytest.fixture(autouse=True)
def stored_ratings(voice):
    voice.rate(make_quote("The bugbear is back."), Rating.BAD)
    voice.rate(make_quote("The gnus won again."), Rating.GOOD)


def get_ratings(voice):
    return {entry.text.split()[1]: entry.rating for entry in voice.history()}


async def test_typing_searches_without_rating(voice):
    async with run_app(voice) as driver:
        await driver.press("h")
        await driver.wait_for_text("2 found")
        await driver.press(*"Bugb")
        await driver.wait_for_text("1 found")
        await driver.wait_for_text("The bugbear is back.", within="QuoteView")
        assert "gnus" not in driver.get_text()
        assert get_ratings(voice) == {"bugbear": "bad", "gnus": "good"}


async def test_list_keys_do_nothing_without_matches(voice, tmp_path):
    async with run_app(voice) as driver:
        await driver.press("h", *"zz", "enter", "down", "g", "s", "c")
        await driver.wait_for_text("No rating matches")
        assert not list(tmp_path.rglob("*.html"))


async def test_changed_rating_updates_sidebar_and_can_be_undone(voice):
    async with run_app(voice) as driver:
        current_quote = driver.quote
        await driver.press("h", "enter", "down", "g")
        await driver.wait_for_text("✓ The bugbear")
        await driver.press("escape")
        await driver.wait_for_text("good 2", within="Sidebar")
        await driver.press("u")
        await driver.wait_for_text("good 1", within="Sidebar")
        assert get_ratings(voice) == {"bugbear": "bad", "gnus": "good"}
        # The entry is still rated, so restoring its quote would rate it twice.
        assert driver.quote == current_quote


async def test_snapshot_saves_entry_under_cursor(voice, tmp_path):
    async with run_app(voice) as driver:
        await driver.press("h", "enter", "down", "s")
        [page] = tmp_path.rglob("*.html")
        await driver.wait_for_text(str(page))
        assert "The bugbear is back." in page.read_text("utf-8")


async def test_list_supports_home_end_and_click(voice):
    for number in range(40):
        voice.rate(make_quote(f"Lap {number} is done."), Rating.NEUTRAL)
    async with run_app(voice) as driver:
        await driver.press("h", "enter", "end")
        await driver.wait_for_text("bugbear", within="EntryList")
        await driver.press("home")
        await driver.wait_for_text("Lap 39", within="EntryList")
        await driver.pilot.click("EntryList", offset=(5, 3))
        await driver.wait_for_text("Lap 37", within="QuoteView")


async def test_filter_cycles_through_ratings_and_combines_with_search(voice):
    async with run_app(voice) as driver:
        await driver.press("h", "tab")
        await driver.wait_for_text("‹good›")
        assert "bugbear" not in driver.get_text()
        await driver.press("tab")
        await driver.wait_for_text("✗ The bugbear", within="EntryList")
        await driver.press(*"gnus")
        await driver.wait_for_text("No rating matches")


async def test_bad_quote_is_edited_then_rated_good_and_both_are_undone(voice):
    async with run_app(voice) as driver:
        await driver.press("h", *"back", "tab", "tab", "enter", "e", *["backspace"] * 5)
        await driver.press(*"out.", "enter")
        await driver.wait_for_text("still bad; g rates it good")
        await driver.press("g")
        assert voice.list_library()[0].text == "The bugbear is out."
        await driver.press("u", "u")
        await driver.wait_for_text("✗ The bugbear is back.", within="EntryList")
