"""The immutable values that the worker thread passes to the screens."""

from dataclasses import dataclass
from typing import Literal

from engine import Entry, Options, Quote, Stats, VoiceError
from tui.app.quote_buffer import QuoteBuffer

type Part = Literal["ending", "opening"]
"""The part of a quote that an alternative replaces."""

PAGE_SIZE = 9
"""The most quotes that the pick screen shows: one for each digit key."""


@dataclass(frozen=True)
class SessionState:
    """Everything that the screens know about the voice."""

    voice_name: str
    next_command: str
    """The shell command that posts this voice's queue."""
    language: str
    notices: tuple[str, ...]
    options: Options
    supports_humor: bool
    has_humor_level: bool
    """Whether anything has selected a level for this voice, even "none"."""
    buffer: QuoteBuffer
    fill_error: VoiceError | None
    """Why the pick screen receives no further quotes."""
    can_undo: bool
    """Whether this run has an action to revert."""
    stats: Stats
    recent_entries: tuple[Entry, ...]
    saved_paths: tuple[str, ...]

    @property
    def quote(self) -> Quote | None:
        """The quote to rate. None if generation failed or was cancelled after a rating."""
        return self.buffer.current_quote
