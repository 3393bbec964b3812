"""Keeping, dropping and adding sentences, and choosing among alternatives."""

import pytest

from engine import RequestCancelledError
from tests.support.app_driver import make_quote, run_app
from tests.support.polling import TIMEOUT_SECONDS

QUOTE = make_quote("We dig deep.", "The gnus won.", "Yaks lost.")
ENDINGS = [make_quote(f"We dig {noun}.") for noun in ("wells", "bogs", "[b]pits", "ruts", "moats")]
OPENINGS = [make_quote(f"{noun} lost.") for noun in ("Moles", "Newts")]


@pytest.fixture
def choices(voice, monkeypatch, script_quotes):
    """Script the quote and its alternatives. The result has the stored choices by id."""
    stored, record_choice, delete_choice = {}, voice.record_choice, voice.delete_choice

    def track_record(chosen, rejected):
        stored[choice_id := record_choice(chosen, rejected)] = (chosen, rejected)
        return choice_id

    script_quotes(QUOTE)
    monkeypatch.setattr(voice, "suggest_endings", lambda _: ENDINGS)
    monkeypatch.setattr(voice, "suggest_openings", lambda _: OPENINGS)
    monkeypatch.setattr(voice, "record_choice", track_record)
    monkeypatch.setattr(voice, "delete_choice", lambda id: (delete_choice(id), stored.pop(id)))
    return stored


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("k2", "The gnus won."),
        ("kk", "We dig deep."),
        ("d2", "We dig deep. Yaks lost."),
        ("dd", "We dig deep. The gnus won."),
    ],
)
async def test_sentence_is_kept_or_dropped_in_two_keys(voice, script_quotes, keys, expected):
    script_quotes(QUOTE)
    async with run_app(voice) as driver:
        await driver.press(*keys)
        await driver.wait_for_text(f"{expected} — A coach", within="QuoteView")
        assert driver.quote.text == expected
        await driver.press("u")
        assert driver.quote == QUOTE


@pytest.mark.parametrize("key", ["k", "d"])
async def test_only_sentence_cannot_be_kept_or_dropped(voice, script_quotes, key):
    script_quotes(make_quote("We dig deep."))
    async with run_app(voice) as driver:
        await driver.press(key)
        await driver.wait_for_text("only one sentence")


async def test_append_adds_one_sentence(voice):
    async with run_app(voice) as driver:
        before = driver.quote
        await driver.press("a")
        await driver.wait_for_quote()
        assert driver.quote.sentences[:-1] == before.sentences
        await driver.press("u")
        assert driver.quote == before


@pytest.mark.parametrize(("key", "word_index"), [("f", 0), ("v", -1)])
async def test_generated_alternative_keeps_other_end_of_quote(voice, key, word_index):
    async with run_app(voice) as driver:
        before = driver.quote.text
        await driver.press(key, "1")
        await driver.wait_for_text("Chose")
        assert driver.quote.text != before
        assert driver.quote.text.split()[word_index] == before.split()[word_index]


async def test_choice_is_recorded_and_undo_deletes_it(voice, choices):
    async with run_app(voice) as driver:
        await driver.press("f")
        await driver.wait_for_text("3 We dig [b]pits. 15/280")
        await driver.press("9", "2")
        await driver.wait_for_text("We dig bogs.", within="QuoteView")
        assert list(choices.values()) == [(ENDINGS[1], [QUOTE, ENDINGS[0], *ENDINGS[2:]])]
        await driver.press("u")
        assert (driver.quote, choices) == (QUOTE, {})


async def test_leaving_alternatives_records_nothing(voice, choices):
    async with run_app(voice) as driver:
        await driver.press("v", "escape")
        assert (driver.quote, choices) == (QUOTE, {})


async def test_missing_alternatives_are_reported(voice, script_quotes):
    script_quotes(make_quote("Zyx wvu tsr qpo."))
    async with run_app(voice) as driver:
        await driver.press("v", "1", "enter")
        await driver.wait_for_text("no opening", within="#frame")


async def test_alternatives_are_not_prefetched_before_first_request(voice, monkeypatch):
    monkeypatch.setattr(voice, "suggest_endings", lambda _: 1 / 0)
    async with run_app(voice) as driver:
        await driver.pilot.pause(0.5)
        await driver.press("g")
        await driver.wait_for_text("Saved as good")


async def test_requested_alternatives_are_prefetched_last_until_key_press(voice, monkeypatch):
    calls = []

    def suggest_endings(quote):
        calls.append((quote, voice.has_prepared_quote()))
        assert voice.cancellation.wait(TIMEOUT_SECONDS)
        raise RequestCancelledError

    monkeypatch.setattr(voice, "suggest_endings", lambda _: ENDINGS)
    async with run_app(voice) as driver:
        await driver.press("f", "escape")
        monkeypatch.setattr(voice, "suggest_endings", suggest_endings)
        await driver.press("n")
        await driver.pause_until(lambda: (driver.quote, True) in calls)
        await driver.press("g")
        await driver.wait_for_text("Saved as good")
        await driver.pause_until(lambda: (driver.quote, True) in calls)
    assert all(is_prepared for _, is_prepared in calls)
