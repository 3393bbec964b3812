"""`fast-markov rate`: prints a quote, reads a rating, and repeats."""

import sys
from argparse import Namespace

from engine import REASONS, Rating, sanitize_text
from tui.cli.output import format_quote
from tui.cli.voice_loader import (
    open_voice,
    refuse_standard_input,
    report_exhaustion,
    resolve_quality,
)

_ACTIONS = ("good", "bad", "neutral", "undo", "quit")
_ACTIONS_BY_INPUT = frozendict(
    {key: (action, None) for action in _ACTIONS for key in (action, action[0])}
    | {f"{key} {reason}": ("bad", reason) for key in ("bad", "b") for reason in REASONS}
)
_HINT = (
    "Type good, bad, neutral, undo or quit, or just the first letter. "
    f"After bad, a reason may follow: {', '.join(REASONS)}."
)


def run_command(arguments: Namespace) -> None:
    refuse_standard_input(arguments)
    is_interactive = sys.stdin.isatty()
    with open_voice(arguments) as voice:
        resolve_quality(voice, 1)
        if is_interactive:
            print(f"Rating {voice.name}. {_HINT}", file=sys.stderr)
        quotes = report_exhaustion(voice, iter(voice.quote, None))
        quote = next(quotes)
        while True:
            print(format_quote(quote, arguments), flush=True)
            action, reason = _read_action(is_interactive)
            if action == "quit":
                return
            if action != "undo":
                voice.rate(quote, Rating(action), reason)
                quote = next(quotes)
            elif entry := voice.undo():
                quote = entry.quote
            else:
                print("There is no rating to undo.", file=sys.stderr)


def _read_action(is_interactive: bool) -> tuple[str, str | None]:
    """Read lines until one names an action and any reason. End of input means "quit"."""
    while True:
        if is_interactive:
            print("> ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.buffer.readline()
        text = sanitize_text(line.decode(errors="replace")).lower() if line else "quit"
        if text in _ACTIONS_BY_INPUT:
            return _ACTIONS_BY_INPUT[text]
        if text:
            print(f'"{text[:40]}" is not a rating. {_HINT}', file=sys.stderr)
