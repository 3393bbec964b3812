"""Rating, undoing and editing, and saving pages."""

from dataclasses import replace

import pytest
from textual import events

from engine import ConstraintError
from tests.support.app_driver import make_quote, run_app
from tests.support.processes import SAMPLE_PATH


def get_ratings(voice):
    return [(entry.rating, entry.text) for entry in reversed(voice.history())]


@pytest.mark.parametrize(
    ("key", "rating"), [("g", "good"), ("b", "bad"), ("n", "neutral"), ("space", "neutral")]
)
async def test_rating_key_saves_rating_and_shows_next_quote(voice, key, rating):
    async with run_app(voice) as driver:
        first = driver.quote
        await driver.press(key)
        await driver.wait_for_text(f"Saved as {rating}")
        await driver.wait_for_text(f"{rating} 1", within="Sidebar")
        await driver.wait_for_quote()
        assert driver.quote != first
        assert get_ratings(voice) == [(rating, first.text)]


@pytest.mark.parametrize("rating", ["good", "bad", "neutral"])
async def test_click_on_hint_saves_rating(voice, rating):
    async with run_app(voice) as driver:
        first = driver.quote
        await driver.wait_for_text(rating, within="#rating-keys")
        bar = driver.app.screen.query_one("#rating-keys")
        await driver.pilot.click(bar, offset=(driver.get_text("#rating-keys").index(rating), 0))
        await driver.wait_for_text(f"Saved as {rating}")
        assert get_ratings(voice) == [(rating, first.text)]


async def test_undo_restores_quote_and_requeues_displaced_quote(voice):
    async with run_app(voice) as driver:
        first = driver.quote
        await driver.press("b")
        second = driver.quote
        await driver.press("u")
        await driver.wait_for_text(first.text, within="QuoteView")
        assert get_ratings(voice) == []
        await driver.press("g")
        await driver.wait_for_text(second.text, within="QuoteView")
        assert get_ratings(voice) == [("good", first.text)]


async def test_key_bar_offers_undo_only_after_action(voice):
    async with run_app(voice) as driver:
        assert "undo" not in driver.get_text()
        await driver.press("g")
        await driver.wait_for_text("u undo", within="#action-keys")
        await driver.wait_for_text("l library", within="StatusLine")


async def test_undo_without_ratings_keeps_quote(voice):
    async with run_app(voice) as driver:
        first = driver.quote
        await driver.press("u")
        await driver.wait_for_text("Nothing to undo")
        assert driver.quote == first


async def test_rating_is_saved_when_next_generation_fails(voice, monkeypatch):
    def fail_generation():
        raise ConstraintError("No candidates remain.")

    async with run_app(voice) as driver:
        first = driver.quote
        with monkeypatch.context() as patch:
            patch.setattr(voice, "quote", fail_generation)
            await driver.press("g", "g", "e", "r", "p", "s")
            await driver.wait_for_text("No candidates remain.")
        await driver.press("n")
        await driver.wait_for_quote()
        assert get_ratings(voice) == [("good", first.text)]


async def test_rating_applies_to_edited_text(voice, script_quotes):
    script_quotes(make_quote("We dig deep."))
    async with run_app(voice) as driver:
        await driver.press("e", "backspace", *" bogs, quietly.", "enter")
        await driver.wait_for_text("Edited")
        await driver.press("g")
        assert get_ratings(voice) == [("good", "We dig deep bogs, quietly.")]


async def test_empty_edit_is_refused_and_can_be_cancelled(voice, script_quotes):
    script_quotes(make_quote("We dig deep."))
    async with run_app(voice) as driver:
        await driver.press("e", "ctrl+u", "enter")
        await driver.wait_for_text("!", within="StatusLine")
        await driver.press("escape")
        await driver.wait_for_text("We dig deep.", within="QuoteView")


async def test_paste_into_editor_is_sanitized(voice, script_quotes):
    script_quotes(make_quote("We dig."))
    async with run_app(voice) as driver:
        await driver.press("e")
        driver.app.post_message(events.Paste(" \x1b[31mRed\x9b \u202ehot\nsoil."))
        await driver.pause_until(lambda: "We dig. Red hot soil." in driver.get_text())


@pytest.mark.parametrize(("key", "size"), [("s", (40, 12)), ("x", (40, 12)), ("s", (200, 60))])
async def test_saved_page_path_is_not_truncated(voice, tmp_path, key, size):
    async with run_app(voice, size) as driver:
        await driver.press("g", key)
        [page] = tmp_path.rglob("*.html")
        await driver.wait_for_text(str(page))


