"""Runs one command, and converts its errors to a message and an exit status."""

import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

from engine import VoiceError
from tui.cli.output import format_flag, print_notice
from tui.cli.parser import parse_arguments

_POSIX_COMMANDS = frozendict(
    app="The app needs Linux or macOS; fast-markov rate does not.",
    next="fast-markov next needs Linux or macOS, for their file locks.",
)


def dispatch_command(
    command_line: Sequence[str], on_command: Callable[[], None] = lambda: None
) -> int:
    """Return the exit status. `on_command` is called before the command is imported."""
    _configure_streams()
    try:
        exit_status = _execute_command_line(command_line, on_command)
        sys.stdout.flush()
    except VoiceError as error:
        print_notice(error.format_message(format_flag))
        return 1
    except OSError as error:
        # Python flushes standard output again at exit, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        print_notice(f"{error.filename or 'output'}: {error.strerror}.")
        return 1
    return exit_status


def _execute_command_line(command_line: Sequence[str], on_command: Callable[[], None]) -> int:
    try:
        command, arguments = parse_arguments(command_line)
    except SystemExit as parser_exit:
        return int(parser_exit.code or 0)
    if command in _POSIX_COMMANDS and (sys.platform == "win32" or not hasattr(os, "fork")):
        raise VoiceError(f"{_POSIX_COMMANDS[command]} On Windows, run fast-markov in WSL.")
    on_command()
    return import_module(f"tui.cli.commands.{command}").run_command(arguments) or 0


def _configure_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
