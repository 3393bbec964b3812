"""The voice browser: recent voices, files, previews, mashups and cancellation."""

import threading

import pytest

from engine import Options, Voice, list_voices
from tests.support.app_driver import make_quote, run_app
from tests.support.polling import TIMEOUT_SECONDS
from tests.support.processes import SAMPLE_PATH

SAMPLE_LINES = [line for line in SAMPLE_PATH.read_text("utf-8").splitlines() if line.strip()]


@pytest.fixture(autouse=True)
def source_files(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "old_memos.txt").write_text(
        "\n\n".join(["The gnus have filed a memo.", *SAMPLE_LINES]), "utf-8"
    )
    turns = (f"{['ADA', 'ADA', 'BOB'][i % 3]}: {line}" for i, line in enumerate(SAMPLE_LINES))
    (tmp_path / "play.txt").write_text("\n\n".join(turns), "utf-8")


async def submit_form(driver, *keys):
    await driver.wait_for_text("byline", within="#frame")
    await driver.press(*keys, "enter")
    await driver.wait_for_quote()


async def test_first_run_says_how_to_open_own_text_until_first_rating(voice):
    async with run_app(voice, (40, 12)) as driver:
        await driver.wait_for_text("o open your own text")
        await driver.press("n")
        await driver.pause_until(lambda: "your own text" not in driver.get_text())


async def test_mashup_is_suggested_after_some_ratings(voice):
    for number in range(9):
        voice.rate(make_quote(f"Lap {number} is done."), "neutral")
    async with run_app(voice) as driver:
        await driver.press("n")
        await driver.wait_for_text("try a mashup")


async def test_file_is_previewed_and_opened_and_receives_next_rating(voice, tmp_path):
    async with run_app(voice) as driver:
        await driver.press("s", "o", *"tex", "enter")
        await driver.wait_for_text("byline: Old Memos", within="#preview")
        await driver.wait_for_text("The gnus have filed a memo.", within="#preview")
        await driver.press("enter")
        await submit_form(driver, *"The boss")
        await driver.wait_for_text("old_memos.txt", within="TitleBar")
        await driver.wait_for_text("— The boss")
        await driver.press("g", "s")
        assert len(driver.app.client.collect_saved_paths()) == 2
    assert voice.history() == []
    with Voice.open("texts/old_memos.txt") as memos:
        assert len(memos.history()) == 1


async def test_recent_voice_shows_counts_and_reopens_with_its_speaker(voice):
    with Voice.open("play.txt", options=Options(speaker="Bob")) as play:
        play.rate(make_quote("The gnus won."), "good")
    async with run_app(voice) as driver:
        await driver.press("o", *"bob")
        await driver.wait_for_text("1 good 1 queued")
        await driver.press("enter")
        await driver.wait_for_text("1 to post", within="Sidebar")
        assert driver.state.options.speaker == "Bob"


async def test_mix_applies_speaker_and_weight_of_each_source(voice):
    async with run_app(voice) as driver:
        await driver.press("o", *"play", "tab", *"texts/old", "enter")
        await submit_form(driver, "right", "right", "tab", "3")
        options = driver.state.options
        assert [speaker.lower() for speaker in options.source_speaker] == ["bob", ""]
        assert (options.weight, options.byline) == ((3, 1), "Bob & Old Memos")


async def test_two_speakers_of_one_file_can_be_mixed(voice):
    async with run_app(voice) as driver:
        await driver.press("o", *"play", "tab", "tab", "enter")
        await submit_form(driver, "right", "tab", "tab", "left")
        assert driver.state.options.byline == "Ada & Bob"


@pytest.mark.parametrize("weight", ["x", "-1", "nan"])
async def test_invalid_weight_is_refused_and_form_stays_open(voice, weight):
    async with run_app(voice) as driver:
        await driver.press("o", *"texts/old", "tab", "tab", "enter")
        await driver.wait_for_text("weight", within="#frame")
        await driver.press(*weight, "enter")
        await driver.wait_for_text("! weight", within="#frame")


async def test_private_chat_defaults_to_one_sender(voice, tmp_path):
    senders = ["Ann", "Bob", "Bob"]
    lines = (f"01/02/2026, 10:00 - {senders[i % 3]}: {text}" for i, text in enumerate(SAMPLE_LINES))
    (tmp_path / "chat.txt").write_text("\n".join(lines), "utf-8")
    async with run_app(voice) as driver:
        await driver.press("o", *"chat", "enter")
        await submit_form(driver)
        assert driver.state.options.speaker == "Bob"


@pytest.mark.parametrize(
    ("query", "expected"), [("empty", "empty.txt"), ("absent/", "Cannot list absent/")]
)
async def test_unusable_source_shows_error_and_keeps_voice(voice, tmp_path, query, expected):
    (tmp_path / "empty.txt").touch()
    async with run_app(voice) as driver:
        quote = driver.quote
        await driver.press("o", *query, "enter")
        await driver.wait_for_text(expected, within="StatusLine")
        await driver.press("escape", "g")
    assert voice.history()[0].text == quote.text


async def test_recent_voice_with_missing_source_is_refused(voice, tmp_path):
    with Voice.open("play.txt") as play:
        play.rate(make_quote("The gnus won."), "good")
    (tmp_path / "play.txt").unlink()
    async with run_app(voice) as driver:
        await driver.press("o", *"play")
        await driver.wait_for_text("missing", within="RowList")
        await driver.press("enter")
        await driver.wait_for_text("were not found")


async def test_escape_stops_opening_and_keeps_voice(voice, monkeypatch):
    has_stopped = threading.Event()

    def open_until_cancelled(*_, options, progress):
        try:
            while not has_stopped.wait(0.01):
                progress("Reading [big].txt", 0.4)
        finally:
            has_stopped.set()

    monkeypatch.setattr(Voice, "open", open_until_cancelled)
    async with run_app(voice) as driver:
        await driver.press("o", *"play", "enter")
        await driver.wait_for_text("byline", within="#frame")
        await driver.press("enter")
        await driver.wait_for_text("Reading [big].txt")
        await driver.wait_for_text("40%")
        await driver.press("escape")
        assert has_stopped.wait(TIMEOUT_SECONDS)
        await driver.press("escape", "escape", "g")
    assert [summary.ratings["good"] for summary in list_voices()] == [1]


async def test_file_name_is_literal_and_control_characters_are_removed(voice, tmp_path):
    (tmp_path / "[b]\x1b[31m\u202ex.txt").write_text("\n\n".join(SAMPLE_LINES), "utf-8")
    async with run_app(voice) as driver:
        await driver.press("o", *"x.t", "tab", "tab", "enter")
        await driver.wait_for_text("[b]x.txt", within="#frame")
        assert not set(driver.get_text()) & set("\x1b\u202e")
