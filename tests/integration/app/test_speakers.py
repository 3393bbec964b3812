"""The sender picker, shown when opening raises `SpeakerRequiredError`."""

from functools import partial

import pytest

from engine import Options, Voice
from tests.support.app_driver import start_app
from tests.support.processes import SAMPLE_PATH


@pytest.fixture
def open_chat(tmp_path):
    """Opens a WhatsApp chat in which Bob has twice as many messages as Ann."""
    messages = [line for line in SAMPLE_PATH.read_text("utf-8").splitlines() if line.strip()]
    senders = ["Ann", "Bob", "Bob"] * len(messages)
    lines = (
        f"01/02/2026, 10:00 - {sender}: {message}\n"
        for sender, message in zip(senders, messages, strict=False)
    )
    path = tmp_path / "chat.txt"
    path.write_text("".join(lines), "utf-8")
    return partial(Voice.open, path)


@pytest.mark.parametrize(
    ("keys", "speaker", "all_speakers"),
    [([], "Bob", None), (["down"], "Ann", None), (["up"], None, True)],
)
async def test_selection_opens_voice_with_that_option(open_chat, keys, speaker, all_speakers):
    async with start_app(open_chat, options=Options(seed=1)) as driver:
        await driver.wait_for_text("everyone")
        await driver.press(*keys, "enter")
        await driver.wait_for_quote()
        options = driver.state.options
        assert (options.speaker, options.all_speakers, options.seed) == (speaker, all_speakers, 1)


@pytest.mark.parametrize("key", ["escape", "q"])
async def test_leaving_picker_quits_without_opening_voice(open_chat, key):
    async with start_app(open_chat) as driver:
        await driver.wait_for_text("everyone")
        await driver.pilot.press(key)
    assert (driver.app.return_code, driver.app.client) == (0, None)
