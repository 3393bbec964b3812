"""Each failure names the file and the cause, and modifies no file."""

import re
from pathlib import Path

import pytest

from tests.support.processes import (
    drop_root_file_access,
    read_directory,
    read_stats,
    run_command,
    run_failing_command,
    run_json_command,
    run_process,
    run_rate_command,
)

PNG_BYTES = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)) * 4


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("input", b"", "empty|no text"),
        ("input", b" \n\n\t", "empty|no text"),
        ("input", PNG_BYTES, "picture|binary|not text"),
        ("input", bytes(range(256)) * 20, "binary|not text"),
        ("input", b"Go team.", "too short"),
        ("lengths", b"3\nthree\n", 'line 2: "three"'),
        ("lengths", b"3\n\n0\n", 'line 3: "0"'),
        ("starters", b"We\nZeppelin\n", "Zeppelin"),
        ("voice.toml", b"seed = 1\nstyle = smooth\n", "line 2"),
        ("voice.toml", b'stlye = "smooth"', "stlye"),
        ("voice.toml", b'max_chars = "long"', "max.chars"),
        ("voice.toml", b"length_range = [7, 2]", "length_range"),
        ("voice.toml", b'units = ["(oops"]', r"\(oops"),
        ("voice.toml", b"marker = 3", "marker"),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_invalid_voice_file_is_reported_and_unchanged(voice_directory, name, content, cause):
    (voice_directory / name).write_bytes(content)
    before = read_directory(voice_directory)
    message = run_failing_command("rate", "coach", typed="good\n")
    assert name in message
    assert re.search(cause, message)
    assert read_directory(voice_directory) == before


@pytest.mark.parametrize("command", ["say", "rate", "stats", "sentences", "export"])
def test_missing_source_is_reported(command):
    assert re.search(
        r"(?i)book\.txt.*(no such|not exist|not found)", run_failing_command(command, "book.txt")
    )
    assert list(Path().iterdir()) == []


def test_missing_voice_toml_source_is_reported(voice_directory):
    (voice_directory / "voice.toml").write_text('sources = ["gone.txt"]')
    assert "gone.txt" in run_failing_command("say", voice_directory)


def test_short_source_blocks_only_generation():
    Path("tiny.txt").write_text("Go team.")
    assert "tiny.txt" in run_failing_command("say", "tiny.txt")
    assert run_command("sentences", "tiny.txt") == "Go team.\n"
    assert run_json_command("follow", "tiny.txt", "--after", "go") == [{"team": 1}]
    assert read_stats("tiny.txt")["words"] == 2


@pytest.mark.parametrize("name", ["input", "byline", "ratings.db"])
def test_unreadable_file_is_not_reported_as_damaged(voice_directory, name):
    run_rate_command(voice_directory, "good")
    (voice_directory / name).chmod(0)
    message = run_failing_command("say", voice_directory, preexec_fn=drop_root_file_access)
    assert name in message
    assert "damaged" not in message


@pytest.mark.parametrize("previous_answers", ["", "good"])
def test_rating_fails_in_unwritable_directory(voice_directory, previous_answers):
    run_rate_command(voice_directory, previous_answers)
    before = read_directory(voice_directory)
    voice_directory.chmod(0o555)
    result = run_process(
        "rate", voice_directory, typed="bad\nbad\n", preexec_fn=drop_root_file_access
    )
    assert result.returncode == 1
    assert len(result.stdout.splitlines()) == 1
    assert "ratings.db" in result.stderr
    assert "writable" in result.stderr
    assert read_directory(voice_directory) == before


def test_read_only_voice_supports_say_and_stats(voice_directory):
    run_rate_command(voice_directory, "good")
    (voice_directory / "ratings.db").chmod(0o444)
    voice_directory.chmod(0o555)
    assert run_command("say", voice_directory, preexec_fn=drop_root_file_access)
    assert read_stats(voice_directory, preexec_fn=drop_root_file_access)["ratings"]["good"] == 1


def test_rating_fails_in_unwritable_data_directory(isolated_home):
    (isolated_home / "data").mkdir(mode=0o555)
    result = run_process("rate", typed="good\n", preexec_fn=drop_root_file_access)
    assert (result.returncode, len(result.stdout.splitlines())) == (1, 1)
    assert str(isolated_home / "data") in result.stderr


@pytest.mark.parametrize("command_line", ["init locked/mine", "export -n 1 -o locked/page.html"])
def test_unwritable_output_directory_is_reported(command_line):
    Path("locked").mkdir(mode=0o555)
    message = run_failing_command(*command_line.split(), preexec_fn=drop_root_file_access)
    assert command_line.split()[-1] in message
    assert "Permission denied" in message
