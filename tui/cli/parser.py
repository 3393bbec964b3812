"""The commands, and the options that each accepts."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, NoReturn

from engine import sanitize_text
from tui.cli.arguments import (
    add_command_options,
    add_constraint_options,
    add_generation_options,
    add_humor_options,
    add_voice_options,
    parse_path,
)


class _CommandHelp(NamedTuple):
    summary: str
    example: str


_COMMANDS = frozendict(
    say=_CommandHelp("print quotes", "book.txt -n 5 --humor strong --max-chars 280"),
    rate=_CommandHelp("rate quotes line by line, for scripts and screen readers", "book.txt"),
    next=_CommandHelp("print or post the next good quote, once", 'book.txt --run "toot post"'),
    voices=_CommandHelp("list the voices that have been opened or rated", "--json"),
    guests=_CommandHelp("list the packaged guests, for --humor strong", "--json"),
    stats=_CommandHelp("show the ratings, learned preferences and corpus size", "book.txt --json"),
    follow=_CommandHelp("count the tokens that follow a phrase", 'book.txt --after "I confess"'),
    sentences=_CommandHelp("print the cleaned sentences, one per line", "chat.zip --speaker Mum"),
    init=_CommandHelp("create a voice directory from any sources", "my-voice posts/ mail.mbox"),
    export=_CommandHelp(
        "write a page, an image, a file or a voice directory", "--good -o good.html"
    ),
    model=_CommandHelp("install, inspect or remove the language model", "install"),
)
_DESCRIPTION = """\
Invents quotations in the voice of any text, and learns which ones you like.
With no command it opens the full-screen app: g is good, b is bad, ? is help.

commands:
"""


class _Parser(ArgumentParser):
    def __init__(self, prog: str, usage: str, description: str, epilog: str) -> None:
        # Every argument is validated with a formatter, which imports shutil unless given a width.
        formatter = partial(RawDescriptionHelpFormatter, width=80)
        super().__init__(prog, usage, description, epilog, formatter_class=formatter)

    def print_help(self, file: Any = None) -> None:
        self.formatter_class = RawDescriptionHelpFormatter
        super().print_help(file)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"fast-markov: {sanitize_text(message)}. See {self.prog} --help.\n")


def parse_arguments(command_line: Sequence[str]) -> tuple[str, Namespace]:
    """Return the command name, which is "app" if none is given, and its arguments."""
    command = "app"
    if command_line and command_line[0] in _COMMANDS:
        command, *command_line = command_line
    parser = _create_parser(command)
    if command == "model":
        parser.add_argument("action", choices=("install", "status", "remove"))
        return command, parser.parse_args(command_line)
    if command in ("voices", "guests"):
        add_command_options(parser, command)
        return command, parser.parse_args(command_line)
    if command == "init":
        parser.add_argument(
            "directory", type=parse_path, metavar="DIRECTORY", help="the voice directory to create"
        )
    parser.add_argument(
        "sources",
        nargs="*",
        metavar="SOURCE",
        help="a voice directory, a file, a directory of files, or - for standard input; several "
        "make a mashup (default: the working directory if it is a voice, else the sample)",
    )
    add_command_options(parser, command)
    if command in ("app", "say", "rate", "next", "export"):
        add_constraint_options(parser)
        add_humor_options(parser)
        add_generation_options(parser)
    elif command == "init":
        add_humor_options(parser)
    add_voice_options(parser)
    arguments = parser.parse_intermixed_args(command_line)
    if command in ("follow", "sentences") and arguments.byline is not None:
        parser.error(f"--byline has no effect, because {command} prints no byline")
    return command, arguments


def _create_parser(command: str) -> ArgumentParser:
    if command == "app":
        program, usage = "fast-markov", "%(prog)s [COMMAND] [SOURCE...] [options]"
        summaries = (f"  {name:<11}{entry.summary}" for name, entry in _COMMANDS.items())
        description = _DESCRIPTION + "\n".join(summaries)
        examples = [
            "",
            "book.txt",
            *(f"{name} {entry.example}" for name, entry in _COMMANDS.items()),
        ]
    else:
        program = f"fast-markov {command}"
        usage = f"%(prog)s {'DIRECTORY ' * (command == 'init')}[SOURCE...] [options]"
        usage = "%(prog)s install|status|remove" if command == "model" else usage
        usage = "%(prog)s [--json]" if command in ("voices", "guests") else usage
        description = _COMMANDS[command].summary.capitalize() + "."
        examples = [f"{command} {_COMMANDS[command].example}"]
    epilog = "examples:\n" + "\n".join(f"  fast-markov {example}".rstrip() for example in examples)
    return _Parser(program, usage, description, epilog)
