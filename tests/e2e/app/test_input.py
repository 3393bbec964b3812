"""Malformed, repeated and early input on a real terminal."""

import pytest

from tests.support.terminal import (
    BYLINE,
    build_app_command,
)


def test_invalid_utf8_input_is_ignored(app):
    app.send(b"\xff")
    app.press_rating_key(b"\xc3\xfeg", expected="Saved as good")


@pytest.mark.parametrize(
    ("burst", "expected"),
    [(b"g" * 50, ["good"]), (b"b g n g", ["bad"]), (b"\x1b[200~big bang\x1b[201~", [])],
    ids=["held key", "unbracketed paste", "bracketed paste"],
)
def test_input_burst_rates_at_most_one_quote(app, get_ratings, burst, expected):
    app.send(burst + b"q")
    assert app.wait_for_exit() == 0
    assert get_ratings() == expected


def test_input_burst_on_pick_screen_keeps_at_most_one_quote(app, get_ratings):
    app.send(b"\t1")
    app.wait_for_text("3   ")
    app.drain_output(0.5)
    assert get_ratings() == []
    app.send(b"2213 1q")
    assert app.wait_for_exit() == 0
    assert get_ratings() == ["good"]


def test_auto_repeated_undo_reverts_one_rating(app, get_ratings):
    app.press_rating_key(b"g", expected="Saved as good")
    app.press_rating_key(b"b", expected="Saved as bad")
    app.send(b"uuuuq")
    app.wait_for_exit()
    assert get_ratings() == ["good"]


def test_type_ahead_rates_nothing(start_terminal, get_ratings):
    app = start_terminal(type_ahead=b"gbn")
    app.wait_for_text(BYLINE)
    app.send(b"q")
    app.wait_for_exit()
    assert get_ratings() == []


def test_input_after_dialog_key_reaches_dialog(app, get_ratings):
    app.send(b"/\tgame\r")
    app.wait_for_text("about: game")
    assert get_ratings() == []


def test_type_ahead_selects_no_speaker(start_terminal):
    command = build_app_command("""
import threading
from engine import SpeakerRequiredError
def open_voice(options, progress):
    assert options.speaker != "Ann"
    progress(f"Reading {options.speaker}", 0)
    if options.speaker:
        threading.Event().wait()
    raise SpeakerRequiredError("Select a sender.", "chat.txt", {"Ann": 2, "Bob": 1})
""")
    app = start_terminal(*command, type_ahead=b"\r\r")
    app.wait_for_text("Ann (2 messages)")
    app.send(b"\x1b[B\r")
    app.wait_for_text("Reading Bob")


def test_style_key_in_input_burst_applies_before_focus_moves(app):
    down, right = b"\x1b[B", b"\x1b[C"
    app.send(b"/" + down * 5 + right + down + b"\r")
    app.wait_for_text("style: classic")
