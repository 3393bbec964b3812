"""What `tui` needs beyond the public names. None of it is stable between releases."""

from engine.config.options import CHAR_LIMITS, HUMOR_LEVELS, OPENERS, OPTION_NAMES
lazy from engine.config.command_line import format_flags
lazy from engine.scoring.installation import WAITING_ACTIVITY
lazy from engine.text.counting import count_chars

__all__ = [
    "CHAR_LIMITS",
    "HUMOR_LEVELS",
    "OPENERS",
    "OPTION_NAMES",
    "WAITING_ACTIVITY",
    "count_chars",
    "format_flags",
]
