"""What `tui` needs beyond the public names. None of it is stable between releases."""

from engine.config.options import CHAR_LIMITS, HUMOR_LEVELS, OPENERS, OPTION_NAMES
lazy from engine.config.command_line import format_flags
lazy from engine.config.sources import SAMPLE_NAME
lazy from engine.scoring.installation import WAITING_ACTIVITY
lazy from engine.scoring.model_files import is_model_language
lazy from engine.storage.usage import load_humor_level, save_humor_level
lazy from engine.text.counting import count_chars

__all__ = [
    "CHAR_LIMITS",
    "HUMOR_LEVELS",
    "OPENERS",
    "OPTION_NAMES",
    "SAMPLE_NAME",
    "WAITING_ACTIVITY",
    "count_chars",
    "format_flags",
    "is_model_language",
    "load_humor_level",
    "save_humor_level",
]
