"""`fast-markov [SOURCE...]`: the full-screen app, or line mode on a dumb terminal."""

import os
import sys
from argparse import Namespace

from engine import OptionError, Options, ProgressCallback, Voice
from tui.cli.commands import rate
from tui.cli.output import format_flag
from tui.cli.voice_loader import build_options, refuse_standard_input
lazy from tui.app.launch import run_app


def run_command(arguments: Namespace) -> int:
    refuse_standard_input(arguments)
    options = build_options(arguments)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise OptionError(
            "The app needs a terminal (over SSH, use ssh -t). "
            "To print quotes, use fast-markov say; to rate from a script, fast-markov rate.",
            "command",
            None,
        )
    if os.environ.get("TERM") == "dumb":
        rate.run_command(Namespace(**vars(arguments), json=False))
        return 0

    def open_voice(
        *sources: str | os.PathLike[str], options: Options, progress: ProgressCallback
    ) -> Voice:
        voice = Voice.open(*sources, options=options, progress=progress)
        # The remedy in a notice is a command-line flag, which the app cannot spell.
        voice.notices = voice.format_notices(format_flag)
        return voice

    return run_app(open_voice, options, arguments.sources)
