"""`fast-markov follow`."""

import sys
from argparse import Namespace

from tui.cli.output import format_json_line
from tui.cli.voice_loader import open_voice


def run_command(arguments: Namespace) -> None:
    with open_voice(arguments) as voice:
        counts = voice.follow(arguments.after)
    if arguments.json:
        print(format_json_line(counts))
        return
    for token, count in counts.items():
        print(f"{count}\t{token}")
    if not counts:
        print("Nothing follows those words in this text.", file=sys.stderr)
