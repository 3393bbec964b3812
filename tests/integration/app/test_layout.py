"""Rendering at different terminal sizes and with unusual text."""

from dataclasses import replace

import pytest
from rich.cells import cell_len

from engine import Piece, Rating
from tests.support.app_driver import make_quote, run_app

ENGLISH_QUOTE = make_quote(
    *["We will meet this challenge together, one day at a time, as a family."] * 3
)
CHINESE_QUOTE = make_quote(
    "我在年青时候也曾经做过许多梦，后来大半忘却了，但自己也并不以为可惜。" * 3
)


@pytest.mark.parametrize("quote", [ENGLISH_QUOTE, CHINESE_QUOTE], ids=["english", "chinese"])
async def test_quote_is_complete_after_each_resize(voice, script_quotes, quote):
    script_quotes(quote)
    voice.options = replace(voice.options, humor="none")
    async with run_app(voice, (40, 12)) as driver:
        for size in [(40, 12), (200, 60), (77, 18), (41, 40), (120, 12), (80, 24)]:
            await driver.pilot.resize_terminal(*size)
            await driver.wait_for_text(f"{driver.quote.text} — A coach", within="QuoteView")
            lines = driver.get_text("QuoteView").splitlines()
            assert max(cell_len(line.strip()) for line in lines) <= 70


async def test_sidebar_collapses_and_expands_on_resize(voice):
    async with run_app(voice, (40, 12)) as driver:
        await driver.press("g")
        await driver.wait_for_text("1 good", within="TitleBar")
        assert "Ratings" not in driver.get_text()
        await driver.pilot.resize_terminal(80, 24)
        await driver.wait_for_text("good 1", within="Sidebar")


async def test_longer_quote_is_not_clipped_to_previous_height(voice, script_quotes):
    script_quotes(make_quote("Go."), ENGLISH_QUOTE)
    async with run_app(voice) as driver:
        await driver.press("n")
        await driver.wait_for_text(ENGLISH_QUOTE.text, within="QuoteView")


async def test_overflowing_quote_scrolls(voice, script_quotes):
    long_quote = make_quote("At first.", *ENGLISH_QUOTE.sentences * 4, "At last.")
    script_quotes(long_quote, replace(long_quote))
    async with run_app(voice, (40, 12)) as driver:
        await driver.wait_for_text("↓ more")
        await driver.press("down", "pagedown", "pagedown", "pagedown")
        await driver.wait_for_text("At last.")
        await driver.press("n")
        await driver.wait_for_text("At first.")


@pytest.mark.parametrize(
    "keys",
    [[], ["e"], ["r"], ["p"], ["h"], ["l"], ["slash"], ["tab"]],
    ids=lambda keys: "".join(keys) or "main",
)
async def test_markup_is_literal_and_control_characters_are_removed(voice, script_quotes, keys):
    text = "[/] [sic] \x1b[31m\x9b\u202e[b]x"
    quote = make_quote(f"{text}.", "Yes.", byline=text)
    script_quotes(replace(quote, pieces=(Piece(quote.text, text, quote.text),)))
    voice.rate(quote, Rating.GOOD)
    voice.options = replace(voice.options, reply=f"team {text}")
    async with run_app(voice) as driver:
        await driver.press(*keys)
        is_dialog = keys not in ([], ["h"], ["l"], ["tab"])
        await driver.wait_for_text("[/] [sic] [b]x", within="#frame" if is_dialog else None)
        assert not set(driver.get_text()) & set("\x1b\x9b\u202e")


async def test_notices_appear_in_status_line_and_help(voice):
    voice.notices = ["Skipped [a].pdf: not text.", "Skipped b.pdf: not text."]
    async with run_app(voice, (80, 60)) as driver:
        await driver.wait_for_text("Skipped [a].pdf: not text. (and 1 more")
        await driver.press("question_mark")
        await driver.wait_for_text("Skipped b.pdf")
