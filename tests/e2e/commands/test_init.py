import re
import shutil
import tomllib
from pathlib import Path

import pytest

from tests.support.corpora import SEA_TEXT
from tests.support.processes import (
    SAMPLE_PATH,
    read_directory,
    read_stats,
    run_command,
    run_failing_command,
    run_json_command,
    run_process,
)


def test_init_preserves_sentences():
    shutil.copy(SAMPLE_PATH, "letters.txt")
    Path("post.md").write_text("# A heading\n\nWe *won* the game.\n\n    code = 1\n")
    report = run_command("init", "mine", "letters.txt", "post.md")
    assert "post.md: kept 4 words" in report
    assert "letters.txt: kept" in report
    assert run_command("sentences", "mine") == run_command("sentences", "letters.txt", "post.md")
    assert "We won the game." in Path("mine/input").read_text()
    assert run_json_command("say", "mine")[0]["byline"] == "Letters & Post"


def test_init_reads_standard_input():
    run_command("init", "mine", "-", "--byline", "Me", typed="We won the game. They lost it.")
    assert run_command("sentences", "mine") == "We won the game.\nThey lost it.\n"
    assert Path("mine/byline").read_text() == "Me\n"


def test_commented_settings_are_valid_when_uncommented():
    run_command("init", "mine", SAMPLE_PATH)
    settings = Path("mine/voice.toml")
    assert tomllib.loads(settings.read_text()) == {}
    settings.write_text(re.sub(r"(?m)^# (?=\w+ = )", "", settings.read_text()))
    Path("mine/more.txt").write_text("We won the game.")
    Path("mine/sea.txt").write_text(SEA_TEXT)
    assert "style" in tomllib.loads(settings.read_text())
    assert run_command("say", "mine")


@pytest.mark.parametrize("name", ["input", "byline", "voice.toml"])
def test_init_never_overwrites(name):
    directory = Path("mine")
    directory.mkdir()
    (directory / name).write_text("user data")
    assert name in run_failing_command("init", directory, SAMPLE_PATH)
    assert read_directory(directory) == {name: b"user data"}


def test_init_does_not_replace_file_with_directory():
    Path("mine").write_text("user data")
    assert "mine" in run_failing_command("init", "mine", SAMPLE_PATH)
    assert Path("mine").read_text() == "user data"


def test_init_stores_guests():
    Path("sea.txt").write_text(SEA_TEXT)
    run_command("init", "mine", SAMPLE_PATH, "--guest", "sea.txt", "--opener", "guest")
    assert run_json_command("say", "mine")[0]["pieces"][0]["source"] == "sea.txt"


@pytest.mark.parametrize("options", [["--guest", "missing.txt"], ["--opener", "guest"]])
def test_init_refuses_unusable_humor_options(options):
    assert options[0] in run_failing_command("init", "mine", SAMPLE_PATH, *options)
    assert not Path("mine").exists()


def test_failed_init_leaves_no_directory():
    assert "missing.txt" in run_failing_command("init", "mine", "missing.txt")
    assert not Path("mine").exists()


def test_unreadable_file_in_directory_is_skipped_with_notice():
    Path("posts").mkdir()
    Path("posts/one.txt").write_text("We won the game.")
    Path("posts/two.docx").write_bytes(b"PK\x03\x04" + bytes(50))
    result = run_process("init", "mine", "posts")
    assert result.returncode == 0
    assert "two.docx" in result.stderr
    assert read_stats("mine")["words"] == 4
