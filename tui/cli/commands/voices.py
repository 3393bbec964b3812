"""`fast-markov voices`."""

import shlex
from argparse import Namespace
from typing import Any

from engine import Options, VoiceSummary, list_voices, sanitize_text
from engine.internal import OPTION_NAMES, format_flags
from tui.cli.output import format_json_line, format_rating_counts, print_notice


def run_command(arguments: Namespace) -> None:
    voices = list_voices()
    for voice in voices:
        print(_format_json(voice) if arguments.json else _format_text(voice))
    if not (voices or arguments.json):
        print_notice("No voice has been opened yet. To open one: fast-markov book.txt")


def _get_set_options(options: Options) -> dict[str, Any]:
    return {name: value for name, value in vars(options).items() if value}


def _format_json(voice: VoiceSummary) -> str:
    last_used = voice.last_used.isoformat(timespec="seconds")
    options = _get_set_options(voice.options)
    return format_json_line(vars(voice) | {"options": options, "last_used": last_used})


def _format_text(voice: VoiceSummary) -> str:
    command = ["fast-markov", *voice.sources, *format_flags(voice.options, OPTION_NAMES)]
    counts = f"{format_rating_counts(voice.ratings)}; {voice.queue_length:,} queued"
    missing = (
        f"text not found at {shlex.join(voice.sources) or 'an unknown path'}; "
        f"use --attach-ratings {shlex.quote(voice.ledger)}"
    )
    lines = (
        f"{voice.error or counts}; last used {voice.last_used.astimezone():%Y-%m-%d %H:%M}",
        shlex.join(command) if voice.is_available else missing,
    )
    return "\n    ".join((voice.name, *map(sanitize_text, lines)))
