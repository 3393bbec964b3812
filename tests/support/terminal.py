"""Runs a process on a pseudo-terminal and emulates its screen."""

import fcntl
import os
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

import pyte

from tests.support.polling import wait_until
from tui.app.debouncer import DEBOUNCE_SECONDS

FAST_MARKOV = str(Path(sys.executable).with_name("fast-markov"))
ENTER_FULL_SCREEN = b"\x1b[?1049h"
LEAVE_FULL_SCREEN = b"\x1b[?1049l"
BYLINE = "— A coach"
CTRL_C, CTRL_Q, CTRL_Z = b"\x03", b"\x11", b"\x1a"
_EXCLUDED_VARIABLES = ("NO_COLOR", "COLORFGBG", "COLUMNS", "LINES")


def build_app_command(definition):
    """Return a command that runs the app with the `open_voice` that `definition` defines."""
    source = f"""{definition}
from engine import Options
from tui.app.launch import run_app
raise SystemExit(run_app(open_voice, Options()))"""
    return [sys.executable, "-c", source]


def _set_controlling_terminal():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    # A background job ignores SIGINT and nohup ignores SIGHUP, and the app would inherit that.
    for signal_number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(signal_number, signal.SIG_DFL)


class Terminal:
    def __init__(self, command, cwd, size=(80, 24), env=None, type_ahead=b""):
        self.output = b""
        self.last_output_time = 0.0
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self._parsed_byte_count = 0
        self._master, self._slave = os.openpty()
        self._is_connected = True
        self.resize(*size)
        self._initial_attributes = termios.tcgetattr(self._slave)
        self.send(type_ahead)
        inherited = {
            name: value for name, value in os.environ.items() if name not in _EXCLUDED_VARIABLES
        }
        self.process = subprocess.Popen(
            command,
            cwd=cwd,
            env={**inherited, "TERM": "xterm-256color", "COLORTERM": "truecolor", **(env or {})},
            stdin=self._slave,
            stdout=self._slave,
            stderr=self._slave,
            start_new_session=True,
            preexec_fn=_set_controlling_terminal,
        )

    @property
    def text(self):
        self._stream.feed(self.output[self._parsed_byte_count :])
        self._parsed_byte_count = len(self.output)
        return "\n".join(self._screen.display)

    @property
    def is_restored(self):
        """Whether the process has left the alternate screen and reset the terminal attributes."""
        has_left = self.output.rfind(LEAVE_FULL_SCREEN) > self.output.rfind(ENTER_FULL_SCREEN)
        return has_left and termios.tcgetattr(self._slave) == self._initial_attributes

    def send(self, keys):
        os.write(self._master, keys)

    def resize(self, columns, rows):
        self._screen.resize(rows, columns)
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def read(self, timeout):
        """Append available output to `output`. Return False if none arrives within `timeout`."""
        if not select.select([self._master] * self._is_connected, [], [], timeout)[0]:
            return False
        self.output += os.read(self._master, 65536)
        self.last_output_time = time.perf_counter()
        return True

    def drain_output(self, idle_seconds):
        """Read until the process has written nothing for `idle_seconds`."""
        while self.read(idle_seconds):
            pass

    def read_until(self, condition):
        """Read until `condition()` is true. Fail without a timeout if the process exits first."""

        def check_condition():
            has_exited = self.process.poll() is not None
            if has_exited:
                self.drain_output(0)
            result = condition()
            assert result or not has_exited, f"Exit status {self.process.returncode}:\n{self.text}"
            return result

        wait_until(check_condition, lambda: self.text, sleep=self.read)

    def wait_for_text(self, expected):
        self.read_until(lambda: expected in self.text)

    def press_rating_key(self, key, expected):
        """Send `key` after the debounce interval, and wait for the text `expected`."""
        self.drain_output(2 * DEBOUNCE_SECONDS)
        self.send(key)
        self.wait_for_text(expected)

    def wait_for_exit(self):
        self.read_until(lambda: self.process.poll() is not None)
        self.drain_output(0)
        return self.process.returncode

    def hang_up(self):
        self._is_connected = False
        os.close(self._master)

    def close(self):
        if self.process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        if self._is_connected:
            self.hang_up()
        os.close(self._slave)
