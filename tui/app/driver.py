"""A terminal driver that handles signals, invalid UTF-8 and a dropped connection.

This is the only module that uses Textual's private names. Check it when upgrading Textual.
"""

import asyncio
import codecs
import io
import os
import select
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

from textual import constants
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

from tui.app.debouncer import get_event_time


class _TerminalOutput(io.FileIO):
    """Ignores write errors from a closed terminal.

    An error would terminate Textual's writer thread, and the app would then deadlock on exit.
    """

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data)
        return len(data)


class _SelectableEvent(threading.Event):
    """An event that `select` can wait for, so that the input thread does not poll."""

    def __init__(self) -> None:
        super().__init__()
        self._read_fd, self._write_fd = os.pipe()

    def fileno(self) -> int:
        return self._read_fd

    def set(self) -> None:
        super().set()
        os.write(self._write_fd, b".")

    def clear(self) -> None:
        os.read(self._read_fd, 1)
        super().clear()


class PosixDriver(LinuxDriver):
    exit_event: _SelectableEvent

    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._start_time = get_event_time()
        self.exit_event = _SelectableEvent()
        # Textual writes to standard error by default, which `2>log` would redirect.
        output = _TerminalOutput(sys.stdout.fileno(), "w", closefd=False)
        self._file = io.TextIOWrapper(io.BufferedWriter(output), "utf-8", errors="replace")
        for signal_number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(signal_number) != signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(
                    signal_number, self._exit_on_signal, signal_number
                )

    def _exit_on_signal(self, signal_number: signal.Signals) -> None:
        # Queued behind earlier key events, so that they are still handled.
        self._app.call_later(self._app.exit, return_code=128 + signal_number)

    def resume_application_mode(self) -> None:
        # SIGCONT also reaches a process that was never suspended, as part of a hang-up.
        if self._must_signal_resume:
            super().resume_application_mode()

    def run_input_thread(self) -> None:
        """Parse input into events until the app exits or the terminal closes."""
        parser = XTermParser()
        decode = codecs.getincrementaldecoder("utf-8")(errors="ignore").decode
        timeout: float | None = 0
        while not self.exit_event.is_set():
            ready, _, _ = select.select([self.fileno, self.exit_event], [], [], timeout)
            # Input that the first `select` finds was typed before the first paint.
            arrival_time = self._start_time if timeout == 0 else get_event_time()
            if self.fileno in ready:
                if not (data := self._read_input()):
                    self._loop.call_soon_threadsafe(self._exit_on_signal, signal.SIGHUP)
                    return
                # The parser treats an empty string as end of input.
                events = parser.feed(text) if (text := decode(data)) else ()
                # Only a timeout distinguishes the Escape key from an escape sequence.
                timeout = constants.ESCAPE_DELAY
            else:
                events, timeout = parser.tick(), None
            for event in events:
                event.time = arrival_time
                self.process_message(event)

    def _read_input(self) -> bytes:
        with suppress(OSError):
            return os.read(self.fileno, 4096)
        return b""
