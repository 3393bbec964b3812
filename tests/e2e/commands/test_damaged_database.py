"""An unusable ratings database is reported, and its bytes are unchanged."""

import sqlite3
from contextlib import closing

import pytest

from engine import Voice
from tests.support.processes import read_directory, run_failing_command, run_process

PAGE_SIZE = 4096


@pytest.fixture
def database(voice_directory):
    with Voice.open(voice_directory) as voice:
        for rating in ("good", "bad") * 10:
            voice.rate(voice.quote(), rating)
    return voice_directory / "ratings.db"


def execute_script(database, script):
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(script)


def assert_refused_and_unchanged(database):
    before = read_directory(database.parent)
    message = run_failing_command("rate", database.parent, typed="good\nundo\nundo\n")
    assert str(database) in message
    assert read_directory(database.parent) == before
    return message


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: b"Dear diary, today I rated some quotes.\n", id="text"),
        pytest.param(lambda data: b"x", id="one byte"),
        pytest.param(lambda data: data[: len(data) // 2], id="truncated"),
        pytest.param(lambda data: bytes(100) + data[100:], id="header zeroed"),
        pytest.param(lambda data: data[:-PAGE_SIZE] + b"\xff" * PAGE_SIZE, id="page overwritten"),
        pytest.param(lambda data: data.replace(b"coach", b"co\xffch"), id="not utf-8"),
        pytest.param(lambda data: data.replace(b'[["', b'[{"'), id="flipped bit"),
    ],
)
def test_damaged_bytes_are_reported(database, damage):
    database.write_bytes(damage(database.read_bytes()))
    assert "damaged" in assert_refused_and_unchanged(database)


@pytest.mark.parametrize(
    "script",
    [
        "ALTER TABLE ratings RENAME TO opinions",
        "ALTER TABLE ratings DROP COLUMN byline",
        "UPDATE ratings SET fragment_length = 'three' WHERE id = 1",
        "UPDATE ratings SET sentences = x'00ff' WHERE id = 1",
        "PRAGMA ignore_check_constraints = ON; UPDATE ratings SET rating = 'superb'",
    ],
)
def test_damaged_rows_are_reported(database, script):
    execute_script(database, script)
    assert "damaged" in assert_refused_and_unchanged(database)


def test_foreign_database_is_reported(voice_directory):
    execute_script(
        voice_directory / "ratings.db", "CREATE TABLE ratings (film TEXT, stars INTEGER)"
    )
    assert "another program" in assert_refused_and_unchanged(voice_directory / "ratings.db")


def test_newer_format_is_reported(database):
    execute_script(database, "PRAGMA user_version = 999")
    message = assert_refused_and_unchanged(database)
    assert "newer" in message
    assert "Upgrade" in message


def test_database_upgraded_during_run_is_not_written(database, launch):
    process = launch("rate", database.parent)
    process.stdout.readline()
    execute_script(database, "PRAGMA user_version = 999")
    before = database.read_bytes()
    output, message = process.communicate(b"good\n")
    assert (process.returncode, output) == (1, b"")
    assert b"newer" in message
    assert database.read_bytes() == before


def test_moving_damaged_database_allows_rating(database):
    database.write_bytes(b"nonsense" * 100)
    assert "move it aside" in assert_refused_and_unchanged(database)
    database.rename("aside.db")
    assert run_process("rate", database.parent, typed="good\n").returncode == 0
