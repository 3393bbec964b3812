"""`fast-markov say`."""

from argparse import Namespace

from tui.cli.output import format_quote
from tui.cli.voice_loader import open_voice, report_exhaustion, resolve_quality


def run_command(arguments: Namespace) -> None:
    with open_voice(arguments) as voice:
        resolve_quality(voice, arguments.count)
        for quote in report_exhaustion(voice, voice.generate_quotes(arguments.count)):
            print(format_quote(quote, arguments))
