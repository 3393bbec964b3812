"""Exports, and deletions from an exported voice, under kills, a full disk and concurrency."""

import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from engine import Voice, is_voice_directory
from engine.common.paths import get_cache_directory
from engine.common.provenance import is_unmodified_export
from tests.support.databases import add_good_quotes, read_library
from tests.support.faults import run_expression
from tests.support.processes import SAMPLE_PATH, limit_file_size, read_directory, run_command

DELETION = "voice.delete_entries([find_entry('Zebras won.')])"


@pytest.fixture
def grown_directory(voice_directory):
    add_good_quotes(voice_directory, "Zebras won.", "Yaks won.")
    with Voice.open(voice_directory) as voice:
        return voice.save_as("grown")


def find_files(word, *directories):
    files = [*read_directory(directory).items() for directory in directories]
    return [name for name, content in files if word in content]


@pytest.mark.parametrize(
    "fault", ["full disk", "os.rename starters", "os.rename input", "DELETE FROM"]
)
def test_failed_deletion_leaves_a_usable_voice_and_can_be_repeated(grown_directory, fault):
    if fault == "full disk":
        before = read_directory(grown_directory)
        result = run_expression(grown_directory, DELETION, preexec_fn=limit_file_size(4000))
        assert "WriteError" in result.stderr
        assert read_directory(grown_directory) == before
    else:
        assert run_expression(grown_directory, DELETION, fault).returncode == -signal.SIGKILL
    with Voice.open(grown_directory) as voice:
        assert voice.quote().text
        voice.delete_entries(voice.history("Zebras"))
    assert find_files(b"Zebras", grown_directory, get_cache_directory()) == []


def test_deletion_erases_a_cache_file_that_a_kill_left(voice_directory):
    add_good_quotes(voice_directory, "Zebras won.")
    result = run_expression(voice_directory, "voice.stats()", "os.rename")
    assert result.returncode == -signal.SIGKILL
    assert find_files(b"Zebras", get_cache_directory())
    with Voice.open(voice_directory) as voice:
        voice.delete_entries(voice.history())
    assert find_files(b"Zebras", get_cache_directory()) == []


def test_concurrent_deletions_both_leave_the_files(grown_directory):
    expressions = [DELETION, DELETION.replace("Zebras", "Yaks")]
    with ThreadPoolExecutor() as executor:
        results = executor.map(run_expression, [grown_directory] * 2, expressions)
    assert [result.stderr for result in results] == ["", ""]
    assert find_files(b"Zebras", grown_directory) == find_files(b"Yaks", grown_directory) == []


def test_killed_voice_export_is_private_and_no_voice_without_ratings(voice_directory):
    add_good_quotes(voice_directory, "Zebras won.")
    result = run_expression(voice_directory, "voice.save_as('new', False, True)", "link ratings.db")
    assert result.returncode == -signal.SIGKILL
    directory = Path("new")
    assert not is_voice_directory(directory)
    [name] = find_files(b"Zebras", directory)
    assert (directory / name).stat().st_mode & 0o777 == 0o600


def test_killed_export_keeps_the_previous_file_and_adds_no_source_text():
    Path("posts").mkdir()
    shutil.copy(SAMPLE_PATH, "posts/a.txt")
    add_good_quotes("posts", "Zebras won.")
    run_command("export", "posts", "--good", "-o", "posts/good.txt")
    expression = "write_export(Path('posts/good.txt'), 'Yaks won the game.', voice.uses_file)"
    assert run_expression("posts", expression, "rename good.txt").returncode == -signal.SIGKILL
    assert Path("posts/good.txt").read_text() == "Zebras won.\n"
    with Voice.open("posts") as voice:
        assert [file.name for file in voice.stats().files] == ["a.txt"]
    assert read_library("posts") == ["Zebras won."]


def test_concurrent_exports_to_one_path_leave_one_recognized_file(voice_directory):
    command = ("export", voice_directory, "-n", 3, "-o", "quotes.txt", "--seed")
    with ThreadPoolExecutor() as executor:
        list(executor.map(lambda seed: run_command(*command, seed), range(3)))
    assert len(Path("quotes.txt").read_text().splitlines()) == 3
    assert is_unmodified_export(Path("quotes.txt"))
    assert list(Path().glob(".*")) == []
