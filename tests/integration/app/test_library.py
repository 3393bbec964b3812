import pytest

from tests.support.app_driver import make_quote, run_app

ANIMALS = ["Otters", "Gnus", "Newts", "Yaks"]


@pytest.fixture(autouse=True)
def stored_ratings(voice):
    voice.rate(make_quote("Moles lose."), "bad")
    for animal in ANIMALS:
        voice.rate(make_quote(f"{animal} win."), "good")


def get_queue(voice):
    return [entry.text.split()[0] for entry in voice.list_library()]


async def test_rows_show_posted_state_and_can_be_filtered(voice):
    voice.post_next(lambda _: None)
    async with run_app(voice) as driver:
        await driver.wait_for_text("3 to post", within="Sidebar")
        await driver.press("l")
        await driver.wait_for_text("posted Otters win. │ │ queued Gnus win.")
        assert "Moles" not in driver.get_text()
        await driver.press("tab")
        await driver.wait_for_text("3 found")
        await driver.press("tab")
        await driver.wait_for_text("1 found")


async def test_typing_searches_without_deleting(voice):
    async with run_app(voice) as driver:
        await driver.press("l", *"dy")
        await driver.wait_for_text("No quote matches")
        await driver.press("enter", "d", "y", "e", "i", "x", "K", "N", "space")
    assert get_queue(voice) == ANIMALS


async def test_edit_keeps_queue_position(voice):
    async with run_app(voice) as driver:
        await driver.press("l", *"gnus", "enter", "e", "backspace", *" big.", "enter")
        await driver.wait_for_text("Gnus win big.", within="EntryList")
    assert voice.list_library()[1].text == "Gnus win big."


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (["J", "J"], ["Gnus", "Newts", "Otters", "Yaks"]),
        (["end", "shift+up", "K"], ["Otters", "Yaks", "Gnus", "Newts"]),
        (["end", "N", "J"], ["Otters", "Yaks", "Gnus", "Newts"]),
    ],
)
async def test_moves_reorder_queue_and_can_be_undone(voice, keys, expected):
    async with run_app(voice) as driver:
        await driver.press("l", "enter", *keys)
        assert get_queue(voice) == expected
        await driver.press("u", "u")
    assert get_queue(voice) == ANIMALS


async def test_delete_needs_confirmation_and_undo_reverts_nothing_else(voice):
    async with run_app(voice) as driver:
        await driver.press("l", "enter", "d", "enter", "escape")
        assert get_queue(voice) == ANIMALS
        await driver.press("space", "down", "space", "d")
        await driver.wait_for_text("Delete 2 quotes permanently?")
        await driver.press("y")
        await driver.wait_for_text("2 found")
        await driver.press("u")
        await driver.wait_for_text("cannot be undone")
    assert get_queue(voice) == ["Gnus", "Yaks"]


async def test_delete_ignores_marked_entry_that_search_hides(voice):
    async with run_app(voice) as driver:
        await driver.press("l", "enter", "space", "slash", *"yaks", "enter", "d", "y")
    assert get_queue(voice) == ["Otters", "Gnus", "Newts"]


async def test_selection_is_copied_and_exported(voice, tmp_path):
    async with run_app(voice) as driver:
        await driver.press("l", "enter", "down", "space", "space", "c")
        assert driver.app.clipboard == "Gnus win.\n— A coach\n\nNewts win.\n— A coach"
        await driver.press("x", "i")
        await driver.wait_for_text("and 1 more")
    [page] = tmp_path.rglob("*.html")
    assert [name for name in ANIMALS if name in page.read_text("utf-8")] == ["Gnus", "Newts"]
    assert len(list(tmp_path.glob("snapshots/*.png"))) == 2
