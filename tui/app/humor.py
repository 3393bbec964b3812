"""The humor level that the app applies to a voice, and remembers for it."""

from dataclasses import replace
from pathlib import Path

from engine import Voice, internal


class HumorSetting:
    """The command line and voice.toml take precedence over the remembered level."""

    def __init__(self, voice: Voice, database_path: str | None) -> None:
        self._voice, self._initial_options = voice, voice.options
        self._database_path = Path(database_path) if database_path else None
        self.is_supported = internal.is_model_language(voice.language)
        self.saved_level = internal.load_humor_level(Path(database_path)) if database_path else None
        options = voice.options
        self.level = options.humor_level if options.humor or options.guest else None
        """The selected level, which a style other than smooth suspends. None if never selected."""
        if self.is_supported:
            default_level = "strong" if voice.name == internal.SAMPLE_NAME else None
            self.level = self.level or self.saved_level or default_level

    def apply_level(self) -> None:
        """Put `level` in force, unless the style contradicts it."""
        options = self._voice.options
        if self.level and not options.order and options.style in (None, "smooth"):
            initial, has_guests = self._initial_options, self.level == "strong"
            self._voice.options = replace(
                options,
                humor=self.level,
                guest=initial.guest if has_guests else (),
                opener=initial.opener if has_guests else None,
            )

    def cycle_level(self) -> None:
        """Select, apply and save the level after the one in force. This resets the style."""
        levels, options = internal.HUMOR_LEVELS, self._voice.options
        level = levels[(levels.index(options.humor_level) + 1) % len(levels)]
        self._voice.options = replace(
            options, humor=level, guest=(), opener=None, style=None, order=None
        )
        self.set_levels(level, level)
        self.apply_level()

    def set_levels(self, level: str | None, saved_level: str | None) -> None:
        self.level = level
        if self._database_path and saved_level != self.saved_level:
            internal.save_humor_level(self._database_path, saved_level)
        self.saved_level = saved_level
