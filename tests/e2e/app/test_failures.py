"""A failure restores the terminal and is reported."""

import re
import resource
import subprocess
import sys

import pytest

from tests.support.databases import read_choices
from tests.support.polling import TIMEOUT_SECONDS
from tests.support.terminal import (
    BYLINE,
    ENTER_FULL_SCREEN,
    FAST_MARKOV,
    LEAVE_FULL_SCREEN,
    build_app_command,
)


@pytest.mark.skipif(sys.platform != "linux", reason="sets a limit on another process")
def test_failed_write_keeps_quote_and_can_be_retried(app, get_ratings):
    def get_quote_text():
        return " ".join(re.findall(r"▌(.{40})", app.text))

    app.press_rating_key(b"b", expected="Saved as bad")
    app.drain_output(0.3)
    before = get_quote_text()
    limits = resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, (1, limits[1]))
    app.press_rating_key(b"g", expected="Not saved")
    app.read_until(lambda: get_quote_text() == before)
    assert b"Saved as good" not in app.output
    resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, limits)
    app.press_rating_key(b"n", expected="Saved as neutral")
    assert get_ratings() == ["bad", "neutral"]


def test_exception_in_request_exits_non_zero(start_terminal):
    app = start_terminal(
        *build_app_command("""
from engine import Voice
def open_voice(options, progress):
    Voice.rate = lambda *_: 1 / 0
    return Voice.open("coach")
""")
    )
    app.wait_for_text(BYLINE)
    app.send(b"g")
    assert app.wait_for_exit() == 1
    assert app.is_restored
    assert b"ZeroDivisionError" in app.output


def test_exception_while_opening_exits_non_zero(start_terminal):
    app = start_terminal(*build_app_command("def open_voice(options, progress): 1 / 0"))
    assert app.wait_for_exit() == 1
    assert b"ZeroDivisionError" in app.output


def test_source_without_quotes_exits_with_message(start_terminal, tmp_path):
    (tmp_path / "tiny.txt").write_text("Go team.")
    app = start_terminal(FAST_MARKOV, "tiny.txt")
    assert app.wait_for_exit() != 0
    exit_output = app.output.rpartition(LEAVE_FULL_SCREEN)[2]
    assert b"tiny" in exit_output
    assert ENTER_FULL_SCREEN not in exit_output
    assert b"Traceback" not in exit_output


def test_error_during_loading_screen_restores_terminal(start_terminal, tmp_path):
    app = start_terminal(
        *build_app_command("""
import os, time
from engine import SourceError
def open_voice(options, progress):
    while not os.path.exists("trigger"):
        time.sleep(0.01)
    raise SourceError("The text is damaged.", "input")
""")
    )
    app.wait_for_text("Opening")
    (tmp_path / "trigger").touch()
    assert app.wait_for_exit() == 1
    assert app.is_restored
    assert b"The text is damaged." in app.output.rpartition(LEAVE_FULL_SCREEN)[2]


def test_error_without_terminal_suggests_say(voice_directory):
    result = subprocess.run(
        [FAST_MARKOV, voice_directory], input=b"", capture_output=True, timeout=TIMEOUT_SECONDS
    )
    assert result.returncode != 0
    assert b"say" in result.stderr
    assert ENTER_FULL_SCREEN not in result.stdout + result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="sets a limit on another process")
def test_page_of_picks_survives_a_full_disk_and_a_kill(app, get_ratings, voice_directory):
    app.send(b"\t")
    app.read_until(lambda: re.search(r"(?m)^\W*3 ", app.text))
    app.press_rating_key(b"1", expected="1 ✓")
    app.press_rating_key(b"2", expected="2 ✓")
    limits = resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, (1, limits[1]))
    app.press_rating_key(b" ", expected="Not saved")
    assert read_choices(voice_directory) == []
    resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, limits)
    app.drain_output(0.3)
    app.send(b" ")
    app.read_until(lambda: "1 ✓" not in app.text)
    app.process.kill()
    assert (get_ratings(), len(read_choices(voice_directory))) == (["good", "good"], 2)
