"""A voice directory serves its ratings only while it has the text that was rated."""

import shutil
import time
from pathlib import Path

import pytest

from engine import Options, Voice, list_voices
from tests.support.databases import add_good_quotes, copy_released_voice, read_library
from tests.support.guests import GUEST_TEXT
from tests.support.invariants import SAMPLE_TEXT
from tests.support.ratings import make_quote


@pytest.fixture
def directory(voice_directory):
    add_good_quotes(voice_directory, "Ann won.")
    return voice_directory


def replace_text(directory, text=GUEST_TEXT):
    Path(directory, "input").write_text(text, "utf-8")


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE_TEXT + GUEST_TEXT * 3,
        SAMPLE_TEXT[: len(SAMPLE_TEXT) // 4],
        SAMPLE_TEXT[: len(SAMPLE_TEXT) // 10] + GUEST_TEXT,
    ],
    ids=["extended", "trimmed", "trimmed and extended"],
)
def test_edited_text_keeps_ratings(directory, text):
    replace_text(directory, text)
    assert read_library(directory) == ["Ann won."]


def test_removing_a_long_addition_keeps_ratings(voice_directory):
    original = SAMPLE_TEXT[:500]
    replace_text(voice_directory, original)
    add_good_quotes(voice_directory, "Ann won.")
    replace_text(voice_directory, f"{original}\n\n{GUEST_TEXT}")
    add_good_quotes(voice_directory, "Ben sailed.")
    replace_text(voice_directory, original)
    assert read_library(voice_directory) == ["Ann won.", "Ben sailed."]


def test_shared_refrain_does_not_keep_ratings(voice_directory):
    refrain = "\n\nThank you all very much for coming, and good night.\n\n" * 20
    replace_text(voice_directory, SAMPLE_TEXT[:3000] + refrain)
    add_good_quotes(voice_directory, "Ann won.")
    replace_text(voice_directory, GUEST_TEXT[:3000] + refrain)
    assert read_library(voice_directory) == []


def test_deleting_every_rating_unbinds_the_text(directory):
    with Voice.open(directory) as voice:
        voice.delete_entries(voice.history())
    replace_text(directory, GUEST_TEXT[:2000])
    add_good_quotes(directory, "Ben sailed.")
    replace_text(directory, SAMPLE_TEXT)
    assert read_library(directory) == []


def test_text_replaced_while_open_gets_no_rating_of_the_loaded_text(voice_directory):
    with Voice.open(voice_directory) as voice:
        time.sleep(0.02)  # File timestamps lag the clock by up to 10 ms.
        replace_text(voice_directory)
        voice.rate(make_quote("Ann won."), "good")
    assert read_library(voice_directory) == []
    replace_text(voice_directory, SAMPLE_TEXT)
    assert read_library(voice_directory) == ["Ann won."]


@pytest.mark.parametrize("is_directory", [True, False])
def test_first_rating_is_stored_while_the_source_is_missing(voice_directory, is_directory):
    path = voice_directory / "input" if is_directory else Path("speeches.txt")
    path.write_text(SAMPLE_TEXT, "utf-8")
    source = voice_directory if is_directory else path
    with Voice.open(source) as voice:
        path.unlink()
        voice.rate(make_quote("Ann won."), "good")
    path.write_text(SAMPLE_TEXT, "utf-8")
    assert read_library(source) == ["Ann won."]


@pytest.mark.parametrize("method", ["in place", "file copy", "init", "grown export"])
def test_replaced_text_posts_and_learns_no_old_quote(directory, method):
    if method == "file copy":
        directory = shutil.copytree(directory, Path("copy").resolve())
    elif method != "in place":
        with Voice.open(directory) as voice:
            directory = voice.save_as("copy", method == "grown export", keep_ratings=True)
    content = (directory / "ratings.db").read_bytes()
    replace_text(directory)
    with Voice.open(directory) as voice:
        assert voice.post_next(None) is None
        assert "Ann won." not in voice.sentences()
        assert voice.notices[-1].endswith(f"attach_ratings {directory}/ratings.db")
    add_good_quotes(directory, "Ben sailed.")
    assert (directory / "ratings.db").read_bytes() == content


def test_each_text_keeps_its_ratings(directory):
    replace_text(directory)
    add_good_quotes(directory, "Ben sailed.")
    assert [voice.ratings["good"] for voice in list_voices()] == [1, 1]
    replace_text(directory, SAMPLE_TEXT)
    assert read_library(directory) == ["Ann won."]
    replace_text(directory)
    assert read_library(directory.rename("renamed")) == ["Ben sailed."]


@pytest.mark.parametrize("remedy", ["move aside", "attach"])
def test_remedy_returns_the_ratings_to_the_directory(directory, remedy):
    replace_text(directory)
    add_good_quotes(directory, "Ben sailed.")
    if remedy == "attach":
        Voice.open(directory, options=Options(attach_ratings=str(directory))).close()
    else:
        (directory / "ratings.db").rename("old.db")
    with Voice.open(directory) as voice:
        assert (voice.notices, voice.stats().ledger) == ([], str(directory / "ratings.db"))
    assert read_library(directory) == ["Ann won."] * (remedy == "attach") + ["Ben sailed."]


def test_first_write_binds_a_released_database_to_its_text():
    add_good_quotes(directory := copy_released_voice(Path("old"), 2), "Ann won.")
    replace_text(directory)
    assert read_library(directory) == []


def test_replaced_sample_of_a_checkout_has_separate_ratings(voice_directory, monkeypatch):
    monkeypatch.setattr("engine.storage.locator.get_sample_directory", lambda: voice_directory)
    add_good_quotes(voice_directory, "Ann won.")
    replace_text(voice_directory)
    with Voice.open(voice_directory) as voice:
        assert "no longer has the text" in voice.notices[0]
    add_good_quotes(voice_directory, "Ben sailed.")
    assert read_library(voice_directory) == ["Ben sailed."]
    replace_text(voice_directory, SAMPLE_TEXT)
    assert read_library(voice_directory) == ["Ann won."]
