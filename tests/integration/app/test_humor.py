"""The humor key, the remembered level, and the first impression of a voice."""

from dataclasses import replace

import pytest

from engine import ConstraintError, Options, RequestCancelledError, Voice
from tests.support.app_driver import make_quote, run_app
from tests.support.polling import TIMEOUT_SECONDS
from tests.support.processes import SAMPLE_PATH

GERMAN_TEXT = " ".join(
    f"{subject} {verb} heute mit {companion} in die Stadt, und {subject.lower()} {ending}."
    for subject, companion in [("Der Hund", "dem Kind"), ("Die Katze", "der Frau"), ("Er", "uns")]
    for verb, ending in [("geht", "ist nicht müde"), ("fährt", "hat das Brot"), ("läuft", "singt")]
)


async def read_initial_level(*sources, **options):
    with Voice.open(*sources, options=Options(**options)) as voice:
        async with run_app(voice) as driver:
            return driver.state.options.humor_level


async def test_key_cycles_level_and_only_strong_has_guests(voice):
    async with run_app(voice, (40, 12)) as driver:
        for level in ("mild", "strong", "none"):
            await driver.press("j")
            await driver.wait_for_text(f"j humor: {level}", within="TitleBar")
            await driver.wait_for_main_screen()
            assert driver.quote.has_guest == (level == "strong")
            assert (driver.quote.humor is None) == (level == "none")


async def test_level_is_remembered_in_app_only_and_options_override_it(voice, voice_directory):
    async with run_app(voice) as driver:
        await driver.press("j")
    assert await read_initial_level(voice_directory, humor="none") == "none"
    assert await read_initial_level(voice_directory, style="classic") == "none"
    assert await read_initial_level(voice_directory) == "mild"
    with Voice.open(voice_directory) as library_voice:
        assert library_voice.options.humor_level == "none"
    (voice_directory / "voice.toml").write_text('humor = "strong"\n')
    assert await read_initial_level(voice_directory) == "strong"


async def test_sample_opens_at_strong_until_another_level_is_selected():
    with Voice.open() as sample:
        async with run_app(sample) as driver:
            assert driver.quote.has_guest
            await driver.press("j")
    assert await read_initial_level() == "none"


async def test_undo_restores_quote_and_forgets_level(voice, voice_directory):
    async with run_app(voice) as driver:
        quote = driver.quote
        await driver.press("j", "u")
        assert (driver.quote, driver.state.options.humor_level) == (quote, "none")
    assert await read_initial_level(voice_directory) == "none"


async def test_new_voice_offers_humor_and_rating_key_still_rates(voice):
    async with run_app(voice) as driver:
        await driver.wait_for_text("j adds humor")
        await driver.press("g")
        assert len(voice.history()) == 1
        await driver.press("j")
        await driver.pause_until(lambda: "adds humor" not in driver.get_text())


async def test_other_language_is_explained_and_level_stays_none(open_text_voice):
    async with run_app(open_text_voice(GERMAN_TEXT, language="de", allow_copies=True)) as driver:
        quote = driver.quote
        await driver.wait_for_text("Humor needs English", within="TipBanner")
        await driver.press("j")
        await driver.wait_for_text("language is “de”", within="StatusLine")
        assert (driver.quote, driver.state.options.humor_level) == (quote, "none")


async def test_second_press_interrupts_generation_for_first(voice, monkeypatch):
    def generate_quote(generate_quote=voice.quote):
        if voice.options.humor_level == "mild":
            assert voice.cancellation.wait(TIMEOUT_SECONDS)
            raise RequestCancelledError
        return generate_quote()

    monkeypatch.setattr(voice, "quote", generate_quote)
    async with run_app(voice) as driver:
        await driver.press("j", wait=False)
        await driver.wait_for_text("Working")
        await driver.press("j")
        await driver.wait_for_text("Strong:", within="StatusLine")
        assert driver.quote.has_guest


async def test_named_guest_returns_after_full_cycle(open_text_voice):
    voice = open_text_voice(SAMPLE_PATH.read_text("utf-8"), guest=("saga",), opener="guest")
    async with run_app(voice) as driver:
        await driver.press("j", "j", "j", "p")
        await driver.wait_for_text("(guest: saga)", within="VerticalScroll")
        assert driver.quote.pieces[0].is_guest


async def test_other_style_suspends_level_until_steering_is_cleared(voice):
    async with run_app(voice) as driver:
        await driver.press("j", "slash", *["down"] * 5, "right", "enter")
        await driver.wait_for_text("humor: none", within="TitleBar")
        await driver.press("escape")
        await driver.wait_for_text("humor: mild", within="TitleBar")


async def test_remembered_level_without_quotes_falls_back_to_none(voice, monkeypatch):
    def generate_quote(generate_quote=voice.quote):
        if voice.options.humor_level != "none":
            raise ConstraintError("No candidates remain.")
        return generate_quote()

    monkeypatch.setattr(voice, "quote", generate_quote)
    options = voice.options
    async with run_app(voice) as driver:
        await driver.press("j")
        await driver.wait_for_text("No candidates remain.")
    voice.options = options
    async with run_app(voice) as driver:
        await driver.wait_for_text("humor: none", within="TitleBar")


async def test_key_refills_pick_screen_at_new_level(voice):
    async with run_app(voice) as driver:
        await driver.press("tab", "j", "j")
        await driver.pause_until(lambda: len(driver.state.buffer.quotes) > 2)
        assert all(quote.has_guest for quote in driver.state.buffer.quotes)


@pytest.mark.parametrize(
    ("level", "expected"),
    [("none", "j adds guests at strong humor; o opens"), ("strong", "o opens")],
)
async def test_exhausted_text_suggests_guests_before_more_text(
    voice, script_quotes, level, expected
):
    voice.options = replace(voice.options, humor=level)
    script_quotes(replace(make_quote("We dig."), is_exhausted=True), make_quote("We won."))
    async with run_app(voice, (40, 12)) as driver:
        await driver.wait_for_text(f"Fresh wording is running low. {expected} more text")
        await driver.press("n")
        await driver.pause_until(lambda: "running low" not in driver.get_text())


async def test_page_of_exhausted_text_suggests_guests(voice, script_quotes):
    script_quotes(replace(make_quote("We dig."), is_exhausted=True))
    async with run_app(voice) as driver:
        await driver.press("tab")
        await driver.wait_for_text("1 We dig.")
        await driver.press("space")
        await driver.wait_for_text("running low. j adds guests", within="StatusLine")


async def test_pieces_dialog_explains_rank(voice, script_quotes):
    scores = frozendict(too_short=-0.5, humor=1.25, starter=0.0, new_column=0.1)
    script_quotes(replace(make_quote("We dig."), scores=scores, coherence=0.9, humor=0.62))
    async with run_app(voice) as driver:
        await driver.press("p")
        await driver.wait_for_text(
            "62% estimated chance to be worth posting 90% estimated chance to make sense"
            "Its rank is the sum of: +1.25 humor +0.10 new_column -0.50 too short",
            within="VerticalScroll",
        )


async def test_pieces_dialog_explains_low_coherence_of_joke(voice):
    async with run_app(voice) as driver:
        await driver.press("j", "j", "p")
        await driver.wait_for_text("change of subject counts against", within="VerticalScroll")


async def test_summary_stops_suggesting_humor_once_it_is_selected(voice):
    async with run_app(voice) as driver:
        await driver.press(*"b4b4b4")
        assert "humor level" in driver.state.stats.summary
        await driver.press("j")
        assert "humor level" not in driver.state.stats.summary
