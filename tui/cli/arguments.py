"""The command-line options, with their help text and value parsers."""

from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from typing import Any, NoReturn
lazy import shlex
lazy from importlib.metadata import version

from engine import QUALITIES, STYLES
from engine.internal import CHAR_LIMITS, HUMOR_LEVELS, OPENERS
lazy from engine.export import CARD_SHAPES, CARD_THEMES, EXPORT_FORMATS

DEFAULT_EXPORT_COUNT = 200
DEFAULT_CARD_COUNT = 20
# An export holds all its quotes in memory.
MAX_EXPORT_COUNT = 100_000
MAX_AUTO_QUALITY_COUNT = 20


class _VersionAction(Action):
    """argparse's own action needs the version, a slow import, before parsing."""

    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        print("fast-markov", version("fast-markov"))
        parser.exit()


class _StoreOnceAction(Action):
    """For an option that reads as cumulative, where the last value must not silently win."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, value: Any, *_: Any) -> None:
        if getattr(namespace, self.dest) not in (None, value):
            parser.error(f"{self.option_strings[0]} takes one value, but was given two")
        setattr(namespace, self.dest, value)


def add_command_options(parser: ArgumentParser, command: str) -> None:
    add = parser.add_argument
    if command == "app":
        add("--version", action=_VersionAction, nargs=0, help="show the version and exit")
    if command in ("app", "export"):
        add("--handle", metavar="TEXT", help="an account name to print on cards")
        add("--accent", metavar="COLOUR", help="the accent colour of cards, such as '#1d7874'")
    if command == "say":
        add(
            "-n",
            dest="count",
            type=_parse_count,
            default=1,
            metavar="N",
            help="number of quotes (default: 1)",
        )
    if command in ("say", "rate", "next", "voices", "stats", "follow"):
        add("--json", action="store_true", help="print JSON, one object per line")
    if command == "guests":
        add("--json", action="store_true", help="print one JSON array")
    if command == "next":
        add(
            "--run",
            action=_StoreOnceAction,
            type=_split_command,
            metavar="COMMAND",
            help="run this without a shell, with the quote in place of an argument {}, or else on "
            "standard input; the quote is marked as posted only if it exits 0",
        )
        add("--generate", action="store_true", help="if the queue is empty, post a new quote")
        add("--retry", action="store_true", help="post a quote whose posting was interrupted")
        add("--skip", action="store_true", help="move the first quote out of the queue, unposted")
        add("--dry-run", action="store_true", help="print the quote, but run and mark nothing")
    if command == "follow":
        add(
            "--after",
            action=_StoreOnceAction,
            required=True,
            metavar="TEXT",
            help="the phrase, in any letter case",
        )
    if command == "export":
        add(
            "-n",
            dest="count",
            type=_parse_export_count,
            metavar="N",
            help=f"number of quotes, at most {MAX_EXPORT_COUNT:,} "
            f"(default: {DEFAULT_EXPORT_COUNT}, or all good quotes; 1 for a .png file, "
            f"{DEFAULT_CARD_COUNT} for a directory of new cards)",
        )
        add(
            "-o",
            "--output",
            action=_StoreOnceAction,
            type=parse_path,
            metavar="PATH",
            help="the destination (default: standard output)",
        )
        add("--good", action="store_true", help="export the quotes rated good, not new ones")
        add(
            "--format",
            type=str.lower,
            choices=EXPORT_FORMATS,
            help="default: from the suffix of -o, else html",
        )
        for name, choices in (("theme", CARD_THEMES), ("shape", CARD_SHAPES)):
            help_text = f"the {name} of a PNG card (default: {next(iter(choices))})"
            add(f"--{name}", type=str.lower, choices=choices, help=help_text)
        add(
            "--force",
            action="store_true",
            help="replace a file that fast-markov did not write, or that was edited since; never "
            "a source or a database",
        )


def add_constraint_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("constraints").add_argument
    add("--start", action=_StoreOnceAction, metavar="TEXT", help="start with these words")
    add("--about", action=_StoreOnceAction, metavar="WORD", help="contain this word or phrase")
    add("--reply", action=_StoreOnceAction, metavar="TEXT", help="answer this message")
    add("--topic", action=_StoreOnceAction, metavar="TEXT", help="be about this, by meaning")
    add(
        "--ban",
        action="append",
        metavar="WORD",
        help="never contain this word, or prefix*; repeatable",
    )
    add("--min-chars", type=int, metavar="N", help="at least this many characters")
    add("--max-chars", type=int, metavar="N", help="at most this many characters")
    add(
        "--count-as",
        type=str.lower,
        choices=CHAR_LIMITS,
        help="count characters as this service does; its limit is the default of --max-chars",
    )
    add("--sentences", type=int, metavar="N", help="exactly this many sentences")


def add_humor_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("humor").add_argument
    add(
        "--humor",
        type=str.lower,
        choices=HUMOR_LEVELS,
        help="none (default) aims at sense; mild picks the voice's most amusing splices; strong "
        "splices the voice with guests. English only",
    )
    add(
        "--guest",
        action="append",
        metavar="NAME|PATH",
        help="a packaged guest (see fast-markov guests) or a source; repeatable; implies strong",
    )
    add("--opener", type=str.lower, choices=OPENERS, help="who starts a quote (default: any)")


def add_generation_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("generation").add_argument
    add(
        "--quality",
        type=str.lower,
        choices=QUALITIES,
        help="high reranks with the language model, and installs it if needed; fast does not; auto "
        f"(default) is high if the model is installed and -n is at most {MAX_AUTO_QUALITY_COUNT}",
    )
    add("--style", type=str.lower, choices=STYLES, help="the join rule (default: smooth)")
    add("--fragment", type=int, metavar="N", help="a fixed fragment length; shorter is more random")
    add("--order", type=int, metavar="N", help="tokens of context for ngram")
    add("--weight", action="append", type=float, metavar="W", help="one for each source, in order")
    add("--allow-copies", action="store_true", default=None, help="allow long verbatim copies")
    add("--no-taste", action="store_true", default=None, help="ignore the learned preferences")


def add_voice_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("voice").add_argument
    add("--seed", type=int, metavar="N", help="make the output reproducible")
    add("--byline", metavar="TEXT", help="the attribution, for commands that show or store one")
    add(
        "--speaker",
        action=_StoreOnceAction,
        metavar="NAME",
        help="read only this speaker of a chat, play or mailbox",
    )
    add(
        "--source-speaker",
        action="append",
        metavar="NAME",
        help='a speaker for each source of a mashup, in order; "" for none, "*" for all',
    )
    add("--source-column", action="append", metavar="NAME", help="a column for each, likewise")
    add(
        "--all-speakers",
        action="store_true",
        default=None,
        help="read every sender of a mailbox or private chat (default: only its owner)",
    )
    add(
        "--keep-contacts",
        action="store_true",
        default=None,
        help="keep addresses, phone numbers, surnames and @ mentions (default: remove them)",
    )
    add(
        "--attach-ratings",
        action=_StoreOnceAction,
        metavar="PATH",
        help="copy the ratings of this database into this voice",
    )
    add(
        "--column",
        action=_StoreOnceAction,
        metavar="NAME",
        help="the table column that contains the text",
    )
    add(
        "--exclude",
        action="append",
        metavar="PATTERN",
        help="drop the source's sentences that match this regular expression; repeatable",
    )
    add("--encoding", metavar="NAME", help="the character encoding of sources (default: detected)")
    add("--language", metavar="CODE", help="the language of the sentence rules (default: detected)")


def _parse_count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"expected an integer of 0 or more, not {text!r}")
    return int(text)


def _parse_export_count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MAX_EXPORT_COUNT):
        raise ArgumentTypeError(f"expected 1 to {MAX_EXPORT_COUNT:,} quotes, not {text!r}")
    return int(text)


def _split_command(text: str) -> list[str]:
    try:
        command = shlex.split(text)
    except ValueError as error:
        raise ArgumentTypeError(f"cannot split the command: {str(error).lower()}") from error
    if not command:
        raise ArgumentTypeError("the command is empty")
    if command[0] == "{}":
        raise ArgumentTypeError("{} cannot be the program, because that would run the quote")
    if "{}" not in command and any("{}" in argument for argument in command):
        raise ArgumentTypeError("{} is replaced only as a whole argument, as in --text {}")
    return command


def parse_path(text: str) -> str:
    # An unset shell variable would otherwise mean the working directory.
    if not text:
        raise ArgumentTypeError("the path is empty")
    return text
