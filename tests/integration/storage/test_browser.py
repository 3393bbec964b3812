"""Listing, previewing, mixing and naming voices."""

import shutil
from pathlib import Path

import pytest

from engine import (
    MixPart,
    OptionError,
    Options,
    RequestCancelledError,
    Voice,
    list_voices,
    mix_voices,
    preview_source,
)
from tests.support.processes import SAMPLE_PATH
from tests.support.ratings import make_quote


@pytest.fixture(autouse=True)
def source_files(working_directory):
    shutil.copy(SAMPLE_PATH, "book.txt")
    turns = ["Ann: Apples are sweet."] * 4 + ["Ben: Boats are slow."] * 3
    Path("chat.txt").write_text("".join(f"1/2/24, 10:00 - {turn}\n" for turn in turns))


def count_good_ratings(*sources, adds_rating=False, **options):
    with Voice.open(*sources, options=Options(**options)) as voice:
        if adds_rating:
            voice.rate(make_quote("We won."), "good")
        return voice.stats().ratings["good"]


def test_opened_and_rated_voices_are_listed(voice_directory):
    count_good_ratings(voice_directory, adds_rating=True)
    count_good_ratings("book.txt")
    assert {(v.name, v.ratings["good"], v.queue_length) for v in list_voices()} == {
        ("coach", 1, 1),
        ("book.txt", 0, 0),
    }
    Path("book.txt").unlink()
    (voice_directory / "ratings.db").write_bytes(b"nonsense" * 100)
    [summary] = list_voices()
    assert "damaged" in summary.error


def test_moved_voice_is_listed_once():
    count_good_ratings("book.txt", adds_rating=True)
    count_good_ratings(moved := Path("book.txt").rename("novel.txt"))
    assert [summary.sources for summary in list_voices()] == [(str(moved.resolve()),)]


@pytest.mark.parametrize("has_record", [True, False])
def test_listed_mashup_reopens(isolated_home, has_record):
    parts = MixPart(["chat.txt"], Options(speaker="Ben"), 3), MixPart(["book.txt"])
    sources, options = mix_voices(parts)
    count_good_ratings(*sources, adds_rating=True, **vars(options))
    count_good_ratings(*sources, source_speaker=("Ben", ""))
    if not has_record:
        shutil.rmtree(isolated_home / "data" / "recent")
    [summary] = list_voices()
    with Voice.open(*summary.sources, options=summary.options) as voice:
        text = " ".join(voice.sentences())
        assert ("Boats" in text, "Apples" in text, len(voice.history())) == (True, False, 1)
        assert voice.options.weight == ((3, 1) if has_record else ())
        assert set(voice.byline.split(" & ")) == {"Ben", "Book"}


def test_mashup_ratings_depend_on_speakers_but_not_order():
    count_good_ratings("chat.txt", "book.txt", source_speaker=("Ann", ""), adds_rating=True)
    assert (
        count_good_ratings("book.txt", "chat.txt", source_speaker=("", "ann"), weight=(1, 2)) == 1
    )
    assert count_good_ratings("chat.txt", "book.txt", source_speaker=("Ben", "")) == 0
    assert count_good_ratings("chat.txt", "book.txt", source_speaker=("*", "")) == 0
    assert count_good_ratings("chat.txt", "chat.txt", source_speaker=("Ann", "Ben")) == 0
    with pytest.raises(OptionError, match="2 here, not 1"):
        count_good_ratings("chat.txt", "book.txt", source_speaker=("Ann",))


def test_voice_toml_sets_speaker_of_each_source(voice_directory):
    settings = 'sources = ["../chat.txt"]\nsource_speaker = ["", "Ann"]\n'
    (voice_directory / "voice.toml").write_text(settings)
    with Voice.open(voice_directory, "book.txt") as voice:
        text = " ".join(voice.sentences())
    assert ("Apples" in text, "Boats" in text) == (True, False)


def test_preview_matches_voice_and_stores_nothing(isolated_home):
    preview = preview_source("book.txt")
    assert list(isolated_home.iterdir()) == []
    with Voice.open("book.txt") as voice:
        assert list(preview.sentences) == list(voice.sentences())[:8]
        assert preview.byline == voice.byline


def test_preview_offers_speakers():
    preview = preview_source("chat.txt")
    assert (preview.needs_speaker, preview.sentences) == (True, ())
    chosen = preview_source("chat.txt", Options(speaker="ben"))
    assert chosen.speakers == preview.speakers == {"Ann": 4, "Ben": 3}
    assert (chosen.byline, set(chosen.sentences)) == ("Ben", {"Boats are slow."})


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("the_art-of-war.txt", "The Art of War"),
        ("notes-2024-01-02.md", "Notes 2024-01-02"),
        ("Dr. McCoy", "Dr. McCoy"),
        ("ann_lee@example.org.txt", "Anonymous"),
    ],
)
def test_default_byline_reads_as_name(name, expected):
    assert preview_source(Path("book.txt").rename(name)).byline == expected


@pytest.mark.parametrize("activity", ["Reading", "Indexing"])
def test_cancelled_open_stores_nothing(isolated_home, activity):
    def cancel(description, fraction):
        if description.startswith(activity):
            raise RequestCancelledError

    with pytest.raises(RequestCancelledError):
        Voice.open("book.txt", progress=cancel)
    assert list(isolated_home.iterdir()) == []


def test_clone_is_named_the_sample_until_its_text_changes(voice_directory):
    shutil.copy(SAMPLE_PATH.with_name("byline"), voice_directory)
    assert preview_source(voice_directory).name == "the sample"
    (voice_directory / "input").write_text("We rowed up the river.")
    assert preview_source(voice_directory).name == "coach"
