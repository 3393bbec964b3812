"""Steering, re-rolling and the pieces dialog."""

from dataclasses import replace

import pytest

from tests.support.app_driver import make_quote, run_app
from tests.support.processes import SAMPLE_PATH


async def test_steering_persists_is_displayed_and_escape_clears_it(voice):
    async with run_app(voice) as driver:
        await driver.press("slash", "tab", *"team", "enter")
        for _ in range(2):
            await driver.wait_for_text("about: team")
            await driver.wait_for_quote()
            assert "team" in driver.quote.text.lower()
            await driver.press("n")
        current_quote = driver.quote
        await driver.press("escape")
        await driver.pause_until(lambda: "about:" not in driver.get_text())
        assert (voice.options.about, driver.quote) == (None, current_quote)


async def test_arrow_keys_select_style(voice):
    async with run_app(voice) as driver:
        await driver.press("slash", *["down"] * 5, "right", "enter")
        await driver.wait_for_text("style: classic")


async def test_subject_mode_selects_option(voice):
    async with run_app(voice) as driver:
        await driver.press("slash", "tab", *"team", "enter", "slash", "tab", "tab", "left")
        await driver.wait_for_text("Quotes reply to it.")
        await driver.press("enter")
        await driver.wait_for_text("reply: team")
        assert driver.state.options.about is None


async def test_form_preserves_several_subjects_and_shows_advanced_fields_in_force(voice):
    voice.set_steering(about="team", reply="Who won?", sentences=1)
    async with run_app(voice) as driver:
        options = driver.state.options
        await driver.press("slash")
        await driver.wait_for_text("reply Who won?", within="#frame")
        await driver.wait_for_text("sentences 1", within="#frame")
        await driver.press("enter")
        await driver.wait_for_quote()
        assert driver.state.options == options


async def test_initial_steering_is_displayed(voice):
    voice.options = replace(voice.options, start="We")
    async with run_app(voice) as driver:
        await driver.wait_for_text("start: We")


async def test_unsatisfiable_steering_shows_error_and_changes_nothing(voice):
    async with run_app(voice) as driver:
        quote, options = driver.quote, voice.options
        await driver.press("slash", "tab", *"zzyzx", "enter")
        await driver.wait_for_text("zzyzx", within="StatusLine")
        await driver.press("escape")
        await driver.wait_for_quote()
        assert (driver.quote, voice.options) == (quote, options)


@pytest.mark.parametrize("keys", [["2"], ["down", "enter"], ["down", "r"], ["9", "2"]])
async def test_reroll_replaces_only_selected_sentence(voice, keys):
    voice.options = replace(voice.options, sentences=3)
    async with run_app(voice) as driver:
        before = driver.quote.sentences
        await driver.press("r", *keys)
        await driver.wait_for_text("Sentence 2 is new")
        await driver.wait_for_quote()
        is_unchanged = [old == new for old, new in zip(before, driver.quote.sentences, strict=True)]
        assert is_unchanged == [True, False, True]


async def test_single_sentence_is_rerolled_without_dialog(voice):
    voice.options = replace(voice.options, sentences=1)
    async with run_app(voice) as driver:
        before = driver.quote
        await driver.press("r")
        await driver.wait_for_quote()
        assert driver.quote.text != before.text


async def test_pieces_dialog_shows_source_sentences(voice):
    voice.options = replace(voice.options, sentences=1)
    async with run_app(voice, (80, 60)) as driver:
        await driver.press("p")
        assert len(driver.quote.pieces) > 1
        for piece in driver.quote.pieces:
            await driver.wait_for_text(f"{piece.origin} ({piece.source})", within="VerticalScroll")
        await driver.press("p")
        await driver.wait_for_quote()


async def test_order_is_shown_as_ngram_and_selecting_smooth_clears_it(open_text_voice):
    voice = open_text_voice(SAMPLE_PATH.read_text("utf-8"), order=2)
    async with run_app(voice) as driver:
        await driver.wait_for_text("style: ngram")
        await driver.press("slash")
        await driver.wait_for_text("‹ngram›")
        await driver.press("enter")
        await driver.wait_for_quote()
        assert driver.state.options.order == 2
        await driver.press("slash", *["down"] * 5, "right", "enter")
        await driver.wait_for_quote()
        assert driver.state.options.order is None
        assert driver.state.options.style in (None, "smooth")


@pytest.mark.parametrize("keys", [["escape"], ["slash", "tab", "tab", "tab", "delete", "enter"]])
async def test_ban_from_voice_toml_can_be_cleared_and_byline_is_kept(open_text_voice, keys):
    files = {"voice.toml": 'ban = ["team"]\n', "byline": "A coach"}
    voice = open_text_voice(SAMPLE_PATH.read_text("utf-8"), files)
    async with run_app(voice) as driver:
        await driver.wait_for_text("ban: team")
        await driver.press(*keys)
        await driver.wait_for_quote()
        assert (driver.state.options.ban, driver.state.options.byline) == ((), "A coach")


@pytest.mark.parametrize(
    ("field_index", "text", "expected"),
    [(6, "1000", "sentences must"), (4, "200-80", "minimum length"), (7, "9" * 20, "fragment")],
)
async def test_invalid_field_is_refused_with_its_label(voice, field_index, text, expected):
    async with run_app(voice) as driver:
        options = driver.state.options
        await driver.press("slash", *["down"] * field_index, *text, "enter")
        await driver.wait_for_text(expected, within="StatusLine")
        assert "--" not in driver.get_text("StatusLine")
        assert driver.state.options == options


async def test_topic_without_model_is_refused_and_changes_nothing(voice):
    async with run_app(voice) as driver:
        await driver.press("slash", "tab", *"food", "tab", "right", "enter")
        await driver.wait_for_text("Close this form and press m", within="StatusLine")
        assert driver.state.options.topic is None


async def test_evasion_is_marked_until_next_quote(voice, script_quotes):
    script_quotes(replace(make_quote("We dig."), is_evasion=True), make_quote("We win."))
    async with run_app(voice) as driver:
        await driver.wait_for_text("An evasion")
        await driver.press("n")
        await driver.wait_for_text("We win.")
        assert "An evasion" not in driver.get_text()
