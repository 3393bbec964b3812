from pathlib import Path

import pytest

from engine import Voice
from tests.support.processes import (
    limit_file_size,
    read_directory,
    read_stats,
    run_command,
    run_failing_command,
    run_process,
    run_rate_command,
)


@pytest.mark.parametrize("size_limit", [0, 6000, 16_384])
def test_only_acknowledged_ratings_are_stored(voice_directory, size_limit):
    result = run_process(
        "rate", voice_directory, typed="good\n" * 200, preexec_fn=limit_file_size(size_limit)
    )
    assert result.returncode == 1
    assert "ratings.db" in result.stderr
    assert "disk" in result.stderr
    *acknowledged, _ = result.stdout.splitlines()
    with Voice.open(voice_directory) as voice:
        assert [quote.text for quote in voice.good_quotes()] == acknowledged
    run_rate_command(voice_directory, "good")
    assert read_stats(voice_directory)["ratings"]["good"] == len(acknowledged) + 1


def test_failed_undo_is_not_acknowledged(voice_directory):
    run_rate_command(voice_directory, "good")
    result = run_process("rate", voice_directory, typed="undo\n", preexec_fn=limit_file_size(0))
    assert (result.returncode, len(result.stdout.splitlines())) == (1, 1)
    assert read_stats(voice_directory)["ratings"]["good"] == 1


def test_unwritable_cache_changes_no_result(voice_directory, isolated_home):
    command = ("say", voice_directory, "-n", 3, "--seed", 1)
    limited = run_process(*command, preexec_fn=limit_file_size(1000))
    assert (limited.returncode, limited.stderr) == (0, "")
    assert read_directory(isolated_home / "cache") == {}
    assert run_command(*command) == limited.stdout
    assert read_directory(isolated_home / "cache")


def test_failed_export_keeps_previous_file(voice_directory, tmp_path):
    Path("page.html").write_text("last week's")
    before = read_directory(tmp_path)
    message = run_failing_command(
        "export", voice_directory, "-n", 3, "-o", "page.html", preexec_fn=limit_file_size(1000)
    )
    assert "page.html" in message
    assert read_directory(tmp_path) == before


@pytest.mark.parametrize("command", ["export --format folder -o new", "init new"])
def test_failed_write_leaves_no_partial_voice_directory(command):
    assert "new" in run_failing_command(*command.split(), preexec_fn=limit_file_size(1000))
    assert list(Path().iterdir()) == []
