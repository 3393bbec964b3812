"""Key remapping and themes, and their effect on help and the palette."""

from dataclasses import replace

import pytest

from engine import VoiceError
from tests.support.app_driver import run_app
from tui.app import bindings
from tui.app.config import load_keymap


async def test_remapped_keys_run_their_actions_and_are_displayed(voice, config_path):
    config_path.write_text('[keys]\ngood = "+, f2"\nbad = "n"\nneutral = "b"\n')
    async with run_app(voice) as driver:
        await driver.wait_for_text("+ good n bad b neutral")
        await driver.press("g", "plus", "f2", "n", "b")
        assert [entry.rating for entry in voice.history()] == ["neutral", "bad", "good", "good"]
        await driver.press("question_mark")
        await driver.wait_for_text("+ f2 Good")


async def test_arrow_remapped_to_rating_does_not_rate_in_search_field(voice, config_path):
    config_path.write_text('[keys]\nbad = "left"\n')
    async with run_app(voice) as driver:
        await driver.press("g", "h", "left")
        assert voice.history()[0].rating == "good"
        await driver.press("enter", "left")
        assert voice.history()[0].rating == "bad"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[keys", "Expected ']'"),
        (b"\xff\xfe", "utf-8"),
        (b'colour = "red"', "“colour” is not a setting"),
        (b"keys = 3", "must be a table"),
        (b'[keys]\ngreat = "j"', "“great” is not an action; they are good, bad"),
        (b"[keys]\ngood = 1", "good = 1 is not a key"),
        (b'[keys]\ngood = ""', "is not a key"),
        (b'[keys]\ngood = "control-g"', "'control-g' is not a key"),
        (b'[keys]\ngood = "b"', "“b” is the key for both good and bad"),
        (b'[keys]\ncopy = "ctrl+c"', "both quit and copy"),
        (b'[keys]\nlibrary = "g"', "both good and library"),
        (b'[keys]\ndelete = "e"', "both edit and delete"),
    ],
)
def test_invalid_config_error_names_path_and_cause(config_path, content, cause):
    config_path.write_bytes(content)
    with pytest.raises(VoiceError) as error:
        load_keymap()
    assert str(config_path) in str(error.value)
    assert cause in str(error.value)


async def test_help_and_palette_list_every_action(voice):
    async with run_app(voice, (80, 60)) as driver:
        commands = {command.title for command in driver.app.get_system_commands(driver.app.screen)}
        assert commands == {
            binding.description.capitalize()
            for binding in bindings.RATING_SCREEN_BINDINGS
            if binding is not bindings.PALETTE
        }
        await driver.press("question_mark")
        for binding in bindings.RATING_SCREEN_BINDINGS:
            await driver.wait_for_text(binding.tooltip)


@pytest.mark.parametrize("key", ["r", "ctrl+p"])
async def test_list_cursor_is_underlined_without_color(voice, monkeypatch, key):
    def has_underline():
        return any(
            part.style and part.style.underline for row in driver.render_strips() for part in row
        )

    monkeypatch.setenv("NO_COLOR", "1")
    voice.options = replace(voice.options, sentences=2)
    async with run_app(voice) as driver:
        await driver.press(key)
        await driver.pause_until(has_underline)


async def test_palette_runs_rating_action(voice):
    async with run_app(voice) as driver:
        await driver.press("ctrl+p", *"neutral")
        await driver.pause_until(
            lambda: "without learning" in driver.get_text() and "Bad" not in driver.get_text()
        )
        await driver.press("enter")
        await driver.wait_for_text("Saved as neutral")


async def test_theme_persists_without_modifying_config(voice, config_path):
    config_path.write_text("# mine\n")
    async with run_app(voice) as driver:
        await driver.press("t", *"paper")
        await driver.pause_until(
            lambda: driver.get_text().count("paper") == 2 and "nord" not in driver.get_text()
        )
        await driver.press("enter")
        await driver.pause_until(lambda: driver.app.screen.styles.background.hex == "#FCFBF8")
    async with run_app(voice) as driver:
        assert driver.app.theme == "paper"
    assert config_path.read_text() == "# mine\n"


async def test_theme_applies_when_it_cannot_be_saved(voice, config_path):
    config_path.with_name("last-theme").mkdir()
    async with run_app(voice) as driver:
        driver.app.theme = "paper"
        await driver.wait_for_text("The theme lasts for this run only")


@pytest.mark.parametrize(
    ("environment", "theme"),
    [
        ({}, "ink"),
        ({"COLORFGBG": "0;15"}, "paper"),
        ({"COLORTERM": "", "TERM": "xterm"}, "terminal"),
        ({"NO_COLOR": "1"}, "terminal"),
    ],
)
async def test_initial_theme_depends_on_terminal(
    voice, config_path, monkeypatch, environment, theme
):
    config_path.with_name("last-theme").write_text("unknown-theme")
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    async with run_app(voice) as driver:
        assert driver.app.theme == theme


async def test_config_that_assigns_m_moves_model_key(voice, config_path):
    config_path.write_text('[keys]\ngood = "m"\n')
    async with run_app(voice) as driver:
        await driver.wait_for_text("M installs", within="ModelBanner")
        await driver.press("m")
        await driver.wait_for_text("Saved as good")


async def test_config_that_assigns_newer_default_keys_keeps_them(voice, config_path):
    config_path.write_text('[keys]\ngood = "l,1"\nbad = "k,2"\nneutral = "o,O"\ncopy = "d"\n')
    async with run_app(voice) as driver:
        await driver.press("l", "1", "o", "2", "k")
        await driver.wait_for_text("f1 grammar f2 sense 3 repeat 4 dull")
        await driver.press("f2")
        ratings = [entry.rating for entry in voice.history()]
        assert ratings == ["bad", "bad", "neutral", "good", "good"]
        assert voice.history()[0].reason == "sense"
        await driver.press("L", "enter", "d")
        await driver.wait_for_text("Sent to the terminal")
        await driver.press("delete")
        await driver.wait_for_text("permanently")


@pytest.mark.parametrize("binding", bindings.RELOCATABLE_BINDINGS, ids=lambda binding: binding.id)
def test_any_newer_default_key_can_be_assigned_to_released_action(config_path, binding):
    config_path.write_text(f'[keys]\nundo = "{binding.key}"\nneutral = "n"\n')
    keymap = load_keymap()
    assert keymap["undo"] == binding.key
    assert set(keymap[binding.id].split(",")).isdisjoint(binding.key.split(","))
