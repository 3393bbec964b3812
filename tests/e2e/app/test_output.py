"""The bytes that the app writes to a real terminal."""

import base64
import re

import pytest

from tests.support.terminal import (
    BYLINE,
    FAST_MARKOV,
)


def test_control_characters_never_reach_terminal(start_terminal, voice_directory, tmp_path):
    controls = "\x1b[45m\x9b\u202e"
    text = tmp_path / f"a{controls}b.txt"
    text.write_text(
        (voice_directory / "input").read_text("utf-8").replace(" ", f" {controls}"), "utf-8"
    )
    app = start_terminal(FAST_MARKOV, text.name, "--byline", f"A {controls}coach")
    app.wait_for_text(BYLINE)
    app.send(b"p")
    app.wait_for_text("ab.txt")
    for control in ("\x1b[45m", "\x9b", "\u202e"):
        assert control.encode() not in app.output


def test_dumb_terminal_uses_line_mode(start_terminal, get_ratings):
    app = start_terminal(env={"TERM": "dumb"})
    app.wait_for_text("undo")
    app.send(b"good\n\x04")
    assert app.wait_for_exit() == 0
    assert b"\x1b" not in app.output
    assert get_ratings() == ["good"]


def test_no_color_emits_no_color_codes(start_terminal):
    app = start_terminal(env={"NO_COLOR": "1"})
    app.wait_for_text(BYLINE)
    app.press_rating_key(b"g", expected="✓ Saved as good")
    codes = set(b";".join(re.findall(rb"\x1b\[([\d;]+)m", app.output)).split(b";"))
    assert {int(code) for code in codes} <= {*range(10), 39, 49}


def test_copy_sends_osc_52_and_claims_no_success(app):
    app.send(b"c")
    app.wait_for_text("Sent to the terminal")
    [payload] = re.findall(rb"\x1b\]52;c;(.*?)\x07", app.output)
    assert base64.b64decode(payload).decode().endswith(BYLINE)


@pytest.mark.parametrize(
    ("key", "expected"),
    [(b"", BYLINE), (b"e", "Edit"), (b"h", "History"), (b"l", "Library"), (b"o", "Preview")],
)
def test_idle_app_writes_nothing(app, key, expected):
    app.send(key)
    app.wait_for_text(expected)
    # A blinking cursor would write twice a second.
    app.read_until(lambda: not app.read(1.2))
