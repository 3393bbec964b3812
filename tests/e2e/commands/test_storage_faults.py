"""The migration and library edits are atomic under kills, a full disk and concurrency."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine import Voice
from tests.support.databases import add_good_quotes, copy_format_1_voice, read_format, read_library
from tests.support.processes import limit_file_size, run_command, run_script

# Runs argv[2] on a voice, and kills itself before the first SQL statement that contains argv[3].
SCRIPT = """
import os, signal, sqlite3, sys
from engine import Voice
from tests.support.processes import kill_at_file_size, limit_file_size

def connect(*args, connect=sqlite3.connect, **kwargs):
    connection = connect(*args, **kwargs)
    connection.set_trace_callback(kill_on_match)
    return connection

def kill_on_match(statement):
    if is_armed and sys.argv[3] in statement:
        os.kill(os.getpid(), signal.SIGKILL)

def find_entry(text):
    return next(entry for entry in voice.list_library() if entry.text == text)

sqlite3.connect, is_armed = connect, False
with Voice.open(sys.argv[1]) as voice:
    first, *_, last = voice.list_library()
    is_armed = True
    eval(sys.argv[2])
"""
OPERATIONS = {
    "edit": "voice.edit_entry(first, 'Edited.')",
    "move": "voice.move_entry(last, first)",
    "delete": "voice.delete_entries([first, last])",
    "post": "voice.post_next(print)",
    "post and fill disk": "voice.post_next(lambda _: limit_file_size(0)())",
    "killed edit": "kill_at_file_size(os.path.getsize(voice.stats().ledger)), "
    "voice.edit_entry(first, 'We won again. ' * 1000)",
}


@pytest.fixture
def directory(tmp_path):
    return copy_format_1_voice(tmp_path / "old")


def run_operation(directory, name, kill_before="no statement", **popen_options):
    return run_script(SCRIPT, directory, OPERATIONS[name], kill_before, **popen_options)


@pytest.mark.parametrize(
    ("name", "statement"),
    [
        ("edit", "CREATE TABLE posts"),
        ("edit", "COMMIT"),
        ("move", "COMMIT"),
        ("delete", "COMMIT"),
        ("post", "COMMIT"),
    ],
)
def test_kill_reverts_migration_and_change(directory, name, statement):
    before = read_library(directory)
    assert run_operation(directory, name, statement).returncode == -signal.SIGKILL
    assert (read_library(directory), read_format(directory)) == (before, 1)


@pytest.mark.parametrize("database_format", [1, 3])
def test_kill_during_commit_is_rolled_back_by_the_next_reader(directory, database_format):
    if database_format == 3:
        add_good_quotes(directory, "Ann won.")
    before = read_library(directory)
    assert run_operation(directory, "killed edit").returncode == -signal.SIGXFSZ
    assert (directory / "ratings.db-journal").exists()
    assert (read_library(directory), read_format(directory)) == (before, database_format)


def test_kill_before_compaction_leaves_no_deleted_text(directory):
    first, kept, _ = read_library(directory)
    assert run_operation(directory, "delete", "VACUUM").returncode == -signal.SIGKILL
    assert read_library(directory) == [kept]
    assert first.encode() not in (directory / "ratings.db").read_bytes()


@pytest.mark.parametrize(("name", "size_limit"), [("edit", 0), ("move", 9000), ("delete", 20_480)])
def test_full_disk_reverts_migration_and_change(directory, name, size_limit):
    before = read_library(directory)
    result = run_operation(directory, name, preexec_fn=limit_file_size(size_limit))
    assert "StorageError" in result.stderr
    assert (read_library(directory), read_format(directory)) == (before, 1)


def test_disk_that_fills_during_a_post_is_reported_and_repeats_nothing(directory):
    first, second, _ = before = read_library(directory)
    result = run_operation(directory, "post and fill disk")
    assert "was posted, but is not marked" in result.stderr
    assert (read_library(directory), run_command("next", directory)) == (before, f"{second}\n")
    assert run_command("next", directory, "--retry") == f"{first}\n"


def test_concurrent_processes_migrate_once_and_keep_every_change(directory):
    with ThreadPoolExecutor() as executor:
        edit = executor.submit(run_operation, directory, "edit")
        reasons = ["grammar", "sense", "dull"]
        list(executor.map(lambda r: run_command("rate", directory, typed=f"bad {r}\n"), reasons))
    assert edit.result().returncode == 0
    with Voice.open(directory) as voice:
        assert {entry.reason for entry in voice.history(limit=3)} == set(reasons)
        assert (len(voice.history()), voice.list_library()[0].text) == (10, "Edited.")


def test_concurrent_edit_move_and_deletion_all_apply(directory):
    add_good_quotes(directory, "Ann won.")
    first, second, third, fourth = read_library(directory)
    operations = [
        f"voice.edit_entry(find_entry({second!r}), 'Edited.')",
        f"voice.move_entry(find_entry({fourth!r}), find_entry({first!r}))",
        f"voice.delete_entries([find_entry({third!r})])",
    ]
    with ThreadPoolExecutor() as executor:
        results = executor.map(
            lambda each: run_script(SCRIPT, directory, each, "no statement"), operations
        )
    assert [result.stderr for result in results] == [""] * 3
    assert read_library(directory) == [fourth, first, "Edited."]
