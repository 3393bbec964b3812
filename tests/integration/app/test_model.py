"""Installing the language model from the app, with a fake `install_model`."""

import queue
from dataclasses import replace

import pytest

import engine
from tests.support.app_driver import make_quote, run_app
from tests.support.polling import TIMEOUT_SECONDS
from tui.app.session import RatingSession


@pytest.fixture(autouse=True)
def installer_steps(model_status, monkeypatch):
    """A queue that drives the fake: a fraction reports progress, an error fails, None succeeds."""
    steps = queue.Queue()

    def install_model(progress):
        while (step := steps.get(timeout=TIMEOUT_SECONDS)) is not None:
            if isinstance(step, Exception):
                raise step
            progress("Downloading", step)
        model_status.is_installed = True

    monkeypatch.setattr("engine.install_model", install_model)
    return steps


async def test_rating_continues_during_installation(voice, installer_steps):
    async with run_app(voice, (40, 12)) as driver:
        await driver.wait_for_text("m installs a better model (412 MB)")
        await driver.press("m")
        installer_steps.put(0.42)
        await driver.wait_for_text("Downloading: 42%")
        await driver.press("m", "g")
        await driver.wait_for_text("Saved as good")
        await driver.wait_for_text("42%")
        installer_steps.put(None)
        await driver.wait_for_text("The model is installed")
        assert "42%" not in driver.get_text()


async def test_failure_is_shown_and_key_retries(voice, installer_steps):
    async with run_app(voice) as driver:
        installer_steps.put(engine.ModelError("No network [errno 101].", None))
        await driver.press("m", "g")
        await driver.wait_for_text("No network [errno 101].", within="ModelBanner")
        installer_steps.put(None)
        await driver.press("m")
        await driver.wait_for_text("The model is installed")
        assert "No network" not in driver.get_text()


@pytest.mark.parametrize(
    ("is_installed", "language", "quality", "expected"),
    [
        (True, "en", None, "already installed"),
        (False, "de", None, "does not support"),
        (False, "en", "fast", "does not use the model"),
    ],
)
async def test_model_is_neither_offered_nor_installed_when_not_applicable(
    voice, model_status, is_installed, language, quality, expected
):
    model_status.is_installed, voice.language = is_installed, language
    voice.options = replace(voice.options, quality=quality)
    async with run_app(voice) as driver:
        assert "412 MB" not in driver.get_text()
        await driver.press("m")
        await driver.wait_for_text(expected)
        assert "Installing" not in driver.get_text()


async def test_offer_shows_remapped_key_for_regional_language(voice, config_path):
    config_path.write_text('[keys]\nmodel = "f2"\n')
    voice.language = "en-GB"
    async with run_app(voice) as driver:
        await driver.wait_for_text("f2 installs")


@pytest.mark.parametrize(("settings", "expected"), [("", "auto"), ('quality = "fast"', "fast")])
async def test_quality_is_auto_unless_voice_toml_sets_it(voice_directory, settings, expected):
    (voice_directory / "voice.toml").write_text(settings)
    with engine.Voice.open(voice_directory) as voice:
        async with run_app(voice) as driver:
            await driver.press("slash", "enter")
            assert driver.state.options.quality == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [({"quality": "high"}, "fast"), ({"quality": "auto"}, "fast"), ({"topic": "food"}, "auto")],
)
def test_first_quote_waits_for_model_only_for_topic(
    voice, model_status, monkeypatch, options, expected
):
    model_status.is_installed = True
    voice.options = replace(voice.options, **options)
    monkeypatch.setattr(voice, "has_prepared_quote", lambda: False)
    monkeypatch.setattr(voice, "quote", lambda: make_quote("Go.", quality=voice.options.quality))
    session = RatingSession(voice)
    session.load_first_quote()
    assert session.get_state().quote.quality == expected
    assert voice.options.quality == options.get("quality", "auto")


async def test_title_bar_shows_quality_of_current_quote(voice, script_quotes):
    script_quotes(make_quote("Go.", quality="high"), make_quote("Stop.", quality="fast"))
    async with run_app(voice) as driver:
        await driver.wait_for_text("high", within="#quality")
        await driver.press("n")
        await driver.wait_for_text("fast", within="#quality")
