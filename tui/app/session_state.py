"""The immutable values that the worker thread passes to the screens."""

from dataclasses import dataclass
from typing import Literal

from engine import Entry, Options, Quote, Stats

type Part = Literal["ending", "opening"]
"""The part of a quote that an alternative replaces."""


@dataclass(frozen=True)
class SessionState:
    """Everything that the screens know about the voice."""

    voice_name: str
    next_command: str
    """The shell command that posts this voice's queue."""
    language: str
    notices: tuple[str, ...]
    options: Options
    quote: Quote | None
    """The quote to rate. None if generation failed or was cancelled after a rating."""
    can_undo: bool
    """Whether this run has an action to revert."""
    stats: Stats
    recent_entries: tuple[Entry, ...]
    saved_paths: tuple[str, ...]