async def test_second_snapshot_does_not_replace_first(voice, tmp_path):
    async with run_app(voice) as driver:
        await driver.press("s", "s")
    assert len(list(tmp_path.glob("snapshots/*.html"))) == 2


async def test_snapshot_write_error_is_shown(voice, tmp_path):
    (tmp_path / "snapshots").write_text("not a directory")
    async with run_app(voice) as driver:
        await driver.press("s")
        await driver.wait_for_text("!", within="StatusLine")
        assert "Snapshot saved" not in driver.get_text()


async def test_empty_gallery_is_not_written(voice, tmp_path):
    async with run_app(voice) as driver:
        await driver.press("x")
        await driver.wait_for_text("Rate one as good first")
    assert not list(tmp_path.rglob("*.html"))


async def test_gallery_applies_bans_and_bounds_but_not_steering(open_text_voice, tmp_path):
    files = {"voice.toml": 'ban = ["gnus"]\nmax_chars = 150\n'}
    voice = open_text_voice(SAMPLE_PATH.read_text("utf-8"), files, start="We")
    for text in ["Otters dig deep.", "The gnus won.", "Newts " * 30 + "won.", "Yaks won."]:
        voice.rate(make_quote(text), "good")
    async with run_app(voice) as driver:
        await driver.press("escape", "slash", "tab", *"team", "tab", "tab", *"yaks", "enter")
        await driver.wait_for_text("about: team")
        options = driver.state.options
        await driver.press("x")
        await driver.wait_for_text("3 excluded")
        assert driver.state.options == options
    [page] = tmp_path.rglob("*.html")
    html = page.read_text("utf-8")
    assert [word for word in ("Otters", "gnus", "Newts", "Yaks") if word in html] == ["Otters"]


async def test_card_is_saved_and_path_is_shown(voice, tmp_path):
    async with run_app(voice) as driver:
        await driver.press("i")
        [card] = tmp_path.glob("snapshots/*.png")
        await driver.wait_for_text(str(card))


@pytest.mark.parametrize("size", [(40, 12), (80, 24)])
async def test_reason_applies_to_last_bad_rating_and_is_undone_with_it(voice, size):
    async with run_app(voice, size) as driver:
        first = driver.quote
        await driver.press("b")
        second = driver.quote
        await driver.wait_for_text("1 grammar 2 sense 3 repeat 4 dull")
        await driver.press("1", "4")
        await driver.wait_for_text("Saved as bad: dull.")
        assert [(entry.text, entry.reason) for entry in voice.history()] == [(first.text, "dull")]
        assert driver.quote == second != first
        await driver.press("u")
        assert (voice.history(), driver.quote) == ([], first)


@pytest.mark.parametrize("keys", [[], ["b", "g"], ["b", "u"], ["b", "e", "x", "enter"]])
async def test_reason_is_refused_unless_last_action_was_bad_rating(voice, keys):
    voice.rate(make_quote("The gnus won."), "bad")
    async with run_app(voice) as driver:
        await driver.press(*keys, "2")
        await driver.wait_for_text("only directly after b")
    assert not any(entry.reason for entry in voice.history())


async def test_char_count_follows_editing_and_flags_excess(voice, script_quotes):
    script_quotes(make_quote("We dig deep."))
    voice.set_steering(max_chars=13)
    async with run_app(voice) as driver:
        await driver.wait_for_text("12/13", within="QuoteView")
        await driver.press("e", "x")
        await driver.wait_for_text("─ 13/13", within="#frame")
        await driver.press("x")
        await driver.wait_for_text("!14/13", within="#frame")


async def test_char_count_follows_count_as(voice, script_quotes):
    script_quotes(make_quote("We dig 👩‍🔬."))
    voice.options = replace(voice.options, count_as="bluesky")
    async with run_app(voice) as driver:
        await driver.wait_for_text("9/300 chars", within="QuoteView")


async def test_undo_reverts_actions_in_reverse_order(voice):
    voice.set_steering(sentences=2)
    actions = [["b"], ["r", "1"], ["e", "x", "enter"], ["g"], ["slash", *"We", "enter"], ["escape"]]
    async with run_app(voice) as driver:

        def get_snapshot():
            return driver.quote, driver.state.options, driver.state.stats.ratings

        snapshots = []
        for keys in actions:
            snapshots.append(get_snapshot())
            await driver.press(*keys)
            await driver.wait_for_quote()
        for expected in reversed(snapshots):
            assert get_snapshot() != expected
            await driver.press("u")
            assert get_snapshot() == expected
