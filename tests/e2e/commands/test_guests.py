"""A guest is no part of a voice's identity, text or files."""

import shutil
from pathlib import Path

import pytest

from tests.support.guests import GUEST_TEXT, find_guest_words, write_guest
from tests.support.processes import (
    SAMPLE_PATH,
    run_command,
    run_failing_command,
    run_json_command,
    run_rate_command,
)


@pytest.fixture
def guest_path():
    shutil.copyfile(SAMPLE_PATH, "coach.txt")
    return write_guest(Path("sea.txt"))


def rate_guest_quotes():
    quotes = run_rate_command("coach.txt", "good good", "--guest", "sea.txt", "--seed", 1)[:2]
    assert find_guest_words(*(quote["text"] for quote in quotes))
    return quotes


def test_ratings_queue_and_byline_stay_with_the_voice(guest_path):
    first, _ = rate_guest_quotes()
    [listed] = run_json_command("voices")
    assert listed["sources"] == [str(Path("coach.txt").resolve())]
    [posted] = run_json_command("next", *listed["sources"])
    assert (posted["text"], posted["byline"]) == (first["text"], "Coach")
    assert not find_guest_words(run_command("sentences", "coach.txt"))


def test_exported_voice_has_no_guest_words(guest_path):
    rate_guest_quotes()
    run_command("export", "coach.txt", "--format", "folder", "-o", "copy")
    assert not find_guest_words(*(Path("copy", name).read_text() for name in ("input", "starters")))


def test_init_keeps_a_private_guest_by_path_and_private(guest_path, voice_directory, isolated_home):
    guest_path.chmod(0o600)
    (voice_directory / "voice.toml").write_text('guest = ["../sea.txt"]')
    run_rate_command(voice_directory, "good")
    Path("copies").mkdir()
    run_command("init", "copies/coach", voice_directory)
    [quote] = run_json_command("say", cwd="copies/coach")
    assert "sea.txt" in {piece["source"] for piece in quote["pieces"]}
    files = (path for root in (Path("copies"), isolated_home) for path in root.rglob("*"))
    assert {path.stat().st_mode & 0o077 for path in files if path.is_file()} == {0}


@pytest.mark.parametrize("is_configured", [False, True])
def test_export_never_replaces_a_guest(guest_path, voice_directory, is_configured):
    if is_configured:
        (voice_directory / "voice.toml").write_text('guest = ["../sea.txt"]')
    flags = ["--humor", "none"] if is_configured else ["--guest", "sea.txt"]
    message = run_failing_command("export", voice_directory, *flags, "-o", "sea.txt", "--force")
    assert "never writes" in message
    assert guest_path.read_text("utf-8") == GUEST_TEXT


@pytest.mark.parametrize("flags", ["--humor mild", "--guest saga", "--opener voice"])
def test_humor_options_are_refused_where_nothing_is_generated(voice_directory, flags):
    for command, reason in (
        (["next"], "without --generate"),
        (["export", "--good"], "with --good"),
    ):
        message = run_failing_command(*command, voice_directory, *flags.split())
        assert f"{flags.split()[0]} has no effect {reason}" in message


def test_chat_guest_is_refused_with_a_remedy_that_works(guest_path):
    lines = (
        f"[2024-03-01, 10:00:00] {'Bob' if index % 9 == 0 else 'Ann'}: {sentence}."
        for index, sentence in enumerate(" ".join(GUEST_TEXT.split()).split(". "))
    )
    Path("chat.txt").write_text("\n".join(lines), "utf-8")
    message = run_failing_command("say", "coach.txt", "--guest", "chat.txt")
    assert "--speaker" in message
    assert "fast-markov init" in message
    run_command("init", "ann", "chat.txt", "--speaker", "Ann")
    [quote] = run_json_command("say", "coach.txt", "--guest", "ann")
    assert len({piece["source"] for piece in quote["pieces"]}) == 2
