"""Runs the command of `next --run`, with a quote as an argument or on its standard input."""

import ctypes
import os
import select
import shlex
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from threading import Thread

from engine import VoiceError

PLACEHOLDER = "{}"
_PR_SET_PDEATHSIG = 1
# Those of curl and timeout(1). A shell reports a killed child as 128 plus the signal number.
_TIMEOUT_STATUSES = (28, 124)
_SIGNAL_STATUSES = range(129, 128 + signal.NSIG)


class CommandError(VoiceError):
    """The posting `command` did not start, or reported a failure."""

    def __init__(self, command: list[str], cause: str) -> None:
        # The arguments may contain an access token, and cron mails this message.
        super().__init__(f"{shlex.quote(command[0])} {cause}. The quote is not marked as posted.")
        self.command = command


class UnreadInputError(Exception):
    """Raised only in the watchdog process: `next` died before the command read the quote."""


def run_posting_command(command: list[str], text: str) -> None:
    """Run `command` on `text`. The caller must handle `UnreadInputError` by exiting.

    Raises:
        CommandError: The text was not posted.
        InterruptedError: The command was killed or timed out, so the outcome is unknown.
    """
    kill_with_parent = None
    if sys.platform == "linux":
        kill_with_parent = partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, signal.SIGKILL)
    standard_input: AbstractContextManager[int] = nullcontext(subprocess.DEVNULL)
    if PLACEHOLDER not in command:
        standard_input = _open_watched_input(f"{text}\n".encode(errors="replace"))
    with standard_input as read_fd:
        try:
            arguments = _substitute_text(command, text)
            status = subprocess.call(arguments, stdin=read_fd, preexec_fn=kill_with_parent)
        except OSError as error:
            raise CommandError(command, f"could not be run: {error.strerror}") from error
    cause = f"exited with status {status}" if status > 0 else f"was killed by signal {-status}"
    if status < 0 or status in _TIMEOUT_STATUSES or status in _SIGNAL_STATUSES:
        raise InterruptedError(f"{shlex.quote(command[0])} {cause}")
    if status:
        raise CommandError(command, cause)


def _substitute_text(command: list[str], text: str) -> list[str]:
    # Inserting "--" would break `--text {}`. Services trim the space that is added in its place.
    return [
        " " * (text.startswith("-") and command[index - 1] != "--") + text
        if argument == PLACEHOLDER
        else argument
        for index, argument in enumerate(command)
    ]


@contextmanager
def _open_watched_input(data: bytes) -> Iterator[int]:
    """Yield a pipe that contains `data`, and fork a watchdog that outlives a killed process."""
    (read_fd, write_fd), (liveness_read_fd, liveness_write_fd) = os.pipe(), os.pipe()
    # The first block is in the pipe before the command starts, and its write cannot block.
    first_block, rest = data[: select.PIPE_BUF], data[select.PIPE_BUF :]
    os.write(write_fd, first_block)
    if (watchdog_pid := os.fork()) == 0:
        os.close(write_fd)
        os.close(liveness_write_fd)
        os.read(liveness_read_fd, 1)  # Returns when the parent has died.
        if os.read(read_fd, len(first_block)) == first_block:
            raise UnreadInputError
        os._exit(0)
    # A signal to the process group, as from Ctrl+C or `timeout`, must not reach the watchdog.
    os.setpgid(watchdog_pid, watchdog_pid)
    Thread(target=_write_input, args=(write_fd, rest), daemon=True).start()
    is_interrupted = False
    try:
        yield read_fd
    except KeyboardInterrupt:
        is_interrupted = True
        raise
    finally:
        if not is_interrupted:
            os.kill(watchdog_pid, signal.SIGKILL)
        for descriptor in (read_fd, liveness_read_fd, liveness_write_fd):
            os.close(descriptor)
        os.waitpid(watchdog_pid, 0)


def _write_input(write_fd: int, data: bytes) -> None:
    with suppress(BrokenPipeError), open(write_fd, "wb") as pipe:
        pipe.write(data)
