"""A voice directory written from a voice is the same voice."""

import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from engine import OptionError, Options, Voice, WriteError
from engine.common.paths import get_cache_directory
from tests.support.processes import SAMPLE_PATH, read_directory
from tests.support.ratings import contains_word, make_quote, simulate_ratings


@pytest.fixture
def source():
    return Path(shutil.copy(SAMPLE_PATH, "letters.txt"))


def get_state(voice):
    stats = replace(
        voice.stats(), files=[], ledger=None, words_added=0, likes=[], dislikes=[], summary=""
    )
    # The share depends on the quotes that a run showed, which are not part of a voice.
    stats = replace(stats, unused_share=1)
    return stats, list(voice.sentences()), [(e.rating, e.text, e.at) for e in voice.history()]


def test_unmerged_ratings_are_copied_and_can_be_undone(source):
    with Voice.open(source, options=Options(seed=1)) as voice:
        unrated_state = get_state(voice)
        simulate_ratings(voice, contains_word("the"), 8)
        with Voice.open(voice.save_as("copy", grown=False, keep_ratings=True)) as copy:
            assert get_state(copy) == get_state(voice)
            assert Path("copy/ratings.db").stat().st_mode & 0o777 == 0o600
            while copy.undo():
                pass
            assert get_state(copy) == unrated_state
        assert len(voice.history()) == 8


def test_grown_files_include_ratings_that_are_counted_once(source):
    for name in ("first", "second"):
        with Voice.open(source, options=Options(seed=1)) as voice:
            voice.rate(make_quote(f"Zebras won the {name} game."), "good")
            voice.rate(make_quote(f"We lost the {name} game."), "bad")
            source, stats = voice.save_as(name), voice.stats()
            assert (source / "input").read_text().count("Zebras won the first game.") == 1
            assert Counter((source / "starters").read_text().splitlines()) == stats.starters
            assert Counter(map(int, (source / "lengths").read_text().split())) == stats.lengths
            with (
                Voice.open(source) as copy,
                Voice.open(copy.save_as(f"{name}-init", False, True)) as init,
            ):
                assert get_state(copy) == get_state(init) == get_state(voice)
    assert stats.ratings == {"good": 2, "bad": 2, "neutral": 0}


@pytest.fixture
def grown_directory(source):
    with Voice.open(source) as voice:
        voice.rate(make_quote("Zebras won the game."), "good")
        voice.rate(make_quote("@zoe_k: we wrote about the game."), "good")
        return voice.save_as("grown")


def test_grown_files_have_no_contacts(grown_directory):
    assert all("zoe" not in (grown_directory / name).read_text() for name in ("input", "starters"))
    with Voice.open(grown_directory) as voice:
        assert voice.quote().text


@pytest.mark.parametrize("is_database_deleted", [False, True])
def test_new_rating_of_grown_directory_takes_effect(grown_directory, is_database_deleted):
    if is_database_deleted:
        (grown_directory / "ratings.db").unlink()
    with Voice.open(grown_directory) as voice:
        voice.rate(make_quote("Zebras lost the game."), "good")
    with Voice.open(grown_directory) as voice:
        assert voice.stats().starters["Zebras"] == 2


def test_deleted_quote_leaves_grown_files_text_and_cache(grown_directory):
    with Voice.open(grown_directory) as voice:
        voice.quote()
        voice.delete_entries([voice.edit_entry(voice.list_library()[0], "We won the game.")])
        assert list(voice.sentences())[-1].endswith("about the game.")
        assert not voice.follow("Zebras") and "Zebras" not in voice.stats().starters
        assert voice.quote().text
    files = read_directory(grown_directory) | read_directory(get_cache_directory())
    assert not any(b"Zebras" in content for content in files.values())
    assert files["input"].count(b"\n\n\n") == 0


@pytest.mark.parametrize("starter", ["Yaks", "We"])
def test_quote_edited_before_and_after_merging_is_deleted_from_files(source, starter):
    with Voice.open(source) as voice:
        voice.rate(make_quote("Gnus lost."), "neutral")
        expected = read_directory(voice.save_as("unrated"))
        voice.rate(voice.edit(voice.quote(), f"{starter} won the xq game. Newts lost."), "good")
        voice.save_as("grown")
    for text in ("Otters won.", "Moles won."):
        with Voice.open("grown") as voice:
            voice.edit_entry(voice.list_library()[0], text)
    with Voice.open("grown") as voice:
        voice.delete_entries(voice.list_library())
    files = read_directory(Path("grown"))
    assert (files["input"], files["starters"]) == (expected["input"], expected["starters"])


def test_merged_ratings_take_effect_when_attached_to_another_voice(
    grown_directory, voice_directory
):
    with Voice.open(voice_directory, options=Options(attach_ratings=str(grown_directory))) as voice:
        assert voice.stats().starters["Zebras"] == 1


def test_wrong_weight_count_is_refused(source):
    with (
        Voice.open(source, options=Options(weight=(1, 2))) as voice,
        pytest.raises(OptionError, match="1 here, not 2"),
    ):
        voice.save_as("copy")
    assert not Path("copy").exists()


def test_invalid_lengths_line_blocks_only_generation_and_copying(voice_directory):
    (voice_directory / "lengths").write_text("3\nfour\n")
    with Voice.open(voice_directory) as voice:
        assert voice.stats().lengths == {3: 1}
        for request in (voice.quote, lambda: voice.save_as("copy")):
            with pytest.raises(OptionError, match="line 2"):
                request()


def test_ungrown_copy_has_no_ratings(source):
    with Voice.open(source) as voice:
        voice.rate(voice.quote(), "good")
        written = read_directory(voice.save_as("copy", grown=False))
    assert written.keys() == {"input", "byline", "voice.toml"}


def test_existing_database_is_not_replaced(source, voice_directory):
    Path("copy").mkdir()
    Path("copy/ratings.db").write_text("precious")
    with Voice.open(source) as voice:
        voice.rate(voice.quote(), "good")
        with pytest.raises(WriteError, match=r"ratings\.db"):
            voice.save_as("copy")
    assert read_directory(Path("copy")) == {"ratings.db": b"precious"}


def test_settings_are_copied(voice_directory):
    (voice_directory / "more.txt").write_text("She sped 90 mph to North++Dakota today.")
    (voice_directory / "voice.toml").write_text(
        """ban = ['say "no"', "🦓"]\nmax_chars = 99\nsources = "more.txt"\nweight = [3, 1]\n"""
        "length_range = [3, 4]\nunits = '\\d+ mph'\nmarker = '++'\nno_taste = true"
    )
    with Voice.open(voice_directory) as voice, Voice.open(voice.save_as("copy", False)) as copy:
        assert copy.options == voice.options
        assert get_state(copy) == get_state(voice)
        assert copy.follow("she sped") == {"90 mph": 1}


@pytest.mark.parametrize("mode", [0o600, 0o640])
def test_files_are_no_more_readable_than_source(source, mode):
    source.chmod(mode)
    with Voice.open(source) as voice:
        directory = voice.save_as("copy")
    assert {path.stat().st_mode & 0o077 for path in [directory, *directory.iterdir()]} == {0}


def test_deletion_keeps_starters_that_were_added_while_the_voice_was_open(grown_directory):
    with Voice.open(grown_directory) as voice:
        before = (path := grown_directory / "starters").read_text()
        path.write_text(f"{before}Parking\nZebras\nWe\n")
        voice.delete_entries(voice.history("Zebras"))
    assert path.read_text() == before.replace("Zebras\n", "") + "Parking\nWe\n"
