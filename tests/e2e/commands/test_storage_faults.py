"""The migration and library edits are atomic under kills, a full disk and concurrency."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine import Voice
from tests.support.databases import (
    add_good_quotes,
    copy_released_voice,
    read_choices,
    read_format,
    read_library,
)
from tests.support.faults import run_expression
from tests.support.processes import limit_file_size, read_stats, run_command

OPERATIONS = {
    "edit": "voice.edit_entry(library[0], 'Edited.')",
    "move": "voice.move_entry(library[-1], library[0])",
    "delete": "voice.delete_entries([library[0], library[-1]])",
    "pick": "voice.record_choices([each.quote for each in library[:2]], [library[2].quote])",
    "post": "voice.post_next(print)",
    "post and fill disk": "voice.post_next(lambda _: limit_file_size(0)())",
    "killed edit": "kill_at_file_size(os.path.getsize(voice.stats().ledger)), "
    "voice.edit_entry(library[0], 'We won again. ' * 1000)",
}


@pytest.fixture
def database_format():
    return 1


@pytest.fixture
def directory(tmp_path, database_format):
    return copy_released_voice(tmp_path / "old", database_format)


def run_operation(directory, name, *kill_before, **popen_options):
    return run_expression(directory, OPERATIONS[name], *kill_before, **popen_options)


def read_state(directory):
    return read_library(directory), read_choices(directory), read_format(directory)


@pytest.mark.parametrize(
    ("database_format", "name", "step"),
    [
        (1, "edit", "CREATE TABLE posts"),
        (1, "move", "UPDATE ratings"),
        (1, "delete", "DELETE FROM"),
        (1, "post", "INTO posts"),
        (2, "edit", "ADD has_guest"),
        (2, "edit", "COMMIT"),
    ],
)
def test_kill_reverts_migration_and_change(directory, name, step):
    before = read_state(directory)
    assert run_operation(directory, name, step).returncode == -signal.SIGKILL
    assert read_state(directory) == before


@pytest.mark.parametrize("database_format", [1, 2, 3])
def test_kill_during_commit_is_rolled_back_by_the_next_reader(directory):
    before = read_state(directory)
    assert run_operation(directory, "killed edit").returncode == -signal.SIGXFSZ
    assert (directory / "ratings.db-journal").exists()
    assert read_state(directory) == before


def test_kill_between_the_choices_of_a_page_stores_none(directory):
    second = read_library(directory)[1]
    assert run_operation(directory, "pick", second[:30]).returncode == -signal.SIGKILL
    assert read_choices(directory) == []


def test_kill_before_compaction_leaves_no_deleted_text(directory):
    first, kept, _ = read_library(directory)
    assert run_operation(directory, "delete", "VACUUM").returncode == -signal.SIGKILL
    assert read_library(directory) == [kept]
    assert first.encode() not in (directory / "ratings.db").read_bytes()


@pytest.mark.parametrize(
    ("database_format", "name", "size_limit"),
    [(1, "edit", 0), (1, "move", 9000), (1, "delete", 20_480), (2, "pick", 9000)],
)
def test_full_disk_reverts_migration_and_change(directory, name, size_limit):
    before = read_state(directory)
    result = run_operation(directory, name, preexec_fn=limit_file_size(size_limit))
    assert "StorageError" in result.stderr
    assert read_state(directory) == before


def test_disk_that_fills_during_a_post_is_reported_and_repeats_nothing(directory):
    first, second, _ = before = read_library(directory)
    result = run_operation(directory, "post and fill disk")
    assert "was posted, but is not marked" in result.stderr
    assert (read_library(directory), run_command("next", directory)) == (before, f"{second}\n")
    assert run_command("next", directory, "--retry") == f"{first}\n"


@pytest.mark.parametrize("database_format", [1, 2])
def test_concurrent_processes_migrate_once_and_keep_every_change(directory):
    with Voice.open(directory) as voice:
        entry_count, choice_count = len(voice.history()), len(read_choices(directory))
    with ThreadPoolExecutor() as executor:
        changes = [executor.submit(run_operation, directory, name) for name in ("edit", "pick")]
        reasons = ["grammar", "dull"]
        list(executor.map(lambda r: run_command("rate", directory, typed=f"bad {r}\n"), reasons))
    assert [change.result().stderr for change in changes] == ["", ""]
    assert len(read_choices(directory)) == choice_count + 2
    with Voice.open(directory) as voice:
        assert {entry.reason for entry in voice.history(limit=2)} == set(reasons)
        assert (len(voice.history()), voice.list_library()[0].text) == (entry_count + 2, "Edited.")


def test_concurrent_edit_move_and_deletion_all_apply(directory):
    add_good_quotes(directory, "Ann won.")
    first, second, third, fourth = read_library(directory)
    operations = [
        f"voice.edit_entry(find_entry({second!r}), 'Edited.')",
        f"voice.move_entry(find_entry({fourth!r}), find_entry({first!r}))",
        f"voice.delete_entries([find_entry({third!r})])",
    ]
    with ThreadPoolExecutor() as executor:
        results = executor.map(lambda each: run_expression(directory, each), operations)
    assert [result.stderr for result in results] == [""] * 3
    assert read_library(directory) == [fourth, first, "Edited."]


def test_full_disk_hides_no_rating_that_must_move_into_a_directory(voice_directory):
    text_path = (voice_directory / "input").rename(voice_directory / "letters.txt")
    add_good_quotes(voice_directory, "Ann won.")
    text_path.rename(voice_directory / "input")
    for _ in range(2):
        stats = read_stats(voice_directory, preexec_fn=limit_file_size(0))
        assert stats["ratings"]["good"] == 1
    with ThreadPoolExecutor() as executor:
        results = list(executor.map(read_stats, [voice_directory] * 2))
    expected = 1, str(voice_directory / "ratings.db")
    assert [(each["ratings"]["good"], each["ledger"]) for each in results] == [expected] * 2
