"""Quitting, signals and hang-ups restore the terminal and lose no rating."""

import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.support.terminal import (
    BYLINE,
    CTRL_C,
    CTRL_Q,
    CTRL_Z,
    FAST_MARKOV,
    LEAVE_FULL_SCREEN,
    build_app_command,
)


@pytest.mark.parametrize("key", [b"q", CTRL_C, CTRL_Q])
def test_rating_is_saved_before_immediate_quit(app, get_ratings, key):
    app.send(b"g" + key)
    assert app.wait_for_exit() == 0
    assert app.is_restored
    assert get_ratings() == ["good"]


def test_ctrl_c_quits_from_text_field(app):
    app.send(b"e")
    app.wait_for_text("enter keep")
    app.send(CTRL_C)
    assert app.wait_for_exit() == 0


@pytest.mark.parametrize("signal_number", [signal.SIGHUP, signal.SIGINT, signal.SIGTERM])
def test_signal_restores_terminal(app, signal_number):
    app.process.send_signal(signal_number)
    assert app.wait_for_exit() == 128 + signal_number
    assert app.is_restored


def test_sigkill_loses_no_acknowledged_rating(app, get_ratings):
    app.press_rating_key(b"g", expected="Saved as good")
    app.press_rating_key(b"b", expected="Saved as bad")
    app.process.kill()
    app.wait_for_exit()
    assert get_ratings() == ["good", "bad"]


@pytest.mark.parametrize("prelude", ["", "trap '' HUP;"], ids=["with SIGHUP", "SIGHUP ignored"])
def test_hang_up_ends_process(start_terminal, voice_directory, get_ratings, prelude):
    app = start_terminal(
        "sh", "-c", f'{prelude} exec "$@"', "sh", FAST_MARKOV, str(voice_directory)
    )
    app.wait_for_text(BYLINE)
    app.press_rating_key(b"g", expected="Saved as good")
    app.hang_up()
    assert app.wait_for_exit() == 128 + signal.SIGHUP
    assert get_ratings() == ["good"]


def test_suspend_and_resume_restore_screen(app):
    def get_process_state():
        command = ["ps", "-o", "stat=", "-p", str(app.process.pid)]
        return subprocess.check_output(command, text=True)

    app.send(CTRL_Z)
    app.read_until(lambda: "T" in get_process_state() and app.is_restored)
    suspend_offset = len(app.output)
    app.process.send_signal(signal.SIGCONT)
    app.read_until(lambda: BYLINE.encode() in app.output[suspend_offset:])
    app.press_rating_key(b"g", expected="Saved as good")
    app.send(b"q")
    assert app.wait_for_exit() == 0
    assert app.is_restored


def test_slow_open_shows_progress_and_can_be_quit(start_terminal):
    app = start_terminal(
        *build_app_command("""
import threading
def open_voice(options, progress):
    progress("Reading [big].txt", 0.4)
    threading.Event().wait()
""")
    )
    app.wait_for_text("Reading [big].txt")
    app.wait_for_text("40%")
    app.send(b"gq")
    assert app.wait_for_exit() == 0


def test_saved_paths_are_printed_on_exit(app, tmp_path):
    app.send(b"sq")
    assert app.wait_for_exit() == 0
    [page] = tmp_path.glob("snapshots/*.html")
    assert app.output.endswith(bytes(page) + b"\r\n")


@pytest.mark.parametrize("key", [b"q", CTRL_C])
def test_quit_cancels_generation_and_keeps_rating(start_terminal, get_ratings, key):
    app = start_terminal(
        *build_app_command("""
from engine import RequestCancelledError, Voice
def open_voice(options, progress):
    voice = Voice.open("coach")
    quotes = [voice.quote()]
    def generate_quote(**_):
        if quotes:
            return quotes.pop()
        voice.cancellation.wait()
        raise RequestCancelledError
    voice.quote = generate_quote
    return voice
""")
    )
    app.wait_for_text(BYLINE)
    app.press_rating_key(b"g", expected="Working")
    app.send(key)
    assert app.wait_for_exit() == 0
    assert app.is_restored
    assert get_ratings() == ["good"]


@pytest.mark.parametrize(
    ("releases_lock", "exit_status", "expected"), [(True, 0, ["bad", "good"]), (False, 1, ["bad"])]
)
def test_quit_waits_for_locked_database_and_reports_failure(
    app, voice_directory, get_ratings, releases_lock, exit_status, expected
):
    app.press_rating_key(b"b", expected="Saved as bad")
    with closing(sqlite3.connect(voice_directory / "ratings.db")) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        app.press_rating_key(b"g", expected="Working")
        app.send(CTRL_Q)
        app.read_until(lambda: app.is_restored)
        if releases_lock:
            connection.rollback()
        assert app.wait_for_exit() == exit_status
    assert (b"locked" in app.output.rpartition(LEAVE_FULL_SCREEN)[2]) != releases_lock
    assert get_ratings() == expected
