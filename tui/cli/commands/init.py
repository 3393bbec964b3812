"""`fast-markov init`."""

import shlex
from argparse import Namespace

from engine import expand_user, sanitize_text
from tui.cli.output import format_file_reports
from tui.cli.voice_loader import open_voice


def run_command(arguments: Namespace) -> None:
    with open_voice(arguments) as voice:
        if arguments.humor or arguments.guest or arguments.opener:
            # Only generation reads the guests and checks the language.
            voice.quote(quality="fast")
        directory = expand_user(arguments.directory)
        absolute_path = voice.save_as(directory, grown=False, keep_ratings=True)
        print(format_file_reports(voice.stats().files))
    command = f"fast-markov {shlex.quote(str(directory))}"
    print(sanitize_text(f"Created {absolute_path}. To rate it: {command}"))
