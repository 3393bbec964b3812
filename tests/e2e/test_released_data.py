"""Data directories that released versions wrote are found. Never regenerate their fixtures."""

import hashlib
import os
import shutil
from pathlib import Path

import pytest

from tests.support.processes import ROOT, read_stats, run_command, run_json_command, run_process

FIXTURE_DIRECTORY = ROOT / "tests" / "fixtures"
ARGUMENTS_BY_VOICE = {
    "loose-file": ["letters.txt"],
    "mashup": ["memos.txt", "letters.txt"],
    "speaker": ["play.txt", "--speaker", "Ada"],
    "sample": [],
    "moved": ["memos.txt"],
}
# The file names and the speaker from which each subdirectory was named.
KEYS_BY_VOICE = {
    "loose-file": (["letters.txt"], ""),
    "mashup": (["letters.txt", "memos.txt"], ""),
    "speaker": (["play.txt"], "ada"),
    "sample": ([], ""),
    "moved": (["draft.txt"], ""),
}


def install_released_voice(storage_format, name):
    """Write the sources and the subdirectory as the release of `storage_format` left them."""
    shutil.copytree(FIXTURE_DIRECTORY / "format-1-data" / "sources", ".", dirs_exist_ok=True)
    file_names, speaker = KEYS_BY_VOICE[name]
    paths = [str(Path(file_name).resolve()) for file_name in file_names]
    key_parts = [*paths, speaker, ""] if paths else ["sample"]
    key = hashlib.sha256("\0".join(key_parts).encode()).hexdigest()[:16]
    prefix = file_names[0].replace(".", "-") if paths else "sample"
    directory = Path(os.environ["FAST_MARKOV_HOME"], f"{prefix}-{key}")
    directory.mkdir(parents=True)
    database = FIXTURE_DIRECTORY / f"format-{storage_format}-data" / f"{name}.db"
    shutil.copyfile(database, directory / "ratings.db")
    if (identity := database.with_suffix(".json")).exists():
        content = identity.read_text().replace("$DIRECTORY", str(Path.cwd()))
        (directory / "voice.json").write_text(content)
    return directory / "ratings.db"


def count_ratings(*arguments):
    return tuple(read_stats(*arguments)["ratings"].values())


@pytest.mark.parametrize(
    ("storage_format", "name", "expected"),
    [
        (1, "loose-file", (1, 1, 1)),
        (1, "mashup", (2, 1, 0)),
        (1, "speaker", (1, 3, 0)),
        (1, "sample", (2, 0, 2)),
        (2, "loose-file", (3, 1, 1)),
        (2, "mashup", (1, 2, 0)),
        (2, "speaker", (2, 1, 0)),
        (2, "sample", (1, 0, 2)),
        (2, "moved", (2, 0, 1)),
    ],
)
def test_released_voice_is_listed_found_and_rated(storage_format, name, expected):
    database, arguments = install_released_voice(storage_format, name), ARGUMENTS_BY_VOICE[name]
    assert [voice["ledger"] for voice in run_json_command("voices")] == [str(database)]
    assert count_ratings(*arguments) == expected
    run_command("rate", *arguments, typed="good\n")
    assert count_ratings(*arguments)[0] == expected[0] + 1


def test_format_2_queue_keeps_posted_and_interrupted_quotes():
    install_released_voice(2, "loose-file")
    result = run_process("next", "letters.txt")
    assert result.stdout.startswith("Our head coach has my full support")
    assert "I walked the field" in result.stderr
    assert run_command("next", "letters.txt", "--retry").startswith("I walked the field")
    assert run_process("next", "letters.txt").returncode == 3
