"""Reasons, choices, and searching, editing, moving and deleting entries."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from engine import OptionError, Options, StorageError, Voice
from engine.common.paths import get_cache_directory
from engine.corpus import feedback
from tests.support.databases import (
    add_good_quotes,
    copy_released_voice,
    read_choices,
    read_format,
    read_library,
)
from tests.support.ratings import make_quote


def list_texts(entries):
    return [entry.text for entry in entries]


@pytest.mark.parametrize(
    ("reason", "decrease"), [("grammar", 0), ("sense", 0), ("repeat", 1), ("dull", 1), (None, 1)]
)
def test_join_fault_keeps_starter_weight(voice, other_voice, reason, decrease):
    expected = voice.stats().starters["We"] - decrease
    voice.set_reason(voice.rate(make_quote("We zebra the of."), "bad"), reason)
    assert voice.stats().starters["We"] == other_voice.stats().starters["We"] == expected
    assert other_voice.history()[0].reason == reason


@pytest.mark.parametrize(("rating", "reason"), [("good", "dull"), ("bad", "long")])
def test_invalid_reason_stores_nothing(voice, rating, reason):
    with pytest.raises(OptionError, match="reason"):
        voice.rate(make_quote("We won."), rating, reason)
    assert voice.history() == []


def test_undo_restores_reason_and_coherence_is_stored(voice, other_voice):
    entry = voice.rate(replace(make_quote("We won."), coherence=0.25), "bad", "dull")
    assert voice.rerate(entry, "good").reason is None
    voice.undo()
    [stored] = other_voice.history(rating="bad")
    assert (stored.reason, stored.quote.coherence) == ("dull", 0.25)
    assert other_voice.history(rating="good") == []


def test_choice_is_stored_until_deleted(voice, voice_directory):
    choice_id = voice.record_choice(make_quote("Yes."), [make_quote("No."), make_quote("Never.")])
    assert read_choices(voice_directory) == [["Yes.", "No.", "Never."]]
    assert voice.history() == []
    voice.delete_choice(choice_id)
    assert read_choices(voice_directory) == []


def test_edit_changes_bad_quote_to_good_and_is_undone_in_one_step(voice, other_voice):
    entry = voice.rate(make_quote("Zebras win.", "Of the."), "bad", "grammar")
    voice.edit_entry(entry, "Zebras win.", "good")
    assert list(other_voice.sentences())[-1] == "Zebras win."
    assert other_voice.history()[0].original == entry.text
    voice.undo()
    assert other_voice.history() == [entry]


def test_edit_by_another_connection_does_not_restore_old_text(voice, entries, other_voice):
    other_voice.list_library()
    voice.edit_entry(entries[0], "Ann lost.")
    voice.edit_entry(entries[0], "Ann drew.")
    other_voice.rerate(entries[0], "bad")
    assert list_texts(voice.history()) == ["Cy won.", "Ben won.", "Ann drew."]
    assert list_texts(voice.list_library("WON")) == ["Ben won.", "Cy won."]


def test_moves_of_two_connections_combine(voice, entries, other_voice, voice_directory):
    ann, ben, cy = entries
    voice.move_entry(cy, ann)
    other_voice.move_entry(ann, ben)
    voice.rate(make_quote("Di won."), "good")
    expected = ["Cy won.", "Ben won.", "Ann won.", "Di won."]
    assert list_texts(voice.list_library()) == read_library(voice_directory) == expected


def test_delete_leaves_no_text_in_file(voice, voice_directory, other_voice):
    entries = [voice.rate(make_quote(f"Xq{n}z {'won ' * 150}."), "good") for n in range(20)]
    deleted = entries[3]
    voice.record_choice(make_quote("Yes."), [deleted.quote])
    voice.edit_entry(deleted, "Xq3z edited.")
    other_voice.history()
    voice.delete_entries([deleted])
    assert len(other_voice.history()) == 19
    assert b"Xq3z" not in (voice_directory / "ratings.db").read_bytes()
    with pytest.raises(StorageError, match="deleted"):
        other_voice.edit_entry(deleted, "Back again.")
    assert voice.undo().id == entries[-1].id


def test_delete_leaves_no_text_in_backup_of_moved_ratings(voice_directory, isolated_home):
    text_path = (voice_directory / "input").rename(voice_directory / "letters.txt")
    add_good_quotes(voice_directory, "Xqz won.", "Zqx won.")
    text_path.rename(voice_directory / "input")
    with Voice.open(voice_directory) as voice:
        voice.delete_entries(voice.history("Xqz"))
    [backup] = (path.read_bytes() for path in isolated_home.rglob("ratings.moved"))
    assert (b"Xqz" in backup, b"Zqx" in backup) == (False, True)


def test_delete_leaves_no_text_in_cache(voice_directory, monkeypatch):
    def is_cached(text):
        return any(text.encode() in path.read_bytes() for path in get_cache_directory().glob("*.*"))

    monkeypatch.setattr(feedback, "_MIN_CACHED_QUOTES", 1)
    with Voice.open(voice_directory) as voice:
        entry = voice.rate(voice.quote(start="Xqz"), "good")
        voice.quote()
    assert is_cached("Xqz")
    with Voice.open(voice_directory) as voice:
        voice.delete_entries([entry, voice.rate(voice.quote(start="Zqx"), "good")])
    assert not is_cached("Xqz")
    assert not is_cached("Zqx")


@pytest.mark.parametrize("method", ["init", "grown export", "attach", "restore"])
def test_copy_keeps_order_posts_and_choices(voice, entries, voice_directory, tmp_path, method):
    voice.post_next(lambda quote: None)
    voice.move_entry(entries[2], entries[1])
    voice.record_choice(make_quote("Yes."), [make_quote("No.")])
    directory, options = tmp_path / "copy", Options()
    if method == "restore":
        ((directory := voice_directory) / "ratings.db").unlink()
        voice.history()
    else:
        voice.save_as(directory, grown=method == "grown export", keep_ratings=method == "init")
    if method == "attach":
        options = Options(attach_ratings=str(voice_directory))
    with Voice.open(directory, options=options) as copy:
        assert list_texts(copy.list_library()) == ["Ann won.", "Cy won.", "Ben won."]
        assert copy.post_next(None).text == "Cy won."
        assert copy.rate(make_quote("Ann won."), "good").posted_at
    assert read_choices(directory) == [["Yes.", "No."]]


def test_only_a_write_migrates(tmp_path):
    directory = copy_released_voice(tmp_path / "old")
    with closing(sqlite3.connect(directory / "ratings.db")) as connection:
        connection.execute("ALTER TABLE ratings ADD COLUMN Reason TEXT DEFAULT 'a note'")
    with Voice.open(directory) as voice, Voice.open(directory) as other_voice:
        before = voice.history()
        voice.stats(), voice.quote(), voice.post_next(None)
        assert read_format(directory) == 1
        voice.rate(make_quote("We won."), "bad", "dull")
        other_voice.rate(make_quote("We lost."), "good")
        assert voice.history()[2:] == before
    assert read_format(directory) == 3
