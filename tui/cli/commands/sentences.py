"""`fast-markov sentences`."""

import sys
from argparse import Namespace

from tui.cli.voice_loader import open_voice


def run_command(arguments: Namespace) -> None:
    with open_voice(arguments) as voice:
        sys.stdout.writelines(f"{sentence}\n" for sentence in voice.sentences())
