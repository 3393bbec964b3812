"""Opens the voice that the command line names."""

import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from functools import cache
from typing import Any

from engine import STANDARD_INPUT, Options, Quote, SourceError, Voice, sanitize_text
from tui.cli.arguments import MAX_AUTO_QUALITY_COUNT
from tui.cli.output import format_flag, print_notice
lazy from engine import get_model_status, install_model
lazy from engine.internal import WAITING_ACTIVITY, is_model_language

_PROGRESS_DELAY_SECONDS = 0.5
_PROGRESS_INTERVAL_SECONDS = 0.1


def get_option_values(arguments: Namespace) -> dict[str, Any]:
    """Return the fields of `Options` that the command line sets."""
    values = {field.name: getattr(arguments, field.name, None) for field in fields(Options)}
    return {name: value for name, value in values.items() if value is not None}


def build_options(arguments: Namespace) -> Options:
    return Options(**get_option_values(arguments))


def refuse_standard_input(arguments: Namespace) -> None:
    if STANDARD_INPUT in arguments.sources:
        raise SourceError(
            "The source - cannot be rated, because ratings are also read from standard input. "
            "Save the text to a file, or use fast-markov say -",
            STANDARD_INPUT,
        )


def open_voice(arguments: Namespace) -> Voice:
    """Open the voice, and print progress and notices to standard error."""
    options, progress_line = build_options(arguments), _ProgressLine()
    try:
        voice = Voice.open(
            *arguments.sources, options=options, progress=progress_line.show_progress
        )
    finally:
        progress_line.clear_line()
    for notice in voice.format_notices(format_flag):
        print_notice(notice)
    return voice


def resolve_quality(voice: Voice, quote_count: int) -> None:
    """Apply the command line's default, "auto", for `quote_count` quotes at once."""
    options = voice.options
    if options.quality != "high":
        is_auto = options.quality != "fast" and quote_count <= MAX_AUTO_QUALITY_COUNT
        voice.options = replace(options, quality="auto" if is_auto else "fast")
    elif not voice.supports_high_quality():
        print_notice("--quality high applies only to the smooth style in English, so this is fast.")
    elif not get_model_status().is_installed:
        install_with_progress()


def report_exhaustion(voice: Voice, quotes: Iterable[Quote]) -> Iterator[Quote]:
    """Yield `quotes`, and print one notice if the text of `voice` is exhausted."""
    has_warned = False
    for quote in quotes:
        if quote.is_exhausted and not has_warned:
            has_warned = True
            can_add_guests = is_model_language(voice.language) and not quote.has_guest
            remedy = "Try --humor strong, add more text," if can_add_guests else "Add more text,"
            print_notice(
                "The new joins are nearly used up, so quotes may repeat recent wording. "
                f"{remedy} or name a second source for a mashup."
            )
        yield quote


def install_with_progress() -> None:
    if not (status := get_model_status()).is_installed:
        print_notice(f"Downloading the language model ({status.download_bytes / 1e6:.0f} MB).")
    progress_line = _ProgressLine()
    print_once = cache(print_notice)

    def report_progress(activity: str, fraction: float) -> None:
        if activity == WAITING_ACTIVITY:
            print_once(f"{activity}.")
        else:
            progress_line.show_progress(activity, fraction)

    try:
        install_model(report_progress)
    finally:
        progress_line.clear_line()


class _ProgressLine:
    """Drawn only on a terminal, and only after `_PROGRESS_DELAY_SECONDS`."""

    def __init__(self) -> None:
        delay = _PROGRESS_DELAY_SECONDS if sys.stderr.isatty() else float("inf")
        self._next_draw_time = time.monotonic() + delay
        self._width = 0

    def show_progress(self, description: str, fraction: float) -> None:
        if time.monotonic() >= self._next_draw_time:
            self._next_draw_time = time.monotonic() + _PROGRESS_INTERVAL_SECONDS
            self._draw_text(f"{sanitize_text(description)[:60]} {fraction:.0%}")

    def clear_line(self) -> None:
        if self._width:
            self._draw_text("")

    def _draw_text(self, text: str) -> None:
        self._width = max(self._width, len(text.encode()))
        print(text.ljust(self._width), end="\r", file=sys.stderr, flush=True)
