"""Steering flags, and what one run of a command leaves for the next."""

from pathlib import Path

import pytest

from tests.support.corpora import TINY_TEXT
from tests.support.processes import read_stats, run_command, run_failing_command, run_process


@pytest.mark.parametrize("arguments", [["say", "-n", "12"], ["rate"]], ids=lambda each: each[0])
def test_exhausted_text_gets_one_notice_on_standard_error(arguments):
    Path("pets.txt").write_text(TINY_TEXT)
    result = run_process(*arguments, "pets.txt", "--seed", 1, typed="neutral\n" * 11)
    assert result.returncode == 0
    [notice] = [line for line in result.stderr.splitlines() if "used up" in line]
    assert "more text" in notice
    assert "mashup" in notice
    assert "used up" not in result.stdout


def test_exhaustion_notice_suggests_humor_only_for_english():
    Path("pets.txt").write_text(TINY_TEXT)
    for language in ("en", "de"):
        notices = run_process(
            "say", "pets.txt", "-n", 12, "--seed", 1, "--language", language
        ).stderr
        assert "used up" in notices
        assert ("--humor" in notices) == (language == "en")


def test_unused_text_gets_no_notice(voice_directory):
    result = run_process("say", voice_directory, "-n", 10, "--seed", 1)
    assert (len(result.stdout.splitlines()), result.stderr) == (10, "")


def test_unseeded_run_lowers_the_unused_share_and_changes_no_seeded_run(voice_directory):
    expected = run_command("say", voice_directory, "-n", 5, "--seed", 1)
    assert read_stats(voice_directory)["unused_share"] == 1
    run_command("say", voice_directory, "-n", 10)
    assert 0 < read_stats(voice_directory)["unused_share"] < 1
    assert run_command("say", voice_directory, "-n", 5, "--seed", 1) == expected


@pytest.mark.parametrize("message", ["lol", ""])
def test_reply_answers_any_message(voice_directory, message):
    assert run_command("say", voice_directory, "--reply", message, "--seed", 1).strip()


def test_about_accepts_an_emoji():
    Path("pets.txt").write_text(TINY_TEXT.replace("day.", "day 😂."), "utf-8")
    assert "😂" in run_command("say", "pets.txt", "--about", "😂", "--seed", 1)


def test_topic_without_the_model_names_the_flags_that_help(voice_directory):
    message = run_failing_command("say", voice_directory, "--topic", "cars")
    assert all(flag in message for flag in ("--topic", "--quality", "--about"))
