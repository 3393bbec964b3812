"""Other connections and programs change, lock, replace and delete an open database."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest

from engine import StorageError, Voice
from tests.support.databases import read_choices
from tests.support.ratings import make_quote


@pytest.fixture
def voice(voice_directory):
    with Voice.open(voice_directory) as voice:
        voice.rate(make_quote("First zebra."), "good")
        yield voice


@pytest.fixture
def database(voice):
    return Path(voice.stats().ledger)


@pytest.fixture
def connection(database):
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        yield connection


def read_texts(directory):
    with Voice.open(directory) as voice:
        return sorted(entry.text for entry in voice.history())


@pytest.mark.parametrize(
    "has_giraffe",
    [
        pytest.param(lambda voice: voice.stats().ratings["good"] == 2, id="stats"),
        pytest.param(lambda voice: "giraffe" in list(voice.sentences())[-1], id="sentences"),
        pytest.param(lambda voice: voice.follow("giraffe") == {"in": 1}, id="follow"),
        pytest.param(lambda voice: "giraffe" in voice.quote(about="giraffe").text, id="quote"),
    ],
)
def test_rating_of_another_connection_is_visible(voice, voice_directory, has_giraffe):
    with Voice.open(voice_directory) as other:
        text = "I believe that the giraffe in the weight room is a credit to the department."
        other.rate(make_quote(text), "good")
    assert has_giraffe(voice)


def test_lock_allows_reads_and_fails_writes_accurately(voice, connection, monkeypatch):
    monkeypatch.setattr("engine.storage.database.LOCK_TIMEOUT_SECONDS", 0.01)
    connection.execute("BEGIN EXCLUSIVE")
    assert len(voice.history()) == 1
    quote = voice.quote()
    with pytest.raises(StorageError, match="locked") as raised:
        voice.rate(quote, "good")
    assert "disk" not in str(raised.value).partition("ratings.db")[2]
    connection.execute("ROLLBACK")
    voice.rate(quote, "good")
    assert len(voice.history()) == 2


def test_wait_for_lock_is_interruptible(voice, connection, monkeypatch):
    connection.execute("BEGIN EXCLUSIVE")
    monkeypatch.setattr("time.sleep", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        voice.rate(make_quote("Second zebra."), "good")
    connection.execute("ROLLBACK")
    assert len(voice.history()) == 1


@pytest.mark.parametrize("statement", ["BEGIN EXCLUSIVE", "BEGIN; SELECT * FROM ratings"])
def test_write_succeeds_once_lock_is_released(voice, connection, monkeypatch, statement):
    connection.executescript(statement)
    monkeypatch.setattr("time.sleep", lambda seconds: connection.execute("ROLLBACK"))
    voice.rate(make_quote("Second zebra."), "good")
    assert connection.execute("SELECT count(*) FROM ratings").fetchone() == (2,)


@pytest.mark.parametrize("replace_file", [Path.replace, shutil.copyfile])
def test_replaced_database_keeps_ratings_of_both_versions(voice, database, replace_file):
    remote = shutil.copytree(database.parent, Path("remote"))
    with Voice.open(remote) as other:
        other.rate(make_quote("Remote zebra."), "bad")
    voice.rate(make_quote("Second zebra."), "good")
    replace_file(remote / "ratings.db", database)
    voice.rate(make_quote("Third zebra."), "good")
    expected = [f"{word} zebra." for word in ("First", "Remote", "Second", "Third")]
    assert read_texts(database.parent) == expected
    assert [voice.undo().text for _ in range(2)] == ["Third zebra.", "Second zebra."]


def test_deleted_database_is_restored(voice, database):
    database.unlink()
    voice.rate(make_quote("Second zebra."), "good")
    assert read_texts(database.parent) == ["First zebra.", "Second zebra."]
    assert database.stat().st_mode & 0o777 == 0o600


def test_moved_voice_directory_is_reported_and_not_recreated(voice, voice_directory):
    moved = voice_directory.rename("moved")
    for _ in range(2):
        with pytest.raises(StorageError, match="moved or deleted"):
            voice.rate(make_quote("Second zebra."), "good")
    moved.rename(voice_directory)
    voice.rate(make_quote("Second zebra."), "good")
    assert len(read_texts(voice_directory)) == 2


def test_damage_is_reported_until_file_is_restored(voice, database):
    content = database.read_bytes()
    database.write_bytes(b"nonsense" * 100)
    for _ in range(2):
        with pytest.raises(StorageError, match="damaged"):
            voice.history()
    database.write_bytes(content)
    assert len(voice.history()) == 1


def test_extra_column_is_ignored(voice, connection, voice_directory):
    connection.execute("ALTER TABLE ratings ADD COLUMN note TEXT")
    voice.rate(make_quote("Second zebra."), "good")
    assert read_texts(voice_directory) == ["First zebra.", "Second zebra."]


@pytest.mark.parametrize("pieces", ["null", "[1]", "[]", "{}", '[["a", "b", 9]]', "[[1, 2, 3]]"])
def test_rating_with_malformed_pieces_is_usable(connection, voice_directory, pieces):
    connection.execute("UPDATE ratings SET pieces = ?", (pieces,))
    with Voice.open(voice_directory) as voice:
        [quote] = voice.good_quotes()
        assert "".join(piece.text for piece in quote.pieces) == "First zebra."
        assert voice.reroll(quote, 0).text != quote.text


def test_replaced_database_keeps_choices_of_both_versions(voice, database):
    remote = shutil.copytree(database.parent, Path("remote"))
    with Voice.open(remote) as other:
        other.record_choice(make_quote("Remote."), [make_quote("No.")])
    voice.record_choice(make_quote("Local."), [make_quote("No.")])
    (remote / "ratings.db").replace(database)
    voice.history()
    assert read_choices(database.parent) == [["Remote.", "No."], ["Local.", "No."]]
